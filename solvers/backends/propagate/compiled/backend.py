"""The `propagate` backend."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells, live_cells
from nqsolve.solvers.backends.propagate.compiled.orbits import orbital_branches
from nqsolve.solvers.backends.propagate.compiled.scaling import shares_of
from nqsolve.solvers.backends.propagate.compiled.subtrees import Subtree, explore
from nqsolve.solvers.backends.propagate.compiled.tables import (
    Masks,
    Tables,
    aligned,
    domains_of,
    lane_bits,
    tables_of,
)
from nqsolve.solvers.interface import Backend, Task, closing_search
from nqsolve.solvers.running.background import awaited

_BATCH = 256  # solutions that a thread finds before they are handed over


class CompiledPropagation(Backend):
    def prepare(self, board: Board, task: Task) -> None:
        if (cells := live_cells(board)) and cells.needed:
            compile_kernels(lane_bits(cells))

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self._placements(board, _BATCH)

    def representatives(self, board: Board) -> Iterator[Placement]:
        return self._placements(board, _BATCH, symmetric=True)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self._placements(board, room=1)) as placements:
            return next(placements, None)

    def count(self, board: Board) -> int:
        with closing_search(self._search(board, room=0)) as steps:
            for solutions, _ in steps:
                self.seen += solutions
        return self.seen

    def _placements(self, board: Board, room: int, symmetric: bool = False) -> Iterator[Placement]:
        with closing_search(self._search(board, room, symmetric)) as steps:
            for _, placements in steps:
                yield from placements

    def _search(
        self, board: Board, room: int, symmetric: bool = False
    ) -> Iterator[tuple[int, Iterator[Placement]]]:
        """Step by step, the number of new solutions and, given any room, those solutions."""
        self.statistics.update(nodes=1, failures=0)
        with self.building():
            cells = live_cells(board)
        if cells and not cells.needed:
            yield 1, iter([tuple(cells.givens.tolist())])
            return
        if cells:
            compile_kernels(lane_bits(cells))
        if not cells or (shares := shares_of(cells)) is None:
            self.statistics["failures"] = 1
            return
        with self.building():
            tables = tables_of(cells, shares)
            everything = [np.ones(len(shares), np.bool_)]
            branches = orbital_branches(board, cells) if symmetric else everything
            roots = [domains_of(cells, tables, allowed) for allowed in branches]
        with closing_search(explore(tables, roots, self.jobs, room)) as steps:
            for step in steps:
                self.statistics["nodes"] += step.nodes
                self.statistics["failures"] += step.failures
                if step.solutions:
                    yield step.solutions, _decoded(cells, tables, step.found)


def _decoded(cells: LiveCells, tables: Tables, found: Masks) -> Iterator[Placement]:
    rows = np.unique(cells.lines[0])
    bits = np.frexp(found[:, rows])[1] - 1  # each domain is now a power of two
    placement = cells.givens.copy()
    for queens in tables.cell_at[rows, bits]:
        placement[cells.rows[queens]] = cells.columns[queens]
        yield tuple(placement.tolist())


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
