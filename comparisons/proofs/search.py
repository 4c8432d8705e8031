"""A search whose tree is a proof: forward checking with conflict-directed backjumping.

Each level places a queen on a line: a row, a column, a region, or a given's one cell. When a
choice fails, the queens to blame make a clause, which is one step of the proof. A line's last
choice is forced, so it needs no step of its own: its hints go into the step above it.

Nothing here is trusted. A mistake can only make a proof that the checker rejects.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled

Numbers = NDArray[np.int64]

LEVEL, LAST_ID, HELD, DEAD, WRITTEN, MET = range(6)  # the counters
FREE = -1  # in place of the level that ruled a cell out
DELETE, END_OF_LINE = 1 << 62, (1 << 62) + 1  # in the output, beside the numbers of LRAT
DELETIONS_A_LINE = 200
_TAKEN = 1 << 20  # added to the count of a line that has its queen


class ProofModel(NamedTuple):
    """The formula, arranged for the search. Cells count from 0, and blocked ones are left out."""

    n: int
    needed: int  # how many rows, columns and regions there are
    cells: NDArray[np.int16]  # of each line: the rows, columns and regions, and then the givens
    sizes: Numbers
    line_ids: Numbers  # the clause that says that the line has a queen
    attack_starts: Numbers  # for each cell, its part of the next two
    attacked: NDArray[np.int16]
    attack_ids: NDArray[np.int32]
    row_of: NDArray[np.int16]
    column_of: NDArray[np.int16]
    region_of: NDArray[np.int16]  # as a line; empty if there are no regions
    solutions: NDArray[np.uint8]  # in order
    first_solution_id: int


class ProofState(NamedTuple):
    counters: Numbers
    ruled_out_at: Numbers  # for each cell, a level or FREE
    ruled_out_by: Numbers  # and the clause
    free: Numbers  # how many cells each row, column and region has left
    failures: NDArray[np.float64]
    trail: Numbers  # the cells that are ruled out, in order
    # For each level:
    trail_starts: Numbers
    line: Numbers
    tried: Numbers  # how far along its line it is
    queen: Numbers
    held_before: Numbers
    hints: Numbers  # pairs of a clause and the cell that it rules out, or -1
    hint_counts: Numbers
    causes: NDArray[np.bool_]  # the levels to blame for the choices that have failed
    # For the step that is being made:
    blamed: NDArray[np.bool_]
    forced: NDArray[np.bool_]
    hinted_in: Numbers  # for each cell, the last step that had a hint for it
    held: Numbers  # the steps that are still needed
    dead: Numbers  # those that wait to be deleted
    output: Numbers
    unlisted: NDArray[np.uint8]  # the solutions met that the formula has no clause against


@compiled
def advance(model: ProofModel, state: ProofState, nodes: int) -> bool:
    """Search until `nodes` more are visited or a buffer is full. True when the proof is whole."""
    counters = state.counters
    counters[WRITTEN] = counters[MET] = 0
    for _ in range(nodes):
        if 2 * counters[WRITTEN] > len(state.output) or counters[MET] == len(state.unlisted):
            break
        level = counters[LEVEL]
        _open_level(model, state, level)
        if state.line[level] < 0 or not _has_choice(model, state, level):
            level = _backjump(model, state, level)
            if level < 0:
                return True
        _place(model, state, level)
        counters[LEVEL] = level + 1
    return False


@compiled
def _open_level(model: ProofModel, state: ProofState, level: int) -> None:
    if model.needed + level < len(model.sizes):
        state.line[level] = model.needed + level
    else:
        state.line[level] = _tightest_line(model, state)
    state.tried[level] = state.hint_counts[level] = 0
    state.held_before[level] = state.counters[HELD]
    state.causes[level, :level] = False


@compiled
def _tightest_line(model: ProofModel, state: ProofState) -> int:
    """Few cells and many failures make a line tight. It is -1 if every line has its queen."""
    best, best_score = -1, np.inf
    for line in range(model.needed):
        free = state.free[line]
        if free == 0:
            state.failures[line] += 1
            return line
        if free < _TAKEN:
            score = (free - 0.999) * free / state.failures[line]
            if score < best_score:
                best, best_score = line, score
    return best


@compiled
def _has_choice(model: ProofModel, state: ProofState, level: int) -> bool:
    """Move along the level's line to its next free cell."""
    line = state.line[level]
    while state.tried[level] < model.sizes[line]:
        if state.ruled_out_at[model.cells[line, state.tried[level]]] == FREE:
            return True
        state.tried[level] += 1
    return False


@compiled
def _place(model: ProofModel, state: ProofState, level: int) -> None:
    queen = state.queen[level] = model.cells[state.line[level], state.tried[level]]
    state.tried[level] += 1
    _count(model, state, queen, _TAKEN)
    end = state.trail_starts[level]
    for index in range(model.attack_starts[queen], model.attack_starts[queen + 1]):
        cell = model.attacked[index]
        if state.ruled_out_at[cell] == FREE:
            state.ruled_out_at[cell], state.ruled_out_by[cell] = level, model.attack_ids[index]
            _count(model, state, cell, -1)
            state.trail[end] = cell
            end += 1
    state.trail_starts[level + 1] = end


@compiled
def _lift(model: ProofModel, state: ProofState, level: int) -> None:
    _count(model, state, state.queen[level], -_TAKEN)
    for cell in state.trail[state.trail_starts[level] : state.trail_starts[level + 1]]:
        state.ruled_out_at[cell] = FREE
        _count(model, state, cell, 1)


@compiled
def _count(model: ProofModel, state: ProofState, cell: int, change: int) -> None:
    state.free[model.row_of[cell]] += change
    state.free[model.n + model.column_of[cell]] += change
    if len(model.region_of):
        state.free[model.region_of[cell]] += change


@compiled
def _backjump(model: ProofModel, state: ProofState, bottom: int) -> int:
    """From a dead end, go up to a level to blame that has another choice, or to -1."""
    state.forced[:] = False
    state.forced[bottom] = True
    if state.line[bottom] < 0:
        state.blamed[:bottom] = True
        _hint(state, bottom, _solution_id(model, state), -1)
    else:
        state.blamed[:bottom] = False
        _explain_line(model, state, bottom)
    for level in range(bottom - 1, -1, -1):
        _lift(model, state, level)
        if not state.blamed[level]:
            continue
        if _has_choice(model, state, level):
            _write_step(state, level)
            _keep_step(state, level)
            return level
        state.forced[level] = True
        _explain_line(model, state, level)
    _write_step(state, -1)
    return -1


@compiled
def _explain_line(model: ProofModel, state: ProofState, level: int) -> None:
    """Complete the hints that leave the level's line only its last choice, or no cell at all."""
    line = state.line[level]
    for cell in model.cells[line, : model.sizes[line]]:
        if state.ruled_out_at[cell] != FREE:
            state.blamed[state.ruled_out_at[cell]] = True
            _hint(state, level, state.ruled_out_by[cell], cell)
    _hint(state, level, model.line_ids[line], -1)
    for above in range(level):
        state.blamed[above] |= state.causes[level, above]


@compiled
def _hint(state: ProofState, level: int, clause: int, cell: int) -> None:
    index = state.hint_counts[level]
    state.hints[level, index, 0], state.hints[level, index, 1] = clause, cell
    state.hint_counts[level] += 1


@compiled
def _solution_id(model: ProofModel, state: ProofState) -> int:
    """The clause against the solution on the board. If there is none, the solution is noted."""
    placement = state.unlisted[state.counters[MET]]
    for queen in state.queen[: model.n]:
        placement[model.row_of[queen]] = model.column_of[queen]
    low, high = 0, len(model.solutions)
    while low < high:
        middle, row = (low + high) // 2, 0
        while row < model.n and model.solutions[middle, row] == placement[row]:
            row += 1
        if row == model.n:
            return model.first_solution_id + middle
        if model.solutions[middle, row] < placement[row]:
            low = middle + 1
        else:
            high = middle
    state.counters[MET] += 1
    return 0


@compiled
def _write_step(state: ProofState, level: int) -> None:
    """The clause against the queens to blame, down to `level`."""
    state.counters[LAST_ID] += 1
    step = state.counters[LAST_ID]
    _write(state, step)
    for above in range(level + 1):
        if state.blamed[above]:
            _write(state, -state.queen[above] - 1)
    _write(state, 0)
    for below in range(level + 1, len(state.forced)):
        for index in range(state.hint_counts[below] if state.forced[below] else 0):
            cell = state.hints[below, index, 1]
            if cell >= 0:
                if state.hinted_in[cell] == step:  # strict checkers refuse a hint that adds nothing
                    continue
                state.hinted_in[cell] = step
            _write(state, state.hints[below, index, 0])
    _write(state, END_OF_LINE)


@compiled
def _keep_step(state: ProofState, level: int) -> None:
    """The new step rules out the level's queen, and the steps below it are no longer needed."""
    counters, step = state.counters, state.counters[LAST_ID]
    _hint(state, level, step, state.queen[level])
    for above in range(level):
        state.causes[level, above] |= state.blamed[above]
    kept = state.held_before[level + 1]
    for old in state.held[kept : counters[HELD]]:
        state.dead[counters[DEAD]] = old
        counters[DEAD] += 1
    state.held[kept], counters[HELD] = step, kept + 1
    if counters[DEAD] >= DELETIONS_A_LINE:
        _write(state, step)
        _write(state, DELETE)
        for old in state.dead[: counters[DEAD]]:
            _write(state, old)
        _write(state, END_OF_LINE)
        counters[DEAD] = 0


@compiled
def _write(state: ProofState, number: int) -> None:
    state.output[state.counters[WRITTEN]] = number
    state.counters[WRITTEN] += 1
