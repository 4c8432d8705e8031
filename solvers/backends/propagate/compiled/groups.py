"""`propagate` under any rules: the model's groups as tables, and the search in short slices."""

from collections.abc import Iterator
from functools import cache
from math import floor

import numpy as np

from nqsolve.board import Board, Placement, Rules
from nqsolve.solvers.backends.propagate.compiled.groups_kernel import (
    MARGIN,
    Groups,
    Reals,
    Stack,
    Words,
    search,
)
from nqsolve.solvers.model import QUOTAS, Model, model_of
from nqsolve.solvers.running.background import awaited

_SLICE = 1 << 19  # nodes times cells, which is about what a slice costs


class GroupSearch:
    """The kernel's weights go from 0 to 1. With a fixed number of queens, that changes no order."""

    def __init__(self, board: Board, statistics: dict[str, int | float]) -> None:
        assert board.total is not None
        self._board, self._statistics = board, statistics
        self._model = model = model_of(board, reduced=True)
        total, weights = board.total - len(board.queens), list((model.objective or {}).values())
        lightest = min(weights, default=0)
        self._unit = max(weights, default=0) - lightest or 1
        grid = board.rules.weights
        self._base = lightest * total + sum(grid[r][c] for r, c in board.queens if grid)
        self._goal = -np.inf if board.optimises else total - MARGIN
        if board.rules.at_least is not None:
            self.aim_for(board.rules.at_least)
        self._depth = int(not model.impossible)
        statistics.update(nodes=0, failures=0)
        if self._depth:
            scaled = (np.array(weights, float) - lightest) / self._unit
            self._groups = _tables(model, total, None if model.objective is None else scaled)
            self._stack = _root(self._groups, len(model.cells))

    def aim_for(self, value: int) -> None:
        """From now on, pass over placements that weigh less."""
        reach = self._unit * (len(self._model.cells) + 1)  # so that any whole number fits a float
        self._goal = min(max(value - self._base, -reach), reach) / self._unit - MARGIN

    @property
    def ceiling(self) -> int | None:
        """Nothing that is still to be searched weighs more."""
        scaled = float(self._stack.ceiling[0]) + MARGIN
        return None if scaled == np.inf else self._base + floor(scaled * self._unit)

    def dive(self, nodes: int) -> Placement | None:
        """A solution, if it comes within about this many nodes."""
        for _, found in self.slices(room=1, longest=nodes):
            if (placement := next(found, None)) is not None or self._statistics["nodes"] >= nodes:
                return placement
        return None

    @property
    def is_over(self) -> bool:
        return not self._depth

    def slices(self, room: int, longest: int = _SLICE) -> Iterator[tuple[int, Iterator[Placement]]]:
        """Step by step, the number of new solutions and up to `room` of them."""
        budget = min(longest, _SLICE // (len(self._model.cells) + 1))
        while self._depth:
            found = np.empty((room, self._stack.live.shape[1]), np.uint64)
            self._depth, solutions, nodes, failures = search(
                self._groups, self._stack, self._depth, self._goal, found, budget
            )
            self._statistics["nodes"] += nodes
            self._statistics["failures"] += failures
            yield solutions, self._decoded(found[:solutions])

    def _decoded(self, found: Words) -> Iterator[Placement]:
        board = self._board
        numbers = np.array(
            [r * board.width + c for r, c in (*self._model.cells, *board.queens)], int
        )
        held = np.ones((len(found), len(numbers)), np.bool_)
        live = len(self._model.cells)
        held[:, :live] = np.unpackbits(found.view(np.uint8), axis=1, bitorder="little")[:, :live]
        queens = np.sort(numbers[held.nonzero()[1]].reshape(len(found), board.total or 0))
        yield from map(tuple, (queens % board.width if board.by_rows else queens).tolist())


def _tables(model: Model, total: int, weights: Reals | None) -> Groups:
    size, number = len(model.cells), {cell: index for index, cell in enumerate(model.cells)}
    quotas = [[group for group in model.groups if group.kind == kind] for kind in QUOTAS]
    others = [group for group in model.groups if group.kind not in (*QUOTAS, "total")]
    assert all(group.most == 1 and not group.least for group in others)
    groups = [group for family in (*quotas, others) for group in family]
    own: list[list[int]] = [[] for _ in model.cells]
    for index, group in enumerate(groups):
        for cell in group.cells:
            own[number[cell]].append(index)
    longest = max(map(len, own), default=1)
    homes = np.array([each + [len(groups)] * (longest - len(each)) for each in own], np.uint32)
    homes, cells = homes.reshape(size, longest), np.arange(size)
    bits = np.uint64(1) << (cells & 63).astype(np.uint64)
    masks = np.zeros((len(groups) + 1, size // 64 + 1), np.uint64)
    np.add.at(masks, (homes, cells[:, None] >> 6), bits[:, None])
    masks[-1] = 0
    most = np.array([*(group.most for group in groups), 0], np.int64)
    spared = ~np.bitwise_or.reduce((masks * (most == 1)[:, None])[homes], axis=1)
    spared[cells, cells >> 6] &= ~bits
    starts = np.cumsum([0, *(len(family) for family in quotas if family)], dtype=np.int64)
    scaled = np.ones(size) if weights is None else weights
    return Groups(masks, most, starts, homes, spared, scaled, total, weights is not None)


def _root(groups: Groups, size: int) -> Stack:
    depth, (count, words) = groups.total + 2, groups.masks.shape
    stack = Stack(
        live=np.zeros((depth, words), np.uint64),
        queens=np.zeros((depth, words), np.uint64),
        prices=np.zeros((depth, count + 1)),
        shares=np.zeros((depth, size)),
        cells=np.zeros(size, np.uint32),
        gains=np.zeros(size),
        sums=np.zeros((4, count + 1)),
        spare=np.zeros(len(QUOTAS), np.int64),
        ceiling=np.full(1, np.inf),
    )
    stack.live[0] = np.bitwise_or.reduce(groups.masks)
    return stack


@cache
def compile_search() -> None:
    """In the background, so that Ctrl-C is heard."""
    awaited(lambda: list(GroupSearch(Board(1, rules=Rules(width=2)), {}).slices(room=0)))
