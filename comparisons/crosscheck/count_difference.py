"""From counts that differ to a board: place one queen at a time, following the difference."""

from collections.abc import Callable, Iterator, Mapping

from nqsolve.board import Board
from nqsolve.checking.rules import obstacle, violation
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.notation import cell_name

Counter = Callable[[str, Board], int | None]
"""A backend's count on a board, or None if it cannot give one."""


def narrow(board: Board, counts: Mapping[str, int], count: Counter) -> list[Finding]:
    """Findings against some of the backends, whose `counts` on `board` differ.

    It ends on a full board, where the rules say what the count must be, or on a backend whose
    counts do not add up. The list is empty if too few backends could count the smaller boards.
    """
    current, counts, claimed = board, dict(counts), counts
    for row in sorted(set(range(board.n)) - {row for row, _ in board.queens}):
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


def _children(board: Board, row: int) -> list[Board]:
    """Plausible boards come first, since they make the clearest witnesses."""
    cells = [(row, column) for column in range(board.n) if (row, column) not in board.blocked]
    return sorted((board.adding([cell]) for cell in cells), key=lambda b: obstacle(b) is not None)


def _where(board: Board, narrowed: Board) -> str:
    added = ", ".join(map(cell_name, sorted(narrowed.queens - board.queens)))
    return f" with queens added at {added}" if added else ""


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
            fault, what = Fault.INVALID, "includes an invalid board"
            witness = Witness(placement, broken.message, broken.cells)
        elif not broken and count == 0:
            fault, what = Fault.MISSING, "leaves out a valid board"
            witness = Witness(placement, "valid, but not counted")
        elif not broken and count > 1:
            fault, what = Fault.REPEATED, "counts one board more than once"
            witness = Witness(placement, f"counted {count:,} times")
        else:
            continue
        yield Finding(fault, name, 1, f"counts {claimed[name]:,} and {what}", (witness,))
