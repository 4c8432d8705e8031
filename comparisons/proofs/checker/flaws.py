"""The two ways in which a certificate fails."""

from dataclasses import dataclass

MANIFEST, SOLUTIONS, FORMULA, PROOF = "board.json", "solutions.txt", "formula.cnf", "proof.lrat"


@dataclass(frozen=True)
class Flaw:
    """The first thing that is wrong in a certificate."""

    member: str
    line: int | None  # from 1
    reason: str

    def __str__(self) -> str:
        place = self.member if self.line is None else f"{self.member}, line {self.line}"
        return f"{place}: {self.reason}"


class FalseCertificate(Exception):
    """It does not prove what it claims."""

    def __init__(self, member: str, line: int | None, reason: str) -> None:
        self.flaw = Flaw(member, line, reason)
        super().__init__(str(self.flaw))


class Uncheckable(Exception):
    """It is not a certificate, or it is past a limit. That says nothing about its claim."""
