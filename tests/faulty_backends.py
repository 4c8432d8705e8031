"""Backends that are wrong on purpose. Worker processes import this module."""

import os
import re
import subprocess
import sys
import time
from itertools import count, islice, product
from pathlib import Path

from nqsolve import Backend, BackendInfo, Board, GaveUp
from nqsolve.solvers.backends.backtrack.masks import MaskBacktracking


def faulty(name, **abilities):
    return BackendInfo(name.lower(), f"faulty_backends:{name}", **abilities)


def right(board):
    return MaskBacktracking().solutions(board)


class Honest(Backend):
    def solutions(self, board):
        return right(board)


class Last(Backend):
    def solutions(self, board):
        return reversed(list(right(board)))


class Drop(Backend):
    def solutions(self, board):
        return islice(right(board), 1, None)


class Repeat(Backend):
    def solutions(self, board):
        yield from right(board)
        yield from islice(right(board), 1)


class Swap(Backend):
    def solutions(self, board):
        yield from islice(right(board), 1, None)
        yield from islice(right(board), 1, 2)


class Transpose(Backend):
    def solutions(self, board):
        return (tuple(sorted(range(board.n), key=p.__getitem__)) for p in right(board))


class Misshapen(Backend):
    def solutions(self, board):
        yield from right(board)
        yield from [(1, 3), (-1, 0, 1, 10**30)]


class Denier(Backend):
    def solutions(self, board):
        yield from ()


class Quitter(Backend):
    def solutions(self, board):
        yield next(right(board))
        raise GaveUp("out of steps")


class Hang(Backend):
    """It gives one solution, and on boards above n = 4 then hangs without releasing the GIL."""

    def solutions(self, board):
        yield from islice(right(board), 1 if board.n > 4 else None)
        if board.n > 4:
            re.match("(a*)*b", "a" * 100)


class HangWithChild(Hang):
    def solutions(self, board):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        Path(os.environ["PID_FILE"]).write_text(f"{os.getpid()} {child.pid}\n")
        yield from super().solutions(board)


class Crash(Backend):
    def solutions(self, board):
        if board.n == 5:
            yield tuple(range(5))
            os.kill(os.getpid(), 9)
        yield from right(board)


class Raise(Backend):
    def solutions(self, board):
        raise ZeroDivisionError("oops")


class ExitEarly(Backend):
    def solutions(self, board):
        yield next(right(board))
        os._exit(0)


class SysExit(Backend):
    def solutions(self, board):
        sys.exit(0)


class Chatty(Backend):
    def solutions(self, board):
        print("noise " * 200_000, flush=True)
        os.write(1, b"\x80\x04N.")
        assert sys.stdin.read() == ""
        return right(board)


class Endless(Backend):
    def solutions(self, board):
        first = next(right(board))
        return (first for _ in count())


class Hog(Backend):
    """It takes 150 MB on n = 5, and never gives them back."""

    def solutions(self, board):
        if board.n == 5:
            Hog.kept = b"x" * 150_000_000
        return right(board)


class Spike(Backend):
    def solutions(self, board):
        if board.n == 5:
            assert b"x" * 150_000_000
        return right(board)


class SlowStart(Honest):
    def prepare(self, board, task):
        time.sleep(0.6)


class Logged(Backend):
    """It notes each run in a file, with its process."""

    def solutions(self, board):
        with Path(os.environ["RUN_LOG"]).open("a") as log:
            log.write(f"{type(self).__name__} {board.n} {os.getpid()}\n")
        return right(board)


class AlsoLogged(Logged):
    pass


class OnlyOnce(Backend):
    """It hangs on every run but the first of its process."""

    runs = 0

    def solutions(self, board):
        OnlyOnce.runs += 1
        time.sleep(60 * (OnlyOnce.runs > 1))
        return right(board)


class BlindSpot(Backend):
    """On every board, it never finds one particular solution."""

    def solutions(self, board):
        return (p for p in right(board) if p != (2, 0, 3, 1, 4))


class OneDiagonal(Backend):
    def solutions(self, board):
        for p in product(range(board.n), repeat=board.n):
            lines = {*p}, {r + c for r, c in enumerate(p)}
            if all(len(s) == board.n for s in lines) and board.queens <= {*enumerate(p)}:
                yield from [p] * board.blocked.isdisjoint(enumerate(p))


class OffByOne(Honest):
    def count(self, board):
        return super().count(board) + (not board.queens)


class IgnoresLastRow(Backend):
    def solutions(self, board):
        blocked = [cell for cell in board.blocked if cell[0] != board.n - 1]
        return right(Board(board.n, board.queens, blocked))


class OneExtraIfBlocked(Honest):
    def count(self, board):
        return super().count(board) + bool(board.blocked)
