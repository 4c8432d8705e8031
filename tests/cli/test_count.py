"""`count`: estimates, and every step at which it can be cut short."""

import re
import threading

import pytest

from nqsolve import Board
from nqsolve.solvers.backends.simd import count_unit as work
from nqsolve.solvers.backends.simd.long_count import estimate
from nqsolve.solvers.backends.simd.masks import masks_of
from nqsolve.solvers.backends.simd.planning import plan
from nqsolve.solvers.registry import Choice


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


def test_an_estimate_shows_its_progress_and_counts_nothing(cli, monkeypatch):
    monkeypatch.setattr(estimate, "_SECONDS", 0)
    masks, shown = masks_of(Board(15)), []
    assert estimate.estimate(masks, plan(masks), shown.append).samples == 5
    assert set(shown) == {0, 1, 2, 3, 4}
    assert re.fullmatch(
        r"about [0-9.]+ m?s on 1 thread\n", cli("count", 15, "--estimate", "-j1").out
    )


def test_a_unit_that_cannot_be_joined_compiles_its_kernel_in_the_background(monkeypatch):
    asked = []
    monkeypatch.setattr(work, "ready", lambda join: asked.append(join))
    assert work.count_unit(masks_of(Board(8)), middle=1).count == 92
    assert asked == [False]
