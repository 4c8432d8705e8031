"""MiniZinc data for a user's own model. MiniZinc refuses data that a model does not declare."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nqsolve.board import Board, Cell

_LONGEST_MODEL = 1 << 20
_COMMENT_OR_STRING = re.compile(r'%[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# Only a declaration that ends at the name is waiting for data.
_SIZE = re.compile(r"\s*(?:par\s+)?int\s*:\s*([nN])\s*")
_CELLS = re.compile(
    r"\s*array\s*\[([^;]*,[^;]*)\]\s*of\s+(?:par\s+)?(bool|int|1\s*\.\.\s*[nN])\s*:\s*(given|blocked)\s*"
)


@dataclass(frozen=True)
class Parameters:
    """What a model takes. Cells are a list of (row, column) from 1, or a grid of Booleans."""

    size: str = "n"
    lists: frozenset[str] = frozenset()
    grids: frozenset[str] = frozenset()

    def lacking(self, board: Board) -> str | None:
        """A parameter that the model would need for this board."""
        taken = self.lists | self.grids
        return next((name for name, cells in _cells(board) if cells and name not in taken), None)

    def lines(self, board: Board) -> Iterator[str]:
        n = board.n
        yield f"{self.size} = {n};\n"
        for name, cells in _cells(board):
            if name in self.lists:
                pairs = ", ".join(f"{row + 1}, {column + 1}" for row, column in sorted(cells))
                yield f"{name} = array2d(1..{len(cells)}, 1..2, [{pairs}]);\n"
            elif name in self.grids:
                yield f"{name} = array2d(1..{n}, 1..{n}, [\n"
                for row in range(n):
                    yield "".join(f"{str((row, c) in cells).lower()}," for c in range(n)) + "\n"
                yield "]);\n"


def parameters_of(words: Sequence[str]) -> Parameters:
    """From the .mzn files that a command names. With none, it is given only n."""
    size, lists, grids = "n", set(), set()
    for item in _items(words):
        if declared := _SIZE.fullmatch(item):
            size = declared[1]
        elif (declared := _CELLS.fullmatch(item)) and declared[2] == "bool":
            grids.add(declared[3])
        elif declared and re.search(r",\s*1\s*\.\.\s*2\s*$|^\s*int\s*,\s*int\s*$", declared[1]):
            lists.add(declared[3])
    return Parameters(size, frozenset(lists), frozenset(grids))


def _items(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        if word.lower().endswith(".mzn"):
            with suppress(OSError), Path(word).open(encoding="utf-8-sig", errors="replace") as file:
                yield from _COMMENT_OR_STRING.sub(" ", file.read(_LONGEST_MODEL)).split(";")


def _cells(board: Board) -> list[tuple[str, Collection[Cell]]]:
    return [("given", board.queens), ("blocked", board.blocked)]
