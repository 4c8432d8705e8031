"""A user's MiniZinc model is a suspect."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("minizinc"), reason="minizinc is not installed")

ROOKS = """include "alldifferent.mzn"; int: n; array[1..n] of var 1..n: q;
constraint alldifferent(q); solve satisfy;
"""
RULE = "constraint forall(i, j in 1..n where i < j)(abs(q[i] - q[j]) != j - i);\n"


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rooks.mzn").write_text(ROOKS)
    Path("rule.mzn").write_text(RULE)
    Path("plain.mzn").write_text(ROOKS + 'include "rule.mzn";')
    Path("half.mzn").write_text(ROOKS + RULE + "constraint q[1] <= (n + 1) div 2;")


@pytest.mark.parametrize(
    ("command", "model", "status", "words"),
    [
        ("count 6 --block a1", "rooks", 3, "not a solution"),
        ("count 6 --block b1", "plain", 0, "3 solutions"),
        ("count 6 --block a1,f1", "half", 3, "loses only symmetric ones"),
        ("count 6 --unique", "plain", 3, "two solutions of one class"),
        ("solve 8 --place h8 --first", "half", 3, "is a solution"),
        ("compare 6 --unique -b backtrack", "plain", 1, "classes that it already has"),
        ("compare 6 -b backtrack", "half", 1, "add --cover"),
        ("solve 4 -o plain.mzn", "plain", 2, "is an input"),
        ("solve 4 -o rule.mzn", "plain", 2, "is an input"),
    ],
)
def test_nothing_rests_on_a_model_alone(cli, command, model, status, words):
    result = cli(*command.split(), "-b", f"minizinc:model={model}.mzn")
    assert result.status == status and words in result.out + result.err
