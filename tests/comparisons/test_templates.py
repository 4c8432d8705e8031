"""What `compare` learns from several sizes, and that it agrees with `judge`."""

import shlex
import sys

import pytest

import nqsolve

PRELUDE = """
from itertools import permutations
n = int(input())
found = [p for p in permutations(range(n))
         if n == len({r + c for r, c in enumerate(p)}) == len({r - c for r, c in enumerate(p)})]
def draw(p, queen="1", free="0"):
    for c in p: print(*(queen if c == k else free for k in range(n)))
"""


@pytest.fixture
def compared(tmp_path):
    def run(code, sizes, **options):
        (tmp_path / "q.py").write_text(PRELUDE + code, encoding="utf-8")
        command = f"q={shlex.quote(sys.executable)} -S {shlex.quote(str(tmp_path / 'q.py'))}"
        results = nqsolve.compare(sizes, "backtrack", external=command, **options).boards
        return [result.verdict for result in results]

    return run


def marks(verdicts):
    return "".join("+" if "q" in v.between else "-" if v.findings else "?" for v in verdicts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('print("Kokoja 1..12, valitse yksi", n); print("Ratkaisuja", len(found))', "+++++"),
        ('print("Solmuja:", 3**n); print("Ratkaisuja:", len(found))', "+++++"),
        ('print("Ratkaisuja:", len(found) + (n == 7))', "++++-"),
        ('print("Oikea:", len(found)); print("Minun:", len(found) + 1)', "?????"),
        ('print("Harjoitus 3"); [print(p) for p in found] or print("Ei ratkaisua", n)', "+++++"),
        ('[print(p) for p in found]; print("Yhteensa", len(found) + 1)', "?????"),
        ('print(f"Domains in [0, {n - 1}]"); [draw(p, "Q", ".") for p in found]', "+++++"),
        ('print("Size? ", end=""); draw([-1] * n); [(print(), draw(p)) for p in found]', "+++++"),
        ('print("Time limit: none"); print(len(found))', "+++++"),
    ],
)
def test_a_template_needs_no_english(compared, code, expected):
    assert marks(compared(code, [2, 3, 4, 5, 7])) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Solutions: 1\nMine: 3",
        "1 3 0 2\n2 0 3 1\ntimeout",
        "1 3 0 2\ntimeout",
        "1 3 0 2\n0 1 2 3\nAnzahl: 7",
        "Step 1: 0 1 2 3\n1 3 0 2\n2 0 3 1",
        "1 3 0 2\n2 0 3 1\nTotal: 3",
        "0 4 7 5 2 6 1 3",
        "",
        pytest.param("0 1 2 3\n" * 20_000 + ". Q . .\n", id="unreadable at its end"),
    ],
)
def test_judge_and_compare_give_one_verdict(compared, text):
    expected = {"accepted": "+", "rejected": "-"}.get(nqsolve.judge(4, text).status, "?")
    assert marks(compared(f"print({text!r})", [4])) == expected


def test_padding_is_learnt_for_one_queen(compared):
    assert marks(compared("[print(*(c + 1 for c in p), *[0] * 9) for p in found]", [1])) == "+"


def test_other_sizes_rule_out_the_mistakes_that_they_contradict(compared):
    (verdict,) = compared("[print(p) for p in found if n - 1 not in p]", [8], task="all")
    named = [mistake.text for finding in verdict.findings for mistake in finding.mistakes]
    assert named == ["never tries the last column or row"]
