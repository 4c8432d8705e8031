"""Sets up the compiled min-conflicts search, which finds a solution or gives up."""

from collections.abc import Iterator, Mapping

import numpy as np

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.backends.local.search import Numbers, search
from nqsolve.solvers.interface import Backend, Task, whole_option
from nqsolve.solvers.running.background import awaited

_STEPS_A_QUEEN, _MOST_STEPS = 2_000, 200_000
_PIECE = 65_536


class MinConflicts(Backend):
    option_names = ("seed", "steps")

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.seed = whole_option(self.options, "seed")
        self.steps = whole_option(self.options, "steps")

    def prepare(self, board: Board, task: Task) -> None:
        MinConflicts().first(Board(1))

    def first(self, board: Board) -> Placement:
        columns = self._search(board)
        # In pieces, so that no second list of n numbers exists and Ctrl-C is noticed.
        pieces = (columns[at : at + _PIECE].tolist() for at in range(0, board.n, _PIECE))
        return tuple(column for piece in pieces for column in piece)

    def solutions(self, board: Board) -> Iterator[Placement]:
        yield self.first(board)
        raise GaveUp("local search finds one solution only")

    def _search(self, board: Board) -> Numbers:
        n = board.n
        with self.building():
            givens = np.fromiter((r * n + c for r, c in board.queens), np.int64)
            blocked = np.sort(np.fromiter((r * n + c for r, c in board.blocked), np.int64))
            given_rows, given_columns = np.divmod(givens, max(n, 1))
            load = np.zeros(4 * n, np.int32)
            load[given_rows + given_columns] = load[3 * n + given_rows - given_columns] = 1
            rows = np.delete(np.arange(n, dtype=np.int32), given_rows)
            columns = np.delete(np.arange(n, dtype=np.int32), given_columns)
        apart = len(rows) == len(columns) == n - len(givens)
        if not apart or np.count_nonzero(load) < 2 * len(givens) or board.queens & board.blocked:
            raise GaveUp("local search cannot move the given queens out of their conflict")
        steps = self.steps or min(_STEPS_A_QUEEN * len(rows), _MOST_STEPS)
        patience = 2 * len(rows) ** 2
        effort, stop = np.zeros(2, np.int64), np.zeros(1, np.uint8)
        room = np.empty_like(rows), np.zeros(len(rows), np.bool_)
        chance = np.array([self.seed], np.uint64)
        arguments = rows, columns, load, blocked, *room, chance, patience, steps, effort, stop
        try:  # on a thread, where neither compiling nor searching holds up Ctrl-C
            solved = awaited(lambda: search(*arguments), lambda: stop.fill(1))
        finally:
            self.statistics.update(zip(("restarts", "swaps"), effort.tolist(), strict=True))
        if not solved:
            raise GaveUp(f"local search found nothing in {steps:,} swaps")
        placement = np.empty(n, np.int32)
        placement[rows], placement[given_rows] = columns, given_columns
        return placement
