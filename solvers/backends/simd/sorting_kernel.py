"""Counting sorts of halves by their key, which is `half >> shift & keys - 1`."""

from typing import Any

import numpy as np

from nqsolve.compiling import helper
from nqsolve.solvers.backends.simd.lanes import splat, store
from nqsolve.solvers.backends.simd.masks import Numbers
from nqsolve.solvers.backends.simd.workspace import BLOCK, GROUP, Positions, Workspace


@helper
def sort_tops(tops: Numbers, shift: int, keys: int, work: Workspace) -> None:
    """Sort into `spare`, with each run padded to whole groups by zeros."""
    _measure_runs(tops, shift, keys, work.cursors)
    start = 0
    for key in range(keys + 1):
        length = int(np.int64(work.cursors[key]))
        work.starts[key] = work.cursors[key] = start
        store(work.spare, start + length, splat(tops, 0))
        start += length + GROUP - 1 & -GROUP
    _deal(tops, shift, keys, work.cursors, work.spare)


@helper
def sort_bottoms(
    bottoms: Numbers, shift: int, keys: int, cursors: Positions, out: Numbers
) -> tuple[int, int]:
    """Returns where the tied ones end, and where all do. Padding fills their lanes and blocks."""
    _measure_runs(bottoms, shift, keys, cursors)
    start = tied = int(np.int64(cursors[keys])) + 63 & -64
    cursors[keys] = tied - cursors[keys]
    for index in range(cursors[keys]):
        out[index] = -1
    for step in range(keys):
        key = step ^ step >> 1  # in Gray order, neighbours have the most diagonals in common
        cursors[key], start = start, start + cursors[key]
    _deal(bottoms, shift, keys, cursors, out)
    for index in range(BLOCK):
        out[np.uint64(start + index)] = -1
    return tied, start


@helper
def _run_of(half: int, shift: int, keys: int) -> Any:
    """Its key, or one more run for the few halves that tie with the bound."""
    return np.uint64(half >> shift & keys - 1 if half < 0 else keys)


@helper
def _measure_runs(halves: Numbers, shift: int, keys: int, lengths: Positions) -> None:
    for key in range(keys + 1):
        lengths[key] = 0
    for index in range(len(halves)):
        lengths[_run_of(halves[index], shift, keys)] += 1


@helper
def _deal(halves: Numbers, shift: int, keys: int, cursors: Positions, out: Numbers) -> None:
    for index in range(len(halves)):
        half = halves[index]
        run = _run_of(half, shift, keys)
        position = cursors[run]
        cursors[run] = position + 1
        out[position] = half
