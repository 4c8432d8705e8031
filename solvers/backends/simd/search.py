"""Drives the search kernel in slices of a few milliseconds, so that it can always be stopped."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.masks import Masks, open_rows
from nqsolve.solvers.backends.simd.search_kernel import (
    BATCH,
    FIELD,
    TRACE,
    UNTRIED,
    advance,
    read_traces,
)

_STEPS = 20_000
_NO_LIMIT = 1 << 62


class VectorSearch:
    """One pass over the solutions of settled masks."""

    def __init__(self, masks: Masks, tracing: bool = False) -> None:
        rows = open_rows(masks)  # none, or at least two: a last open row would be forced
        self._forced = np.array([mask.bit_length() - 1 for mask in masks], np.uint8)
        self._rows = np.array(rows, np.int64)
        self._allowed = np.array([masks[row] for row in rows], np.uint32)
        self._traces = (len(rows) - 1).bit_length() if tracing else 0
        self._stacks = np.zeros(len(rows) * (TRACE + self._traces * FIELD), np.uint32)
        self._size = np.zeros(len(rows) + 3, np.int64)  # then the level, the floor and the nodes
        if rows:
            self._stacks[UNTRIED], self._size[0] = self._allowed[0], 1

    @property
    def effort(self) -> dict[str, int]:
        return {"nodes": int(self._size[-1])}

    def counts(self, room: int = _NO_LIMIT) -> Iterator[int]:
        """How many solutions each slice finds. A slice ends early once it has found `room`."""
        ended = len(self._rows) == 0
        if ended:
            yield 1
        while not ended:
            found, ended = advance(
                self._rows, self._allowed, self._traces, self._stacks, self._size, _STEPS, room
            )
            yield found

    def placements(self, room: int = BATCH) -> Iterator[NDArray[np.uint8]]:
        for found in filter(None, self.counts(room)):
            placements = np.empty((found, len(self._forced)), np.uint8)
            placements[:] = self._forced
            if len(self._rows):
                read_traces(self._rows, self._traces, self._stacks, placements)
            yield placements
