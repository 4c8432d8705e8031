"""Models for python-constraint. A variable is a row, and its value is where its queens stand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import Any

from constraint import BacktrackingSolver, Constraint, Problem

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Backend
from nqsolve.solvers.model import Model, model_of

Assignments = dict[int, Any]

_MOST_VALUES = 1_000_000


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

    def solutions(self, board: Board) -> Iterator[Placement]:
        return super().solutions(board) if board.is_classic else self.search_groups(board)

    def search_groups(self, board: Board) -> Iterator[Placement]:
        """A Boolean for each cell would take minutes where a set for each row takes a second."""
        self.statistics["assignments"] = 0
        with self.building():
            if (model := model_of(board, reduced=True)).impossible:
                return
            rows = [(g.cells, range(g.least, g.most + 1)) for g in model.groups if g.kind == "row"]
            if sum(comb(len(cells), k) for cells, sizes in rows for k in sizes) > _MOST_VALUES:
                raise InputError(f"constraint takes up to {_MOST_VALUES:,} ways to fill the rows")
            problem, rule = Problem(BacktrackingSolver()), GroupsRule(model)
            problem.addVariable(-1, [()])  # so that there is a variable even with no live cell
            for row, (cells, sizes) in enumerate(rows):
                values = [queens for k in sizes for queens in combinations(cells, k)]
                problem.addVariable(row, sorted(values, key=rule.weight))  # the last is tried first
            problem.addConstraint(Rule(self.tally))
            problem.addConstraint(Rule(rule))
        for solution in problem.getSolutionIter():
            queens = (cell for cells in solution.values() for cell in cells)
            yield board.placement_of([*board.queens, *queens])


class GroupsRule:
    """Forward checking on a model's groups and its weight."""

    def __init__(self, model: Model) -> None:
        self.model, self.homes = model, defaultdict(list)
        for index, group in enumerate(model.groups):
            for cell in group.cells:
                self.homes[cell].append(index)
        self.needy = [index for index, group in enumerate(model.groups) if group.least]
        self.shares = cache(self.held_by)

    def held_by(self, queens: Sequence[Cell]) -> Counter[int]:
        """How many of these queens each group has."""
        return Counter(index for cell in queens for index in self.homes[cell])

    def weight(self, queens: Sequence[Cell]) -> int:
        return sum(self.model.objective[cell] for cell in queens) if self.model.objective else 0

    def __call__(self, rows: Sequence[int], domains: dict[int, Any], placed: Assignments) -> bool:
        groups, queens = self.model.groups, [cell for cells in placed.values() for cell in cells]
        held, weight = self.held_by(queens), self.weight(queens)
        if any(count > groups[index].most for index, count in held.items()):
            return False
        reach = held.copy()
        for domain in (domains[row] for row in rows if row not in placed):
            most: dict[int, int] = {}
            for value in list(domain):
                shares = self.shares(value).items()
                if any(held[index] + count > groups[index].most for index, count in shares):
                    domain.hideValue(value)
                else:
                    most.update(pair for pair in shares if pair[1] > most.get(pair[0], 0))
            if not domain:
                return False
            reach.update(most)
            weight += max(map(self.weight, domain)) if self.model.objective else 0
        heavy = self.model.at_least is None or weight >= self.model.at_least
        return heavy and all(reach[index] >= groups[index].least for index in self.needy)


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
