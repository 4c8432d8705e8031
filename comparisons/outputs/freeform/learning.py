"""A program's template, from what it prints for several sizes. It takes no words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from nqsolve.comparisons.outputs.answer import Role, Template
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.freeform.shapes import LETTER

SIZES = 4, 5, 6, 2, 3  # their totals rise and then fall, as no measure of effort does


def learn(outputs: Mapping[int, FreeFormReader]) -> Template:
    """`outputs` are for empty boards of some of SIZES, by size, and have been read."""
    solved = [output for n, output in sorted(outputs.items()) if n > 3 and output.size == n]
    lists = any(output.boards for output in solved)
    if len({tuple(output.opening) for output in solved}) < 2:  # it may take no notice of n
        return Template(lists)
    banners = frozenset.intersection(*(frozenset(each.text.lines) for each in outputs.values()))
    unsolved = {
        frozenset(each.text.lines) for n, each in outputs.items() if n < 4 and not each.boards
    }
    denial = (
        unsolved.pop().difference(*(each.text.lines for each in solved))
        if len(unsolved) == 1
        else frozenset()
    )
    return Template(
        lists,
        tuple(_head(solved)) if lists else (),
        _roles(outputs, lists),
        banners,
        denial if {2, 3} <= outputs.keys() else frozenset(),
        all(output.grammar.lead for output in solved),
        all(output.grammar.padded for output in solved),
        all(output.starts_empty for output in solved),
    )


def _formula(values: Mapping[int, int]) -> tuple[int, int] | None:
    """The a and b of a·n + b, for a number that is constant or follows n."""
    offsets = [{value - slope * n for n, value in values.items()} for slope in (0, 1)]
    return next(((a, bs.pop()) for a, bs in enumerate(offsets) if len(bs) == 1), None)


def _head(outputs: Sequence[FreeFormReader]) -> Iterator[tuple[str | tuple[int, int], ...]]:
    """Opening lines whose numbers might pass for a board, as in "Domains in [0, 3]"."""
    for lines in zip(
        *(each.opening[: each.first_board_line - 1] for each in outputs), strict=False
    ):
        split = [re.split(r"(\d{1,9})", text) for text, _ in lines]
        if len({tuple(parts[::2]) for parts in split}) > 1:
            return
        sizes = [output.board.n for output in outputs]
        parts = [
            _formula(dict(zip(sizes, map(int, column), strict=True))) if at % 2 else column[0]
            for at, column in enumerate(zip(*split, strict=True))
        ]
        if None not in parts and len(parts) > 3 and LETTER.search(lines[0][0]):
            yield tuple(filter(None, parts))


def _roles(outputs: Mapping[int, FreeFormReader], lists: bool) -> dict[str, Role]:
    roles, growing = dict[str, Role](), list[str]()
    kinds = {name: slot.role for each in outputs.values() for name, slot in each.text.slots.items()}
    for name in (name for name in kinds if kinds[name] in (Role.UNKNOWN, Role.SIZE, Role.ALONE)):
        slots = {n: o.text.slots[name] for n, o in sorted(outputs.items()) if name in o.text.slots}
        values = {n: v for n, slot in slots.items() for v in slot.numbers if v is not None}
        if any(len(slot.numbers) > 2 for slot in slots.values()):
            roles[name] = Role.OTHER  # a log
        elif len(values) < 2 or any(len(slot.numbers) > 1 for slot in slots.values()):
            continue
        elif (formula := _formula(values)) == (1, 0):
            roles[name] = Role.SIZE
        elif formula:  # but 0 after boards may be a count that was never raised
            if formula != (0, 0) and kinds[name] is not Role.ALONE:
                roles[name] = Role.OTHER
        elif {5, 6} <= values.keys() and all(a < b for a, b in pairwise(values.values())):
            growing.append(name)
        elif not lists:
            roles[name] = Role.TOTAL
    has_total = lists or any(roles.get(name, kinds[name]) is Role.TOTAL for name in kinds)
    return roles | dict.fromkeys(growing, Role.OTHER if has_total else Role.TOTAL)
