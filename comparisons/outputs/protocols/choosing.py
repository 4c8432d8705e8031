"""Whose format some output is in."""

from collections.abc import Callable

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import Hints, OutputProtocol
from nqsolve.comparisons.outputs.freeform.assembling import LabelSink
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols import own_json
from nqsolve.comparisons.outputs.protocols.clingo import ClingoReader
from nqsolve.comparisons.outputs.protocols.minizinc import (
    CUT_MARK,
    SOLUTION_END,
    DashedReader,
    MiniZincReader,
)
from nqsolve.comparisons.outputs.protocols.mip import CbcReader, GlpkReader
from nqsolve.comparisons.outputs.protocols.sat import SatReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader
from nqsolve.comparisons.outputs.protocols.xcsp3 import Xcsp3Reader
from nqsolve.comparisons.sets.solutions import Batch

# SAT comes late, because GLPK and XCSP3 have lines that start with c, s and v as well.
_READERS: dict[OutputProtocol, type[StrictReader]] = {
    reader.protocol: reader
    for reader in (GlpkReader, CbcReader, Xcsp3Reader, SatReader, ClingoReader, MiniZincReader)
}


def reader_for(
    board: Board,
    hints: Hints,
    sink: Callable[[Batch], None],
    labels: LabelSink | None,
    opening: str,
) -> StrictReader | DashedReader | FreeFormReader:
    """The reader for output that starts with the lines of `opening`."""
    if own_json.SIGN.search(opening) and not hints.protocol:
        return own_json.OwnJsonReader(board, hints, sink, labels)
    free = FreeFormReader(board, hints, sink, labels)
    if hints.protocol:
        return _READERS[hints.protocol](free)
    for reader in _READERS.values():
        if reader.recognises(opening):
            return reader(free)
    lines = opening.split("\n")
    is_dashed = SOLUTION_END in lines or CUT_MARK.fullmatch(lines[-1])
    return DashedReader(free) if is_dashed and not hints.layout else free


def normal_exits(protocol: OutputProtocol | None) -> frozenset[int]:
    """The exit statuses with which such a solver ends when nothing has gone wrong."""
    return _READERS[protocol].normal_exits if protocol else StrictReader.normal_exits
