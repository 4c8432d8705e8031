"""From counts that differ to a board: place one queen at a time, following the difference."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.checking.rules import obstacle, violation
from nqsolve.comparisons.findings import CellKind, Fault, Finding, OtherBoards, Witness
from nqsolve.notation import cell_name
from nqsolve.wording import plural

CountOn = Callable[[str, Board], int | None]
"""A solver's count on a board, or None if it cannot give one."""


def narrow(
    board: Board,
    counts: Mapping[str, int],
    count: CountOn,
    kind: CellKind = CellKind.GIVEN,
    program: str | None = None,
) -> list[Finding]:
    """Findings against some of the solvers, whose `counts` on `board` differ.

    It ends on a full board, where the rules say what the count must be, or on a solver whose
    counts do not add up. The list is empty if too few could count the smaller boards. A `program`
    must add up in every row, since only that shows that it reads the cells that are added.
    """
    if not board.by_rows or board.optimises:  # then a count is no sum over the cells of a row
        return []
    current, counts, claimed = board, dict(counts), counts
    for row in sorted(set(range(board.n)) - {row for row, _ in board.queens}):
        totals, differing = dict.fromkeys(counts, 0), None
        for child in _children(current, row):
            answers = {name: count(name, _in_kind(board, child, kind)) for name in totals}
            found = {name: answer for name, answer in answers.items() if answer is not None}
            if len({counts[name] for name in found}) < 2:
                return []
            totals = {name: totals[name] + found[name] for name in found}
            if len(set(found.values())) > 1 and not differing:
                differing = child, found
            if differing and (not program or totals[program] == counts[program] == 0):
                break
        wrong = [name for name in totals if totals[name] != counts[name]]
        if program in wrong or not differing:
            where, blamed = _where(board, current, kind), [program] if program in wrong else wrong
            return [
                _miscount(name, counts[name], totals[name], where, row) for name in blamed if name
            ]
        current, counts = differing
    return list(_on_full_board(current, counts, claimed))


def _in_kind(board: Board, narrowed: Board, kind: CellKind) -> Board:
    """Blocking the rest of a row leaves the same solutions as placing its queen."""
    if kind is CellKind.GIVEN:
        return narrowed
    added, columns = narrowed.queens - board.queens, range(board.width)
    return board.adding(blocked=[(r, c) for r, kept in added for c in columns if c != kept])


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
    """`narrow` for a program, which may read only the kinds of cell that `board` has."""
    kinds = {CellKind.BLOCKED: board.blocked, CellKind.GIVEN: board.queens}
    asked, best = list[str](), list[Finding]()

    def counting(name: str, child: Board) -> int | None:
        asked.append(name)
        return count(name, child)

    for kind in (kind for kind, cells in kinds.items() if cells):
        asked.clear()
        found = narrow(board, counts, counting, kind, program)
        tried = OtherBoards(asked.count(program), kind)
        cells = "given queens" if kind is CellKind.GIVEN else "blocked cells"
        how = f" (found by running it on {plural(tried.boards, 'board')} with more {cells})"
        for index, finding in enumerate(found):
            if finding.backend == program and not finding.witnesses:
                start = f"counts {counts[program]:,} where {reference} counts {counts[reference]:,}"
                message = f"{start}, and contradicts itself: it {finding.message}"
                total = abs(counts[program] - counts[reference])
                finding = replace(finding, message=message, total=total)
            if finding.backend == program:
                found[index] = replace(finding, message=finding.message + how, tried=tried)
        if any(finding.witnesses for finding in found):
            return found
        best = best or found
    return best
