"""The `propagate` backend."""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.propagate.compiled.cells import (
    LiveCells,
    Numbers,
    live_cells,
    shares_of,
)
from nqsolve.solvers.backends.propagate.compiled.groups import GroupSearch, compile_search
from nqsolve.solvers.backends.propagate.compiled.kernel import Subtree, explore
from nqsolve.solvers.backends.propagate.compiled.orbits import Orbits
from nqsolve.solvers.backends.propagate.compiled.tables import (
    Masks,
    Tables,
    aligned,
    domains_of,
    lane_bits,
    tables_of,
)
from nqsolve.solvers.interface import BulkBackend, PlacementArray, Task, closing_search
from nqsolve.solvers.running.background import awaited

_BATCH = 1024  # the most solutions that a thread finds before they are handed over
_BATCHED_SIZE = 32  # above this n, arrays of placements are checked no faster than tuples
_ARRAY_QUEENS = 1 << 18  # bounds the memory of one array of placements, however large n is


class CompiledPropagation(BulkBackend):
    gives_least = True

    def prepare(self, board: Board, task: Task) -> None:
        if not board.is_classic:
            compile_search()
        elif (cells := live_cells(board)) and cells.needed:
            compile_kernels(lane_bits(cells))

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self._placements(board, _BATCH)

    def batches(self, board: Board) -> Iterator[PlacementArray] | None:
        def as_bytes() -> Iterator[PlacementArray]:
            with closing_search(self._search(board, _BATCH)) as steps:
                yield from (array.astype(np.uint8) for _, arrays in steps for array in arrays)

        return as_bytes() if board.n <= _BATCHED_SIZE else None

    def representatives(self, board: Board) -> Iterator[Placement]:
        orbits = Orbits(board)
        with closing_search(self._placements(board, _BATCH, orbits)) as placements:
            yield from orbits.least_members(placements)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self._placements(board, room=1)) as placements:
            return next(placements, None)

    def count(self, board: Board) -> int:
        if not board.is_classic:
            for solutions, _ in self._over_groups(board).slices(room=0):
                self.seen += solutions
            return self.seen
        with closing_search(self._search(board, room=0)) as steps:
            for solutions, _ in steps:
                self.seen += solutions
        return self.seen

    def improvements(self, board: Board) -> Iterator[Placement] | None:
        def heavier() -> Iterator[Placement]:
            search, values = self._over_groups(board), list[int]()
            for _, found in search.slices(room=1):
                for placement in found:
                    values = [board.value_of(placement)]
                    search.aim_for(values[0] + 1)
                    yield placement
                if search.ceiling is not None:
                    self.bound = max([search.ceiling, *values])

        def larger() -> Iterator[Placement]:
            """Long steps while a dive finds that many queens, and then single ones to the end."""
            value, step, effort = len(board.queens) - 1, board.n, Counter[str]()
            while self.bound is None or value < self.bound:
                search = self._over_groups(settled := board.reaching(value + step))
                found = search.dive(sys.maxsize if step == 1 else 4 * (value + step) + 1)
                effort.update(self.statistics)
                self.statistics.update(effort)
                if found is not None:
                    value += step
                    yield board.placement_of(settled.cells_of(found))
                elif search.is_over:
                    self.bound = value + step - 1
                step = max(1, step // 2) if found is None else step

        return larger() if board.total is None else heavier()

    def _over_groups(self, board: Board) -> GroupSearch:
        compile_search()
        with self.building():
            return GroupSearch(board, self.statistics)

    def _placements(
        self, board: Board, room: int, orbits: Orbits | None = None
    ) -> Iterator[Placement]:
        if not board.is_classic:
            yield from (
                each for _, found in self._over_groups(board).slices(room) for each in found
            )
            return
        with closing_search(self._search(board, room, orbits)) as steps:
            yield from (tuple(row) for _, arrays in steps for a in arrays for row in a.tolist())

    def _search(
        self, board: Board, room: int, orbits: Orbits | None = None
    ) -> Iterator[tuple[int, Iterator[Numbers]]]:
        """Step by step, the number of new solutions and, given any room, arrays of them."""
        self.statistics.update(nodes=1, failures=0)
        with self.building():
            cells = live_cells(board)
        if cells and not cells.needed:
            yield 1, iter([cells.givens[None]])
            return
        if cells:
            compile_kernels(lane_bits(cells))
        if not cells or (shares := shares_of(cells)) is None:
            self.statistics["failures"] = 1
            return
        with self.building():
            tables = tables_of(cells, shares)
            branches = orbits.branches(cells) if orbits else [np.ones(len(shares), np.bool_)]
            roots = [domains_of(cells, tables, allowed) for allowed in branches]
        with closing_search(explore(tables, roots, self.jobs, room)) as steps:
            for step in steps:
                self.statistics["nodes"] += step.nodes
                self.statistics["failures"] += step.failures
                if step.solutions:
                    yield step.solutions, _decoded(cells, tables, step.found)


def _decoded(cells: LiveCells, tables: Tables, found: Masks) -> Iterator[Numbers]:
    """From each solution's domains to the column of each row."""
    rows = np.unique(cells.lines[0])
    size = max(1, _ARRAY_QUEENS // len(cells.givens))
    for start in range(0, len(found), size):
        bits = np.frexp(found[start : start + size, rows])[1] - 1  # each domain is a power of two
        queens = tables.cell_at[rows, bits]
        placements = np.tile(cells.givens, (len(queens), 1))
        placements[:, cells.rows[queens[0]]] = cells.columns[queens]
        yield placements


@cache
def compile_kernels(width: int) -> None:
    """Compile the kernels for lanes of this width, in the background so that Ctrl-C is heard."""

    def run_on_nothing() -> None:
        cells = live_cells(Board(1))
        assert cells is not None
        shares_of(cells)
        spared = aligned(1, width)
        spared[:] = 0
        tables = Tables(
            spared, np.zeros((2, 2), np.uint64), np.zeros((1, 1), np.uint16), np.ones(1)
        )
        Subtree(tables, spared[0]).advance(budget=1, room=0)

    awaited(run_on_nothing)
