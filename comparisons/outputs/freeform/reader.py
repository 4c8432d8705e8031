"""What output in no solver's format claims, once all of its boards and text are accounted for."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.findings import Remark, Witness
from nqsolve.comparisons.outputs.answer import (
    Answer,
    Hints,
    Layout,
    SearchEnd,
    UnreadableOutput,
)
from nqsolve.comparisons.outputs.freeform.scanner import NAMES, Scanner
from nqsolve.comparisons.outputs.freeform.shapes import Kind, Shape
from nqsolve.comparisons.outputs.freeform.text import PROMPT, Line, refusal
from nqsolve.errors import Setting
from nqsolve.wording import plural, quoted


class FreeFormReader(Scanner):
    def _settle(self, found: list[Shape], text: str, final: bool) -> None:
        super()._settle(found, text, final)
        if self._scans == 1 and self.board.is_classic and not self.grammar.lead:
            self._try_other_size(found, final)

    def _try_other_size(self, found: list[Shape], is_whole: bool) -> None:
        """A program with a size of its own is plainly wrong, if it solves that size."""
        sizes = Counter(len(shape.values) for shape in found if len(shape.values) > 3)
        cells = [n for shape in found if shape.kind is Kind.CELLS for c in shape.values for n in c]
        guesses = {*dict(sizes.most_common(1)), max(cells, default=0) - min(cells, default=0) + 1}
        for size in () if self.board.n in guesses else (g for g in guesses if 3 < g < 1_000):
            other = FreeFormReader(Board(size), Hints(), lambda batch: None, None)
            other._scans = 1
            with suppress(UnreadableOutput):
                for text, line in self.opening:
                    other.read(other._opening_line(text), line)
                other._scan(final=True)
                if is_whole:
                    other._count()
                is_valid = all(other._is_valid(each.board) for each in other._held)
                if other.boards and is_valid and not other._convicted:
                    self.size, self.boards = size, other.boards
                    for _ in range(other.boards):
                        self._batcher.add(Witness((), f"it is a {size}×{size} board"))

    def finish(self, framed: bool = False) -> Answer:
        """With `framed`, a solver's marks count the solutions, whatever the text says."""
        board = self.board
        is_bare = board.total == 0 or 1 in (board.n, board.width)
        if is_bare and not (board.is_classic or self.hints.counting or framed):
            problem = "with no queens, or only one row or column, a solution cannot be told from "
            raise UnreadableOutput(None, problem, "other text; try ", Setting("task", "count"))
        self._scan(final=True)
        if self.size != self.board.n:
            reading = f"{plural(self.boards, 'solution')} for n = {self.size}"
            return Answer(self.boards, None, SearchEnd.COMPLETE, reading, size=self.size)
        self._end_grid()
        self._count_empty_lists()
        answers = self._answers()
        try:
            count = None if framed else self._count()
        except UnreadableOutput:
            # One line among the queens of a run would shift every board after it.
            if not self._convicted or self._worded or self.layout is Layout.CELLS:
                raise
            count = None  # an invalid solution refutes it, whichever number is the total
        for each in answers:
            self._batcher.add(each)
        self._batcher.flush()
        return self._answer(count)

    def _count_empty_lists(self) -> None:
        """Alone, `[]` says that there is no solution. `[[]]` and `[] []` are empty boards."""
        lists = self._empty_lists.total()
        lines = self.opening[bool(self._translate) :]
        is_blank = self.board.n == 0 and lines and not any(text.strip() for text, _ in lines)
        if not self.boards and (
            is_blank or lists > 1 or self._empty_lists[True] or self.board.n == 0
        ):
            line = self._odd.pop("empty list", Line(1, "")).number
            for _ in range(lists or bool(is_blank)):
                self._add((), self.layout or Layout.COLUMNS, False, self.board.n, line)

    def _count(self) -> int | None:
        """The total that it claims. Raises at anything that could be part of another answer."""
        boards, text, template = self.boards, self.text, self.hints.template
        if (cut := self._odd.get("unended")) and self._depth > 0:
            raise UnreadableOutput(cut.number, "expected a closing bracket: it seems cut short")
        doubts = [self._odd.get("stray")]
        if boards:
            has_rulers = self._rulers[True] or self._rulers[False] > 1
            doubts += [self._odd["ruler"] if has_rulers and self._rulers.total() % boards else None]
            doubts += [self._odd.get("empty list")]
        if line := next(filter(None, doubts), None):
            size = f"{self.board.n}×{self.board.width}"
            raise refusal(line, f"{{}} may be a solution, but not in this output's {size} form")
        if boards and (denial := text.denial(boards)):
            raise refusal(denial, "it printed solutions, but says {}")
        if boards and self.hints.first:
            return None
        if self._twice not in (0, boards):
            problem = f"only {self._twice:,} of {plural(boards, 'solution')} are shown in two ways"
            raise UnreadableOutput(self.last_board_line, problem)
        count = text.total(boards)
        if boards:
            return count
        each = (at for key, at in text.lines.items() if 1 < text.times[key] == count)
        hidden = self._odd.get("empty list") or self._odd.get("marks") or next(each, None)
        if count and hidden and not self.hints.counting:
            raise refusal(hidden, "{} may be a solution that is empty or cannot be read")
        if count and (denial := text.denial(1)):
            raise refusal(denial, f"it counts {count:,}, but says {{}}")
        drew_none = self.starts_empty and (self.hints.first or template.lists)
        learnt = template.denial and template.denial <= text.lines.keys()
        null = text.denial(0) or self._odd.get("empty list")
        if not count and (
            line := text.contradiction(null if count is None and not learnt else None)
        ):
            raise refusal(line, "cannot tell whether {} says that there is a solution")
        if count is None and (null or drew_none or learnt):
            return 0
        said = [*text.statements(), self._odd.get("marks")]
        if cut and not (PROMPT.match(cut.text) or re.search(r"[:?=>] *$", cut.text)):
            said.append(cut)
        if count is None and not text.trouble and (line := next(filter(None, said), None)):
            problem = f"expected solutions, a count or 'no solution', found {quoted(line.text)}"
            raise UnreadableOutput(line.number, problem)
        return count

    def _answer(self, count: int | None) -> Answer:
        boards, text, end = self.boards, self.text, SearchEnd.COMPLETE
        notes = ["solutions that are shown in two ways were counted once"] if self._twice else []
        silent = not boards and count is None and not text.trouble
        if text.trouble:
            place = f"line {text.trouble.number:,}, {quoted(text.trouble.text)}"
            notes.append(f"a sign that it did not finish: {place}")
            end = SearchEnd.STOPPED if boards and count in (None, boards) else SearchEnd.UNKNOWN
            count = count if boards else None
        elif silent and not self.hints.template.lists:
            end = SearchEnd.UNKNOWN
        base = self.grammar.base if self.layout is Layout.COLUMNS else self.grammar.bases[1]
        from_one = int(bool(boards and base) and self.layout is not Layout.GRID)
        if boards:
            name = NAMES[self.layout or Layout.COLUMNS]
            style = f"a {name}" if boards == 1 else re.sub(r"^\w+", r"\g<0>s", name)
            style += f" with {self.grammar.mark or 1} for a queen" * (self.layout is Layout.GRID)
            parts = [
                f"{plural(boards, 'labelled ' * bool(self._labelled) + 'solution')} as {style}",
                f"counted from {from_one}" if self.layout is Layout.COLUMNS or from_one else "",
                "with rows and columns swapped" if self.hints.transposed else "",
                "" if count is None else f"and a stated total of {count:,}",
            ]
            reading = ", ".join(filter(None, parts))
        else:
            reading = f"a count of {count:,}" if count else "a claim that there is no solution"
            reading = "no solutions" if count is None else reading
        remarks = tuple(map(Remark, notes))
        answer = Answer(boards, count, end, reading, remarks, bool(from_one), silent=silent)
        return replace(answer, may_be_worse=self.board.optimises and answer.unfinished)
