"""The built-in backends, as data. A new backend is one file and one entry here."""

from dataclasses import replace

from nqsolve.solvers.interface import BackendInfo

ALIASES = {"python-constraint": "constraint"}


def _entry(name: str, target: str, model: str, like: BackendInfo) -> BackendInfo:
    return replace(like, name=name, target=f"nqsolve.solvers.{target}", model=model, family="")


_HAND_WRITTEN = BackendInfo("", "", max_size=20_000)
_TEACHING = BackendInfo("", "", max_size=64)
_CPSAT = BackendInfo("", "", max_size=1_000, library="ortools")
_CONSTRAINT = BackendInfo("", "", max_size=200, library="python-constraint2")

BUILT_IN = (
    _entry(
        "backtrack",
        "backtrack.masks:MaskBacktracking",
        "Row-by-row backtracking in pure Python, with bit masks for columns and diagonals.",
        _HAND_WRITTEN,
    ),
    _entry(
        "backtrack:columns",
        "backtrack.columns:ColumnBacktracking",
        "Row by row. It keeps each column's row, and compares differences to test a cell.",
        _TEACHING,
    ),
    _entry(
        "backtrack:rays",
        "backtrack.rays:RayBacktracking",
        "Row by row. It keeps the used columns, and walks the four diagonals to test a cell.",
        _TEACHING,
    ),
    _entry(
        "backtrack:board",
        "backtrack.board:BoardBacktracking",
        "Row by row. It scans the whole board to test a cell.",
        _TEACHING,
    ),
    _entry(
        "backtrack:cells",
        "backtrack.cells:CellBacktracking",
        "Each labelled queen in turn chooses one of the n² cells, so it meets each board n! times.",
        replace(_TEACHING, max_size=8),
    ),
    _entry(
        "cpsat",
        "cpsat:TunedCpSat",
        "OR-Tools CP-SAT with three AllDifferent constraints, tuned separately for enumeration "
        "and for a first solution.",
        _CPSAT,
    ),
    _entry(
        "cpsat:textbook",
        "cpsat:TextbookCpSat",
        "OR-Tools CP-SAT with three AllDifferent constraints and the solver's default search.",
        _CPSAT,
    ),
    _entry(
        "cpsat:boolean",
        "cpsat:BooleanCpSat",
        "OR-Tools CP-SAT with one Boolean for each cell, exactly one true in each row and column "
        "and at most one on each diagonal.",
        _CPSAT,
    ),
    _entry(
        "constraint",
        "constraint:TunedConstraint",
        "python-constraint with one forward-checking constraint over all the rows.",
        _CONSTRAINT,
    ),
    _entry(
        "constraint:textbook",
        "constraint:TextbookConstraint",
        "python-constraint with one constraint for each pair of rows.",
        _CONSTRAINT,
    ),
    _entry(
        "simd",
        "simd.backend:Simd",
        "Hand-written vector code, compiled with Numba. It searches many nodes at a time, and "
        "counts open boards by joining their top and bottom halves.",
        BackendInfo("", "", max_size=32, library="numba"),
    ),
)
