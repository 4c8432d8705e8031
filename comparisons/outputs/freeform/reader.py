"""Output in no solver's format: the boards are found by their shape, and the rest is text."""

import re
from collections.abc import Callable
from contextlib import suppress

from nqsolve.board import Board
from nqsolve.comparisons.findings import Remark
from nqsolve.comparisons.outputs.answer import (
    AmbiguousTotal,
    Answer,
    Hints,
    Layout,
    SearchEnd,
    UnreadableOutput,
)
from nqsolve.comparisons.outputs.boards import Batcher
from nqsolve.comparisons.outputs.freeform import bulk
from nqsolve.comparisons.outputs.freeform.assembling import Assembler, LabelSink
from nqsolve.comparisons.outputs.freeform.counts import Role
from nqsolve.comparisons.outputs.freeform.guessing import Sample, guess, settle_lone_numbers
from nqsolve.comparisons.outputs.freeform.lines import LineScanner
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Numbers, Record, size_of
from nqsolve.comparisons.outputs.freeform.selecting import Selector
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.wording import plural, quoted

_SAMPLE = 20_000  # numbers and squares to see before guessing


class FreeFormReader:
    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        self.board, self.hints, self.sink, self._labels = board, hints, sink, labels
        self._boards = Batcher(sink)
        self._selector = Selector(board, hints, self._boards)
        self._lines = LineScanner(board, hints, self._take)
        self.last_board_line = self._line = self._sampled = self._unended = 0
        self._sample: Sample = []
        self._assembler: Assembler | None = None

    @property
    def layout(self) -> Layout:
        """That of its boards."""
        return self._selector.layout or Layout.COLUMNS

    def read(self, text: str, line: int, ended: bool = True) -> None:
        self._line, self._unended = line, 0 if ended else line
        self._lines.read(text, line)

    def read_like(self, model: bytes, block: bytes, line: int) -> int:
        """Take `block` in bulk, if it is like the line just read. Says how many lines it took."""
        if not self._assembler or self._assembler.plain_line != line or self._lines.field_order:
            return 0
        lists = bulk.lines_like(model, block)
        if lists is None or lists.shape[1] != self.board.n:
            return 0
        self._assembler.add_lists(lists)
        self.last_board_line = line + len(lists)
        return len(lists)

    def finish(self) -> Answer:
        self._lines.finish()
        notes: list[Remark] = []
        if self.board.n == 0 and self._sample and all(r is Break.GAP for r, _ in self._sample):
            self._take(Numbers(()))  # a blank line shows the one solution
        if not (self.hints.layout or self._assembler):
            notes = settle_lone_numbers(self._sample, self.board, self.hints)
        assembler, claims = self._assembling(), self._selector.claims
        assembler.finish(self._unended)
        self._selector.finish()
        boards, end = self._boards.count, SearchEnd.COMPLETE
        count, rivals = claims.total(boards)
        if (
            not boards
            and count is None
            and not (claims.gave_up or assembler.has_list)
            and claims.statement
        ):
            line, text = claims.statement
            problem = f"expected boards, a count or 'no solution', found only text: {quoted(text)}"
            raise UnreadableOutput(line, problem)
        if claims.alarm:
            end = SearchEnd.STOPPED if boards and count in (None, boards) else SearchEnd.UNKNOWN
            count = count if boards else None
        silent = not (boards or rivals or claims.alarm or assembler.has_list) and count is None
        reading = "nothing, which claims that there is no solution"
        reading = reading if silent else self._describe(assembler, count)
        notes += map(Remark, self._selector.notes())
        answer = Answer(boards, count, end, reading, (*notes,), assembler.from_one, silent=silent)
        if rivals and (not self.hints.first if boards else not claims.alarm):
            likeliest = boards if count is None else count
            problem = f"expected one total, but {rivals[0].value:,} here could be it as well as "
            problem += f"{likeliest:,}; skip the other with "
            totals = {likeliest, *(int(r.value) for r in rivals if r.role is not Role.EXPECTED)}
            raise AmbiguousTotal(rivals[0].line, problem, answer, totals)
        if count and claims.unread and self.board.n and not (boards or self.hints.counting):
            problem = f"{quoted(claims.unread[1])} may be a board that is empty or cannot be read"
            raise AmbiguousTotal(claims.unread[0], f"{problem}; skip it with ", answer, {count})
        return answer

    def abandon(self) -> int:
        with suppress(UnreadableOutput):
            self._assembling()
        self._boards.flush()
        return self._boards.count

    def _take(self, record: Record) -> None:
        if size := size_of(record):
            self.last_board_line = self._line
        if self._assembler:
            return self._assembler.add(record, self._line)
        self._sample.append((record, self._line))
        self._sampled += max(1, size)
        if self._sampled >= _SAMPLE + self.board.n * isinstance(record, Cells):
            self._assembling()
        return None

    def _assembling(self) -> Assembler:
        """The assembler. Its first use fixes the guess, and gives it the sample."""
        if not self._assembler:
            n, hints = self.board.n, self.hints
            guessed = guess([record for record, _ in self._sample], n, hints)
            self._assembler = Assembler(n, hints, guessed, self._selector, self._labels)
            for entry in self._sample:
                self._assembler.add(*entry)
        return self._assembler

    def _describe(self, assembler: Assembler, count: int | None) -> str:
        boards, style = self._boards.count, self._selector.style
        if not boards:
            if count is None:
                return "no boards"
            return f"a count of {count:,}" if count else "a claim that there is no solution"
        if boards == 1:
            style = re.sub(r"^(list|grid|string)s", r"a \1", style)
        parts = [
            f"{plural(boards, 'labelled board' if assembler.labelled else 'board')} as {style}",
            "with rows and columns swapped" if self.hints.transposed else "",
            "" if count is None else f"and a stated total of {count:,}",
        ]
        return ", ".join(filter(None, parts))
