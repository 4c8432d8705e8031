"""How a comparison's verdicts stand against the published ones."""

from collections.abc import Iterable
from dataclasses import dataclass

from nqsolve.comparisons.findings import Fault
from nqsolve.comparisons.results import BoardResult


@dataclass(frozen=True)
class Score:
    published: int  # boards that have a published verdict
    matched: int
    contradicted: int

    @property
    def undecided(self) -> int:
        return self.published - self.matched - self.contradicted


def score_of(results: Iterable[BoardResult]) -> Score:
    """One faulty backend contradicts nothing on a board that the others have settled."""
    scored = [
        (result.verdict, result.expected) for result in results if result.expected is not None
    ]
    unmatched = [verdict for verdict, expected in scored if verdict.solvable != expected]
    contradicted = sum(
        verdict.solvable is not None or any(f.fault is Fault.VERDICT for f in verdict.findings)
        for verdict in unmatched
    )
    return Score(len(scored), len(scored) - len(unmatched), contradicted)
