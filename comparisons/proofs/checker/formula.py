"""The formula that is unsatisfiable exactly when a board has no solution but those listed.

Certificates refer to clauses by position, so the order here is part of the file format.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, pairwise
from typing import TypeVar

from nqsolve.board import Board

Item = TypeVar("Item")
Solutions = Sequence[bytes]
"""In each solution, byte r is the column of the queen in row r."""


def board_clauses(board: Board) -> Iterator[Sequence[int]]:
    """Variable `row * n + column + 1` says that a queen stands on that cell."""
    n = board.n
    rows, columns, falling, rising = (defaultdict[int, list[int]](list) for _ in range(4))
    for row in range(n):
        for column in range(n):
            for line in rows[row], columns[column], falling[row - column], rising[row + column]:
                line.append(row * n + column + 1)
    regions = defaultdict[object, list[int]](list)
    for variable, name in enumerate(chain.from_iterable(board.rules.regions or ()), 1):
        regions[name].append(variable)
    yield from ([row * n + column + 1] for row, column in sorted(board.queens))
    yield from ([-(row * n + column + 1)] for row, column in sorted(board.blocked))
    # n queens that share no row, column or region leave none of them empty.
    yield from rows.values()
    yield from columns.values()
    yield from regions.values()
    for lines in rows, columns, falling, rising:
        only_neighbours = board.rules.attack == "touch" and (lines is falling or lines is rising)
        for key in sorted(lines):
            empty = [-variable for variable in lines[key]]
            yield from pairwise(empty) if only_neighbours else combinations(empty, 2)
    for region in regions.values():
        yield from combinations([-variable for variable in region], 2)


def clauses(board: Board, solutions: Solutions) -> Iterator[Sequence[int]]:
    """The board's clauses, and then one against each solution."""
    n = board.n
    against = ([-(row * n + column + 1) for row, column in enumerate(each)] for each in solutions)
    return chain(board_clauses(board), against)


def dimacs(board: Board, solutions: Solutions) -> Iterator[bytes]:
    """The text of the formula, in pieces that are whole lines."""
    size = sum(1 for _ in board_clauses(board)) + len(solutions)
    yield f"p cnf {board.n**2} {size}\n".encode()
    for batch in batches(clauses(board, solutions)):
        yield "".join([("%d " * len(clause) + "0\n") % tuple(clause) for clause in batch]).encode()


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Short enough that the clock can be read between them."""
    rest = iter(items)
    while batch := list(islice(rest, 4096)):
        yield batch
