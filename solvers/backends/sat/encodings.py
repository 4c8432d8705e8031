"""Ways to say in clauses how many of some literals are true: mostly, at most one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from math import isqrt

Clause = Sequence[int]
Encoding = Callable[[Sequence[int], Iterator[int]], Iterator[Clause]]
"""From the literals, and a supply of unused variables, to clauses."""

_SMALL = 4  # the recursive encodings end in pairs at this many literals
_SHORT = 20


def pairwise(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """No two are both true."""
    return combinations([-literal for literal in literals], 2)


def sequential(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Sinz's counter: a true literal sets a flag, which passes on and forbids the later ones."""
    earlier = None
    for literal in literals[:-1]:
        flag = next(fresh)
        yield -literal, flag
        if earlier:
            yield -earlier, flag
            yield -earlier, -literal
        earlier = flag
    if earlier:
        yield -earlier, -literals[-1]


def ladder(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Gent and Nightingale's: the rungs go from false to true, and a literal marks the step."""
    below = None
    for literal in literals:
        rung = next(fresh)
        yield -literal, rung
        if below:
            yield -below, rung
            yield -below, -literal
        yield (below, -rung, literal) if below else (-rung, literal)
        below = rung


def bitwise(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Frisch's: a true literal spells its own index in shared bits."""
    bits = list(islice(fresh, max(len(literals) - 1, 0).bit_length()))
    for index, literal in enumerate(literals):
        for place, bit in enumerate(bits):
            yield -literal, bit if index >> place & 1 else -bit


def commander(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Klieber and Kwon's: each group of three has a commander, and at most one of those is true."""
    if len(literals) <= _SMALL:
        yield from pairwise(literals, fresh)
        return
    groups = {next(fresh): literals[at : at + 3] for at in range(0, len(literals), 3)}
    for leader, group in groups.items():
        yield from pairwise([*group, -leader], fresh)
        yield *group, -leader
    yield from commander(list(groups), fresh)


def product(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Chen's: the literals form a grid, with at most one true row and one true column."""
    if len(literals) <= _SMALL:
        yield from pairwise(literals, fresh)
        return
    width = isqrt(len(literals) - 1) + 1
    rows, columns = list(islice(fresh, -(-len(literals) // width))), list(islice(fresh, width))
    for index, literal in enumerate(literals):
        yield -literal, rows[index // width]
        yield -literal, columns[index % width]
    yield from product(rows, fresh)
    yield from product(columns, fresh)


def mixed(literals: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Pairs are best for a short line, and too many for a long one."""
    return (pairwise if len(literals) <= _SHORT else product)(literals, fresh)


def between(
    least: int, most: int, literals: Sequence[int], fresh: Iterator[int], at_most_one: Encoding
) -> Iterator[Clause]:
    """From `least` to `most` of them are true."""
    if least > len(literals):
        yield from ([literal := next(fresh)], [-literal])
    elif most == 0:
        yield from ([-literal] for literal in literals)
    elif most == 1:
        yield from [literals] if least else []
        yield from at_most_one(literals, fresh)
    else:
        # reached[k] says that over k of the literals so far are true. The literals decide it.
        reached = [*literals[:1]]
        for literal in literals[1:]:
            before, reached = reached, list(islice(fresh, min(len(reached), most) + 1))
            for k, flag in enumerate(reached):
                already, nearly = before[k : k + 1], before[k - 1 : k] if k else []
                yield from ((-each, flag) for each in already)
                yield -literal, *(-each for each in nearly), flag
                yield from ((-flag, *already, each) for each in (literal, *nearly))
        yield from ([flag] for flag in reached[:least])
        yield from ([-flag] for flag in reached[most:])
