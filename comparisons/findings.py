"""What a check holds against a backend or a program, with the boards that show it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from nqsolve.board import Cell, Placement
from nqsolve.errors import Setting


class Fault(StrEnum):
    INVALID = "invalid"  # it gave placements that break the rules
    REPEATED = "repeated"  # it gave a solution more than once
    MISSING = "missing"  # it claimed to be complete, and lacks valid solutions
    COUNT = "count"  # its count differs from the published one, or from another run's
    VALUE = "value"  # what it calls the best is worth less than another valid placement
    VERDICT = "verdict"  # it contradicts a published verdict on solvability


@dataclass(frozen=True)
class Witness:
    """A board to draw, what is wrong with it, and the queens to mark."""

    placement: Placement
    note: str = ""
    marked: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Remark:
    """Part of a sentence, and the setting to use if what it describes was meant."""

    text: str
    setting: Setting | None = None

    def worded(self, word: Callable[[Setting], str]) -> str:
        hint = f" (if that is meant, add {word(self.setting)})" if self.setting else ""
        return self.text + hint

    def __str__(self) -> str:
        return self.worded(str)


@dataclass(frozen=True)
class Mistake(Remark):
    """It completes the sentence "This is what you get from a program that ..."."""

    exact: bool = True  # False for a count so small that it could match by chance


def sentences_on(mistakes: Iterable[Mistake], word: Callable[[Setting], str] = str) -> list[str]:
    lines: list[str] = []
    for mistake in mistakes:
        start = "This is exactly what you get"
        if not mistake.exact:
            start = "So little output gives only a hint, but that is what you get"
        lines.append(f"{'Or' if lines else start} from a program that {mistake.worded(word)}.")
    return lines


class CellKind(StrEnum):
    GIVEN = "given"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class OtherBoards:
    """The boards that a program was also run on, to follow a difference in counts."""

    boards: int
    added: CellKind  # how they differ from the board of the finding


@dataclass(frozen=True)
class Finding:
    fault: Fault
    backend: str
    total: int  # how many boards this concerns; `witnesses` holds the first few
    message: str  # one sentence, without the backend's name: "lacks 40 solutions"
    witnesses: tuple[Witness, ...] = ()
    convicts: bool = True  # False if two counts merely differ, and either may be the wrong one
    mistakes: tuple[Mistake, ...] = ()  # known mistakes that give exactly this program's answer
    tried: OtherBoards | None = None
