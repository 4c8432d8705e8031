"""From the runs on one board to a verdict. Evidence assigns blame, never a vote."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from nqsolve.board import Board
from nqsolve.checking.published_counts import SOURCE, published_count
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.results import Basis, Run, Status, Verdict
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.outcome import StopReason
from nqsolve.solvers.interface import Task
from nqsolve.wording import listed, plural

Narrow = Callable[[Mapping[str, int]], list[Finding]]
"""Given differing counts by backend, finds boards that convict some of them, if it can."""

PUBLISHED_VERDICT = "the published verdict"
DISK_FULL = "the disk is full (set TMPDIR to a roomier folder)"


def decide(
    board: Board,
    task: Task,
    checked: Sequence[CheckedRun],
    expected: bool | None = None,
    narrow: Narrow = lambda counts: [],
) -> Verdict:
    """`expected` is a published verdict on whether the board has a solution."""
    disk_full = any(each.run.stopped_by is StopReason.DISK for each in checked)
    try:
        findings = list(_set_findings(checked))
        findings += _refuted_verdict(checked, expected)
    except DiskError:
        findings, disk_full = [], True
    proved = max((each.run.valid or 0 for each in checked), default=0)
    if proved and expected is False:
        expected = None
    findings += _count_findings(board, checked, findings, proved, expected, narrow)
    findings = _one_of_each(findings)

    blamed = list(dict.fromkeys(finding.backend for finding in findings))
    clean = [each for each in checked if each.run.finished and each.run.backend not in blamed]
    support = None if disk_full else _support(board, task, clean, expected)
    basis = _basis(task, clean or [each for each in checked if each.run.finished])
    between = (
        tuple(dict.fromkeys(each.run.backend for each in clean)) if support is not None else ()
    )
    count = clean[0].run.count if between else None
    solvable = True if proved else None if count is None else count > 0

    parts = [f"{finding.backend} {finding.message}" for finding in findings]
    if between:
        parts.append(_agreement([*between, *(support or ())], basis, count))
    elif not findings:
        parts.append(DISK_FULL if disk_full else _shortfall(clean))
    if unfinished := _unfinished(each.run for each in checked):
        parts.append(f"did not finish: {unfinished}")
    status = Status.of(findings, between)
    message, stop = "; ".join(parts), StopReason.DISK if disk_full else None
    return Verdict(status, basis, message, between, count, solvable, tuple(findings), stop)


def _set_findings(checked: Sequence[CheckedRun]) -> Iterator[Finding]:
    """Any run can convict itself and others. Only a complete run can lack a board."""
    different: dict[object, SolutionSet] = {}
    for each in checked:
        if each.solutions and each.run.valid:
            different.setdefault(each.run.fingerprint or id(each), each.solutions)
    for each in checked:
        if (own := each.solutions) is None:
            continue
        yield from own.findings(each.run.backend)
        if (count := each.run.count) is not None and count != own.seen:
            message = f"states a total of {count:,}, but gave {plural(own.seen, 'board')}"
            yield Finding(Fault.COUNT, each.run.backend, abs(count - own.seen), message)
        others = [other for key, other in different.items() if key != each.run.fingerprint]
        if count is not None and others and (lack := own.missing(each.run.backend, others)):
            yield lack


def _refuted_verdict(checked: Sequence[CheckedRun], expected: bool | None) -> list[Finding]:
    for each in checked if expected is False else ():
        if each.run.valid:
            shown = each.solutions.least(1) if each.solutions else []
            witnesses = tuple(Witness(p, f"valid, from {each.run.backend}") for p in shown)
            message = "says that there is no solution, but there is one"
            return [Finding(Fault.VERDICT, PUBLISHED_VERDICT, 1, message, witnesses)]
    return []


def _count_findings(
    board: Board,
    checked: Sequence[CheckedRun],
    earlier: Sequence[Finding],
    proved: int,
    expected: bool | None,
    narrow: Narrow,
) -> list[Finding]:
    """What can be held against the counts of the runs that their boards have not convicted."""
    findings, counts = [], dict[str, int]()
    convicted = {finding.backend for finding in earlier}
    for run in (each.run for each in checked):
        if (count := run.count) is None or run.backend in convicted:
            continue
        first = counts.setdefault(run.backend, count)
        if fault := _wrong_count(board, run.backend, count, proved, expected):
            findings.append(fault)
        elif count != first:
            message = f"counts {first:,} in one run and {count:,} in another"
            findings.append(Finding(Fault.COUNT, run.backend, abs(count - first), message))
    suspects = dict(counts)
    while len(set(suspects.values())) > 1 and (shown := narrow(suspects)):
        findings += shown
        for finding in shown:
            suspects.pop(finding.backend, None)
    convicted = {finding.backend for finding in findings}
    left = {backend: count for backend, count in counts.items() if backend not in convicted}
    for backend, count in left.items():
        if other := next((name for name in left if left[name] != count), None):
            message = f"counts {count:,} where {other} counts {left[other]:,}, and either may err"
            gap = abs(count - left[other])
            findings.append(Finding(Fault.COUNT, backend, gap, message, convicts=False))
    return findings


def _wrong_count(
    board: Board, backend: str, count: int, proved: int, expected: bool | None
) -> Finding | None:
    claim = f"counts {count:,}" if count else "finds no solution"
    if (published := published_count(board)) not in (None, count):
        assert published is not None
        message = f"{claim}, but the published count is {published:,} ({SOURCE})"
        return Finding(Fault.COUNT, backend, abs(count - published), message)
    if count < proved:
        message = f"{claim}, but another run gave {plural(proved, 'valid board')}"
        return Finding(Fault.COUNT, backend, proved - count, message)
    if expected is not None and expected != (count > 0):
        message = f"{claim}, but {PUBLISHED_VERDICT} is {'solvable' if expected else 'no solution'}"
        return Finding(Fault.VERDICT, backend, 1, message)
    return None


def _one_of_each(findings: Iterable[Finding]) -> list[Finding]:
    """Repeated runs repeat their faults, and the first of each kind is enough."""
    kept: dict[tuple[str, Fault], Finding] = {}
    for finding in findings:
        kept.setdefault((finding.backend, finding.fault), finding)
    return list(kept.values())


def _support(
    board: Board, task: Task, clean: Sequence[CheckedRun], expected: bool | None
) -> list[str] | None:
    """The published facts that back the clean runs' answer, or None if it is not confirmed."""
    if not clean:
        return None
    count = clean[0].run.count
    facts = []
    if count is not None and published_count(board) == count:
        facts.append("the published count")
    if expected is not None and (task is Task.FIRST or count == 0):
        facts.append(PUBLISHED_VERDICT)
    self_evident = task is Task.FIRST and count is None  # a valid placement needs no second
    return facts if facts or self_evident or len({each.family for each in clean}) > 1 else None


def _basis(task: Task, checked: Sequence[CheckedRun]) -> Basis:
    if task is Task.FIRST:
        return Basis.SOLVABILITY
    has_sets = task is Task.ALL and all(each.run.fingerprint for each in checked)
    return Basis.SETS if has_sets else Basis.COUNTS


def _agreement(parties: Sequence[str], basis: Basis, count: int | None) -> str:
    if count is None:
        agree = "agree that there is a solution" if parties[1:] else "gave a valid solution"
    elif count == 0:
        agree = "agree that there is no solution"
    elif basis is Basis.SETS:
        agree = f"agree on {plural(count, 'board')}, compared as sets"
    else:
        agree = f"agree on a count of {count:,}"
    return f"{listed(parties)} {agree}"


def _shortfall(clean: Sequence[CheckedRun]) -> str:
    if not (names := list(dict.fromkeys(each.run.backend for each in clean))):
        return "no backend finished"
    who = f"only {listed(names)} finished" + (", and they are one family" if names[1:] else "")
    count = clean[0].run.count
    claim = f"a count of {count:,}" if count else "that there is no solution"
    return f"{who}: it takes another family to confirm {claim}"


def _unfinished(runs: Iterable[Run]) -> str:
    endings = {run.backend: run.ending for run in runs if not run.finished}
    return ", ".join(f"{backend} ({ending})" for backend, ending in endings.items())
