"""The join's ranks, its widest boards, and the ways in which it divides its work."""

import random
from itertools import pairwise, product
from statistics import fmean, stdev

import pytest

import nqsolve
from nqsolve import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.solvers.backends.simd import join
from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY, count_unit
from nqsolve.solvers.backends.simd.long_count.audit import plain_count
from nqsolve.solvers.backends.simd.long_count.estimate import sample
from nqsolve.solvers.backends.simd.masks import (
    TURNS,
    masks_of,
    settled,
    turned_cell,
)
from nqsolve.solvers.backends.simd.planning import joining, plan
from nqsolve.solvers.backends.simd.units import random_unit, units

WIDE = range(23, 29)


def board_of(masks):
    cells = product(range(len(masks)), repeat=2)
    return Board(len(masks), blocked=[(r, c) for r, c in cells if not masks[r] >> c & 1])


def joined(masks, split, memory=AMPLE_MEMORY):
    tallies = [(u.weight, count_unit(u.masks, split, memory)) for u in units(masks, split)]
    assert not any("nodes" in tally.effort for _, tally in tallies)
    return sum(weight * tally.count for weight, tally in tallies)


def weight(columns, lead):
    """As docs/kernel.md defines it, for a board with all eight symmetries and no forced queen."""
    n, depth = len(columns), len(columns) // 2

    def highest(places):
        halves = [2 * (places[depth] if 2 * p == n - 1 else p) > n - 1 for p in places]
        return max(
            [a != b for part in (side[:lead], side[lead:depth]) for a, b in pairwise(part)]
            for side in (halves, halves[::-1])
        )

    top_or_bottom, left_or_right = highest(columns), highest([columns.index(c) for c in range(n)])
    return (top_or_bottom < left_or_right) + (top_or_bottom <= left_or_right)


def thinned(n, turns, cells_a_row, chance, allowed=lambda cell: True):
    """A board with those symmetries, which keeps about so many of the allowed cells."""
    cells = list(product(range(n), repeat=2))
    candidates, kept = list(filter(allowed, cells)), set()
    while len(kept) < cells_a_row * n:
        cell = chance.choice(candidates)
        kept |= {turned_cell(cell, turn, n) for turn in turns}
    return Board(n, blocked=set(cells) - kept)


def with_few_column_sets(n, turns, cells_a_row, chance):
    """All but ten lines have their queen's half fixed, so the join has few sets to go through."""
    halves = range(n // 2), range(n // 2, n)
    fixed = [line for half in halves for line in chance.sample(half, len(half) - 5)]
    half_of = {line: index % 2 for index, line in enumerate(fixed)}

    def allowed(cell):
        return all(half_of.get(a, b >= n // 2) == (b >= n // 2) for a, b in (cell, cell[::-1]))

    return thinned(n, turns, cells_a_row, chance, allowed)


@pytest.fixture
def cramped(monkeypatch):
    """Every limit so low that small boards are divided in all the ways that n = 28 is."""
    monkeypatch.setattr(join, "SHORTEST_LIST", 600)
    monkeypatch.setattr(join, "HALVES_PER_SLICE", 500)
    monkeypatch.setattr(join, "TUNING", (300, 8))


@pytest.mark.parametrize("n", [9, 10, 11])
def test_a_units_count_is_the_sum_of_its_solutions_weights(n):
    masks = masks_of(Board(n))
    split = joining(masks, 4)
    for unit in units(masks, split):
        solutions = nqsolve.solutions(board_of(unit.masks), "backtrack")
        expected = sum(weight(columns, split.ranks.lead) for columns in solutions)
        assert count_unit(unit.masks, split).count == expected


@pytest.mark.parametrize(("n", "halves"), [(15, 1_400_000), (16, 5_400_000)])
def test_ranks_leave_under_two_thirds_of_the_halves(n, halves):
    masks = masks_of(Board(n))
    split = plan(masks)
    assert sum(count_unit(u.masks, split).effort["halves"] for u in units(masks, split)) < halves


@pytest.mark.parametrize("n", [11, 12])
def test_a_queen_on_either_diagonal_leaves_its_mirror(n):
    for row in range(n):
        for board in Board(n, [(row, row)]), Board(n, [(row, n - 1 - row)]):
            masks = settled(masks_of(board))
            split = joining(masks, 8)
            assert split.ranks
            assert joined(masks, split) == count_unit(masks).count


@pytest.mark.parametrize("n", WIDE)
@pytest.mark.parametrize("turns", [TURNS[:1], TURNS[::4]], ids=["lopsided", "mirrored"])
def test_wide_boards_agree_with_propagate(n, turns):
    chance, expected = random.Random(n), 0
    while not expected:
        board = with_few_column_sets(n, turns, 7.5, chance)
        expected = nqsolve.count(board, "propagate")
    masks = settled(masks_of(board))
    split = joining(masks, 10)
    assert bool(split.ranks) == (len(turns) > 1)
    assert joined(masks, split) == expected


@pytest.mark.parametrize("n", WIDE)
def test_units_of_wide_boards_with_every_symmetry_agree_with_propagate(n):
    chance, expected = random.Random(n), 0
    masks = masks_of(thinned(n, TURNS, 15, chance))
    split = joining(masks, 2)
    while not expected:
        if unit := random_unit(masks, split, chance):
            solutions = nqsolve.solutions(board_of(unit.masks), "propagate")
            expected = sum(weight(columns, split.ranks.lead) for columns in solutions)
            assert count_unit(unit.masks, split).count == expected
    assert plain_count(unit.masks, split) == expected


@pytest.mark.parametrize("n", [15, 16])
def test_lists_that_have_no_room_are_joined_a_key_range_at_a_time(n, cramped):
    masks = masks_of(Board(n))
    split = joining(masks, 6)
    unit = max(units(masks, split), key=lambda unit: unit.share)
    tally = count_unit(unit.masks, split, memory=1)
    assert tally.count == plain_count(unit.masks, split)
    assert tally.effort["halves_divided"] > 0


def test_halves_that_no_diagonal_tells_apart_get_more_room(monkeypatch):
    monkeypatch.setattr(join, "SHORTEST_LIST", 1)
    masks = masks_of(Board(6))
    assert joined(masks, joining(masks), memory=1) == 4


@pytest.mark.parametrize("n", [15, 16])
def test_samples_from_within_units_imply_the_total(n, cramped):
    masks, chance = masks_of(Board(n)), random.Random(n)
    split = joining(masks, 4)
    totals = [sample(masks, split, 1, chance, int)[1] for _ in range(200)]
    error = stdev(totals) / len(totals) ** 0.5
    assert abs(fmean(totals) - ALL_SOLUTIONS[n]) < 3 * error < 0.3 * ALL_SOLUTIONS[n]


@pytest.mark.parametrize("n", WIDE)
def test_open_boards_are_joined_with_ranks_and_no_fixed_queens(n):
    split = plan(settled(masks_of(Board(n))))
    assert split.ranks
    assert {kind for stage in split.stages for kind, _ in stage} <= {"side", "third"}
