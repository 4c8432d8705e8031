"""Checks a refutation in LRAT, in one pass. Every step must follow by unit propagation.

A step is `ID LITERALS 0 HINTS 0`, and a deletion is `ID d IDS 0`. To check a step, suppose that
its literals are all false. Each hint names a clause that then has one literal left, which must
be true, until a hint has none left. So the step's clause follows from the earlier ones.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.comparisons.proofs.checker.flaws import PROOF, FalseCertificate, Uncheckable
from nqsolve.compiling import guarded

MAX_LINE_BYTES = 1_000_000
MAX_CLAUSES, MAX_LITERALS = 5_000_000, 50_000_000  # held at one time, with the formula's

_FINE, _REFUTED, _MALFORMED, _OLD_ID, _NO_VARIABLE, _NO_CLAUSE, _NOT_UNIT, _NO_CONFLICT = range(8)
_REASONS = {
    _MALFORMED: "it is not a step of the form ID LITERALS 0 HINTS 0, with positive hints",
    _OLD_ID: "its number, {}, is not above those of the earlier clauses",
    _NO_VARIABLE: "the formula has no literal {}",
    _NO_CLAUSE: "it relies on clause {}, which does not exist at that point",
    _NOT_UNIT: "it relies on clause {}, which has more than one literal left",
    _NO_CONFLICT: "the hints for clause {} lead to no contradiction",
}
_CLAUSES, _LAST_ID, _LINE, _STEPS = range(4)  # the counters
_NEWLINE, _RETURN, _TAB, _SPACE, _MINUS, _ZERO, _NINE, _D = b"\n\r\t -09d"


class Database(NamedTuple):
    """Clause i is named ids[i], and is literals[starts[i] : starts[i + 1]]. The ids ascend."""

    ids: NDArray[np.int64]
    alive: NDArray[np.bool_]
    starts: NDArray[np.int32]
    literals: NDArray[np.int16]
    false_in: NDArray[np.int64]  # at variables + literal: the last step in which it was false
    counters: NDArray[np.int64]


def check_refutation(
    variables: int, formula: Iterable[Sequence[Sequence[int]]], proof: Iterable[bytes]
) -> int:
    """The number of steps in `proof`, if it derives the empty clause. Otherwise this raises.

    The formula comes in batches of clauses, and the proof in pieces that are cut anywhere.
    """
    database, rest = _load(variables, formula), b""
    for piece in chain(proof, [b"\n"]):
        # Every binary step starts with a or d and ends in a zero byte. No line of text starts so.
        if not (rest or database.counters[_LINE]) and piece[:1] in b"ad" and b"\0" in piece:
            raise Uncheckable(f"{PROOF} is binary LRAT: have it written as text, as by --no-binary")
        lines, newline, rest = (rest + piece).rpartition(b"\n")
        # Only the first line and the last can be longer than a piece.
        if max(len(lines.partition(b"\n")[0]), len(rest)) > MAX_LINE_BYTES:
            raise Uncheckable(f"{PROOF} has a line past the limit of {MAX_LINE_BYTES:,} bytes")
        text = np.frombuffer(lines + newline, np.uint8)
        most = len(text) // 2 + 1  # no text has more numbers than this
        database = _with_room(database, most)
        result, culprit = _check_lines(database, text, np.empty(most, np.int64))
        if result == _REFUTED:
            return int(database.counters[_STEPS])
        if result != _FINE:
            line = int(database.counters[_LINE])
            raise FalseCertificate(PROOF, line, _REASONS[result].format(culprit))
    raise FalseCertificate(PROOF, None, "it ends before it derives the empty clause")


def _load(variables: int, formula: Iterable[Sequence[Sequence[int]]]) -> Database:
    literals, sizes = array("h"), array("i", [0])  # a literal that does not fit raises
    for batch in formula:
        literals.extend(chain.from_iterable(batch))
        sizes.extend(map(len, batch))
    count = len(sizes) - 1
    return Database(
        np.arange(1, count + 1, dtype=np.int64),
        np.ones(count, np.bool_),
        np.cumsum(sizes, dtype=np.int32),
        np.frombuffer(literals, np.int16),
        np.zeros(2 * variables + 1, np.int64),
        np.array([count, count, 0, 0], np.int64),
    )


def _with_room(old: Database, more: int) -> Database:
    """With room for `more` clauses and literals. Making room drops the deleted clauses."""
    count = old.counters[_CLAUSES]
    if count + more <= len(old.ids) and old.starts[count] + more <= len(old.literals):
        return old
    keep, sizes = old.alive[:count], np.diff(old.starts[: count + 1])
    ids, literals = old.ids[:count][keep], old.literals[: old.starts[count]][keep.repeat(sizes)]
    if len(ids) > MAX_CLAUSES or len(literals) > MAX_LITERALS:
        limits = f"{MAX_CLAUSES:,} clauses or {MAX_LITERALS:,} literals"
        raise Uncheckable(f"{PROOF} keeps more than the limit of {limits} at one time")
    # No spare room reaches far past a limit, so this check comes again soon after one is passed.
    spare = 2 * more + min(len(ids) // 4, MAX_CLAUSES - len(ids))
    spare_literals = 2 * more + min(len(literals) // 4, MAX_LITERALS - len(literals))
    old.counters[_CLAUSES] = len(ids)
    return old._replace(
        ids=np.pad(ids, (0, spare)),
        alive=np.ones(len(ids) + spare, np.bool_),
        starts=np.pad(np.cumsum(sizes[keep], dtype=np.int32), (1, spare)),
        literals=np.pad(literals, (0, spare_literals)),
    )


# The code below checks its indices. Should it miss one, `guarded` raises an IndexError.
@guarded
def _check_lines(
    db: Database, text: NDArray[np.uint8], numbers: NDArray[np.int64]
) -> tuple[int, int]:
    """The first result that is not _FINE, and the number to blame. `text` ends in a newline."""
    at = 0
    while at < len(text):
        db.counters[_LINE] += 1
        at, size, deletion = _read_line(text, at, numbers)
        if size == 0:
            continue
        if size < 2 or numbers[size - 1] != 0:
            return _MALFORMED, 0
        if deletion:
            for name in numbers[1 : size - 1]:
                clause = _find(db, name)
                if clause >= 0:
                    db.alive[clause] = False
            continue
        result, culprit = _check_step(db, numbers[:size])
        if result != _FINE:
            return result, culprit
    return _FINE, 0


@guarded
def _read_line(
    text: NDArray[np.uint8], at: int, numbers: NDArray[np.int64]
) -> tuple[int, int, bool]:
    """Where the next line starts, how many numbers were read or -1, and whether it had a `d`."""
    size, deletion = 0, False
    while text[at] != _NEWLINE:
        if text[at] in (_SPACE, _TAB, _RETURN):
            at += 1
            continue
        if text[at] == _D and size == 1 and not deletion:
            at, deletion = at + 1, True
        else:
            negative = text[at] == _MINUS
            at = first = at + 1 if negative else at
            value = 0
            while _ZERO <= text[at] <= _NINE and at - first < 18:  # 18 digits cannot overflow
                at, value = at + 1, value * 10 + (text[at] - _ZERO)
            if at == first:
                return at, -1, False
            numbers[size] = -value if negative else value
            size += 1
        if text[at] not in (_SPACE, _TAB, _RETURN, _NEWLINE):
            return at, -1, False
    return at + 1, size, deletion


@guarded
def _check_step(db: Database, numbers: NDArray[np.int64]) -> tuple[int, int]:
    """Add the step's clause if it follows. `numbers` has at least two, and ends in 0."""
    step, variables, end = numbers[0], len(db.false_in) // 2, 1
    if step <= db.counters[_LAST_ID]:  # so no literal is false in this step yet
        return _OLD_ID, step
    count = db.counters[_CLAUSES]
    stored = np.int64(db.starts[count])  # the clause goes here, but does not count yet
    while numbers[end] != 0:
        if not -variables <= numbers[end] <= variables:
            return _NO_VARIABLE, numbers[end]
        # Each literal is kept once. Otherwise one line could take hours, and nothing can stop it.
        if db.false_in[variables + numbers[end]] != step:
            db.false_in[variables + numbers[end]] = step
            db.literals[stored] = numbers[end]
            stored += 1
        end += 1
    if end == len(numbers) - 1:
        return _MALFORMED, 0
    contradiction = False
    for hint in numbers[end + 1 : -1]:
        if hint <= 0:
            return _MALFORMED, 0
        if contradiction:
            continue
        clause = _find(db, hint)
        if clause < 0:
            return _NO_CLAUSE, hint
        left = 0
        for literal in db.literals[db.starts[clause] : db.starts[clause + 1]]:
            if db.false_in[variables + literal] != step:
                if left != 0 and left != literal:
                    return _NOT_UNIT, hint
                left = literal
        if left == 0:
            contradiction = True
        else:
            db.false_in[variables - left] = step
    if not contradiction:
        return _NO_CONFLICT, step
    db.ids[count], db.starts[count + 1] = step, stored
    db.counters[_CLAUSES], db.counters[_LAST_ID] = count + 1, step
    db.counters[_STEPS] += 1
    return (_REFUTED if end == 1 else _FINE), step


@guarded
def _find(db: Database, name: int) -> int:
    """The index of the clause with this id, or -1 if there is none or it was deleted."""
    count = db.counters[_CLAUSES]
    index = name - 1  # where the formula's clauses are, until one is dropped
    if not (0 <= index < count and db.ids[index] == name):
        index, above = 0, count
        while index < above:
            middle = (index + above) // 2
            index, above = (middle + 1, above) if db.ids[middle] < name else (index, middle)
    return index if index < count and db.ids[index] == name and db.alive[index] else -1
