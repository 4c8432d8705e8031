"""Real solvers as programs, on the models that nqsolve writes for them."""

import shutil

import pytest

import nqsolve
from nqsolve import Board, Skipped

pytestmark = pytest.mark.slow

BOARDS = [Board(6, [(0, 1)], [(5, 5)]), Board(5, blocked=[(0, 0), (3, 1)]), Board(4, [(0, 0)])]
MODEL = """
int: n;
array[1..n] of var 1..n: q;
constraint forall(i, j in 1..n where i < j)(q[i] != q[j] /\\ abs(q[i] - q[j]) != j - i);
% array[int, 1..2] of int: given;
array[1..n, 1..n] of bool: blocked;
constraint forall(i in 1..n)(not blocked[i, q[i]]);
solve satisfy;
"""


def needed(command):
    if not shutil.which(name := command.split()[0]):
        pytest.skip(f"{name} is not installed")
    return command


def its_runs(boards, command, backend="backtrack", **options):
    comparison = nqsolve.compare(boards, backend, external=needed(command), **options)
    return [result.runs[1] for result in comparison.boards]


@pytest.mark.parametrize(
    ("command", "task"),
    [
        ("cadical {cnf}", "first"),
        ("cadical -q < {cnf}", "first"),
        ("cryptominisat5 {cnf}", "first"),
        ("clingo 0 {asp}", "all"),
        ("clingo 0 --quiet=1 {asp}", "count"),
        ("minizinc --solver gecode -a {mzn}", "all"),
        ("glpsol --lp {lp} -w {outfile}", "first"),
        ("glpsol --lp {lp}", "first"),
        ("cbc {lp}", "first"),
        ("cbc {lp} solve solution /dev/stdout", "first"),
    ],
)
def test_a_solver_is_confirmed_on_lopsided_boards(command, task):
    assert [run.sound for run in its_runs(BOARDS, command, task=task)] == [True] * 3


@pytest.mark.parametrize(
    ("command", "board", "task"),
    [
        ("cadical -d 0 --lucky=0 {cnf}", Board(6, [(0, 0)]), "first"),
        ("cadical {cnf}", BOARDS[1], "all"),
        ("clingo 2 {asp}", BOARDS[1], "all"),
        ("clingo 0 --quiet=1 {asp}", BOARDS[1], "all"),
        ("clingo 0 --solve-limit=1 {asp}", Board(8), "count"),
    ],
)
def test_a_solver_at_its_limit_has_stopped(command, board, task):
    assert its_runs(board, command, task=task)[0].state == "stopped"


def test_statistics_reach_the_record(tmp_path):
    its_runs(5, "clingo 0 --stats {asp}", save=tmp_path / "r.jsonl")
    assert nqsolve.load(tmp_path / "r.jsonl").boards[0].runs[1].statistics["choices"] > 0


def test_a_backends_own_engine_is_no_second_witness():
    command = f"mine={shutil.which(needed('cadical'))} {{cnf}}"
    assert nqsolve.compare(BOARDS[2], "sat", external=command).status == "inconclusive"


def test_a_model_gets_the_cells_that_it_declares(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.mzn").write_text(MODEL)
    command = "minizinc --solver gecode -a q.mzn {dzn}"
    with_givens, blocked = its_runs(BOARDS[:2], command)
    assert (type(with_givens.outcome), blocked.sound) == (Skipped, True)
    givens = "constraint forall(k in index_set_1of2(given))(q[given[k, 1]] = given[k, 2]);"
    (tmp_path / "q.mzn").write_text(MODEL.replace("% ", "") + givens)
    assert all(run.sound for run in its_runs(BOARDS[:2], command))


def test_fuzz_gives_each_solver_a_task_that_it_can_do():
    commands = [needed("cadical {cnf}"), needed("clingo 0 {asp}")]
    result = nqsolve.fuzz("backtrack", external=commands, runs=12, seed=1, max_size=5)
    assert result.status == "agree"
    assert [result.task_of(info.name) for info in result.solvers] == ["all", "first", "all"]


def test_fuzz_checks_a_counter_by_its_counts():
    pytest.importorskip("pyganak")
    result = nqsolve.fuzz("ganak", runs=8, seed=1, max_size=4)
    assert (result.status, result.task_of("ganak")) == ("agree", "count")
