"""What all the text adds up to. Every number must be accounted for, or it rivals the total."""

from collections.abc import Iterator
from typing import NamedTuple

from nqsolve.board import Board
from nqsolve.checking.published_counts import published_count
from nqsolve.comparisons.outputs.answer import SKIP_IT, Hints, UnreadableOutput
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.counts import Count, Role, counts_in
from nqsolve.comparisons.outputs.freeform.pieces import Text
from nqsolve.wording import quoted

_MOST_KEPT = 10_000


class Stated(NamedTuple):
    value: float
    role: Role
    line: int
    boards_before: int
    in_sequence: bool

    def numbers_a_board(self, boards_now: int) -> bool:
        return self.value - self.boards_before in (0, 1) and boards_now > self.boards_before


class Claims:
    def __init__(self, board: Board, hints: Hints) -> None:
        self._first_text = self.alarm = ""  # each with its line
        self.passed_over, self.gave_up = 0, False
        self.statement: tuple[int, str] | None = None  # the first that calls for an answer
        self.unread: tuple[int, str] | None = None  # the first that may be a board
        self._board, self._hints = board, hints
        self._stated: dict[tuple[Role, float], Stated] = {}
        self.ordinal: Stated | None = None  # only the last can lack its board
        self._names_size = False  # a total says that it is for this n
        self._label = ""  # such as "time:", whose number may be on the next line

    def read(self, text: Text, line: int, boards: int) -> None:
        words, place = text.words.lower(), f"line {line:,}, {quoted(text.words)}"
        if prose.introduces_expected(words):
            problem = f"what follows {quoted(text.words)} may not be the program's own answer"
            raise UnreadableOutput(line, problem, *SKIP_IT)
        if went_wrong := prose.went_wrong(words):
            self.alarm, self.gave_up = self.alarm or place, self.gave_up or prose.gave_up(words)
        counts = counts_in(self._label + words if words.isdigit() else words, self._board.n)
        if self._hints.first and words.strip("0.(,) ") == "":
            counts = [Count(0, Role.NOTHING)]  # beside a board, it may be the number of conflicts
        for count in counts:
            self._add(count, line, boards)
        self._label = ""
        if not (boards or self.unread) and prose.may_show_board(words, self._board.n):
            self.unread = line, text.words
        if text.is_heading:
            return
        if words.endswith((":", "=")) and prose.introduces_measure(words):
            self._label = words
        if not any(count.role in (Role.TOTAL, Role.NOTHING) for count in counts):
            self.passed_over, self._first_text = self.passed_over + 1, self._first_text or place
        if not self.alarm and prose.PROMPT.search(words):
            self.statement = None  # what comes before a prompt is a title
        if not self.statement and (went_wrong or not prose.needs_no_answer(words)):
            self.statement = line, text.words

    def notes(self) -> Iterator[str]:
        if self._first_text:
            others = f", and {self.passed_over - 1:,} more" if self.passed_over > 1 else ""
            yield f"text that was passed over: {self._first_text}{others}"
        if self.alarm:
            yield f"a sign that the search did not finish: {self.alarm}"

    def _add(self, count: Count, line: int, boards: int) -> None:
        value, role, names_size = count
        previous = self._stated.get((role, value - 1))
        in_sequence = bool(previous and previous.numbers_a_board(boards))
        stated = Stated(value, role, line, boards, in_sequence)
        self._names_size |= names_size
        if in_sequence:
            del self._stated[role, value - 1]
        if role is Role.ORDINAL:
            self.ordinal = stated
        elif role is Role.LOOSE and value == self._board.n and not (boards or self._stated):
            pass  # n in a title
        elif len(self._stated) < _MOST_KEPT:
            self._stated.setdefault((role, value), stated)
        elif not self._hints.first:
            raise UnreadableOutput(line, f"over {_MOST_KEPT:,} numbers could each be the total")

    def total(self, boards: int) -> tuple[int | None, list[Stated]]:
        """The likeliest total, and its rivals."""
        stated = [
            each
            for each in self._stated.values()
            if not (each.in_sequence and each.numbers_a_board(boards))
            and not (each.role is Role.NOTHING and boards)  # print(solve(8)) ends with None
            and not (each.role is Role.OTHER_SIZE and self._names_size)
        ]
        if self.ordinal and self.ordinal.boards_before == boards:
            stated.append(self.ordinal)
        roles = [Role.CLASSES, Role.TOTAL] if self._hints.unique else [Role.TOTAL, Role.CLASSES]
        roles.append(Role.NOTHING)
        if self._hints.counting and not boards:
            roles += [Role.LOOSE, Role.ORDINAL]
        ranked = (each for role in roles for each in stated if each.role is role)
        total = next(
            (int(e.value) for e in ranked if e.role is roles[0] or e.value >= boards), None
        )
        # The count that was not asked for is accounted for if it is the published one.
        other = roles[1], published_count(self._board, of_classes=not self._hints.unique)
        answer = boards if total is None else total
        return total, [e for e in stated if e.value != answer and (e.role, e.value) != other]
