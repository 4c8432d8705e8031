"""From the runs on one board to a verdict. Evidence assigns blame, never a vote."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.count_difference import CountOn, follow
from nqsolve.comparisons.crosscheck.evidence import (
    PUBLISHED_VERDICT,
    Published,
    confirmed,
    count_findings,
    dispute,
    most_valid,
    refuted_verdict,
    set_findings,
    value_findings,
)
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.results import SEED_OPTIONS, Basis, Run, Status, Verdict
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.outcome import StopReason
from nqsolve.solvers.interface import Task
from nqsolve.wording import listed, plural

_MOST_FINDINGS = 6  # in the one sentence on a board, which a class of programs would swamp
_MOST_NAMES = 12
_SEED = re.compile(f":({'|'.join(SEED_OPTIONS)})=[0-9]+")
ONE_MODEL = "they share one model of the rules, which backtrack would check"
DISK_FULL = "the disk is full (set TMPDIR to a roomier folder)"


def decide(
    board: Board,
    task: Task,
    checked: Sequence[CheckedRun],
    published: Published | None = None,
    count_on: CountOn = lambda name, board: None,
    programs: Collection[str] = (),
    proof: CheckedRun | None = None,
    peers: Collection[str] = (),
    on_model: Callable[[Run], bool] = lambda run: False,
) -> Verdict:
    """Each of the `programs` is judged beside the backends alone, so that none can sway another.

    If no backend finished, those of them that are `peers` are judged beside each other.
    """
    published = published or Published.on(board)
    disk_full = any(each.run.stopped_by is StopReason.DISK for each in checked)
    backends = [each for each in checked if each.run.backend not in programs]
    peers = () if any(each.run.finished for each in backends) else peers
    proofs = [proof] if proof else []
    witnesses = [*checked, *proofs]
    valid, expected = most_valid(witnesses), published.solvable
    proved_none = published.proved and published.count == 0
    if (valid and expected is False) or (proved_none and expected):
        published = replace(published, solvable=None)
    try:
        findings = [*set_findings(backends, witnesses), *refuted_verdict(witnesses, expected)]
        findings += value_findings(board, backends, witnesses)
        if proved_none and expected:
            message = "says that there is a solution, but the proof shows that there is none"
            findings.append(Finding(Fault.VERDICT, PUBLISHED_VERDICT, 1, message))
        findings += count_findings(board, backends, findings, valid, published, count_on)
        references = [*_clean(backends, findings), *proofs]
        for runs in by_program(checked, programs):
            findings += program_findings(board, runs, references, checked, published, count_on)
        findings += disputes_among(_clean(checked, findings), peers)
    except DiskError:
        findings, disk_full = [], True
    findings = _one_of_each(findings)

    clean = _clean(checked, findings)
    sound = [] if disk_full else confirmed(task, clean, published, programs, peers)
    findings += doubted_backends(findings, clean, sound, checked, programs)
    basis = _basis(task, [e for e in sound if e.run.count is not None] or _clean(checked, ()))
    between = tuple(dict.fromkeys(each.run.backend for each in sound))
    count = next((each.run.count for each in sound if each.run.count is not None), None)
    value = next((each.run.value for each in sound if each.run.value is not None), None)
    facts = published.backing(task, count)
    # A valid placement has passed the checker, which knows nothing of the model.
    is_claim = count is not None or value is not None
    one_model = is_claim and not facts and all(on_model(each.run) for each in sound)
    solvable = True if valid else None if count is None else count > 0

    parts = [f"{finding.backend} {finding.message}" for finding in findings]
    if programs and parts[_MOST_FINDINGS:]:
        parts[_MOST_FINDINGS:] = [plural(len(parts) - _MOST_FINDINGS, "more finding")]
    if between:
        named = _by_seed(between)
        if named[_MOST_NAMES if programs else 4 * _MOST_NAMES :]:
            named[_MOST_NAMES - 1 :] = [f"{len(named) - _MOST_NAMES + 1:,} others"]
        parts.append(_agreement([*named, *facts], basis, count, published.of_classes))
        if value is not None:
            parts[-1] += f", and that the most is {board.worth(value)}"
        if one_model:
            parts.append(ONE_MODEL)
        if published.proved:
            parts[-1] = f"proved: {parts[-1]}"
    elif not findings:
        parts.append(DISK_FULL if disk_full else _shortfall(clean))
    if unfinished := _unfinished(each.run for each in checked):
        parts.append(f"did not finish: {unfinished}")
    status = Status.of(findings, between)
    message, stop = "; ".join(parts), StopReason.DISK if disk_full else None
    return Verdict(
        status,
        basis,
        message,
        between,
        count,
        solvable,
        tuple(findings),
        stop,
        published.of_classes,
        published.proved and bool(between),
        value,
        one_model,
    )


def _clean(checked: Iterable[CheckedRun], findings: Iterable[Finding]) -> list[CheckedRun]:
    blamed = {finding.backend for finding in findings}
    return [each for each in checked if each.run.finished and each.run.backend not in blamed]


def _one_of_each(findings: Iterable[Finding]) -> list[Finding]:
    """Repeated runs repeat their faults, and the first of each kind is enough."""
    kept: dict[tuple[str, Fault], Finding] = {}
    for finding in findings:
        kept.setdefault((finding.backend, finding.fault), finding)
    return list(kept.values())


def _basis(task: Task, checked: Sequence[CheckedRun]) -> Basis:
    if task is Task.FIRST:
        return Basis.SOLVABILITY
    has_sets = task is Task.ALL and all(each.run.fingerprint for each in checked)
    return Basis.SETS if has_sets else Basis.COUNTS


def _agreement(parties: Sequence[str], basis: Basis, count: int | None, of_classes: bool) -> str:
    if count is None:
        agree = "agree that there is a solution" if parties[1:] else "gave a valid solution"
    elif count == 0:
        agree = "agree that there is no solution"
    elif of_classes:
        agree = (
            f"agree on {plural(count, 'symmetry class', 'symmetry classes')}, compared as {basis}"
        )
    elif basis is Basis.SETS:
        agree = f"agree on {plural(count, 'solution')}, compared as sets"
    else:
        agree = f"agree on a count of {count:,}"
    return f"{listed(parties)} {agree}"


def _shortfall(clean: Sequence[CheckedRun]) -> str:
    if not (names := list(dict.fromkeys(each.run.backend for each in clean))):
        return "no backend finished"
    if len({each.family for each in clean}) > 1:  # programs that may not confirm each other
        return f"only {listed(names, _MOST_NAMES)} finished, and it takes a backend to confirm them"
    who = f"only {listed(names)} finished" + (", and they are one family" if names[1:] else "")
    count = clean[0].run.count
    claim = f"a count of {count:,}" if count else "that there is no solution"
    claim = "that nothing is better" if count is None else claim
    return f"{who}: it takes another family to confirm {claim}"


def _by_seed(names: Sequence[str]) -> list[str]:
    """In a long list, the names that differ only in their seed stand as one."""
    if not names[_MOST_NAMES:]:
        return list(names)
    pools = defaultdict(list)
    for name in names:
        pools[_SEED.sub("", name)].append(name)
    return [f"{len(own):,} seeds of {name}" if own[1:] else own[0] for name, own in pools.items()]


def _unfinished(runs: Iterable[Run]) -> str:
    endings = {run.backend: run.ending for run in runs if not run.finished}
    parts = _by_seed([f"{backend} ({ending})" for backend, ending in endings.items()])
    if parts[2 * _MOST_NAMES :]:
        parts[_MOST_NAMES:] = [f"{len(parts) - _MOST_NAMES:,} others"]
    return ", ".join(parts)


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
        if run.backend in peers and run.count is not None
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
