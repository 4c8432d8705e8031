"""Splits a board into units: smaller boards whose weighted counts add up to its count.

A split is data, and this module gives it its meaning. Checkpoints store a split, so that meaning
is fixed: the same split must yield the same units in every release.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import NamedTuple

from nqsolve.board import Cell
from nqsolve.solvers.backends.simd.masks import (
    IDENTITY,
    Masks,
    Turn,
    bits_of,
    masks_text,
    turned_cell,
    turns_keeping,
    union,
    with_queens,
)
from nqsolve.solvers.backends.simd.ranks import Ranks

Question = tuple[str, int]
"""Where a line's queen is. For a "row" or a "column" the answer is her cell. For the "side" of
a column it is above `middle` or not, and for its "third" it is above, on or below that row."""

Stage = tuple[Question, ...]


@dataclass(frozen=True)
class Split:
    stages: tuple[Stage, ...] = ()  # after each, one board of every symmetry class is kept
    tiebreaks: tuple[Stage, ...] = ()  # in format 1: further stages, while some symmetry is left
    middle: int = 0  # the bottom half's first row, or 0 if units are searched and not joined
    ranks: Ranks | None = None  # with these, a unit's count is the sum of its solutions' weights

    def to_json(self) -> str:
        return json.dumps(
            {name: value for name, value in asdict(self).items() if value is not None}
        )

    @staticmethod
    def from_json(text: str) -> "Split":
        fields = json.loads(text)
        stages, tiebreaks = (
            tuple(tuple((kind, line) for kind, line in stage) for stage in fields[name])
            for name in ("stages", "tiebreaks")
        )
        if ranks := fields.get("ranks"):
            ranks = Ranks(
                tuple(ranks["rows"]), tuple(ranks["columns"]), ranks["lead"], ranks["centred"]
            )
        return Split(stages, tiebreaks, fields["middle"], ranks)


@dataclass(frozen=True)
class Unit:
    masks: Masks
    weight: int  # how many symmetric copies it stands for
    share: float = field(default=1.0, compare=False)  # a guess at its part of the whole count

    def __str__(self) -> str:
        return f"{masks_text(self.masks)} (weight {self.weight})"


class Branch(NamedTuple):
    masks: Masks
    images: list[Turn]  # one turn to each copy that it stands for
    turns: tuple[Turn, ...]  # the symmetries that it keeps
    share: float


class _Answer(NamedTuple):
    masks: Masks
    marks: tuple[Cell, ...]  # its queens; a side is marked by the end of its column
    share: float


def units(masks: Masks, split: Split) -> Iterator[Unit]:
    """Every unit, lazily."""
    return _walk(Unit(masks, 1), turns_keeping(masks), split, 0, None)


def random_unit(masks: Masks, split: Split, chance: random.Random) -> Unit | None:
    """A unit drawn with probability `share`, or None at a dead end."""
    return next(_walk(Unit(masks, 1), turns_keeping(masks), split, 0, chance), None)


def _walk(
    unit: Unit, turns: tuple[Turn, ...], split: Split, depth: int, chance: random.Random | None
) -> Iterator[Unit]:
    stages = split.stages + (split.tiebreaks if len(turns) > 1 else ())
    if depth >= len(stages):
        yield unit
        return
    children = _children(unit.masks, turns, stages[depth], split.middle, split.ranks)
    whole = sum(child.share for child in children)
    if chance and children:
        children = chance.choices(children, [child.share for child in children])
    for masks, images, kept, share in children:
        child = Unit(masks, unit.weight * len(images), unit.share * share / whole)
        yield from _walk(child, kept, split, depth + 1, chance)


@lru_cache(maxsize=64)  # every random draw passes through the same first stages
def _children(
    masks: Masks, turns: tuple[Turn, ...], stage: Stage, middle: int, ranks: Ranks | None
) -> list[Branch]:
    return [
        child._replace(share=child.share * ranks.work_left(child.masks)) if ranks else child
        for child in branches(masks, turns, stage, middle)
    ]


def branches(masks: Masks, turns: tuple[Turn, ...], stage: Stage, middle: int) -> Iterator[Branch]:
    """One board for each symmetry class of the answers to a stage's questions."""
    n = len(masks)
    turns = tuple(turn for turn in turns if keeps_stage(turn, stage, masks, middle))
    for answer in _answers(_Answer(masks, (), 1.0), stage, middle):
        marks = sorted(answer.marks)
        images, kept = {tuple(marks): IDENTITY}, [IDENTITY]
        for turn in turns[1:]:
            image = sorted(turned_cell(mark, turn, n) for mark in marks)
            if image > marks:
                break
            images.setdefault(tuple(image), turn)
            if image == marks:
                kept.append(turn)
        else:
            yield Branch(answer.masks, [*images.values()], tuple(kept), answer.share * len(images))


def _answers(given: _Answer, stage: Stage, middle: int) -> Iterator[_Answer]:
    if not stage:
        yield given
        return
    for masks, marks, share in _options(given.masks, stage[0], middle):
        # With a cell left in every row and column, different answers have different masks.
        if all(masks) and union(masks).bit_count() == len(masks):
            marks = tuple({*given.marks, *marks})
            yield from _answers(_Answer(masks, marks, given.share * share), stage[1:], middle)


def _options(masks: Masks, question: Question, middle: int) -> Iterator[_Answer]:
    (kind, line), n = question, len(masks)
    cells = _cells(masks, question)
    if kind in ("row", "column") or len(cells) == 1:
        for cell in cells:
            yield _Answer(with_queens(masks, [cell]), (cell,), 1 / len(cells))
        return
    below = middle + 1 if kind == "third" else middle
    for end, rows in (0, range(middle)), (n - 1, range(below, n)):
        kept = tuple(m if row in rows else m & ~(1 << line) for row, m in enumerate(masks))
        elsewhere = union(mask for row, mask in enumerate(kept) if row not in rows)
        spare_rows = len(rows) - (n - elsewhere.bit_count())
        if spare_rows >= 0:
            yield _Answer(kept, ((end, line),), spare_rows + 1)
    if kind == "third" and (middle, line) in cells:
        yield _Answer(with_queens(masks, [(middle, line)]), ((middle, line),), 1)


def _cells(masks: Masks, question: Question) -> list[Cell]:
    kind, line = question
    if kind == "row":
        return [(line, column) for column in bits_of(masks[line])]
    return [(row, line) for row, mask in enumerate(masks) if mask >> line & 1]


def keeps_stage(turn: Turn, stage: Stage, masks: Masks, middle: int) -> bool:
    """Whether `turn` maps each answer to the stage's questions onto another answer."""
    n, (transposes, reverses_rows, _) = len(masks), turn
    for kind, line in stage:
        if kind in ("side", "third"):
            cells = _cells(masks, (kind, line))
            sides_swap = len(cells) == 1 or all(
                (row < middle) != (n - 1 - row < middle) or (kind == "third" and row == middle)
                for row, _ in cells
            )
            if transposes or (reverses_rows and not sides_swap):
                return False
        row, column = turned_cell((line, line), turn, n)
        if transposes:
            kind = "row" if kind == "column" else "column"
        if (kind, row if kind == "row" else column) not in stage:
            return False
    return True
