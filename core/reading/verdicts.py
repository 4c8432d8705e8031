"""Published verdicts: whether each instance of a benchmark has a solution."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from os.path import isfile
from pathlib import Path

from nqsolve.reading.instances import Instance
from nqsolve.reading.text import Malformed, read_lines
from nqsolve.wording import quoted

MAX_LINES = 2_000_000


class Benchmark(Enum):
    """The published sets, by how their files are named."""

    DIAGONALS = auto()  # diag-N-4-SEED, with d diagonals
    RANDOM_BLOCKS = auto()  # block-N-BLOCKS-SEED
    COMPETITION = auto()  # blockedqueens.N.ID


Key = tuple[Benchmark, int, int, int | None]
"""The set, n, the seed or ID, and the number of diagonals or blocks."""

Layout = dict[str, int]
"""Which field holds each column."""

_COLUMNS = {
    "n": ("n", "size"),
    "diagonals": ("diagonals", "d", "numdiags"),
    "seed": ("seed", "id"),
    "solvable": ("solvable", "verdict", "satisfiable", "sat"),
}
_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "y", "sat", "satisfiable"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "unsat", "unsatisfiable"), False),
    **dict.fromkeys(("", "unknown", "timeout", "na", "n/a"), None),
}
_SAT_ANSWERS = ("satisfiable", "unsatisfiable", "sat", "unsat", "unknown", "timeout")
_SAT_LOG = {"n": 0, "amount": 1, "seed": 2, "solvable": 3}
_SEARCH_LOG = {"n": 0, "amount": 1, "seed": 3, "file": 4, "solutions": 5, "timeout": 9}
_WHOLE = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[, \xa0\u202f'][0-9]{3}){1,5})(?:[.,]00?)?")
_ERROR_CELL = re.compile(r"#(?:n/a|nv|[^\s#]++(?<=[!?]))|err:[0-9]+")  # as a spreadsheet shows one
_DIAGONALS_FILE = re.compile(r"diag-([0-9]{1,9})-4-([0-9]{1,18})(?![0-9])")
_RANDOM_BLOCKS_FILE = re.compile(r"block-([0-9]{1,9})-([0-9]{1,9})-([0-9]{1,18})(?![0-9])")
_COMPETITION_FILE = re.compile(r"(?:blockedqueens[.-])?([0-9]{1,9})[.-]([0-9]{1,18})(?![0-9])")
_LOGGED_FILES = (
    (Benchmark.DIAGONALS, _DIAGONALS_FILE),
    (Benchmark.RANDOM_BLOCKS, _RANDOM_BLOCKS_FILE),
)


@dataclass(frozen=True)
class Verdicts:
    answers: Mapping[Key, bool]

    def solvable(self, instance: Instance) -> bool | None:
        """The verdict on the instance with this file name and d, or None if there is none."""
        name, n, d = instance.name.rpartition("/")[2].lower(), instance.board.n, instance.diagonals
        key: Key
        if " #" in name:  # one of several boards in a file
            return None
        if d is not None and (match := _DIAGONALS_FILE.match(name)):
            key = Benchmark.DIAGONALS, int(match[1]), int(match[2]), d
        elif d is None and (match := _RANDOM_BLOCKS_FILE.match(name)):
            key = Benchmark.RANDOM_BLOCKS, int(match[1]), int(match[3]), int(match[2])
        elif d is None and (match := _COMPETITION_FILE.match(name)):
            key = Benchmark.COMPETITION, int(match[1]), int(match[2]), None
        else:
            return None
        return self.answers.get(key) if key[1] == n else None


def read_verdicts(path: Path | str) -> Verdicts:
    try:
        if isfile(path):  # noqa: PTH113 (it never raises)
            # Finding that it is past a limit is many times quicker without parsing.
            deque(_numbered(read_lines(Path(path), str(path))), maxlen=0)
        return parse_verdicts(read_lines(Path(path), str(path)))
    except Malformed as error:
        raise error.within(str(path)) from None


def parse_verdicts(lines: Iterable[str]) -> Verdicts:
    """A table with a header, or one of CSPLib's logs, which have none."""
    answers: dict[Key, bool] = {}
    layout: Layout | None = None
    for line, text in _numbered(lines):
        fields = _fields(text.lower(), line)
        if not _is_row(fields, layout):
            if not text.lstrip().startswith("#"):
                layout = _header_layout(fields) or layout
            continue
        layout = layout or _log_layout(fields)
        if layout is None:
            numbers = [field[:1].isdigit() for field in fields]
            if sum(map(str.isdigit, fields)) >= 4 or (numbers[0] and sum(numbers) >= 3):
                raise Malformed("expected the header n,diagonals,seed,solvable above this", line)
            continue  # a title
        if len(fields) <= max(layout.values()):
            raise Malformed(f"expected at least {max(layout.values()) + 1} fields", line)
        key, answer = _key(fields, layout, line), _answer(fields, layout, line)
        if key and answer is not None and answers.setdefault(key, answer) != answer:
            raise Malformed("this contradicts an earlier line about the same instance", line)
    if not answers:
        raise Malformed(
            "it holds no verdicts: expected the columns n, diagonals, seed and solvable, "
            "or lines such as '28 -1 1449787798 UNSATISFIABLE'"
        )
    return Verdicts(answers)


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(lines, 1):
        if line > MAX_LINES:
            raise Malformed(f"it has more than the limit of {MAX_LINES:,} lines")
        yield line, text


def _fields(text: str, line: int) -> list[str]:
    text = text.rstrip("\n\x1a")
    # A comma comes last, because a file with other separators may have decimal commas.
    separator = next((s for s in "\t;|," if text.strip().count(s) >= 2), None)
    if separator is None or separator not in text.strip('\t;|," '):  # or all in one cell
        return text.strip('\t;|," ').split()
    if '"' not in text:
        return [field.strip() for field in text.split(separator)]
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise Malformed(str(error), line) from None
    return [cell.strip() for cell in cells]


def _is_row(fields: list[str], layout: Layout | None) -> bool:
    """Whether a line may be about an instance, rather than a header, a note or a comment."""
    if not fields:
        return False
    if fields[0].startswith("#") and not _ERROR_CELL.fullmatch(fields[0]):
        # A column that is too narrow for its number shows as ###.
        overflowed = len(fields[0]) > 1 and not fields[0].strip("#")
        return overflowed and sum(map(str.isdigit, fields[1:4])) >= 2
    if any(field[:1].isdigit() or _ERROR_CELL.fullmatch(field) for field in fields):
        return True
    answer = fields[layout["solvable"] :][:1] if layout and "solvable" in layout else []
    return any(_ANSWERS.get(word) is not None for word in answer) and not _header_layout(fields)


def _header_layout(fields: list[str]) -> Layout | None:
    layout = {
        column: fields.index(name)
        for column, names in _COLUMNS.items()
        for name in reversed(names)  # so that the first name wins
        if name in fields
    }
    return layout if layout.keys() >= {"n", "seed", "solvable"} else None


def _log_layout(fields: list[str]) -> Layout | None:
    for margin in 0, 1:  # a spreadsheet may add an empty or a numbered first column
        row = fields[margin:]
        if len(row) > 3 and row[3] in _SAT_ANSWERS:
            return {column: margin + index for column, index in _SAT_LOG.items()}
        if len(row) > 4 and row[4].endswith("solutions:"):
            return {column: margin + index for column, index in _SEARCH_LOG.items()}
    return None


def _key(fields: list[str], layout: Layout, line: int) -> Key | None:
    """None for a run on a file of some other set."""
    n, seed = _whole(fields[layout["n"]], "n", line), _whole(fields[layout["seed"]], "an ID", line)
    if "diagonals" in layout:
        return Benchmark.DIAGONALS, n, seed, _whole(fields[layout["diagonals"]], "diagonals", line)
    if "amount" in layout:
        # In a log, only the name of the run's file says whether it counts diagonals or blocks.
        file = next((f for f in reversed(fields) if ".param" in f), "").rpartition("/")[2]
        for benchmark, pattern in _LOGGED_FILES:
            if pattern.match(file):
                return benchmark, n, seed, _whole(fields[layout["amount"]], "field 2", line)
        if "file" in layout or file.startswith("diag-"):
            return None
    return Benchmark.COMPETITION, n, seed, None


def _answer(fields: list[str], layout: Layout, line: int) -> bool | None:
    if "solutions" in layout:
        if fields[layout["timeout"] - 1] != "timeout:":
            raise Malformed("expected 'Solutions: K Nodes: K Timeout: K' after the file", line)
        found, timed_out = (_whole(fields[layout[k]], k, line) for k in ("solutions", "timeout"))
        return None if timed_out and not found else found > 0
    answer = fields[layout["solvable"]]
    if answer not in _ANSWERS:
        raise Malformed(f"{quoted(answer)} is not a verdict: write 1 or 0, SAT or UNSAT", line)
    return _ANSWERS[answer]


def _whole(field: str, what: str, line: int) -> int:
    if field.isascii() and field.isdigit() and len(field) < 19:
        return int(field)
    if match := _WHOLE.fullmatch(field):
        return int(re.sub("[^0-9]", "", match[1]))
    rounded = " (a spreadsheet has rounded it)" if "e+" in field else ""
    raise Malformed(f"{what} must be a whole number, not {quoted(field)}{rounded}", line)
