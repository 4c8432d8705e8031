"""The plug-in of docs/plug-ins.md, really installed, beside some broken ones."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nqsolve.solvers.choosing.catalog import BUILT_IN

PAGE = Path(__file__).parents[2] / "docs" / "plug-ins.md"
BROKEN = {
    "absent": ("no_such_module:Queens", "ModuleNotFoundError"),
    "exits": ("exits_on_import:Queens", "SystemExit"),
    "wrong": ("math:pi", "neither a Backend class nor a BackendInfo"),
    "cpsat": ("my_queens:Permutations", "a built-in backend has that name"),
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python with the plug-ins installed."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("target")
    for name, text in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', PAGE.read_text(), re.DOTALL):
        (source / name).write_text(text)
    pytest.importorskip("pip")
    install = "install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target"
    subprocess.run([sys.executable, "-m", "pip", *install, target, source], check=True)
    (target / "exits_on_import.py").write_text("raise SystemExit(3)")
    (info := target / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    entries = "".join(f"{name} = {entry}\n" for name, (entry, _) in BROKEN.items())
    (info / "entry_points.txt").write_text(f"[nqsolve.backends]\n{entries}")

    def run(*words):
        variables = os.environ | {"PYTHONPATH": str(target)}
        return subprocess.run(
            [sys.executable, *words], env=variables, capture_output=True, text=True
        )

    return run


def test_the_documented_plug_in_is_compared(python):
    result = python("-m", "nqsolve", "compare", "6", "--block", "0:1", "-b", "backtrack,perm")
    assert result.returncode == 0
    assert "backtrack and perm agree on 3 solutions" in result.stdout


def test_it_keeps_the_contract(python):
    code = "from nqsolve.solvers.contract import check_backend; check_backend('perm')"
    assert python("-c", code).returncode == 0


def test_broken_plug_ins_are_listed_with_their_reasons(python):
    result = python("-m", "nqsolve", "backends")
    assert result.returncode == 0
    for name, (_, reason) in BROKEN.items():
        assert re.search(f"the plug-in '{name}' is broken: .*{reason}", result.stdout)


def test_a_broken_plug_in_is_refused_by_name_and_left_out_of_fuzzing(python):
    result = python("-m", "nqsolve", "compare", "4", "-b", "absent")
    assert (result.returncode, "is broken" in result.stderr) == (2, True)
    code = "from nqsolve.comparisons.fuzzing.api import *; print(*complete_backends())"
    assert python("-c", code).stdout.split()[-1] == "perm"


IN_A_FILE = """
from itertools import permutations
from nqsolve import Backend

def placements(n):
    for p in permutations(range(n)):
        if all(len({c + s * r for r, c in enumerate(p)}) == n for s in (1, -1)):
            yield p

class Mine(Backend):
    def solutions(self, board):
        import slow_to_import
        return placements(board.n)
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(IN_A_FILE)
    (tmp_path / "slow_to_import.py").write_text(
        "import time\nheld = b'x' * 80_000_000\nopen('imports', 'a').write('.')\ntime.sleep(0.01)"
    )
    yield tmp_path
    sys.modules.pop("slow_to_import", None)


def test_a_backend_in_a_file_needs_no_package(cli, mine):
    for name in "mine.py:Mine", "mine.py", "mine.py:placements":
        assert cli("count", 6, "-b", name).out == "4\n"
    assert "as in mine.py:Mine" in cli(6, "-b", "mine.py:Nine").err
    assert cli(6, "-b", "mine.py", "-o", "mine.py").status == 2


def test_a_users_total_is_shown_only_if_a_built_in_backend_agrees(cli, mine):
    result = cli("count", 6, "--block", "b6", "-b", "mine.py:Mine")  # it ignores blocked cells
    assert (result.status, result.out) == (3, "")
    assert "differs from a built-in" in result.err


def test_a_lazy_import_happens_once_and_not_on_every_run(cli, mine):
    assert cli("compare", "4..6", "-b", "mine.py:Mine", "--repeat", 2).status == 0
    assert (mine / "imports").read_text() == "."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ortools", "cpsat"),
        ("OR-Tools", "cpsat"),
        ("clingo", "asp"),
        ("forward", "propagate:forward"),
    ],
)
def test_a_near_miss_gets_the_right_hint(cli, typed, meant):
    assert cli(8, "-b", typed).err.endswith(f"did you mean {meant}?\n")


def test_backends_has_a_line_for_each_family_and_details_on_request(cli):
    families = {info.name.partition(":")[0] for info in BUILT_IN}
    assert {line.split()[0] for line in cli("backends").out.splitlines()} >= {"auto", *families}
    assert "cpsat:dual" not in cli("backends").out
    assert "cpsat:dual" in cli("backends", "cpsat").out
