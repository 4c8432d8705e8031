import errno
import hashlib
import io
import random
import tempfile
from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nqsolve import Board, solutions
from nqsolve.checking.arrays import as_tuples
from nqsolve.checking.rules import violation
from nqsolve.comparisons.findings import Fault, Witness
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError, Store, absent

EIGHT = list(solutions(8, "backtrack"))


def filled(board, *batches, **options):
    found = SolutionSet(board, **options)
    for batch in batches:
        found.add(batch)
    return found


def knights_walk(n, step=2, shift=0):
    """A solution whenever n is prime to step - 1, step and step + 1."""
    return tuple((step * row + shift) % n for row in range(n))


def test_a_handful_is_judged_as_a_large_batch_is():
    board, everything = Board(4, blocked=[(0, 1)]), list(product(range(4), repeat=4))
    singly, at_once = filled(board, *([p] for p in everything)), filled(board, everything)
    assert singly.least() == at_once.least() == [(2, 0, 3, 1)]
    assert singly.findings("it") == at_once.findings("it")


@pytest.mark.parametrize("n", range(6))
def test_every_placement_is_judged_as_the_naive_checker_does(n):
    board = Board(n, blocked=[(0, 1)] * (n > 1))
    everything = list(product(range(n), repeat=n))
    expected = [p for p in everything if violation(board, p) is None]
    found = filled(board, everything)
    assert found.least(100) == expected
    assert (found.seen, found.invalid) == (len(everything), len(everything) - len(expected))


@given(st.sampled_from([5, 7, 13, 17, 31, 35, 257]), st.randoms(use_true_random=False))
def test_damaged_solutions_are_judged_as_the_naive_checker_does(n, chance):
    cells = [(chance.randrange(n), chance.randrange(n)) for _ in range(4)]
    board = Board(n, cells[: chance.randrange(2)], cells[1 : chance.randrange(5)])
    placements = []
    for _ in range(12):
        columns = list(knights_walk(n, shift=chance.randrange(n)))
        one, other = chance.randrange(n), chance.randrange(n)
        match chance.randrange(6):
            case 0:
                columns[one], columns[other] = columns[other], columns[one]
            case 1:
                columns[one] = chance.choice([other, -1, n, columns[one] + 256, 2**70])
            case 2:
                del columns[one]
        placements.append(tuple(columns))
    valid = [p for p in placements if violation(board, p) is None]
    found = filled(board, placements, memory=chance.choice([1, 1 << 20]))
    assert found.least(12) == sorted(set(valid))
    assert (found.invalid, found.repeats) == (12 - len(valid), len(valid) - len(set(valid)))


@pytest.mark.parametrize("n", [16, 32, 33])
def test_attacks_are_seen_on_the_outermost_diagonals(n):
    solution = next(solutions(n, "backtrack")) if n == 16 else None
    if n >= 32:  # the classic construction for 32, which leaves a corner free for 33
        half = [(15 + 2 * row) % 32 for row in range(16)]
        solution = (*half, *(31 - column for column in reversed(half)), 32)[:n]
    swaps = []
    for one, other in permutations(range(n), 2):
        columns = list(solution)
        columns[one], columns[other] = columns[other], columns[one]
        swaps.append(tuple(columns))
    expected = {p for p in [solution, *swaps] if violation(Board(n), p) is None}
    assert solution in expected
    assert filled(Board(n), np.array([solution, *swaps], np.uint8)).least(999) == sorted(expected)


@given(st.sampled_from([3, 16, 17, 300]), st.sampled_from([1, 200, 5000]), st.integers(0, 999))
def test_stores_behave_as_sets_however_they_spill(n, memory, seed):
    chance = random.Random(seed)
    pool = [tuple(chance.choice([0, 0, 1, n - 1]) for _ in range(n)) for _ in range(40)]
    lists = [chance.choices(pool, k=chance.choice([0, 5, 50])) for _ in range(3)]
    stores = [Store(n, memory) for _ in lists]
    for store, placements in zip(stores, lists, strict=True):
        for start in range(0, len(placements), 4):
            store.add(np.array(placements[start : start + 4]))
            if start == 8:
                assert store.distinct == len(set(placements[:12]))
        assert [p for keys in store.stream() for p in as_tuples(keys, n)] == sorted(set(placements))
        assert store.repeated() == sorted(p for p, k in Counter(placements).items() if k > 1)[:3]
    lacking = absent(stores[0].stream(), [store.stream() for store in stores[1:]])
    expected = sorted({*lists[1], *lists[2]} - set(lists[0]))
    assert [p for keys in lacking for p in as_tuples(keys, n)] == expected
    for store in stores:
        store.close()


def test_findings_have_totals_and_witnesses():
    found = filled(Board(8), EIGHT[5:], [EIGHT[9], tuple(range(8)), (1, 2)], memory=100)
    invalid, repeated = found.findings("mine")
    assert (invalid.fault, invalid.total, invalid.backend) == (Fault.INVALID, 2, "mine")
    assert invalid.witnesses[0].marked == ((0, 0), (1, 1))
    assert [witness.note for witness in invalid.witnesses] == [
        "solution 89: the queens at 0:0 and 1:1 share a falling diagonal",
        "solution 90: it has 2 queens, not 8",
    ]
    assert (repeated.total, [w.placement for w in repeated.witnesses]) == (1, [EIGHT[9]])
    missing = found.missing("mine", [filled(Board(8), EIGHT[:4]), filled(Board(8), EIGHT[2:])])
    assert (missing.total, missing.message) == (5, "lacks 5 solutions")
    assert [witness.placement for witness in missing.witnesses] == EIGHT[:3]
    assert filled(Board(8), EIGHT).missing("whole", [found]) is None
    assert found.missing("alone", []) is None


def test_things_that_are_not_placements_are_invalid():
    odd = [(1.0, 3.0, 0.0, 2.0), "1302", (1, 3, 0, (2,)), (1, 3, 0, 2), (None,) * 4, ()]
    found = filled(Board(4), odd, np.zeros((2, 5), np.uint8), Witness((), "two in a row"))
    assert (found.seen, found.invalid, found.least()) == (9, 8, [(1, 3, 0, 2)])


def test_the_fingerprint_depends_on_the_set_alone():
    shuffled = random.Random(1).sample(EIGHT * 2, 184)
    expected = hashlib.sha256(b"8 92\n" + b"".join(map(bytes, EIGHT))).hexdigest()[:32]
    assert filled(Board(8), shuffled, memory=64).fingerprint() == expected
    assert filled(Board(8), np.array(EIGHT)).fingerprint() == expected
    assert filled(Board(8), EIGHT[1:]).fingerprint() != expected
    assert filled(Board(0), [()]).fingerprint() != filled(Board(0)).fingerprint()


def test_a_million_queens():
    n = 1_000_001
    placement = np.arange(n) * 2 % n
    found = filled(Board(n), placement[None], placement[None])
    assert (found.distinct, found.repeats, found.invalid) == (1, 1, 0)
    assert found.least() == [tuple(placement.tolist())]


def test_small_sets_use_no_file_and_large_ones_leave_none(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert filled(Board(8), EIGHT).distinct == 92
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with filled(Board(8), EIGHT, memory=64) as found:
        assert found.distinct == 92
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_is_a_disk_error(monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Full())
    with pytest.raises(DiskError, match="No space left"), SolutionSet(Board(8), 64) as found:
        found.add(EIGHT)


def test_an_array_of_fractions_is_not_rounded_into_solutions():
    found = filled(Board(8), np.array(EIGHT) + 0.5)
    assert (found.distinct, found.invalid) == (0, 92)
