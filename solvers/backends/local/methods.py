"""The local searches of Russell and Norvig. Each yields the state that it is in after each step.

The driver notices a solution, counts the steps and restarts. A method that returns is stuck.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import accumulate
from math import comb, exp
from random import Random
from typing import NamedTuple, TypeVar

from nqsolve.board import Board, Placement

Item = TypeVar("Item")
Move = tuple[int, int, int]
"""The conflicts that it would leave, the row of the queen, and her new column."""


class State(NamedTuple):
    conflicts: int  # pairs of queens on a common line, whatever stands between them
    columns: Placement


class Landscape:
    """A state has one queen in each row. A move takes one of them to another cell of her row."""

    def __init__(self, board: Board, seed: int) -> None:
        self.n, givens = board.n, dict(board.queens)
        self.domains = [
            [c for c in range(self.n) if (row, c) not in board.blocked and givens.get(row, c) == c]
            for row in range(self.n)
        ]
        self.movable = [row for row in range(self.n) if self.domains[row][1:]]
        self.evaluations = 0  # how many states have had their conflicts counted
        # Of Random's methods, only random() gives the same numbers in every version of Python.
        self.random = Random(seed).random

    def choice(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def best(self, moves: Sequence[Move]) -> Move:
        """Ties are broken at random."""
        fewest = min(moves)[0]
        return self.choice([move for move in moves if move[0] == fewest])

    def state(self, columns: Sequence[int]) -> State:
        self.evaluations += 1
        pairs = sum(k * (k - 1) for lines in self._loads(columns) for k in lines if k > 1)
        return State(pairs // 2, tuple(columns))

    def random_state(self) -> State:
        return self.state([self.choice(domain) for domain in self.domains])

    def greedy_state(self) -> State:
        """Each queen in turn takes a cell that the fewest of those above her attack."""
        columns: list[int] = []
        for row, domain in enumerate(self.domains):
            down, rising, falling = self._loads(columns)
            self.evaluations += len(domain)
            moves = [(down[c] + rising[row + c] + falling[row - c], row, c) for c in domain]
            columns.append(self.best(moves)[2])
        return self.state(columns)

    def moves(self, state: State, rows: Sequence[int] | None = None) -> list[Move]:
        down, rising, falling = self._loads(state.columns)
        moves = []
        for row in self.movable if rows is None else rows:
            own = state.columns[row]
            rest = state.conflicts - (down[own] + rising[row + own] + falling[row - own] - 3)
            moves += [
                (rest + down[c] + rising[row + c] + falling[row - c], row, c)
                for c in self.domains[row]
                if c != own
            ]
        self.evaluations += len(moves)
        return moves

    def shuffled_moves(self, state: State) -> Iterator[Move]:
        """Every move, in random order. Each is evaluated only when its turn comes."""
        cells = [(r, c) for r in self.movable for c in self.domains[r] if c != state.columns[r]]
        for row, column in sorted(cells, key=lambda _: self.random()):
            yield self._move(state, row, column)

    def random_move(self, state: State) -> Move:
        row = self.choice(self.movable)
        others = [c for c in self.domains[row] if c != state.columns[row]]
        return self._move(state, row, self.choice(others))

    def after(self, state: State, move: Move) -> State:
        conflicts, row, column = move
        return State(conflicts, (*state.columns[:row], column, *state.columns[row + 1 :]))

    def conflicted(self, state: State) -> list[int]:
        """The rows whose queen is attacked, and can move."""
        down, rising, falling = self._loads(state.columns)
        queens = ((row, state.columns[row]) for row in self.movable)
        return [row for row, c in queens if down[c] + rising[row + c] + falling[row - c] > 3]

    def _move(self, state: State, row: int, column: int) -> Move:
        return self.state(self.after(state, (0, row, column)).columns).conflicts, row, column

    def _loads(self, columns: Sequence[int]) -> tuple[list[int], list[int], list[int]]:
        """The queens in each column and on each diagonal. A negative index wraps round."""
        down, rising, falling = [0] * self.n, [0] * 2 * self.n, [0] * 2 * self.n
        for row, column in enumerate(columns):
            down[column] += 1
            rising[row + column] += 1
            falling[row - column] += 1
        return down, rising, falling


def hill(land: Landscape, current: State, move: str, sideways: int) -> Iterator[State]:
    level = 0  # sideways moves in a row
    while True:
        chosen = HILL_MOVES[move](land, current)
        level = level + 1 if chosen[0] == current.conflicts else 0
        if chosen[0] > current.conflicts or level > sideways:
            return
        yield (current := land.after(current, chosen))


def steepest(land: Landscape, current: State) -> Move:
    return land.best(land.moves(current))


def stochastic(land: Landscape, current: State) -> Move:
    moves = land.moves(current)
    better = [move for move in moves if move[0] < current.conflicts]
    return land.choice(better) if better else land.best(moves)


def first_choice(land: Landscape, current: State) -> Move:
    seen = []
    for move in land.shuffled_moves(current):
        if move[0] < current.conflicts:
            return move
        seen.append(move)
    return land.best(seen)


HILL_MOVES = {"steepest": steepest, "random": stochastic, "first": first_choice}


def anneal(land: Landscape, current: State, temperature: float, cooling: float) -> Iterator[State]:
    while temperature > 0:
        move = land.random_move(current)
        gain = current.conflicts - move[0]
        if gain > 0 or land.random() < exp(gain / temperature):
            current = land.after(current, move)
        yield current
        temperature *= cooling


def beam(land: Landscape, start: State, width: int) -> Iterator[State]:
    states = [start, *(land.random_state() for _ in range(width - 1))]
    while min(states).conflicts:
        moves = ((move, state) for state in states for move in land.moves(state))
        best = nsmallest(width, moves, key=lambda pair: (pair[0][0], land.random()))
        states = [land.after(state, move) for move, state in best]
        yield states[0]
    yield min(states)  # it was among the first states


def genetic(
    land: Landscape, start: State, population: int, mutation: float, elite: float
) -> Iterator[State]:
    def child(mother: State, father: State) -> State:
        cut = land.choice(range(1, land.n))
        columns = [*mother.columns[:cut], *father.columns[cut:]]
        if land.random() < mutation:
            row = land.choice(land.movable)
            columns[row] = land.choice(land.domains[row])
        return land.state(columns)

    def parent() -> State:  # with a chance in proportion to its pairs that do not attack
        drawn = land.random() * wheel[-1]
        return people[min(bisect(wheel, drawn), len(people) - 1)]

    people = [start, *(land.random_state() for _ in range(population - 1))]
    while min(people).conflicts:
        wheel = list(accumulate(comb(land.n, 2) - each.conflicts for each in people))
        kept = sorted(dict.fromkeys(people), key=lambda each: each.conflicts)[
            : int(elite * population)
        ]
        people = [child(parent(), parent()) for _ in range(population - len(kept))] + kept
        yield min(people)
    yield min(people)  # it was in the first generation


def conflicts(land: Landscape, current: State) -> Iterator[State]:
    while rows := land.conflicted(current):
        row = land.choice(rows)
        stay = current.conflicts, row, current.columns[row]
        yield (current := land.after(current, land.best([stay, *land.moves(current, [row])])))
