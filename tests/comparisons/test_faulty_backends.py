"""The checker must reject: each faulty backend gets its verdict, and the boards that show it."""

import errno

import pytest
from faulty_backends import faulty

import nqsolve
from nqsolve import Board, Complete, Failed, Skipped, Stopped
from nqsolve.comparisons.sets import store
from nqsolve.outcome import StopReason

LOPSIDED = Board(5, queens=[(0, 1)])
ITS_SOLUTIONS = [(1, 3, 0, 2, 4), (1, 4, 2, 0, 3)]
OPEN = Board(5, blocked=[(0, 0)])  # eight solutions, and no published count


def result_of(board, *backends, **options):
    chosen = [name if name.islower() else faulty(name) for name in backends]
    return nqsolve.compare(board, chosen, **options).boards[0]


def faults(result):
    return [
        (f.backend, f.fault, f.total, [w.placement for w in f.witnesses])
        for f in result.verdict.findings
    ]


def test_each_fault_is_named_with_its_witness():
    one, other = ITS_SOLUTIONS
    names = "backtrack", "Honest", "Chatty", "Drop", "Repeat", "Swap", "Transpose"
    result = result_of(LOPSIDED, *names)
    assert faults(result) == [
        ("drop", "missing", 1, [one]),
        ("repeat", "repeated", 1, [one]),
        ("swap", "repeated", 1, [other]),
        ("swap", "missing", 1, [one]),
        ("transpose", "invalid", 2, [(2, 0, 3, 1, 4), (3, 0, 2, 4, 1)]),
        ("transpose", "missing", 2, ITS_SOLUTIONS),
    ]
    assert result.verdict.status == "disagree"
    assert [run.backend for run in result.runs if run.sound] == ["backtrack", "honest", "chatty"]


def test_placements_of_the_wrong_shape_are_invalid():
    assert faults(result_of(4, "Misshapen")) == [
        ("misshapen", "invalid", 2, [(1, 3), (-1, 0, 1, 10**30)])
    ]


def test_one_partial_run_convicts_a_majority():
    twin = nqsolve.BackendInfo("twin", "faulty_backends:Drop")
    backends = [faulty("Drop"), twin, faulty("Hang")]
    result = nqsolve.compare(LOPSIDED, backends, timeout=0.3).boards[0]
    assert result.runs[2].outcome == Stopped(StopReason.TIME, 1)
    assert faults(result) == [(name, "missing", 1, ITS_SOLUTIONS[:1]) for name in ("drop", "twin")]


def test_a_timeout_is_no_disagreement_and_the_worker_is_replaced():
    comparison = nqsolve.compare([5, 4], ["backtrack", faulty("Hang")], timeout=0.3)
    late, timely = comparison.boards
    assert comparison.status == "agree"
    assert late.verdict.between == ("backtrack",)
    assert "did not finish: hang (timed out)" in late.verdict.message
    assert timely.verdict.between == ("backtrack", "hang")


def test_a_crash_spoils_only_its_own_run_and_its_output_still_counts():
    crashed, next_board = nqsolve.compare([5, 6], ["backtrack", faulty("Crash")]).boards
    assert isinstance(crashed.runs[1].outcome, Failed)
    (finding,) = crashed.verdict.findings
    assert (finding.fault, finding.witnesses[0].marked) == ("invalid", ((0, 0), (1, 1)))
    assert next_board.verdict.between == ("backtrack", "crash")


def test_an_unfinished_search_never_looks_finished():
    result = result_of(OPEN, "backtrack", "ExitEarly", "SysExit", "Raise", "Quitter")
    assert [run.outcome for run in result.runs] == [
        Complete(8),
        Failed("exited with status 0 before it had finished"),
        Failed("exited with status 0 before it had finished"),
        Failed("ZeroDivisionError: oops"),
        Stopped(StopReason.GAVE_UP, 1),
    ]
    assert (result.verdict.status, result.verdict.count) == ("inconclusive", None)
    assert not any(run.sound for run in result.runs)


def test_an_endless_flood_is_stopped_and_convicted():
    result = result_of(4, "Endless")
    assert result.runs[0].count is None
    assert [(f[1], f[3]) for f in faults(result)] == [("repeated", [(1, 3, 0, 2)])]


def test_variants_are_one_witness_and_so_is_auto():
    verdict = result_of(OPEN, "backtrack", "backtrack:rays", "auto").verdict
    assert verdict.status == "inconclusive"
    assert "one family" in verdict.message


def test_the_published_count_confirms_or_convicts_a_lone_run():
    assert result_of(6, "backtrack").verdict.count == 4
    assert faults(result_of(6, "Drop")) == [("drop", "count", 1, [])]


def test_two_different_first_solutions_agree_and_convict_a_denial():
    assert result_of(OPEN, "backtrack", "Last", task="first").verdict.status == "agree"
    result = result_of(LOPSIDED, "Last", "Denier", task="first")
    assert faults(result) == [("denier", "missing", 1, ITS_SOLUTIONS[1:])]
    assert result.verdict.between == ("last",)


def test_no_solution_needs_two_families_that_can_prove_it():
    board = Board(6, queens=[(5, 0)])
    guesser = faulty("Denier", exhaustive=False)
    assert nqsolve.compare(board, ["backtrack", guesser], task="first").status == "inconclusive"
    assert result_of(board, "backtrack", "Honest", task="first").verdict.solvable is False


def test_differing_counts_are_narrowed_to_a_board():
    names = "backtrack", "Honest", "BlindSpot", "OneDiagonal", "OffByOne"
    result = result_of(OPEN, *names, task="count")
    findings = {finding.backend: finding for finding in result.verdict.findings}
    assert findings.keys() == {"blindspot", "onediagonal", "offbyone"}
    assert findings["blindspot"].witnesses[0].placement == (2, 0, 3, 1, 4)
    assert "share a falling diagonal" in findings["onediagonal"].witnesses[0].note
    assert findings["offbyone"].message.endswith("add up to 8")
    assert (result.verdict.between, result.verdict.count) == (("backtrack", "honest"), 8)


def test_counts_that_cannot_be_narrowed_confirm_nobody():
    backends = [faulty(name, constrained=False) for name in ("Honest", "Last", "OffByOne")]
    with pytest.MonkeyPatch.context() as patch:
        name = "nqsolve.comparisons.crosscheck.evidence.published_count"
        patch.setattr(name, lambda *_: None)
        verdict = nqsolve.compare(5, backends, task="count").boards[0].verdict
    assert (verdict.status, verdict.between, len(verdict.findings)) == ("disagree", (), 3)


def test_a_refusal_is_a_skip():
    result = result_of(9, "backtrack:cells", "formula")
    assert all(isinstance(run.outcome, Skipped) for run in result.runs)
    assert result.verdict.status == "inconclusive"


def test_a_full_disk_makes_the_verdict_inconclusive(monkeypatch):
    def fail(self, placements):
        raise store.DiskError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store.Store, "add", fail)
    verdict = result_of(9, "backtrack").verdict
    assert verdict.status == "inconclusive"
    assert "the disk is full" in verdict.message
