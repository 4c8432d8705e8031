"""The total that an output states, told apart from numbers that merely count its boards."""

from dataclasses import dataclass

from nqsolve.comparisons.outputs.answer import UnreadableOutput
from nqsolve.comparisons.outputs.freeform.pieces import Count


@dataclass(frozen=True)
class _Stated:
    count: Count
    line: int
    boards_before: int

    def numbers_a_board(self, boards_now: int) -> bool:
        return self.count.value - self.boards_before in (0, 1) and boards_now > self.boards_before


class Totals:
    def __init__(self) -> None:
        self._last: _Stated | None = None
        self._settled: dict[bool, _Stated] = {}  # by whether it is secondary
        self._numbering = False

    def add(self, count: Count, line: int, boards: int) -> None:
        if self._last and self._last.numbers_a_board(boards):
            self._numbering = True
        elif self._last:
            self._settle(self._last)
        self._last = _Stated(count, line, boards)

    def total(self, boards: int) -> int | None:
        if self._last and not (self._numbering and self._last.numbers_a_board(boards)):
            self._settle(self._last)
        stated = self._settled.get(False) or self._settled.get(True)
        if not stated or (boards and stated.count == Count(0, secondary=True)):
            return None  # print(solve(8)) ends its boards with None
        return stated.count.value

    def _settle(self, stated: _Stated) -> None:
        earlier = self._settled.setdefault(stated.count.secondary, stated)
        if earlier.count != stated.count:
            problem = f"expected one total, found {str(stated.count.value)[:40]} after "
            problem += f"{str(earlier.count.value)[:40]} on line {earlier.line:,}"
            raise UnreadableOutput(stated.line, problem)
