"""Models for OR-Tools CP-SAT: three with an integer for each row, and one of groups."""

from collections.abc import Mapping

from ortools.sat.python import cp_model

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.solvers.backends.cpsat.driver import CpSatBackend, Parameters, Posted
from nqsolve.solvers.backends.cpsat.parts import outward
from nqsolve.solvers.interface import Task, named_option
from nqsolve.solvers.model import model_of

# On queens, these cost more than the search that they save.
LEAN: Parameters = {
    "cp_model_presolve": False,
    "symmetry_level": 0,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "use_sat_inprocessing": False,
}
# Where solutions are plentiful, learned clauses cost more to watch than they prune.
FORGETFUL: Parameters = {"clause_cleanup_period": 100, "clause_cleanup_lbd_bound": 0}

_NO_STEERING = "order and value are for the classic models with an integer for each row"
ORDERS = ("smallest", "rows", "centre")
VALUES = {
    "left": cp_model.SELECT_MIN_VALUE,
    "right": cp_model.SELECT_MAX_VALUE,
    "centre": cp_model.SELECT_MEDIAN_VALUE,
    "split": cp_model.SELECT_LOWER_HALF,
    "random": cp_model.SELECT_RANDOM_HALF,
}


class TextbookCpSat(CpSatBackend):
    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.order = named_option(self.options, "order", ORDERS)
        self.value = named_option(self.options, "value", VALUES)
        self.user_steers = "order" in self.options or "value" in self.options

    def has_strategy(self, board: Board, every: bool) -> bool:
        return self.user_steers and board.n > 0

    def tuning(self, board: Board, every: bool) -> Parameters:
        fixed = self.has_strategy(board, every)
        return {"search_branching": cp_model.FIXED_SEARCH} if fixed else {}

    def viewpoints(
        self, model: cp_model.CpModel, queens: list[cp_model.IntVar]
    ) -> list[list[cp_model.IntVar]]:
        """The arrays of variables to branch on."""
        return [queens]

    def model(self, board: Board, every: bool) -> Posted:
        n, model = board.n, cp_model.CpModel()
        queens = [model.new_int_var(0, n - 1, f"row{row}") for row in range(n)]
        model.add_all_different(queens)
        model.add_all_different(queens[row] + row for row in range(n))
        model.add_all_different(queens[row] - row for row in range(n))
        for row, column in sorted(board.queens):
            model.add(queens[row] == column)
        for row, column in sorted(board.blocked):
            model.add(queens[row] != column)
        arrays = self.viewpoints(model, queens)
        if self.has_strategy(board, every):
            lines = range(n) if self.order == "rows" else outward(n)
            by_size = self.order == "smallest"
            model.add_decision_strategy(
                [array[line] for array in arrays for line in lines],
                cp_model.CHOOSE_MIN_DOMAIN_SIZE if by_size else cp_model.CHOOSE_FIRST,
                VALUES[self.value],
            )
        return model, lambda found: tuple(map(found.value, queens))


class TunedCpSat(TextbookCpSat):
    def model(self, board: Board, every: bool) -> Posted:
        if board.is_classic:
            return super().model(board, every)
        if self.user_steers:
            raise InputError(_NO_STEERING)
        return posted_groups(board)

    def has_strategy(self, board: Board, every: bool) -> bool:
        # Above this size, a fixed search takes too long to reach any solution.
        return super().has_strategy(board, every) or (every and 0 < board.n <= 32)

    def gains_by_splitting(self, board: Board) -> bool:
        """It keeps the learned clauses few. It would also override the user's own order."""
        return 8 < board.n <= 32 and not self.user_steers

    def tuning(self, board: Board, every: bool) -> Parameters:
        if not board.is_classic:
            return tuning_for_groups(board)
        if every and self.unsound(Task.ALL):  # LEAN would hide what such parameters lose
            return super().tuning(board, every)
        tuning = LEAN | super().tuning(board, every)
        if not every:
            return tuning | {"max_alldiff_domain_size": max(board.n * 2, 256)}
        is_open = board.n <= 32 and 5 * len(board.blocked) < board.n**2
        return tuning | FORGETFUL if is_open else tuning


class DualCpSat(TunedCpSat):
    def viewpoints(
        self, model: cp_model.CpModel, queens: list[cp_model.IntVar]
    ) -> list[list[cp_model.IntVar]]:
        n = len(queens)
        rows = [model.new_int_var(0, n - 1, f"column{column}") for column in range(n)]
        if n:  # it refuses empty arrays
            model.add_inverse(queens, rows)
        return [queens, rows]


class BooleanCpSat(CpSatBackend):
    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        if "order" in self.options or "value" in self.options:
            raise InputError(_NO_STEERING)

    def tuning(self, board: Board, every: bool) -> Parameters:
        return tuning_for_groups(board)

    def model(self, board: Board, every: bool) -> Posted:
        return posted_groups(board)


def tuning_for_groups(board: Board) -> Parameters:
    """Weights, and a number of queens that no line dictates, need the linear relaxation."""
    return {} if board.rules.variations & {"weights", "queens", "walls"} else LEAN


def posted_groups(board: Board) -> Posted:
    groups, model = model_of(board), cp_model.CpModel()
    queen = {cell: model.new_bool_var("") for cell in groups.cells}
    for group in groups.groups:
        own = [queen[cell] for cell in group.cells]
        if group.most == 1:
            (model.add_exactly_one if group.least else model.add_at_most_one)(own)
        else:
            model.add_linear_constraint(cp_model.LinearExpr.sum(own), group.least, group.most)
    if weights := groups.objective:
        weight = cp_model.LinearExpr.weighted_sum([*queen.values()], [*weights.values()])
        model.maximize(weight) if groups.at_least is None else model.add(weight >= groups.at_least)
    if not board.by_rows:
        return model, lambda found: board.placement_of(c for c in queen if found.value(queen[c]))
    columns = range(board.width)  # far fewer values to read than the cells
    rows = ([queen[row, column] for column in columns] for row in range(board.n))
    sums = [cp_model.LinearExpr.weighted_sum(row, columns) for row in rows]
    return model, lambda found: tuple(map(found.value, sums))
