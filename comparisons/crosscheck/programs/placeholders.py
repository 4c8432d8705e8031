"""The placeholders in a command, and the MiniZinc data that a user's own model can take."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePath

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted


class Placeholder(StrEnum):
    N = "n"
    FILE = "file"
    CNF = "cnf"
    MZN = "mzn"
    DZN = "dzn"
    LP = "lp"
    ASP = "asp"
    XCSP3 = "xcsp3"
    OUTFILE = "outfile"
    EACH = "each"


Word = tuple[str | Placeholder, ...]
"""One word of a command, as literal text and placeholders."""

_BRACED = re.compile(r"\{([A-Za-z]\w*)\}")
_DOUBLED = re.compile(r"\{(\{\w+\})\}")
_SIGN_OF_CODE = re.compile(r"""[\s'"$;()|&<>]""")
_TAKES_CODE = re.compile("[gmn]?awk|jq|sed")
_F_STRING = re.compile(r"""\b(?:fr?|rf)['"]""", re.IGNORECASE)


def parsed(words: Sequence[str], has_each: bool) -> list[Word]:
    """An unknown placeholder is refused, unless it stands in code, whose braces are its own."""
    return [tuple(_pieces(w, is_code(words, i), has_each)) for i, w in enumerate(words)]


def is_code(words: Sequence[str], index: int) -> bool:
    """Whether a word is a script, as after `python -c` or `awk`, and not a mere argument."""
    word, before = words[index], words[:index]
    if any(_TAKES_CODE.fullmatch(PurePath(earlier).stem) for earlier in before):
        return not _is_known(word[1:-1])
    return bool(_SIGN_OF_CODE.search(word))


def filled(word: Word, values: Mapping[Placeholder, str]) -> str:
    return "".join(values[p] if isinstance(p, Placeholder) else p for p in word)


def _is_known(name: str) -> bool:
    return name in list(Placeholder)


def _pieces(word: str, in_code: bool, has_each: bool) -> Iterator[str | Placeholder]:
    done = 0
    for match in _BRACED.finditer(word):
        name, before = match[1], word[: match.start()]
        if name not in (Placeholder.N, Placeholder.FILE):
            is_variable = before.endswith("$") or _F_STRING.search(before)
            if name == Placeholder.EACH and has_each:
                pass
            elif in_code and (is_variable or name == Placeholder.EACH or not _is_known(name)):
                continue
            elif name == Placeholder.EACH:
                raise InputError("{each} needs ", Setting("each"), " to say which files")
            elif not _is_known(name):
                if before.endswith("{") and word[match.end() :].startswith("}"):
                    continue
                raise _unknown(name)
        yield _literal(word[done : match.start()], in_code)
        yield Placeholder(name)
        done = match.end()
    yield _literal(word[done:], in_code)


def _literal(text: str, in_code: bool) -> str:
    return text if in_code else _DOUBLED.sub(r"\1", text)


def _unknown(name: str) -> InputError:
    known = " ".join(f"{{{placeholder}}}" for placeholder in Placeholder)
    advice = f"use {known}, or double the braces to keep them"
    return InputError(Setting("external"), f" has no placeholder {quoted(f'{{{name}}}')}: {advice}")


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
