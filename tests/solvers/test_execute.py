"""A search ends the same way in this process and in a worker."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import nqsolve
from nqsolve import Backend, BackendInfo, Board, GaveUp, InputError, Skipped, Stopped
from nqsolve.solvers.backends.backtrack.masks import MaskBacktracking
from nqsolve.solvers.choosing import registry
from nqsolve.solvers.running.deadline import TimeLimit, time_limit

PLUG_INS = """
from nqsolve import Backend, BackendInfo

class Quitter(Backend):
    def solutions(self, board):
        yield from ()

class Needy(Backend):
    def solutions(self, board):
        import a_library_that_is_absent

HEUR = BackendInfo("heur", "plug_ins:Quitter", exhaustive=False)
OPT = BackendInfo("opt", "imports_it:Solver", library="the-library")
LATE = BackendInfo("late", "plug_ins:Needy")
EXTRA = BackendInfo("extra", "plug_ins:Quitter", library="the-library", extra="solvers")
TOOL = BackendInfo("tool", "plug_ins:Quitter", program="no-such-program")
"""


@pytest.fixture
def plug_ins(tmp_path, monkeypatch):
    (tmp_path / "plug_ins.py").write_text(PLUG_INS)
    (tmp_path / "imports_it.py").write_text("import a_library_that_is_absent")
    (info := tmp_path / "plug_ins-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plug_ins\nVersion: 1\n")
    entries = [
        f"{name} = plug_ins:{name.upper()}" for name in ("heur", "opt", "late", "extra", "tool")
    ]
    entries.append("bare = imports_it:Solver")
    (info / "entry_points.txt").write_text("[nqsolve.backends]\n" + "\n".join(entries))
    monkeypatch.syspath_prepend(tmp_path)
    registry.plugin_targets.cache_clear()
    yield
    registry.plugin_targets.cache_clear()


def test_a_backend_that_is_not_exhaustive_and_just_ends_has_given_up(plug_ins, cli):
    result = cli(8, "--first", "-b", "heur")
    assert (result.status, "Gave up" in result.err) == (3, True)
    with pytest.raises(GaveUp):
        nqsolve.first(8, "heur")
    (run,) = nqsolve.compare(3, "heur", task="first").boards[0].runs
    assert run.outcome == Stopped("gave-up", 0)


def test_the_formula_still_knows_its_exceptions():
    assert nqsolve.first(3, "formula") is None


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("opt", "pip install the-library"),
        ("late", "a_library_that_is_absent"),
        ("bare", "a_library_that_is_absent"),
        ("extra", 'pip install ".[solvers]"'),
        ("tool", "needs the program no-such-program"),
    ],
)
def test_a_missing_library_or_program_says_what_to_install(plug_ins, cli, name, advice):
    for result in cli(8, "-b", name), cli("count", 8, "-b", name):
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
        assert advice in result.err
    comparison = nqsolve.compare(4, ["backtrack", name])
    outcome = comparison.boards[0].runs[1].outcome
    assert isinstance(outcome, Skipped) and advice in outcome.reason
    assert not comparison.crashed


@pytest.mark.parametrize("command", [["count"], ["solve"], ["count", "--unique"]])
def test_a_total_that_differs_from_the_published_count_is_not_shown(cli, monkeypatch, command):
    for method in "solutions", "representatives":
        monkeypatch.setattr(MaskBacktracking, method, lambda *_: iter([(0, 2, 4, 1, 3)]))
    monkeypatch.setattr(MaskBacktracking, "count", Backend.count)
    monkeypatch.setattr(MaskBacktracking, "count_classes", Backend.count_classes)
    result = cli(*command, 5, "-b", "backtrack")
    assert result.status == 3 and "differs from the published count" in result.err
    assert "1 solution" not in result.err and result.out != "1\n"


def test_options_that_may_lose_solutions_give_boards_but_no_total(cli, monkeypatch):
    monkeypatch.setattr(MaskBacktracking, "unsound", lambda *_: "it may lose solutions")
    assert cli("count", 6, "--block", "a1", "-b", "backtrack").out == ""
    listing = cli(4, "--block", "a1", "-f", "columns", "-b", "backtrack")
    assert (listing.status, listing.out) == (3, "1 3 0 2\n2 0 3 1\n")
    assert "the total is unknown" in listing.err
    with pytest.raises(GaveUp):
        nqsolve.first(3, "backtrack")


def test_any_member_may_stand_for_a_class(monkeypatch):
    expected = sorted(nqsolve.solutions(6, "backtrack", unique=True))
    monkeypatch.setattr(MaskBacktracking, "gives_least", False)
    monkeypatch.setattr(
        MaskBacktracking, "representatives", lambda self, board: iter([*self.solutions(board)][2:])
    )
    assert sorted(nqsolve.solutions(6, "backtrack", unique=True)) == expected


def test_a_count_times_out_on_any_thread():
    def count():
        return nqsolve.count(30, "backtrack", timeout=np.float32(0.05))

    with pytest.raises(GaveUp, match="time ran out"):
        count()
    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(count).exception(), GaveUp)
        assert pool.submit(nqsolve.count, np.int64(6), timeout=60).result() == 4


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5"])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(InputError, match="`timeout` must be a positive number"):
        nqsolve.count(4, timeout=timeout)


def test_a_search_that_swallows_the_time_limit_has_no_total(monkeypatch):
    def solutions(self, board):
        yield (1, 3, 0, 2, 4)
        with suppress(KeyboardInterrupt):
            time.sleep(60)

    monkeypatch.setattr(MaskBacktracking, "solutions", solutions)
    monkeypatch.setattr(MaskBacktracking, "count", nqsolve.Backend.count)
    with pytest.raises(GaveUp, match="time ran out"):
        nqsolve.count(Board(5, queens=[(0, 1)]), "backtrack", timeout=0.02)


def test_an_outer_time_limit_holds_inside_an_inner_one():
    with pytest.raises(TimeLimit), time_limit(0.02), time_limit(60):
        nqsolve.first(Board(60), "backtrack")


def test_a_count_keeps_a_checkpoint(tmp_path, cli):
    assert nqsolve.count(9, checkpoint=tmp_path / "q.db") == 352
    assert "Resuming with" in cli("count", 9, "--checkpoint", tmp_path / "q.db").err
    with pytest.raises(InputError, match="`checkpoint` works only with the simd backend"):
        nqsolve.count(9, "backtrack", checkpoint=tmp_path / "other.db")


@pytest.mark.parametrize("value", ['"a:b,c.mzn"', r"C:\models\q.mzn"])
def test_an_options_value_may_be_a_path(value):
    text, other = registry.split_names([f"sat:model={value}:seed=1,asp"])
    choice = registry.choose(text)
    assert (dict(choice.options), other) == ({"model": value.strip('"'), "seed": "1"}, "asp")
    assert registry.choose(choice.name) == choice


def test_a_backend_that_only_counts_takes_no_other_task():
    info = BackendInfo("counter", "", lists=False)
    refused = [task for task in nqsolve.solvers.interface.Task if info.refusal(Board(4), task)]
    assert refused == ["all", "first"]


@pytest.mark.parametrize("name", ["boards.tex", "boards.XLS", "boards.txt.gz"])
def test_plain_text_does_not_pose_as_another_kind_of_file(cli, tmp_path, name):
    assert cli(8, "-o", tmp_path / name).status == 2
    assert not list(tmp_path.iterdir())
