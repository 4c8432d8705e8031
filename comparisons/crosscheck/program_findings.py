"""What is held against a program, which is judged beside the backends alone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.confirmation import Published
from nqsolve.comparisons.crosscheck.count_difference import CountOn, follow
from nqsolve.comparisons.crosscheck.evidence import (
    count_findings,
    dispute,
    most_valid,
    set_findings,
    value_findings,
)
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.results import Silence
from nqsolve.wording import listed


def by_program(checked: Iterable[CheckedRun], programs: Collection[str]) -> list[list[CheckedRun]]:
    runs: dict[str, list[CheckedRun]] = {}
    for each in checked:
        if each.run.backend in programs:
            runs.setdefault(each.run.backend, []).append(each)
    return list(runs.values())


def program_findings(
    board: Board,
    runs: Sequence[CheckedRun],
    references: Sequence[CheckedRun],
    everyone: Sequence[CheckedRun],
    published: Published,
    count_on: CountOn,
) -> list[Finding]:
    """`references` are the backends' faultless runs."""
    own, witnesses = runs[0].run, [*references, *runs]
    findings = [*set_findings(runs, witnesses), *value_findings(board, runs, everyone)]
    by_sets = bool(findings)
    findings += count_findings(board, runs, findings, most_valid(witnesses), published, count_on)
    counted = [each for each in references if each.run.count is not None]
    if not by_sets and own.count is not None and counted and counted[0].run.count != own.count:
        reference = counted[0].run
        counts = {own.backend: own.count, reference.backend: reference.count or 0}
        if not own.silence:
            findings += follow(board, own.backend, reference.backend, counts, count_on)
        findings = findings or [_outcounted(own.backend, own.count, counted)]
    if not findings and not (counted and counted[0].run.fingerprint):
        # No backend has listed the solutions. A valid one is a fact, whoever found it.
        findings += set_findings(runs, everyone)
        counts_only = replace(published, solvable=None)
        findings += count_findings(
            board, runs, findings, most_valid(everyone), counts_only, count_on
        )
    if own.silence and findings:
        findings[0] = replace(findings[0], message=f"printed nothing, and so {findings[0].message}")
    return findings


def _outcounted(program: str, count: int, references: Sequence[CheckedRun]) -> Finding:
    """For a difference that could not be followed. It takes a confirmed count to convict."""
    names, other = [each.run.backend for each in references], references[0].run.count or 0
    if len({each.family for each in references}) == 1:
        return dispute(program, count, names[0], other)
    message = f"counts {count:,}, but {listed(names)} agree on {other:,}"
    return Finding(Fault.COUNT, program, abs(count - other), message)


def disputes_among(clean: Sequence[CheckedRun], peers: Collection[str]) -> list[Finding]:
    """With no backend to settle it, programs whose counts differ are all in doubt."""
    counts = {
        run.backend: run.count
        for run in (each.run for each in clean)
        if run.backend in peers and run.count is not None and run.silence is not Silence.UNEXPLAINED
    }
    findings = []
    for name, count in counts.items():
        if other := next((rival for rival in counts if counts[rival] != count), None):
            findings.append(dispute(name, count, other, counts[other]))
    return findings


def doubted_backends(
    findings: Sequence[Finding],
    clean: Sequence[CheckedRun],
    sound: Sequence[CheckedRun],
    checked: Sequence[CheckedRun],
    programs: Collection[str],
) -> list[Finding]:
    """A program's dispute falls on the backends too, unless something else confirms them."""
    disputed = {f.backend for f in findings if not f.convicts and f.backend in programs}
    rival = next((each.run for each in checked if each.run.backend in disputed), None)
    if sound or not rival:
        return []
    counts = {e.run.backend: e.run.count for e in clean if e.run.backend not in programs}
    return [
        dispute(name, count, rival.backend, rival.count or 0)
        for name, count in counts.items()
        if count is not None
    ]
