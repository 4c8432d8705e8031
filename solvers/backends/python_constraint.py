"""Two models for python-constraint. A variable is a row, and its value is a column."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from constraint import BacktrackingSolver, Constraint, Problem

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.interface import Backend

Assignments = dict[int, int]


class TextbookConstraint(Backend):
    def constrain(self, problem: Problem, n: int) -> None:
        def peaceful(distance: int) -> Callable[[int, int], bool]:
            return lambda one, other: one != other and abs(one - other) != distance

        for upper, lower in combinations(range(n), 2):
            problem.addConstraint(peaceful(lower - upper), (upper, lower))

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, unique=False)

    def representatives(self, board: Board) -> Iterator[Placement]:
        return self.search(board, unique=True)

    def search(self, board: Board, unique: bool) -> Iterator[Placement]:
        rows = range(board.n)
        self.statistics["assignments"] = 0
        domains = [{c for c in rows if (row, c) not in board.blocked} for row in rows]
        for row, column in board.queens:
            domains[row] &= {column}
        if board.n == 0:  # the library finds no solution to a problem with no variables
            yield ()
        elif all(domains):  # and it refuses an empty domain
            with self.building():
                problem = Problem(BacktrackingSolver())  # the default has a static order
                for row in rows:
                    problem.addVariable(row, sorted(domains[row], reverse=True))
                problem.addConstraint(Rule(self.tally), rows)
                if unique and board.n > 1 and (rule := CentralRowRule(board)).symmetries[1:]:
                    problem.addConstraint(rule, [rule.row])
                self.constrain(problem, board.n)
            for solution in problem.getSolutionIter():
                yield tuple(solution[row] for row in rows)

    def tally(self, *_: object) -> bool:
        """An always-true rule: it counts nodes, and lets Ctrl-C into the compiled solver."""
        self.statistics["assignments"] += 1
        return True


class TunedConstraint(TextbookConstraint):
    def constrain(self, problem: Problem, n: int) -> None:
        problem.addConstraint(Rule(hide_attacked_cells), range(n))


def hide_attacked_cells(rows: Sequence[int], domains: dict[int, Any], placed: Assignments) -> bool:
    """Forward checking for the newest queen. Older ones have already hidden what they attack."""
    newest, column = next(reversed(placed.items()))
    for row in rows:
        if row not in placed:
            domain, distance = domains[row], row - newest
            for attacked in column, column - distance, column + distance:
                if attacked in domain:
                    domain.hideValue(attacked)
            if not domain:
                return False
    return True


class Rule(Constraint):  # type: ignore[misc]
    """A constraint that sees the solver's domains and its partial assignment."""

    def __init__(self, check: Callable[[Sequence[int], dict[int, Any], Assignments], bool]):
        self.check = check

    def __call__(
        self, rows: Sequence[int], domains: dict[int, Any], placed: Assignments, _: object = None
    ) -> bool:
        return self.check(rows, domains, placed)


class CentralRowRule(Constraint):  # type: ignore[misc]
    """Breaks symmetry: no image of a solution has this row's queen nearer to the centre.

    The solver starts with the most constrained variable, which this rule makes its own row.
    """

    def __init__(self, board: Board) -> None:
        self.n, self.row = board.n, board.n // 2 - 1
        self.columns = sorted(range(self.n), key=lambda column: abs(2 * column + 1 - self.n))
        marks = board.queens, board.blocked
        self.symmetries = [
            index
            for index in range(8)
            if all(self.images(*cell)[index] in cells for cells in marks for cell in cells)
        ]

    def images(self, row: int, column: int) -> list[Cell]:
        flips = [(r, c) for r in (row, self.n - 1 - row) for c in (column, self.n - 1 - column)]
        return flips + [(c, r) for r, c in flips]

    def preProcess(self, *_: object) -> None:
        """By default, the library applies a rule on one variable once and then drops it."""

    def __call__(
        self, rows: Sequence[int], domains: dict[int, Any], placed: Assignments, _: object = None
    ) -> bool:
        for nearer in self.columns[: self.columns.index(placed[self.row])]:
            images = self.images(self.row, nearer)
            for row, column in (images[index] for index in self.symmetries):
                if placed.get(row) == column:
                    return False
                if row not in placed and column in domains[row]:
                    domains[row].hideValue(column)
        return all(domains.values())
