"""Backends that get puzzles wrong, each in one way."""

from dataclasses import replace
from unittest.mock import patch

from nqsolve.solvers import model
from nqsolve.solvers.backends.backtrack.masks import MaskBacktracking
from nqsolve.solvers.backends.python_constraint import TunedConstraint
from nqsolve.solvers.backends.sat.backend import Sat

FAMILIES = model._families


class Modest(MaskBacktracking):
    """It takes its first placement for the best, and lists only those that are as good."""

    def improvements(self, board):
        start = 1 if board.total is None else -100
        yield board.placement_of(
            board.reaching(start).cells_of(
                min(super().solutions(board.reaching(start)), key=board.reaching(start).value_of)
            )
        )

    def solutions(self, board):
        wanted = board.rules.at_least
        return (p for p in super().solutions(board) if wanted in (None, board.value_of(p)))


class SeesThroughWalls(MaskBacktracking):
    def solutions(self, board):
        if not board.rules.walls:
            return super().solutions(board)
        open_board = board.under(replace(board.rules, walls=False))
        return (board.placement_of(open_board.cells_of(p)) for p in super().solutions(open_board))


def planted(backend, families):
    class Planted(backend):
        def solutions(self, board):
            with patch.object(model, "_families", families):
                yield from list(super().solutions(board))

    return Planted


def lenient(board):
    return [family for family in FAMILIES(board) if family.kind != "rising diagonal"]


def strict(board):
    return [*FAMILIES(board), model._Family("bug", lambda row, column: row + 2 * column)]


OnLenientModel = planted(Sat, lenient)
SatOnStrictModel = planted(Sat, strict)
ConstraintOnStrictModel = planted(TunedConstraint, strict)
