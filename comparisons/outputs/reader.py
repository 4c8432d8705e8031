"""Reads whatever a program prints about a board, as it arrives."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import (
    MAX_IDLE_LINES,
    MAX_OUTPUT_BYTES,
    Answer,
    Hints,
    Remark,
    UnreadableOutput,
    max_line_bytes,
)
from nqsolve.comparisons.outputs.decoding import Blocks, clean
from nqsolve.comparisons.outputs.freeform import bulk
from nqsolve.comparisons.outputs.freeform.assembling import Assembler, LabelSink
from nqsolve.comparisons.outputs.freeform.guessing import guess
from nqsolve.comparisons.outputs.freeform.lines import Lines
from nqsolve.comparisons.outputs.freeform.pieces import Cells, Count, End, Numbers, Record
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import Setting
from nqsolve.wording import plural, quoted

BLOCK_BYTES = 1 << 17
_SAMPLE = 20_000  # numbers and squares to see before guessing
_FEW_BYTES = 2_000  # up to here, reading line by line is as quick as reading in bulk


class OutputReader:
    """Call `feed` with each piece of output, then `finish`, or `abandon` if it was cut off.

    The boards go to `sink` in batches, unchecked: `SolutionSet.add` is the usual one. Output that
    cannot be read raises `UnreadableOutput`.
    """

    def __init__(
        self,
        board: Board,
        sink: Callable[[Batch], None],
        hints: Hints | None = None,
        label_sink: LabelSink | None = None,
    ) -> None:
        self._board, self._hints = board, hints or Hints()
        self._sink, self._label_sink = sink, label_sink
        self._blocks = Blocks()
        self._lines = Lines(board, self._hints, self._take)
        self._bytes = self._line = self._last_board_line = self._records = 0
        self._last: Record | None = None
        self._sample: list[tuple[Record, int, bool]] = []
        self._sampled = 0
        self._assembler: Assembler | None = None
        self._notes: list[Remark] = []

    def read(self, pieces: Iterable[bytes]) -> Answer:
        """Feed every piece, and finish."""
        for piece in pieces:
            self.feed(piece)
        return self.finish()

    def feed(self, data: bytes) -> None:
        self._bytes += len(data)
        if self._bytes > MAX_OUTPUT_BYTES:
            self._refuse(f"the output is longer than the limit of {MAX_OUTPUT_BYTES >> 30} GiB")
        for start in range(0, len(data), BLOCK_BYTES):
            self._read_block(self._blocks.take(data[start : start + BLOCK_BYTES]))
            if self._blocks.waiting > (limit := max_line_bytes(self._board.n)):
                self._refuse(f"it is longer than the limit of {limit >> 20} MiB")

    def finish(self) -> Answer:
        self._read_block(self._blocks.take(b"", last=True))
        if rest := self._blocks.rest():
            self._read_line(rest)
        lines = self._lines
        lines.brackets.finish()
        lines.models.finish(self._line)
        if not self._records and not lines.unfinished:
            if lines.first_statement:
                line, text = lines.first_statement
                problem = (
                    f"expected boards, a count or 'no solution', found only text: {quoted(text)}"
                )
                raise UnreadableOutput(line, problem)
            if self._board.n == 0 and self._line:  # a blank line shows the one solution
                self._take(Numbers(()), False)
        self._settle_lone_number()
        assembler = self._assembling()
        assembler.require_whole()
        assembler.flush()
        count = assembler.totals.total(assembler.boards)
        reading = self._describe(assembler, count)
        notes, from_one = tuple(self._notes), assembler.counts_from_one
        return Answer(assembler.boards, count, lines.unfinished, reading, notes, from_one)

    def abandon(self) -> int:
        """Hand over the whole boards of output that was cut off, and say how many there were."""
        with suppress(UnreadableOutput):
            self._assembling()
        assert self._assembler
        self._assembler.flush()
        return self._assembler.boards

    def _read_block(self, block: bytes) -> None:
        """Read it in bulk if its lines are alike. If not, halve it, to isolate the odd ones."""
        if len(block) <= _FEW_BYTES or not 2 < self._board.n < 100:
            for line in block.split(b"\n")[:-1]:
                self._read_line(line)
            return
        end = block.index(b"\n") + 1
        model, rest = block[:end], block[end:]
        before = self._records, self._lines.brackets.depth
        self._read_line(model[:-1])
        if not rest or (self._is_plain_list(*before) and self._read_like(model, rest)):
            return
        middle = rest.index(b"\n", len(rest) // 2) + 1
        self._read_block(rest[:middle])
        self._read_block(rest[middle:])

    def _is_plain_list(self, records_before: int, depth_before: int) -> bool:
        """Whether the line just read was one list of n columns, and nothing more."""
        return (
            (self._records, self._lines.brackets.depth) == (records_before + 1, depth_before)
            and isinstance(self._last, Numbers)
            and len(self._last.values) == self._board.n
            and self._last.labels is None
            and not self._lines.reorders
            and self._assembler is not None
            and self._assembler.takes_plain_lists
        )

    def _read_like(self, model: bytes, block: bytes) -> bool:
        lists = bulk.lines_like(model, block)
        if lists is None or lists.shape[1] != self._board.n:
            return False
        self._assembling().add_lists(lists)
        self._line = self._last_board_line = self._line + len(lists)
        return True

    def _read_line(self, line: bytes) -> None:
        if self._line - self._last_board_line >= MAX_IDLE_LINES + self._board.n:
            self._refuse(f"there was no board in the last {MAX_IDLE_LINES:,} lines, the limit")
        self._line += 1
        self._lines.read(clean(line), self._line)

    def _take(self, record: Record, after_gap: bool) -> None:
        self._records += 1
        self._last = record
        size = 0 if isinstance(record, Count | End) else len(record.values)
        if size:
            self._last_board_line = self._line
        if self._assembler:
            self._assembler.add(record, self._line, after_gap)
            return
        self._sample.append((record, self._line, after_gap))
        self._sampled += max(1, size)
        if self._sampled >= _SAMPLE + self._board.n * isinstance(record, Cells):
            self._assembling()

    def _assembling(self) -> Assembler:
        """The assembler. Its first use fixes the guess, and gives it the sample."""
        if not self._assembler:
            hints, n = self._hints, self._board.n
            if self._lines.brackets.own_format and hints.base is None:
                hints = replace(hints, base=0)
            conventions = guess([record for record, *_ in self._sample], n, hints)
            self._assembler = Assembler(n, hints, conventions, self._sink, self._label_sink)
            for entry in self._sample:
                self._assembler.add(*entry)
        return self._assembler

    def _settle_lone_number(self) -> None:
        """A count with n digits looks like a board, and so at n = 1 does every count."""
        n, records = self._board.n, [record for record, *_ in self._sample]
        if self._hints.layout or self._lines.brackets.own_format:
            return
        match records:
            case [Numbers(digits, run_together)] if run_together or n == len(digits) == 1:
                if self._hints.counting or (n == 1 and (self._board.blocked or digits[0] > 1)):
                    count = Count(int("".join(map(str, digits[:4_000]))))
                    self._sample = [(count, self._line, False)]
                elif n == 1 and digits[0] == 0:
                    doubt = "0 was taken for a column, though it could be a count"
                    self._notes.append(Remark(doubt, Setting("task", "count")))
            case [_, Numbers([1])] if n == 1:  # a board, and then its total
                self._sample[1] = Count(1), self._line, False
            case [Numbers([size, total])] if size == n and (n != 2 or total == 0):
                self._sample = [(Count(total), self._line, False)]
                self._notes.append(Remark(f"{size} {total} was taken for n and a count"))
            case [_, _, *_] if n > 2:
                self._refuse_table_of_counts()

    def _refuse_table_of_counts(self) -> None:
        n = self._board.n
        lists = [(r.values, line) for r, line, _ in self._sample if isinstance(r, Numbers)]
        if all(len(values) == 2 for values, _ in lists):
            for values, line in lists:
                if values[0] == n:
                    problem = "expected boards or one count, found a table of two numbers a line"
                    raise UnreadableOutput(line, problem)

    def _describe(self, assembler: Assembler, count: int | None) -> str:
        lines = self._lines
        if assembler.shown_twice:
            self._notes.append(Remark("boards that are shown in two ways were counted once"))
        if lines.passed_over:
            others = f", and {lines.passed_over - 1:,} more" if lines.passed_over > 1 else ""
            self._notes.append(
                Remark(f"text that was passed over: {lines.first_passed_over}{others}")
            )
        if lines.comments:
            self._notes.append(Remark(f"comment lines that were passed over: {lines.comments:,}"))
        if not assembler.boards:
            if count is None:
                return "no boards"
            return f"a count of {count:,}" if count else "a claim that there is no solution"
        style = assembler.style
        if assembler.boards == 1:
            style = re.sub(r"^(list|grid|string)s", r"a \1", style)
        noun = "labelled board" if assembler.labelled else "board"
        parts = [f"{plural(assembler.boards, noun)} as {style}"]
        parts += ["in MiniZinc's layout"] * lines.from_minizinc
        parts += ["in nqsolve's JSON"] * lines.brackets.own_format
        parts += ["with rows and columns swapped"] * self._hints.transposed
        parts += [] if count is None else [f"and a stated total of {count:,}"]
        return ", ".join(parts)

    def _refuse(self, problem: str) -> None:
        raise UnreadableOutput(self._line + 1, problem)
