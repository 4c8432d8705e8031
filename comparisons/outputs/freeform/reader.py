"""Output in no solver's format: the boards are found by their shape, and the rest is text."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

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
from nqsolve.comparisons.outputs.freeform import bulk, pieces
from nqsolve.comparisons.outputs.freeform.assembling import Assembler, LabelSink
from nqsolve.comparisons.outputs.freeform.guessing import guess, table_row
from nqsolve.comparisons.outputs.freeform.lines import LineScanner
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Count, Data, Numbers, Record
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import Setting
from nqsolve.wording import plural, quoted

_SAMPLE = 20_000  # numbers and squares to see before guessing


class FreeFormReader:
    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        self.board, self.hints, self.sink, self._labels = board, hints, sink, labels
        self._boards = Batcher(sink)
        self.last_board_line = 0
        self._lines = LineScanner(board, hints, self._take)
        self._line = self._sampled = self._unended = 0
        self._sample: list[tuple[Record, int]] = []
        self._assembler: Assembler | None = None
        self._notes: list[Remark] = []

    @property
    def layout(self) -> Layout:
        """That of its boards."""
        return self._assembling().layout or Layout.COLUMNS

    def read(self, text: str, line: int, ended: bool = True) -> None:
        self._line, self._unended = line, 0 if ended else line
        self._lines.read(text, line)

    def read_like(self, model: bytes, block: bytes, line: int) -> int:
        """Take `block` in bulk, if it is like the line just read. Says how many lines it took."""
        plain = self.last_board_line == line and self._lines.takes_plain_lists
        if not (plain and self._assembler and self._assembler.takes_plain_lists):
            return 0
        lists = bulk.lines_like(model, block)
        if lists is None or lists.shape[1] != self.board.n:
            return 0
        self._assembler.add_lists(lists)
        self.last_board_line = line + len(lists)
        return len(lists)

    def finish(self) -> Answer:
        lines, n = self._lines, self.board.n
        lines.brackets.finish()
        is_blank = all(record is Break.GAP for record, _ in self._sample)
        if n == 0 and self._line and is_blank and not lines.first_text:
            self._take(Numbers(()))  # a blank line shows the one solution
        if not (self.hints.layout or lines.brackets.own_format or self._assembler):
            self._settle_lone_numbers()
        assembler = self._assembling()
        assembler.finish(self._unended)
        boards = self._boards.count
        count, rivals = assembler.totals.settle(boards)
        end, notes = SearchEnd.COMPLETE, (*self._notes, *self._asides(assembler))
        silent = not boards and count is None and not lines.gave_up
        if lines.alarm:
            end = SearchEnd.STOPPED if boards and count in (None, boards) else SearchEnd.UNKNOWN
            count = count if boards else None
        if silent and lines.first_statement:
            line, text = lines.first_statement
            problem = f"expected boards, a count or 'no solution', found only text: {quoted(text)}"
            raise UnreadableOutput(line, problem)
        silent &= is_blank and not lines.alarm
        reading = "nothing, which claims that there is no solution"
        reading = reading if silent else self._describe(assembler, count)
        answer = Answer(boards, count, end, reading, notes, assembler.from_one, silent=silent)
        if rivals and (not self.hints.first if boards else not lines.alarm):
            likeliest = boards if count is None else count
            problem = f"expected one total, but {rivals[0].value:,} here could be it as well as "
            totals = {likeliest, *(r.value for r in rivals if r.role is not pieces.Role.EXPECTED)}
            raise AmbiguousTotal(rivals[0].line, f"{problem}{likeliest:,}", answer, totals)
        return answer

    def abandon(self) -> int:
        with suppress(UnreadableOutput):
            self._assembling()
        self._boards.flush()
        return self._boards.count

    def _take(self, record: Record) -> None:
        if size := len(record.values) if isinstance(record, Data) else 0:
            self.last_board_line = self._line
        if self._assembler:
            self._assembler.add(record, self._line)
            return
        self._sample.append((record, self._line))
        self._sampled += max(1, size)
        if self._sampled >= _SAMPLE + self.board.n * isinstance(record, Cells):
            self._assembling()

    def _assembling(self) -> Assembler:
        """The assembler. Its first use fixes the guess, and gives it the sample."""
        if not self._assembler:
            hints = self.hints
            if self._lines.brackets.own_format and hints.base is None:
                hints = replace(hints, base=0)
            conventions = guess([record for record, *_ in self._sample], self.board.n, hints)
            self._assembler = Assembler(self.board, hints, conventions, self._boards, self._labels)
            for entry in self._sample:
                self._assembler.add(*entry)
        return self._assembler

    def _settle_lone_numbers(self) -> None:
        """A count with n digits looks like a board, and so does a table of sizes and counts."""
        n, counts = self.board.n, list[int]()
        data = [entry for entry in self._sample if isinstance(entry[0], Data)]
        match [record for record, *_ in data]:
            case [Numbers(digits, run_together)] if run_together or n == len(digits) == 1:
                alone = sum(record is not Break.GAP for record, _ in self._sample) == 1
                no_board = n == 1 and (self.board.blocked or digits[0] > 1)
                if alone and (self.hints.counting or no_board):
                    counts = [int("".join(map(str, digits[:4_000])))]
                elif alone and n == 1 and digits[0] == 0:
                    doubt = "0 was taken for a column, though it could be a count"
                    self._notes.append(Remark(doubt, Setting("task", "count")))
            case [_, Numbers([1])] if n == 1:  # a board, and then its total
                data, counts = data[1:], [1]
            case records if counts := table_row(records, n):
                self._notes.append(Remark(f"{n} {counts[0]} was taken for n and a count"))
        if counts:
            self._sample = [entry for entry in self._sample if entry not in data]
            self._sample += [(Count(count), data[0][1]) for count in counts]

    def _asides(self, assembler: Assembler) -> list[Remark]:
        lines = self._lines
        others = f", and {lines.passed_over - 1:,} more" if lines.passed_over > 1 else ""
        notes = [
            assembler.shown_twice and "boards that are shown in two ways were counted once",
            assembler.steps and f"steps of the search that were passed over: {assembler.steps:,}",
            lines.first_text and f"text that was passed over: {lines.first_text}{others}",
            lines.alarm and f"a sign that the search did not finish: {lines.alarm}",
        ]
        return [Remark(str(note)) for note in notes if note]

    def _describe(self, assembler: Assembler, count: int | None) -> str:
        boards, style = assembler.boards.count, assembler.style
        if not boards:
            if count is None:
                return "no boards"
            return f"a count of {count:,}" if count else "a claim that there is no solution"
        if boards == 1:
            style = re.sub(r"^(list|grid|string)s", r"a \1", style)
        noun = "labelled board" if assembler.labelled else "board"
        parts = [
            f"{plural(boards, noun)} as {style}",
            "in nqsolve's JSON" if self._lines.brackets.own_format else "",
            "with rows and columns swapped" if self.hints.transposed else "",
            "" if count is None else f"and a stated total of {count:,}",
        ]
        return ", ".join(filter(None, parts))
