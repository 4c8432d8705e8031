"""The plug-in of docs/plug-ins.md, really installed, beside some broken ones."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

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
