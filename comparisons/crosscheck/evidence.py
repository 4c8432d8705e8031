"""What can be held against a run, and whose answers a second family or a known fact confirms."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.checking.published_counts import CLASSES_SOURCE, SOURCE, published_count
from nqsolve.comparisons.crosscheck.count_difference import CountOn, narrow
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.results import Silence
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural

PUBLISHED_VERDICT = "the published verdict"
THE_PROOF = "the proof"


@dataclass(frozen=True)
class Published:
    """What is known about a board without any solver: what was published, or has been proved."""

    count: int | None
    solvable: bool | None
    of_classes: bool  # the counts here, and the runs' counts, are of symmetry classes
    proved: bool = False  # the count comes from a checked proof

    @staticmethod
    def on(board: Board, solvable: bool | None = None, of_classes: bool = False) -> "Published":
        return Published(published_count(board, of_classes), solvable, of_classes)

    @property
    def count_in_words(self) -> str:
        if self.proved:
            return f"the proved count is {self.count:,}"
        source = CLASSES_SOURCE if self.of_classes else SOURCE
        return f"the published count is {self.count:,} ({source})"

    def backing(self, task: Task, count: int | None) -> list[str]:
        """The facts that back an answer which nothing has refuted."""
        facts = []
        if count is not None and self.count == count:
            facts.append(THE_PROOF if self.proved else "the published count")
        if self.solvable is not None and (task is Task.FIRST or count == 0):
            facts.append(PUBLISHED_VERDICT)
        return facts


def confirmed(
    task: Task,
    clean: Sequence[CheckedRun],
    published: Published,
    programs: Collection[str],
    peers: Collection[str] = (),
) -> list[CheckedRun]:
    """Those of the `clean` runs, which are finished and faultless, that are also confirmed.

    One program is a witness for another only if both are among the `peers`.
    """
    # A record of version 1 or 2 holds unexplained silence as a count of 0.
    clean = [each for each in clean if each.run.silence is not Silence.UNEXPLAINED]
    backends = [each for each in clean if each.run.backend not in programs]

    def is_confirmed(each: CheckedRun) -> bool:
        count = each.run.count
        if each.run.value is None and (count is None or published.backing(task, count)):
            return True  # with no count it gave a valid placement, which needs no second
        witnesses = backends if each.run.backend in programs else clean
        if each.run.backend in peers:
            witnesses = [other for other in clean if other.run.backend in peers]
        others = (witness.run for witness in witnesses if witness.family != each.family)
        return any(
            run.value == each.run.value if count is None else run.count == count for run in others
        )

    return list(filter(is_confirmed, clean))


def best_run(checked: Iterable[CheckedRun]) -> CheckedRun | None:
    """On a board that optimises, one with the highest value, and with placements if any has."""
    valued = (each for each in checked if each.run.value is not None)
    return max(valued, key=lambda each: (each.run.value, bool(each.run.valid)), default=None)


def most_valid(checked: Sequence[CheckedRun]) -> int:
    value = best.run.value if (best := best_run(checked)) else None
    return max((each.run.valid or 0 for each in checked if each.run.value == value), default=0)


def value_findings(
    board: Board, checked: Sequence[CheckedRun], witnesses: Sequence[CheckedRun]
) -> Iterator[Finding]:
    """A value is that of a placement which passed the checker, so a higher one refutes it."""
    if not (best := best_run(witnesses)) or (value := best.run.value) is None:
        return
    shown = best.solutions.least(1) if best.solutions else []
    for run in (each.run for each in checked if each.run.finished):
        if run.count == 0 if run.value is None else run.value < value:
            claim = "finds no solution"
            if run.value is not None:
                claim = f"calls {board.worth(run.value)} the most"
            message = f"{claim}, but {best.run.backend} has {board.worth(value)}"
            better = tuple(Witness(placement, "valid, and better") for placement in shown)
            yield Finding(Fault.VALUE, run.backend, 1, message, better)


def set_findings(
    checked: Sequence[CheckedRun], witnesses: Sequence[CheckedRun]
) -> Iterator[Finding]:
    """Any run can convict itself and others. Only a complete run can lack a board."""
    different: dict[object, SolutionSet] = {}
    for each in witnesses:
        if each.solutions and each.run.valid:
            different.setdefault(each.run.fingerprint or id(each), each.solutions)
    for each in checked:
        if (own := each.solutions) is None:
            continue
        yield from each.own_findings()
        if (count := each.run.count) is None:
            continue
        yield from own.miscount(each.run.backend, count)
        others = [other for key, other in different.items() if key != each.run.fingerprint]
        if others and (lack := own.missing(each.run.backend, others)):
            yield lack


def refuted_verdict(checked: Sequence[CheckedRun], expected: bool | None) -> list[Finding]:
    for each in checked:
        if expected is False and each.run.valid:
            shown = each.solutions.least(1) if each.solutions else []
            witnesses = tuple(Witness(p, f"valid, from {each.run.backend}") for p in shown)
            message = "says that there is no solution, but there is one"
            return [Finding(Fault.VERDICT, PUBLISHED_VERDICT, 1, message, witnesses)]
    return []


def count_findings(
    board: Board,
    checked: Sequence[CheckedRun],
    earlier: Sequence[Finding],
    valid: int,
    published: Published,
    count_on: CountOn,
) -> list[Finding]:
    """What can be held against the counts of the runs that their boards have not convicted.

    `valid` is the most solutions that any one witness gave.
    """
    findings, counts = [], dict[str, int]()
    convicted = {finding.backend for finding in earlier}
    for run in (each.run for each in checked):
        if (count := run.count) is None or run.backend in convicted:
            continue
        first = counts.setdefault(run.backend, count)
        if fault := _refuted_count(run.backend, count, valid, published):
            findings.append(fault)
        elif count != first:
            message = f"counts {first:,} in one run and {count:,} in another"
            findings.append(Finding(Fault.COUNT, run.backend, abs(count - first), message))
    suspects = dict(counts)
    while len(set(suspects.values())) > 1 and (shown := narrow(board, suspects, count_on)):
        findings += shown
        for finding in shown:
            suspects.pop(finding.backend, None)
    convicted = {finding.backend for finding in findings}
    left = {backend: count for backend, count in counts.items() if backend not in convicted}
    for backend, count in left.items():
        if other := next((name for name in left if left[name] != count), None):
            findings.append(dispute(backend, count, other, left[other]))
    return findings


def wrong_count(name: str, count: int, right: int, source: str = "") -> Finding | None:
    """`source` is a clause on where the right count comes from. Without it, the gap is given."""
    gap = abs(count - right)
    message = f"counts {count:,}, which is {gap:,} too {'many' if count > right else 'few'}"
    message = f"{_claim(count)}, but {source}" if source else message
    return Finding(Fault.COUNT, name, gap, message) if gap else None


def _claim(count: int) -> str:
    return f"counts {count:,}" if count else "finds no solution"


def _refuted_count(backend: str, count: int, valid: int, published: Published) -> Finding | None:
    claim = _claim(count)
    if published.count not in (None, count):
        return wrong_count(backend, count, published.count or 0, published.count_in_words)
    if count < valid:
        message = f"{claim}, but another run gave {plural(valid, 'solution')}"
        return Finding(Fault.COUNT, backend, valid - count, message)
    if (expected := published.solvable) is not None and expected != (count > 0):
        message = f"{claim}, but {PUBLISHED_VERDICT} is {'solvable' if expected else 'no solution'}"
        return Finding(Fault.VERDICT, backend, 1, message)
    return None


def dispute(name: str, count: int, other: str, other_count: int) -> Finding:
    message = f"counts {count:,} where {other} counts {other_count:,}, and either may err"
    return Finding(Fault.COUNT, name, abs(count - other_count), message, convicts=False)
