"""From counts that differ to a board: place one queen at a time, following the difference."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from nqsolve.board import Board
from nqsolve.checking.rules import obstacle, violation
from nqsolve.comparisons.findings import CellKind, Fault, Finding, OtherBoards, Witness
from nqsolve.notation import cell_name
from nqsolve.wording import plural

CountOn = Callable[[str, Board], int | None]
"""A solver's count on a board, or None if it cannot give one."""


def narrow(board: Board, counts: Mapping[str, int], count: CountOn) -> list[Finding]:
    """Findings against some of the backends, whose `counts` on `board` differ.

    It ends on a full board, where the rules say what the count must be, or on a backend whose
    counts do not add up. The list is empty if too few backends could count the smaller boards.
    """
    if not _splits_by_rows(board):
        return []
    current, counts, claimed = board, dict(counts), counts
    for row in _open_rows(board):
        totals = dict.fromkeys(counts, 0)
        for child in _children(current, row):
            answers = {name: count(name, child) for name in totals}
            found = {name: answer for name, answer in answers.items() if answer is not None}
            if len({counts[name] for name in found}) < 2:
                return []
            if len(set(found.values())) > 1:
                current, counts = child, found
                break
            totals = {name: totals[name] + found[name] for name in found}
        else:
            wrong = [name for name in totals if totals[name] != counts[name]]
            where = _where(board, current)
            return [_miscount(name, counts[name], totals[name], where, row) for name in wrong]
    return list(_on_full_board(current, counts, claimed))


def _splits_by_rows(board: Board) -> bool:
    """Whether its count is the sum of those with a queen on each cell of a row."""
    return board.by_rows and not board.optimises


def _children(board: Board, row: int) -> list[Board]:
    """Plausible boards come first, since they make the clearest witnesses."""
    cells = [(row, column) for column in range(board.width) if (row, column) not in board.blocked]
    return sorted((board.adding([cell]) for cell in cells), key=lambda b: obstacle(b) is not None)


def _where(board: Board, narrowed: Board, kind: CellKind = CellKind.GIVEN) -> str:
    added = ", ".join(map(cell_name, sorted(narrowed.queens - board.queens)))
    how = "added at" if kind is CellKind.GIVEN else "forced onto"
    return f" with queens {how} {added}" if added else ""


def _miscount(backend: str, whole: int, parts: int, where: str, row: int) -> Finding:
    message = (
        f"counts {whole:,}{where}, but its own counts with a queen on each free cell of "
        f"row {row} add up to {parts:,}"
    )
    return Finding(Fault.COUNT, backend, abs(whole - parts), message)


def _on_full_board(
    board: Board, counts: Mapping[str, int], claimed: Mapping[str, int]
) -> Iterator[Finding]:
    placement = tuple(dict(sorted(board.queens)).values())
    broken = violation(board, placement)
    for name, count in counts.items():
        if broken and count:
            fault, what = Fault.INVALID, "includes an invalid solution"
            witness = Witness(placement, broken.message, broken.cells)
        elif not broken and count == 0:
            fault, what = Fault.MISSING, "leaves out a solution"
            witness = Witness(placement, "valid, but not counted")
        elif not broken and count > 1:
            fault, what = Fault.REPEATED, "counts one solution more than once"
            witness = Witness(placement, f"counted {count:,} times")
        else:
            continue
        yield Finding(fault, name, 1, f"counts {claimed[name]:,} and {what}", (witness,))


def follow(
    board: Board, program: str, reference: str, counts: Mapping[str, int], count: CountOn
) -> list[Finding]:
    """As `narrow`, for a program, which may read only the kinds of cell that `board` has.

    A board is shown only if the program's counts added up all the way to it. Only then has the
    program shown that it reads the added cells.
    """
    if not _splits_by_rows(board):
        return []
    kinds = {CellKind.BLOCKED: board.blocked, CellKind.GIVEN: board.queens}
    best: list[Finding] = []
    for kind in (kind for kind, cells in kinds.items() if cells):
        trail = _Trail(board, kind, program, reference, count)
        found = trail.findings(counts[program], counts[reference])
        tried = OtherBoards(trail.tried, kind)
        cells = "given queens" if kind is CellKind.GIVEN else "blocked cells"
        how = f" (found by running it on {plural(tried.boards, 'board')} with more {cells})"
        for index, finding in enumerate(found):
            if finding.backend == program:
                found[index] = replace(finding, message=finding.message + how, tried=tried)
        if any(finding.witnesses for finding in found):
            return found
        best = best or found
    return best


@dataclass
class _Trail:
    """A program and a reference, on ever narrower boards."""

    board: Board
    kind: CellKind
    program: str
    reference: str
    count: CountOn
    tried: int = 0

    def findings(self, claimed: int, expected: int) -> list[Finding]:
        current, counts = self.board, (claimed, expected)
        for row in _open_rows(self.board):
            own_total = other_total = 0
            differing = None
            for child in _children(current, row):
                self.tried += 1
                own = self.count(self.program, self._in_kind(child))
                other = None if own is None else self.count(self.reference, self._in_kind(child))
                if own is None or other is None:
                    return []
                own_total, other_total = own_total + own, other_total + other
                if own != other and not differing:
                    differing = child, (own, other)
                if differing and own_total == counts[0] == 0:
                    break
            where = _where(self.board, current, self.kind)
            if own_total != counts[0]:
                finding = _miscount(self.program, counts[0], own_total, where, row)
                start = f"counts {claimed:,} where {self.reference} counts {expected:,}"
                message = f"{start}, and contradicts itself: it {finding.message}"
                return [replace(finding, message=message, total=abs(claimed - expected))]
            if not differing:
                return [_miscount(self.reference, counts[1], other_total, where, row)]
            current, counts = differing
        names = self.program, self.reference
        last, first = (dict(zip(names, c, strict=True)) for c in (counts, (claimed, expected)))
        return list(_on_full_board(current, last, first))

    def _in_kind(self, narrowed: Board) -> Board:
        """Blocking the rest of a row leaves the same solutions as placing its queen."""
        if self.kind is CellKind.GIVEN:
            return narrowed
        added, columns = narrowed.queens - self.board.queens, range(narrowed.width)
        return self.board.adding(
            blocked=[(r, c) for r, kept in added for c in columns if c != kept]
        )


def _open_rows(board: Board) -> list[int]:
    return sorted(set(range(board.n)) - {row for row, _ in board.queens})
