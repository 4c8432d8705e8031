import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import nqsolve
from nqsolve import Board, InputError

THREADED = ["simd", "cpsat", "sat", "asp"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nqsolve.count(8, None), "one backend's name"),
        (lambda: nqsolve.solutions(8, ["sat"]), "one backend's name"),
        (lambda: nqsolve.count(15, jobs=1.5), "jobs must be a whole number"),
        (lambda: Board(8, 5), "queens must be a list"),
        (lambda: Board(8, blocked="b4"), "blocked must be a list"),
        (lambda: Board(8, ["b4"]), "pair, not 'b4'"),
    ],
)
def test_a_bad_argument_is_an_input_error(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_searches_run_side_by_side_on_threads():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda name: nqsolve.count(7, name), 2 * THREADED)) == {40}
        assert set(pool.map(nqsolve.count, [14, 14])) == {365596}


def test_abandoned_iterators_leave_a_clean_exit():
    script = f"""
import nqsolve
kept = [nqsolve.solutions(14, name) for name in {THREADED}]
print([len(next(search)) for search in kept])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "[14, 14, 14, 14]\n", "")
