"""Writes a certificate. The same board always gives the same members."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from nqsolve.board import Board
from nqsolve.comparisons.proofs.checker.certificate import FORMAT, MAX_BYTES
from nqsolve.comparisons.proofs.checker.claim import Tick, ticking
from nqsolve.comparisons.proofs.checker.flaws import (
    FORMULA,
    MANIFEST,
    PROOF,
    SOLUTIONS,
    Uncheckable,
)
from nqsolve.comparisons.proofs.checker.formula import Solutions, batches, dimacs


@contextmanager
def writing_certificate(
    stream: IO[bytes], board: Board, solutions: Solutions, proof: Iterable[bytes], tick: Tick
) -> Iterator[Iterator[bytes]]:
    """Gives the proof's pieces back, and writes each as it is taken, so that it can be checked."""
    manifest = {"format": FORMAT, "version": 1 if board.is_classic else 2, "n": board.n}
    cells = {"queens": sorted(board.queens), "blocked": sorted(board.blocked)}
    rules = {} if board.is_classic else {"rules": board.rules.stated()}
    members: dict[str, Iterable[bytes]] = {
        MANIFEST: [json.dumps(manifest | cells | rules).encode() + b"\n"],
        SOLUTIONS: _lines(board, solutions),
        FORMULA: dimacs(board, solutions),
    }
    # Even at the fastest level, compressing a proof takes about as long as finding it.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(ticking(pieces, tick))
        with archive.open(PROOF, "w", force_zip64=True) as member:
            yield _copied(proof, member)


def _lines(board: Board, solutions: Solutions) -> Iterator[bytes]:
    line = " ".join(["%d"] * board.n) + "\n"
    for batch in batches(solutions):
        yield "".join([line % tuple(solution) for solution in batch]).encode()


def _copied(proof: Iterable[bytes], member: IO[bytes]) -> Iterator[bytes]:
    size = 0
    for piece in proof:
        size += member.write(piece)
        if size > MAX_BYTES[PROOF]:
            raise Uncheckable(f"the proof is larger than the limit of {MAX_BYTES[PROOF]:,} bytes")
        yield piece
