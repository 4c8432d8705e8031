"""What a report concludes, and that it never flatters a wrong or unfinished run."""

import re
from dataclasses import replace

import pytest
from report_samples import (
    TELLTALE,
    TIMED_OUT,
    comparison,
    instances,
    result,
    runs,
    seeded,
    sizes,
    timed,
)

from nqsolve import Board, Complete
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.crosscheck.verdicts import decide
from nqsolve.comparisons.findings import Fault, Finding, Mistake, Witness
from nqsolve.comparisons.results import FOUND_ONE, ClassMembers
from nqsolve.solvers.interface import Task

SUFFIXES = [".html", ".md", ".csv", ".tex"]


def test_the_findings_are_computed_from_the_data(render):
    text = render(".md", sizes())
    assert "Disagreement on 1 of 6 boards: `faulty` gave wrong answers." in text
    assert "On n = 9, `simd` is fastest at 32.0 ms: 75.9× as fast as `cpsat`." in text
    assert "n = 9 for `simd` and `cpsat`; n = 6 for `slow`" in text
    assert "| `simd` | 9 | 32.0 ms | 2.0× |" in text
    assert "| `cpsat` | 9 | 2.43 s | 3.0× |" in text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_confirmed_answers_have_a_time(render, tmp_path, suffix):
    alone = result(Board(30), runs("simd", Complete(5), TELLTALE), between=[])
    partly = result(
        Board(10), runs("simd", Complete(724), 1.25) + runs("simd", TIMED_OUT, TELLTALE)
    )
    study = replace(sizes(), boards=(*sizes().boards, alone, partly))
    text = render(suffix, study) + "".join(f.read_text() for f in tmp_path.glob("*/*.svg"))
    assert str(TELLTALE) not in text
    assert "1.25" in text
    assert suffix in (".csv", ".tex") or "finished only some of the repeats" in text
    assert all(state in text for state in ("wrong", "unconfirmed", "timed out", "skipped"))


def test_auto_is_not_an_independent_family(render):
    own = runs("auto", Complete(92), 1, chosen="backtrack") + runs("backtrack", Complete(92), 1)
    assert "in one family, `backtrack`" in render(".md", comparison([result(Board(8), own)]))


def test_a_faulty_backend_does_not_count_against_the_published_verdict(render):
    own = runs("sat", Complete(0), 1) + runs("faulty", FOUND_ONE, TELLTALE)
    findings = [Finding(Fault.INVALID, "faulty", 1, "gave 1 invalid solution")]
    study = comparison([result(Board(3), own, findings=findings, expected=False)], task=Task.FIRST)
    assert "1 of 1 published verdict reproduced, with no mismatch" in render(".md", study)
    assert "1 of 1 matched, 0 contradicted" in str(study)


def test_threads_that_a_backend_starts_itself_are_shown(render):
    study = comparison([result(Board(8), runs("cpsat", Complete(92), 1, cpu_seconds=3.21))])
    text = render(".md", study)
    assert "3.21 s" in text and "one thread" not in text


def test_counts_that_merely_differ_blame_nobody(render):
    own = runs("a", Complete(5), TELLTALE) + runs("b", Complete(6), TELLTALE)
    board = Board(30, queens=[(0, 0)])
    checked = [CheckedRun(run, run.backend) for run in own]
    findings = decide(board, Task.COUNT, checked).findings
    text = render(".md", comparison([result(board, own, findings=findings)], task=Task.COUNT))
    assert "nothing shows who is wrong" in text and text.count("**disputed**") == 2
    assert "WRONG" not in str(comparison([result(board, own, findings=findings)]))
    assert str(TELLTALE) not in text


def test_a_tie_is_called_a_tie(render):
    own = runs("a", Complete(92), 1.0) + runs("b", Complete(92), 1.1) + runs("c", Complete(92), 3)
    text = render(".md", comparison([result(Board(8), own)]))
    assert "`a` and `b` tie at 1.00 s: 3.0× as fast as `c`" in text
    assert text.count("**tie**") == 2


def test_the_findings_mention_those_that_stopped_short(render):
    variants = {f"b_{k}": [0.5, 2.0 + k] for k in range(9)}
    text = render(".md", timed(a=[0.1, 1.0], a_slow=[1.0, None], **variants))
    assert "as fast as `b:8`, the slowest to solve it." in text
    assert "Every family reached n = 5. Stopped short: `a:slow` at n = 4." in text


def test_single_samples_come_with_a_warning(render):
    once = timed(a=[1, 2], b=[2, 4])
    assert "Each time is a single sample" in render(".md", once)
    assert "may be noise" in render(".md", once, once)
    assert not re.search("single sample|may be noise", render(".md", sizes(), sizes()))


def test_a_backend_that_was_wrong_is_no_witness(render):
    right = runs("a", Complete(2), 1) + runs("b", Complete(2), 1)
    missing = Finding(Fault.MISSING, "c", 9, "lacks 9 solutions", (Witness((0, 2, 4, 1, 3), ""),))
    results = [
        result(Board(4), right + runs("c", Complete(2), 1)),
        result(Board(5), right + runs("c", Complete(1), 1), findings=[missing]),
    ]
    text = render(".md", comparison(results))
    assert "2 backends with no wrong answer, in 2 independent families: `a` and `b`." in text
    assert "On n = 4" not in text
    assert "`c` lacks 9 solutions. Drawn: 1 of them." in text


def test_a_mismatch_with_a_published_verdict_is_counted(render):
    first, *rest = instances().boards
    text = render(".md", replace(instances(), boards=(replace(first, expected=False), *rest)))
    assert "15 of 16 published verdicts reproduced, with 1 mismatch." in text


@pytest.mark.parametrize("suffix", ["terminal", ".md", ".tex", ".xml"])
def test_classes_shared_machines_and_proofs_are_stated(render, suffix):
    plain = seeded([1.0, 2.0], 2)
    words = "symmetry classes", "shared a machine", "proved", "on a cluster"
    assert not any(word in render(suffix, plain) for word in words)
    flags = {"of_classes": True, "proved": True}
    boards = tuple(replace(b, verdict=replace(b.verdict, **flags)) for b in plain.boards)
    for cluster in False, True:
        settings = replace(plain.header.settings, classes=ClassMembers.ONE, parallel=2)
        header = replace(plain.header, settings=replace(settings, cluster=cluster))
        text = render(suffix, replace(plain, header=header, boards=boards))
        assert [word in text for word in words] == [True, not cluster, True, cluster]


def test_a_disagreement_names_the_likely_mistake(render):
    mistakes = (Mistake("checks only the columns"),)
    findings = [Finding(Fault.COUNT, "b", 1, "counts 24", mistakes=mistakes)]
    own = runs("a", Complete(2), 1) + runs("b", Complete(24), 1)
    text = render(".md", comparison([result(Board(4), own, findings=findings)]))
    assert "from a program that checks only the columns." in text
