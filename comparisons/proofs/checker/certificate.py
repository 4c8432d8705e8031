"""Reads a certificate, and trusts nothing in it. Nothing is unpacked to disk or held whole."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO

from nqsolve.board import Board, Rules
from nqsolve.comparisons.proofs.checker import claim, formula
from nqsolve.comparisons.proofs.checker.claim import Tick, ticking
from nqsolve.comparisons.proofs.checker.flaws import (
    FORMULA,
    MANIFEST,
    PROOF,
    SOLUTIONS,
    FalseCertificate,
    Uncheckable,
)
from nqsolve.errors import InputError
from nqsolve.wording import listed, quoted

FORMAT, VERSIONS = "nqsolve-certificate", (1, 2)  # version 2 has rules
MAX_BYTES = {MANIFEST: 10**6, SOLUTIONS: 2 * 10**8, FORMULA: 4 * 10**8, PROOF: 5 * 10**10}

_PIECE = 1 << 18
_PLACEMENT = re.compile(rb"[0-9 \t]*\r?\n?")
_LONGEST_PLACEMENT = 1000
# zipfile has no one exception for a damaged file.
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError


class _Bounded(io.BufferedReader):
    """zipfile reads the list of members in one piece, however long the file says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > 4 * _PIECE:
            raise Uncheckable("it is not a certificate: its list of members is too long")
        return super().read(size)


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive. Damage that shows while it is being read also makes it Uncheckable."""
    try:
        if path.exists() and not path.is_file():
            raise Uncheckable("a certificate must be a file, not a folder or a pipe")
        with _Bounded(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            yield archive
    except OSError as error:
        raise Uncheckable(f"it cannot be read: {str(error.strerror or error).lower()}") from None
    except _DAMAGE:
        raise Uncheckable("it is not a certificate: not a zip file, or a damaged one") from None


def read_board(archive: zipfile.ZipFile) -> Board:
    """The board that the certificate is about, once its layout is known to be right."""
    names = archive.namelist()
    if MANIFEST not in names:
        raise Uncheckable(f"it is not a certificate: it has no {MANIFEST} at its top level")
    _check_member(archive.getinfo(MANIFEST))
    with archive.open(MANIFEST) as member:
        board = _board_in(member.read(MAX_BYTES[MANIFEST]))
    # With a second member of one name, another tool might check the one that we did not.
    if sorted(names) != sorted(MAX_BYTES):
        raise Uncheckable(f"a certificate holds {listed(MAX_BYTES)}, once each, and nothing else")
    for info in archive.infolist():
        _check_member(info)
    claim.check_size(board)
    return board


def check(archive: zipfile.ZipFile, board: Board, tick: Tick) -> tuple[list[bytes], int]:
    """The board's solutions, and the number of steps in the proof that there is no other."""
    with archive.open(SOLUTIONS) as member:
        solutions = claim.check_solutions(board, _placements(member, board.n, tick), tick)
    with archive.open(FORMULA) as member:
        _check_same(member, ticking(formula.dimacs(board, solutions), tick))
    return solutions, claim.check_no_other(board, solutions, pieces(archive, PROOF), tick)


def pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        while piece := member.read(_PIECE):
            yield piece


def _check_member(info: zipfile.ZipInfo) -> None:
    name = info.filename
    if info.file_size > MAX_BYTES[name]:  # zipfile never gives more than the stated size
        raise Uncheckable(f"{name} is larger than the limit of {MAX_BYTES[name]:,} bytes")
    # With the other methods, zipfile puts no bound on what one read unpacks.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
        raise Uncheckable(f"{name} is encrypted, or compressed by a method other than deflate")


def _board_in(manifest: bytes) -> Board:
    try:
        fields = json.loads(manifest, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        raise Uncheckable(f"{MANIFEST} is not JSON, or it repeats a key") from None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise Uncheckable(f"it is not a certificate: {MANIFEST} does not name the format")
    if type(version := fields.pop("version", None)) is not int or version not in VERSIONS:
        raise Uncheckable(f"it has version {quoted(version)}, and this nqsolve reads 1 and 2")
    rules = fields.pop("rules", None) if version == 2 else {}
    if not isinstance(rules, dict) or not rules.keys() <= {"attack", "regions"}:
        raise Uncheckable(f"the rules in {MANIFEST} must give an attack or regions, and no more")
    match fields:
        case {"n": n, "queens": list(queens), "blocked": list(blocked), **others} if not others:
            try:
                return Board(n, queens, blocked, Rules(**rules))
            except InputError as error:
                raise Uncheckable(f"{MANIFEST}: {error}") from None
    raise Uncheckable(f"{MANIFEST} must give n, the lists queens and blocked, and nothing else")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(fields := dict(pairs)) != len(pairs):
        raise ValueError
    return fields


def _placements(member: IO[bytes], n: int, tick: Tick) -> Iterator[tuple[int, list[int]]]:
    lines = iter(lambda: member.readline(_LONGEST_PLACEMENT), b"")
    for number, line in enumerate(ticking(lines, tick), 1):
        if len(line) >= _LONGEST_PLACEMENT or not _PLACEMENT.fullmatch(line):
            raise FalseCertificate(SOLUTIONS, number, f"{_shown(line)} is not a list of columns")
        if line.strip() or n == 0:  # there, the one solution is a blank line
            yield number, list(map(int, line.split()))


def _check_same(member: IO[bytes], rebuilt: Iterator[bytes]) -> None:
    """We check the rebuilt formula, but other checkers read the stored one."""
    lines_before = 0
    for piece in rebuilt:
        if (stored := member.read(len(piece))) != piece:
            pairs = zip_longest(stored.splitlines(True), piece.splitlines(True), fillvalue=b"")
            line, right = next((i, b) for i, (a, b) in enumerate(pairs, lines_before + 1) if a != b)
            reason = f"the board and its solutions give {_shown(right)} here"
            raise FalseCertificate(FORMULA, line, reason)
        lines_before += piece.count(b"\n")
    if member.read(1):
        raise FalseCertificate(FORMULA, lines_before + 1, "the formula should have ended")


def _shown(line: bytes) -> str:
    return quoted(line.removesuffix(b"\n").decode("ascii", "replace"))
