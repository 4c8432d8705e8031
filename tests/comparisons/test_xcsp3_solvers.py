"""The two XCSP3 solvers that come with PyCSP3, as they really print."""

import importlib.util
import shlex
import shutil
from pathlib import Path

import pytest

import nqsolve

pytestmark = pytest.mark.slow

if not importlib.util.find_spec("pycsp3"):
    pytest.skip("pycsp3 is not installed", allow_module_level=True)

SOLVERS = Path(importlib.util.find_spec("pycsp3").origin).parent / "solvers"


def java(folder, options):
    jar = next((SOLVERS / folder).glob("*.jar"))
    return f"{folder}=java -XX:TieredStopAtLevel=1 -jar {shlex.quote(str(jar))} {{xcsp3}} {options}"


@pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
def test_aces_log_is_no_part_of_its_answer():
    board = nqsolve.Board(5, blocked=[(0, 0)])
    verdict = (
        nqsolve.compare(board, "backtrack", external=java("ace", "-s=all -xe")).boards[0].verdict
    )
    assert (verdict.between, verdict.count, verdict.basis) == (("backtrack", "ace"), 8, "sets")


@pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
def test_chocos_restated_solution_is_no_repeat():
    comparison = nqsolve.compare(4, "backtrack", task="first", external=java("choco", ""))
    assert comparison.boards[0].verdict.between == ("backtrack", "choco")


def test_a_solution_that_is_found_twice_is_still_a_repeat():
    one = "v <instantiation> <list> q[] </list> <values> 1 3 0 2 </values> </instantiation>\n"
    for output in f"{one}{one}s SATISFIABLE\n", f"{one}s SATISFIABLE\n{one}{one}":
        assert nqsolve.judge(4, output).status == "rejected"
