"""Three models for OR-Tools CP-SAT."""

from collections import defaultdict
from collections.abc import Iterator

from ortools.sat.python import cp_model

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.cpsat.driver import CpSatBackend, Model, Parameters

# On queens, these cost more than the search that they save.
LEAN: Parameters = {
    "cp_model_presolve": False,
    "symmetry_level": 0,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "use_sat_inprocessing": False,
}


class TextbookCpSat(CpSatBackend):
    def model(self, board: Board) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
        n, model = board.n, cp_model.CpModel()
        queens = [model.new_int_var(0, n - 1, f"row{row}") for row in range(n)]
        model.add_all_different(queens)
        model.add_all_different(queens[row] + row for row in range(n))
        model.add_all_different(queens[row] - row for row in range(n))
        for row, column in sorted(board.queens):
            model.add(queens[row] == column)
        for row, column in sorted(board.blocked):
            model.add(queens[row] != column)
        return model, queens


class TunedCpSat(TextbookCpSat):
    def solutions(self, board: Board) -> Iterator[Placement]:
        n = board.n
        if not 0 < n <= 32:  # above this, a fixed search takes too long to reach any solution
            yield from self.search(board, LEAN)
            return
        with self.building():
            model, queens = self.model(board)
            outward = [queens[row] for row in sorted(range(n), key=lambda r: abs(2 * r + 1 - n))]
            model.add_decision_strategy(
                outward, cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_MIN_VALUE
            )
        tuning = {"search_branching": cp_model.FIXED_SEARCH, "use_sat_inprocessing": False}
        # One solve for each place of the central queen keeps the learned clauses few.
        for column in range(n) if n > 8 else [None]:
            part = model.clone()
            if column is not None:
                part.add(outward[0] == column)
            yield from self.solve((part, queens), tuning, every=True)

    def first(self, board: Board) -> Placement | None:
        return self.search_one(board, LEAN | {"max_alldiff_domain_size": max(board.n * 2, 256)})


class BooleanCpSat(CpSatBackend):
    tuning = LEAN

    def model(self, board: Board) -> Model:
        n, model = board.n, cp_model.CpModel()
        cells = [[model.new_bool_var("") for _ in range(n)] for _ in range(n)]
        diagonals = defaultdict(list)
        for line in range(n):
            model.add_exactly_one(cells[line])
            model.add_exactly_one(row[line] for row in cells)
            for column, cell in enumerate(cells[line]):
                diagonals["rising", line + column].append(cell)
                diagonals["falling", line - column].append(cell)
        for diagonal in diagonals.values():
            model.add_at_most_one(diagonal)
        model.add_bool_and(cells[row][column] for row, column in sorted(board.queens))
        model.add_bool_and(~cells[row][column] for row, column in sorted(board.blocked))
        return model, [cp_model.LinearExpr.weighted_sum(row, range(n)) for row in cells]
