"""`count`: estimates, and every step at which it can be cut short."""

import random
import re
import threading

import pytest

from nqsolve import Board
from nqsolve.solvers.backends.simd import count_unit as work
from nqsolve.solvers.backends.simd.long_count import estimate
from nqsolve.solvers.backends.simd.masks import masks_of
from nqsolve.solvers.backends.simd.planning import plan
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.choosing.registry import Choice


@pytest.mark.parametrize("command", ["count", "solve"])
def test_the_time_limit_covers_loading_the_backend(command, cli, monkeypatch):
    monkeypatch.setattr(Choice, "create", lambda *_: threading.Event().wait(30))
    result = cli(command, 8, "--timeout", 0.3)
    assert (result.status, result.err) == (3, "Timed out while loading the backend.\n")


def test_ctrl_c_inside_an_extension_modules_import_is_no_crash(cli, monkeypatch):
    def interrupted(*_):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr(Choice, "create", interrupted)
    assert cli("count", 8).status == 130


def test_a_count_cut_short_claims_no_total(cli):
    result = cli("count", 40, "-b", "backtrack", "--timeout", 0.5)
    assert (result.status, result.out) == (3, "")
    assert "after 0 solutions: the total is unknown" in result.err


def test_an_estimate_shows_its_progress():
    masks, shown = masks_of(Board(15)), []
    guess = estimate.estimate(masks, plan(masks), shown.append, seconds=1e-9)
    assert set(shown) == set(range(guess.samples)) == set(range(estimate.FEWEST_SAMPLES))


def test_an_estimate_gives_a_time_and_a_total(cli):
    result = cli("count", 15, "--estimate", "-j1")
    assert re.fullmatch(r"about [0-9.]+ m?s on 1 thread\n", result.out)
    assert re.search(r"imply about [0-9,]{7,} solutions, give or take \d+%", result.err)


def test_memory_is_a_size(cli):
    assert cli("count", 15, "--memory", "1.5GB").out == "2279184\n"
    result = cli("count", 15, "--memory", "lots")
    assert (result.status, result.out) == (2, "")
    assert "--memory takes a size" in result.err


def test_too_little_memory_means_fewer_threads_or_a_refusal(cli, tmp_path):
    result = cli("count", 16, "--memory", "13M", "-j8")
    assert result.out == "14772512\n"
    assert "Using 2 threads of 8" in result.err
    result = cli("count", 28, "--memory", "50M", "--checkpoint", tmp_path / "q.db")
    assert (result.status, result.out) == (2, "")
    assert "may use only 50 MB: raise --memory" in result.err
    assert not (tmp_path / "q.db").exists()


def test_a_unit_that_cannot_be_joined_compiles_its_kernel_in_the_background(monkeypatch):
    asked = []
    monkeypatch.setattr(work, "ready", lambda join: asked.append(join))
    assert work.count_unit(masks_of(Board(8)), Split(middle=1)).count == 92
    assert asked == [False]


@pytest.mark.parametrize(("hits", "is_given"), [(0.01, False), (0.1, False), (0.9, True)])
def test_a_range_holds_or_is_declined(monkeypatch, hits, is_given):
    chance, masks = random.Random(1), masks_of(Board(15))
    monkeypatch.setattr(estimate, "FEWEST_SAMPLES", 100)
    monkeypatch.setattr(
        estimate, "sample", lambda *_: (1, chance.expovariate(hits) * (chance.random() < hits))
    )
    split = plan(masks)
    ranges = [estimate.estimate(masks, split, seconds=1e-9).total_range for _ in range(200)]
    held = [low <= 1 <= high for low, high in filter(None, ranges)]
    assert bool(held) == is_given and sum(held) >= 0.95 * len(held)
