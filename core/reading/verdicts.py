"""Published verdicts: whether each instance of a benchmark has a solution."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nqsolve.reading.instances import Instance
from nqsolve.reading.text import Malformed, decode, read_bytes
from nqsolve.wording import quoted

MAX_LINES = 2_000_000

Key = tuple[int, int, int | None]
"""n, the seed or ID in the file's name, and d for Excluded Diagonals."""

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
_LOG_ANSWERS = ("satisfiable", "unsatisfiable", "sat", "unsat")
_LOG_LAYOUT = {"n": 0, "seed": 2, "solvable": 3}
_WHOLE = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[, \xa0\u202f'][0-9]{3}){1,5})(?:[.,]00?)?")
_DIAGONALS_FILE = re.compile(r"diag-([0-9]{1,9})-4-([0-9]{1,18})(?![0-9])")
_BLOCKED_FILE = re.compile(r"(?:blockedqueens[.-])?([0-9]{1,9})[.-]([0-9]{1,18})(?![0-9])")


@dataclass(frozen=True)
class Verdicts:
    answers: Mapping[Key, bool]

    def solvable(self, instance: Instance) -> bool | None:
        """The verdict on the instance with this file name and d, or None if there is none."""
        pattern = _BLOCKED_FILE if instance.diagonals is None else _DIAGONALS_FILE
        match = pattern.match(instance.name.rpartition("/")[2].lower())
        if match is None or int(match[1]) != instance.board.n:
            return None
        return self.answers.get((instance.board.n, int(match[2]), instance.diagonals))


def read_verdicts(path: Path | str) -> Verdicts:
    name = str(path)
    try:
        return parse_verdicts(decode(read_bytes(Path(path), name), name))
    except Malformed as error:
        raise error.within(name) from None


def parse_verdicts(text: str) -> Verdicts:
    """A table with a header, or the log of the Blocked Queens runs, which has none."""
    if text.count("\n") > MAX_LINES:
        raise Malformed(f"it has more than the limit of {MAX_LINES:,} lines")
    answers: dict[Key, bool] = {}
    layout: dict[str, int] | None = None
    for line, fields in _rows(text):
        if not any(field[:1].isdigit() for field in fields):  # a header, a title or a note
            layout = _header_layout(fields) or layout
            continue
        layout = layout or _log_layout(fields)
        if layout is None:
            if sum(field.isdigit() for field in fields) >= 4:
                raise Malformed("expected the header n,diagonals,seed,solvable above this", line)
            continue
        key, answer = _verdict(fields, layout, line)
        if answer is not None and answers.setdefault(key, answer) != answer:
            raise Malformed("this contradicts an earlier line about the same instance", line)
    if not answers:
        raise Malformed(
            "it holds no verdicts: expected the columns n, diagonals, seed and solvable, "
            "or lines such as '28 -1 1449787798 UNSATISFIABLE'"
        )
    return Verdicts(answers)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.lower().split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        # A comma comes last, because a file with other separators may have decimal commas.
        separator = next((s for s in "\t;|," if line.strip().count(s) >= 2), None)
        if separator is None or separator not in line.strip('\t;|," '):  # or all in one cell
            fields = line.strip('\t;|," ').split()
        elif '"' not in line:
            fields = line.split(separator)
        else:
            try:
                fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise Malformed(str(error), number) from None
        yield number, [field.strip() for field in fields]


def _header_layout(fields: list[str]) -> dict[str, int] | None:
    layout = {
        column: fields.index(name)
        for column, names in _COLUMNS.items()
        for name in reversed(names)  # so that the first name wins
        if name in fields
    }
    return layout if layout.keys() >= {"n", "seed", "solvable"} else None


def _log_layout(fields: list[str]) -> dict[str, int] | None:
    for margin in 0, 1:  # a spreadsheet may add an empty or a numbered first column
        if len(fields) > margin + 3 and fields[margin + 3] in _LOG_ANSWERS:
            return {column: margin + index for column, index in _LOG_LAYOUT.items()}
    return None


def _verdict(fields: list[str], layout: dict[str, int], line: int) -> tuple[Key, bool | None]:
    if len(fields) <= max(layout.values()):
        raise Malformed(f"expected at least {max(layout.values()) + 1} fields", line)
    answer = fields[layout["solvable"]]
    if answer not in _ANSWERS:
        raise Malformed(f"{quoted(answer)} is not a verdict: write 1 or 0, SAT or UNSAT", line)
    n, seed = _whole(fields[layout["n"]], "n", line), _whole(fields[layout["seed"]], "an ID", line)
    d = _whole(fields[layout["diagonals"]], "diagonals", line) if "diagonals" in layout else None
    return (n, seed, d), _ANSWERS[answer]


def _whole(field: str, what: str, line: int) -> int:
    if field.isascii() and field.isdigit() and len(field) < 19:
        return int(field)
    if match := _WHOLE.fullmatch(field):
        return int(re.sub("[^0-9]", "", match[1]))
    rounded = " (a spreadsheet has rounded it)" if "e+" in field else ""
    raise Malformed(f"{what} must be a whole number, not {quoted(field)}{rounded}", line)
