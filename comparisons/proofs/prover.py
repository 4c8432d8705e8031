"""Sets the search up from a board's formula, and turns what it finds into LRAT."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Placement
from nqsolve.comparisons.proofs import search
from nqsolve.comparisons.proofs.checker.claim import Tick, check_size, ticking
from nqsolve.comparisons.proofs.checker.formula import Solutions, batches, board_clauses
from nqsolve.comparisons.proofs.search import DELETE, END_OF_LINE, Numbers, ProofModel, ProofState
from nqsolve.compiling import compiled

_NODES_A_CALL = 20_000
_MOST_CHARACTERS = 21  # of a number, with its sign and the space after it
_NEWLINE, _SPACE, _MINUS, _ZERO, _D = b"\n -0d"


class Unlisted(Exception):
    """There is no proof, because the list lacks this solution."""

    def __init__(self, placement: Placement) -> None:
        self.placement = placement


class Prover:
    def __init__(self, board: Board, tick: Tick) -> None:
        self._board, self._tick = board, tick
        n, clauses = board.n, enumerate(board_clauses(board), 1)
        givens = list(islice(clauses, len(board.queens)))
        self._blocked = {-clause[0]: name for name, clause in islice(clauses, len(board.blocked))}
        self._needed = (3 if board.rules.regions else 2) * n
        self._lines = [*islice(clauses, self._needed), *givens]
        first_pair = len(self._lines) + len(self._blocked) + 1
        literals = (clause for batch in ticking(batches(clauses), tick) for _, clause in batch)
        pairs = -1 - np.fromiter(chain.from_iterable(literals), np.int16).reshape(-1, 2)
        self._clauses = first_pair - 1 + len(pairs)

        is_open = np.ones(n * n, np.bool_)
        is_open[[variable - 1 for variable in self._blocked]] = False
        matter = np.flatnonzero(is_open[pairs].all(axis=1))
        attackers, attacked = pairs[matter].ravel(), pairs[matter, ::-1].ravel()
        order = np.argsort(attackers, kind="stable")
        self._attacks = (
            np.searchsorted(attackers[order], np.arange(n * n + 1)).astype(np.int64),
            attacked[order],
            (first_pair + matter.repeat(2)[order]).astype(np.int32),
        )

    def solutions(self) -> list[bytes]:
        """Every solution, in order. The formula needs them before the proof can be numbered."""
        found: list[bytes] = []
        model, opening = self._model([])
        for state in self._search(model, len(opening)):
            found += map(bytes, state.unlisted[: state.counters[search.MET]])
            check_size(self._board, len(found))
        return sorted(found)

    def refutation(self, solutions: Solutions) -> Iterator[bytes]:
        """The proof that there is no solution but these, which are in order. It comes in pieces."""
        model, opening = self._model(solutions)
        yield "".join(opening).encode()
        for state in self._search(model, len(opening)):
            if state.counters[search.MET]:
                raise Unlisted(tuple(state.unlisted[0].tolist()))
            numbers = state.output[: state.counters[search.WRITTEN]]
            text = np.empty(_MOST_CHARACTERS * len(numbers), np.uint8)
            yield text[: _spell(numbers, text)].tobytes()

    def _model(self, solutions: Solutions) -> tuple[ProofModel, list[str]]:
        """Also the proof's first steps, which take the blocked cells out of each line's clause."""
        n, opening = self._board.n, list[str]()
        longest = max((len(variables) for _, variables in self._lines), default=0)
        cells = np.zeros((len(self._lines), longest), np.int16)
        sizes, line_ids = np.zeros((2, len(self._lines)), np.int64)
        for line, (name, variables) in enumerate(self._lines):
            left = [variable for variable in variables if variable not in self._blocked]
            if hints := [self._blocked[each] for each in variables if each in self._blocked]:
                step = self._clauses + len(solutions) + len(opening) + 1
                opening.append(" ".join(map(str, [step, *left, 0, *hints, name, "0\n"])))
                name = step
            cells[line, : len(left)] = [variable - 1 for variable in left]
            sizes[line], line_ids[line] = len(left), name
            if not left:  # that step was the empty clause
                break
        rows, columns = np.indices((n, n), np.int16).reshape(2, n * n)
        table = np.frombuffer(bytearray().join(solutions), np.uint8).reshape(len(solutions), n)
        regions = np.zeros(n * n if self._board.rules.regions else 0, np.int16)
        for line in range(2 * n, self._needed):
            regions[np.array(self._lines[line][1]) - 1] = line
        tables = cells, sizes, line_ids, *self._attacks, rows, columns, regions, table
        return ProofModel(n, self._needed, *tables, self._clauses + 1), opening

    def _search(self, model: ProofModel, steps_made: int) -> Iterator[ProofState]:
        """The state each time that the search pauses."""
        done = not model.sizes.all()
        state = _start(model, self._clauses + len(model.solutions) + steps_made)
        while not done:
            self._tick()
            done = search.advance(model, state, _NODES_A_CALL)
            yield state


def _start(model: ProofModel, last_id: int) -> ProofState:
    n, levels = model.n, model.n + 2

    def zeros(*shape: int) -> Numbers:
        return np.zeros(shape, np.int64)

    counters = zeros(6)
    counters[search.LAST_ID] = last_id
    steps = levels * (model.cells.shape[1] + 2)  # one for each choice that is open
    longest_step = levels**2 + steps + 2 * search.DELETIONS_A_LINE  # with its deletions
    from_edge = np.minimum(np.arange(n), np.arange(n)[::-1])
    return ProofState(
        counters=counters,
        ruled_out_at=zeros(n * n) + search.FREE,
        ruled_out_by=zeros(n * n),
        free=model.sizes[: model.needed].copy(),
        failures=1 + np.resize(from_edge, model.needed) / levels,  # central lines win ties
        trail=zeros(n * n),
        trail_starts=zeros(levels),
        line=zeros(levels),
        tried=zeros(levels),
        queen=zeros(levels),
        held_before=zeros(levels),
        hints=zeros(levels, model.cells.shape[1] + 2, 2),
        hint_counts=zeros(levels),
        causes=np.zeros((levels, levels), np.bool_),
        blamed=np.zeros(levels, np.bool_),
        forced=np.zeros(levels, np.bool_),
        hinted_in=zeros(n * n),
        held=zeros(steps),
        dead=zeros(steps + search.DELETIONS_A_LINE),
        output=zeros(2 * max(longest_step, 50_000)),  # the search pauses when it is half full
        unlisted=np.zeros((256, n), np.uint8),
    )


@compiled
def _spell(numbers: Numbers, text: NDArray[np.uint8]) -> int:
    """Write the search's output as text, and return its length."""
    at = 0
    for number in numbers:
        if number == END_OF_LINE:
            text[at], text[at + 1] = _ZERO, _NEWLINE
            at += 2
            continue
        if number == DELETE:
            text[at] = _D
            at += 1
        else:
            if number < 0:
                text[at] = _MINUS
                at += 1
            value, digits, power = abs(number), 1, 10
            while power <= value:
                digits, power = digits + 1, power * 10
            for place in range(digits - 1, -1, -1):
                text[at + place] = _ZERO + value % 10
                value //= 10
            at += digits
        text[at] = _SPACE
        at += 1
    return at
