"""Counts a board by joining its top and bottom halves, one set of top columns at a time.

Halves that use complementary columns can clash only on diagonals. Column sets that differ in a few
columns are a *group*, and share their tables.
"""

import random
from collections.abc import Iterator, Sequence
from math import comb, factorial
from typing import NamedTuple, TypeVar

import numpy as np

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.bands import HalfTables, copies, unions
from nqsolve.solvers.backends.simd.blocks_kernel import EFFORT, HALVES, Workspace, workspace
from nqsolve.solvers.backends.simd.diagonals import HalfRows, Halves, lay_out
from nqsolve.solvers.backends.simd.halves_kernel import NO_ROOM, Half, list_halves
from nqsolve.solvers.backends.simd.lanes import scratch
from nqsolve.solvers.backends.simd.masks import Masks, Numbers, bits_of, union
from nqsolve.solvers.backends.simd.pairs_kernel import Pairing, Tuning, divide, weigh_pairs
from nqsolve.solvers.backends.simd.ranks import Ranks

TUNING: Tuning = 1 << 16, 48
HALVES_PER_SLICE = 1 << 20
_LONG_HALF = 12  # with so many rows, one column set takes several slices
_MOST_OPEN_COLUMNS = 12
_SAMPLED_SETS = {10: 32, 11: 8}  # by the rows of a half: about as much work as making its tables

# By a band's rows: the pieces on a set of columns, on average over the roomiest set of a half.
_PIECES = (1, 1, 2, 6, 16, 65, 310, 1600)
_PIECE_BYTES = 16
_CACHED_TABLES = 64 << 20  # more open columns share tables better, but only while these are small
_SMALL_ARRAYS = 4 << 20
_LISTED_BYTES = 24  # a top, a bottom, and room to divide either
SHORTEST_LIST = 1 << 16
_LONGEST_LIST = 1 << 24  # listing more at once would delay the answer to Ctrl-C

# A column set is a row of numbers: its columns in each half's tables, the bound for the rank of
# the inner bands, and how many mirror images it stands for.
TOP, BOTTOM, BOUND, COPIES = range(4)

Option = TypeVar("Option")


class KeyRange(NamedTuple):
    """The halves that, of the diagonals in `care`, have exactly those in `taken`."""

    care: int = 0
    taken: int = 0

    def having(self, diagonal: int) -> "KeyRange":
        return KeyRange(self.care | diagonal, self.taken | diagonal)

    def lacking(self, diagonal: int) -> "KeyRange":
        return KeyRange(self.care | diagonal, self.taken)


class Join:
    """One pass over the solutions of settled masks. With `ranks`, each counts by its weight.

    Given `chance`, it takes one random branch wherever the work divides. The slice that has just
    been yielded then stands for `scale` times as much.
    """

    def __init__(
        self,
        masks: Masks,
        halves: Halves,
        ranks: Ranks | None,
        memory: int,
        chance: random.Random | None = None,
    ) -> None:
        self._masks, self._halves, self._ranks, self._chance = masks, halves, ranks, chance
        self._table_bytes, self._room = share_out(memory, masks, halves)
        self._effort = np.zeros(len(EFFORT), np.int64)
        self.scale = 1.0

    @property
    def effort(self) -> dict[str, int]:
        return dict(zip(EFFORT, self._effort.tolist(), strict=True))

    def counts(self) -> Iterator[int]:
        """How many solutions each slice of the work finds."""
        self._make_room()
        for weight in self._columns(self._masks):
            yield weight if self._ranks else weight // 2  # without ranks, every pair weighs 2

    def _columns(self, masks: Masks) -> Iterator[int]:
        """Give columns to one half or the other until the tables for the rest are small enough."""
        top, bottom = (union(masks[row] for row in half.rows) for half in self._halves)
        either = top & bottom
        among, wanted = either.bit_count(), len(self._halves[0].rows) - (top & ~either).bit_count()
        rows = sum(len(half.rows) for half in self._halves)
        if not (all(masks) and 0 <= wanted <= among and (top | bottom).bit_count() == rows):
            return
        fits = table_bytes(masks, self._halves, among) <= self._table_bytes
        if not either or (fits and among <= _MOST_OPEN_COLUMNS):
            yield from self._group(masks, either, wanted)
            return
        column = max(bits_of(either), key=lambda c: abs(2 * c + 1 - len(masks)))
        for loser in self._some(self._halves, [among - wanted, wanted]):
            lost = loser.rows
            yield from self._columns(
                tuple(m & ~(1 << column) if row in lost else m for row, m in enumerate(masks))
            )

    def _group(self, masks: Masks, either: int, wanted: int) -> Iterator[int]:
        ranks, (top_rows, bottom_rows) = self._ranks, self._halves
        layout = lay_out(masks, self._halves, ranks)
        assert layout
        top = HalfTables("top", masks, top_rows, layout, ranks, either, wanted)
        yield 0
        unwanted = either.bit_count() - wanted
        bottom = HalfTables("bottom", masks, bottom_rows, layout, ranks, either, unwanted)
        columns = unions([1 << column for column in bits_of(either)], wanted)
        columns += union(masks[row] for row in top_rows.rows) & ~either
        leads, bounds = ranks.bounds(columns) if ranks else np.zeros((2, len(columns)), np.int64)
        weights = copies(columns, masks, self._halves, ranks)
        # Complements come in the opposite order.
        sets = np.stack([top.column_sets, bottom.column_sets[::-1], bounds, weights], axis=1)
        for lead in sorted(set(leads[weights > 0].tolist())):
            halves = top.up_to(lead), bottom.up_to(lead)
            yield 0
            yield from self._sets(halves, sets[(leads == lead) & (weights > 0)], layout.width)

    def _sets(self, halves: tuple[Half, Half], sets: Numbers, width: int) -> Iterator[int]:
        rows = len(self._halves[1].rows)
        long = rows >= _LONG_HALF
        scale, sampled = self.scale, 1 if long else _SAMPLED_SETS.get(rows, 128)
        if self._chance and len(sets) > sampled:
            self.scale *= len(sets) / sampled
            sets = sets[sorted(self._chance.sample(range(len(sets)), sampled))]
        while len(sets):
            done = 0
            if not long:
                done, weight = _join_sets(halves, sets, width, TUNING, self._lists, self._work)
                yield weight
            if not done:
                for weight in self._key_ranges(halves, sets[0], (KeyRange(), KeyRange()), width):
                    yield weight * int(sets[0, COPIES])
            sets = sets[max(done, 1) :]
        self.scale = scale

    def _key_ranges(
        self, halves: tuple[Half, Half], columns: Numbers, ranges: tuple[KeyRange, ...], width: int
    ) -> Iterator[int]:
        """List both halves. If one has no room, divide as `divide` would, and list each part."""
        ends = [0]
        for side, (half, keys) in enumerate(zip(halves, ranges, strict=True)):
            out = self._lists[ends[-1] :][: self._room]
            size = list_halves(half, columns[side], columns[BOUND], keys.care, keys.taken, out)
            self._effort[HALVES] += len(out) if size == NO_ROOM else size
            yield 0
            if size == 0:
                return
            if size == NO_ROOM and width == 0:  # no diagonal is left to tell these halves apart
                self._room *= 2
                self._make_room()
                yield from self._key_ranges(halves, columns, ranges, 0)
                return
            if size == NO_ROOM:
                diagonal, other = 1 << width - 1, ranges[1 - side]
                parts = (
                    (keys.having(diagonal), other.lacking(diagonal)),
                    (keys.lacking(diagonal), other),
                )
                for own, others in self._some(parts, [1, 2]):
                    part = (own, others) if side == TOP else (others, own)
                    yield from self._key_ranges(halves, columns, part, width - 1)
                return
            ends.append(ends[-1] + size)
        yield from self._pairs((0, ends[1], ends[1], ends[2], width))

    def _pairs(self, pairing: Pairing) -> Iterator[int]:
        top, top_end, bottom, bottom_end, width = pairing
        if top_end - top + bottom_end - bottom <= HALVES_PER_SLICE or width == 0:
            yield weigh_pairs(self._lists, pairing, TUNING, self._work)
            return
        parts = divide(self._lists, pairing, self._work)
        yield 0
        for part in self._some(parts, [(p[1] - p[0]) * (p[3] - p[2]) for p in parts]):
            yield from self._pairs(part)

    def _some(self, options: Sequence[Option], sizes: list[int]) -> Iterator[Option]:
        """Every option whose size is not zero or, when sampling, one of them by its size."""
        scale, indices = self.scale, [index for index, size in enumerate(sizes) if size]
        if self._chance and indices:
            indices = self._chance.choices(range(len(options)), sizes)
            self.scale *= sum(sizes) / sizes[indices[0]]
        yield from (options[index] for index in indices)
        self.scale = scale

    def _make_room(self) -> None:
        self._lists = scratch("lists", 2 * self._room)[: 2 * self._room]
        self._work = workspace(max(self._room, TUNING[0]), self._effort)


@compiled
def _join_sets(
    halves: tuple[Half, Half],
    sets: Numbers,
    width: int,
    tuning: Tuning,
    lists: Numbers,
    work: Workspace,
) -> tuple[int, int]:
    """Join column sets until the slice is done or one has no room: how many, and their weight."""
    done = weight = listed = 0
    room, anything = len(lists) // 2, int(np.int64(0))  # a plain 0 would compile a second copy
    while done < len(sets) and listed < HALVES_PER_SLICE:
        top, bottom, bound = sets[done, TOP], sets[done, BOTTOM], sets[done, BOUND]
        tops = list_halves(halves[0], top, bound, anything, anything, lists[:room])
        bottoms = 0
        if tops > 0:
            bottoms = list_halves(halves[1], bottom, bound, anything, anything, lists[tops:][:room])
        if tops == NO_ROOM or bottoms == NO_ROOM:
            break
        pairing = anything, tops, tops, tops + bottoms, width
        weight += sets[done, COPIES] * weigh_pairs(lists, pairing, tuning, work)
        listed += tops + bottoms + 1024  # looking for halves takes time even if there are none
        work.effort[HALVES] += tops + bottoms
        done += 1
    return done, weight


def table_bytes(masks: Masks, halves: Halves, open_columns: int = 0) -> int:
    """For all the column sets that differ in `open_columns` columns."""
    return _PIECE_BYTES * sum(_pieces(masks, half, open_columns) for half in halves)


def least_memory(masks: Masks, halves: Halves) -> int:
    """What one thread needs: tables for one column set, and a third as much again for lists.

    Shorter lists would be right, but going through the tables for each would take most of the time.
    """
    return table_bytes(masks, halves) * 4 // 3 + _SMALL_ARRAYS + _LISTED_BYTES * SHORTEST_LIST


def share_out(memory: int, masks: Masks, halves: Halves) -> tuple[int, int]:
    """The bytes for tables, and how many halves a list may hold."""
    tables = max(table_bytes(masks, halves), min(memory // 2, _CACHED_TABLES))
    typical = factorial(max(len(half.rows) for half in halves)) // 16
    room = min((memory - tables - _SMALL_ARRAYS) // _LISTED_BYTES, typical, _LONGEST_LIST)
    return tables, max(room, SHORTEST_LIST)


def _pieces(masks: Masks, half: HalfRows, open_columns: int) -> int:
    rows = len(half.rows)
    columns = rows + (open_columns + 1) // 2
    reach = union(masks[row] for row in half.rows).bit_count()

    def band(band_rows: list[int]) -> int:
        placements = float(factorial(len(band_rows)))
        for row in band_rows:
            placements *= masks[row].bit_count() / reach
        return int(comb(columns, len(band_rows)) * min(_PIECES[len(band_rows)], placements + 8))

    outer, inner = band(half.outer), band(half.inner)
    return outer + inner + max(outer, inner)  # both graded, and either one before grading
