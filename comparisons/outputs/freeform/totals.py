"""The total that an output states. Every other number must be accounted for, or it is a rival."""

from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS, SYMMETRY_CLASSES
from nqsolve.comparisons.outputs.answer import Hints, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.pieces import Count, Role

_MOST_KEPT = 10_000


@dataclass(frozen=True)
class Stated:
    value: int
    role: Role
    line: int
    boards_before: int
    in_sequence: bool

    def numbers_a_board(self, boards_now: int) -> bool:
        return self.value - self.boards_before in (0, 1) and boards_now > self.boards_before


class Totals:
    def __init__(self, board: Board, hints: Hints) -> None:
        self._board, self._hints = board, hints
        self._stated: dict[tuple[Role, int], Stated] = {}
        self._ordinal: Stated | None = None  # only the last can lack its board
        self._names_size = False  # a total says that it is for this n

    def add(self, count: Count, line: int, boards: int) -> None:
        role, value, n = count.role, count.value, self._board.n
        previous = self._stated.get((role, value - 1))
        in_sequence = bool(previous and previous.numbers_a_board(boards))
        stated = Stated(value, role, line, boards, in_sequence)
        self._names_size |= count.names_size
        if in_sequence:
            del self._stated[role, value - 1]
        if role is Role.ORDINAL:
            self._ordinal = stated
        elif role is Role.LOOSE and value == n and not (boards or self._stated):
            pass  # n in a title
        elif len(self._stated) < _MOST_KEPT:
            self._stated.setdefault((role, value), stated)
        elif not self._hints.first:
            raise UnreadableOutput(line, f"over {_MOST_KEPT:,} numbers could each be the total")

    def settle(self, boards: int) -> tuple[int | None, list[Stated]]:
        """The likeliest total, and its rivals."""
        stated = [
            each
            for each in self._stated.values()
            if not (each.in_sequence and each.numbers_a_board(boards))
            and not (each.role is Role.NOTHING and boards)  # print(solve(8)) ends with None
            and not (each.role is Role.OTHER_SIZE and self._names_size)
        ]
        if self._ordinal and self._ordinal.boards_before == boards:
            stated.append(self._ordinal)
        roles = [Role.CLASSES, Role.TOTAL] if self._hints.unique else [Role.TOTAL, Role.CLASSES]
        roles.append(Role.NOTHING)
        if self._hints.counting and not boards:
            roles += [Role.LOOSE, Role.ORDINAL]
        ranked = (each for role in roles for each in stated if each.role is role)
        main = next((e for e in ranked if e.role is roles[0] or e.value >= boards), None)
        total = main.value if main else None
        # The count that was not asked for is accounted for if it is the published one.
        others = ALL_SOLUTIONS if self._hints.unique else SYMMETRY_CLASSES
        other = roles[1], others.get(self._board.n) if self._board.is_empty else None
        answer = boards if total is None else total
        return total, [e for e in stated if e.value != answer and (e.role, e.value) != other]
