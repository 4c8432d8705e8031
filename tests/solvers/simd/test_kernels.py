import os
import random
import subprocess
import sys
from dataclasses import replace
from itertools import islice, product

import pytest

import nqsolve
from nqsolve import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS, SYMMETRY_CLASSES
from nqsolve.checking.symmetry import SYMMETRIES, symmetries_of
from nqsolve.solvers.backends.simd import listing
from nqsolve.solvers.backends.simd.count_unit import count_unit
from nqsolve.solvers.backends.simd.lanes import PATH
from nqsolve.solvers.backends.simd.masks import HALF_TURN, QUARTER_TURN, masks_of, settled
from nqsolve.solvers.backends.simd.planning import central_cross, joining, searching
from nqsolve.solvers.backends.simd.rotations import count_fixed
from nqsolve.solvers.backends.simd.units import Split, units

SUBGROUPS = [(), (2,), (4,), (5,), (6,), (7,), (1, 2, 3), (2, 4, 5), (2, 6, 7), range(8)]


def symmetric_boards(subgroup, sizes):
    chance = random.Random(str(subgroup))
    for n in sizes:
        cells = [(row, column) for row in range(n) for column in range(n)]
        for givens in 0, 1:
            seeds = [chance.choice([*chance.sample(cells, 2), (n // 2, n // 2)])][:givens]
            queens, blocked = (
                {SYMMETRIES[k].of_cell(cell, n) for cell in chosen for k in (0, *subgroup)}
                for chosen in (seeds, chance.sample(cells, 2))
            )
            yield Board(n, queens, blocked)


@pytest.mark.parametrize("n", range(1, 18))
def test_counts_and_classes_match_the_published_ones(n):
    assert nqsolve.count(n, "simd") == ALL_SOLUTIONS[n]
    assert nqsolve.count(n, "simd", unique=True) == SYMMETRY_CLASSES[n]


@pytest.mark.parametrize("subgroup", SUBGROUPS, ids=str)
def test_every_kind_of_split_adds_up_under_every_symmetry(subgroup):
    for board in symmetric_boards(subgroup, (8, 9, 10)):
        expected = nqsolve.count(board, "backtrack")
        if (masks := settled(masks_of(board))) is None:
            assert expected == 0
            continue
        cross = Split((central_cross(board.n), (("row", 0),)))
        joins = joining(masks), joining(masks, 5), replace(joining(masks, 4), ranks=None)
        for split in cross, searching(masks, 1e9), *joins:
            parts = list(units(masks, split))
            assert len({unit.masks for unit in parts}) == len(parts)
            counts = (unit.weight * count_unit(unit.masks, split).count for unit in parts)
            assert sum(counts) == expected, (board, split)


@pytest.mark.parametrize("subgroup", SUBGROUPS, ids=str)
def test_listing_and_classes_under_every_symmetry(subgroup, monkeypatch):
    monkeypatch.setattr(listing, "_CROSS_ROWS", 6)
    for board in symmetric_boards(subgroup, (8, 9)):
        expected = list(nqsolve.solutions(board, "backtrack"))
        assert sorted(nqsolve.solutions(board, "simd")) == expected
        assert nqsolve.first(board, "simd") in (expected or [None])
        classes = nqsolve.count(board, "backtrack", unique=True)
        assert nqsolve.count(board, "simd", unique=True) == classes


@pytest.mark.parametrize("subgroup", SUBGROUPS[1:], ids=str)
def test_splits_use_the_symmetry_that_a_board_keeps(subgroup):
    board = next(symmetric_boards(subgroup, [14]))
    masks, kept = settled(masks_of(board)), symmetries_of(board)
    heaviest = max(unit.weight for unit in islice(units(masks, searching(masks, 1e10)), 200))
    assert heaviest == len(kept)
    heaviest = max(unit.weight for unit in units(masks, joining(masks, 8)))
    assert heaviest == sum(not symmetry.transposes for symmetry in kept)
    assert bool(joining(masks).ranks) == any(symmetry.transposes for symmetry in kept)
    assert nqsolve.count(board, "simd") == count_unit(masks).count


def test_joining_and_searching_agree_on_lopsided_boards():
    chance = random.Random(1)
    for n in 12, 13, 14, 15:
        cells = chance.sample([(r, c) for r in range(n) for c in range(n)], 2 * n)
        masks = masks_of(Board(n, cells[:1], cells[1:]))
        joined, searched = count_unit(masks, Split(middle=n // 2)), count_unit(masks)
        assert joined.count == searched.count > 0
        assert "halves" in joined.effort
        assert "nodes" in searched.effort


@pytest.mark.parametrize("n", [24, 26, 31, 32])
def test_wide_boards_use_every_lane_bit(n):
    queens = list(enumerate(nqsolve.first(n, "formula")))
    board = Board(n, random.Random(n).sample(queens, n - 14))
    expected = list(nqsolve.solutions(board, "backtrack"))
    assert sorted(nqsolve.solutions(board, "simd")) == expected
    assert nqsolve.count(board, "simd") == len(expected)
    assert count_unit(masks_of(board), Split(middle=n // 2)).count == len(expected)


def test_solutions_fixed_by_rotations():
    """OEIS A032522 and A033148."""
    fixed = [count_fixed(masks_of(Board(n)), HALF_TURN) for n in (12, 13, 20)]
    assert fixed == [80, 136, 144620]
    fixed = [count_fixed(masks_of(Board(n)), QUARTER_TURN) for n in (12, 14, 29, 32)]
    assert fixed == [8, 0, 43776, 406784]


@pytest.mark.parametrize(("path", "features"), [("portable", ""), ("avx2", "+avx2,+popcnt")])
@pytest.mark.slow
def test_the_paths_of_cpus_with_fewer_instructions(path, features):
    if path == "avx2" and PATH != "avx512":
        pytest.skip("AVX2 is this CPU's own path, or beyond it")
    script = """
import nqsolve
from nqsolve.solvers.backends.simd.lanes import PATH
print(PATH, nqsolve.count(16, "simd"), len(set(nqsolve.solutions(10, "simd"))))
"""
    lesser = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    printed = subprocess.check_output([sys.executable, "-c", script], env=lesser, text=True)
    assert printed.split() == [path, "14772512", "724"]


@pytest.mark.slow
def test_the_avx512_kernels_as_llvm_lowers_them_for_this_cpu(tmp_path):
    script = """
from nqsolve.solvers.backends.simd import lanes
lanes.PATH, lanes.VECTOR_BITS, lanes.LANES_32, lanes.LANES_64 = "avx512", 512, 16, 8
import nqsolve
print(nqsolve.count(16, "simd"), len(set(nqsolve.solutions(10, "simd"))))
"""
    # Only where these are the CPU's own kernels may they share its cache.
    environment = os.environ | ({} if PATH == "avx512" else {"NUMBA_CACHE_DIR": str(tmp_path)})
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.split() == ["14772512", "724"]


def test_a_column_with_one_cell_is_forced_on_a_board_that_is_turned_on_its_side(monkeypatch):
    monkeypatch.setattr(listing, "_CROSS_ROWS", 4)
    for n, row in product((6, 8), range(6)):
        board = Board(n, blocked=[(r, 0) for r in range(n) if r != row])
        expected = list(nqsolve.solutions(board, "backtrack"))
        assert sorted(nqsolve.solutions(board, "simd")) == expected
        assert nqsolve.first(board, "simd") in (expected or [None])
