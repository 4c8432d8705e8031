"""Solve N-Queens with independent engines, and prove that they agree.

The names in `__all__` are the whole public API. They load on first use, so that importing
nqsolve imports no solver library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nqsolve.board import Board, Placement, Rules
    from nqsolve.comparisons.api import compare, load
    from nqsolve.comparisons.comparison import Comparison
    from nqsolve.comparisons.fuzzing.api import fuzz
    from nqsolve.comparisons.judging.api import judge
    from nqsolve.comparisons.proofs.api import prove, verify
    from nqsolve.errors import GaveUp, InputError
    from nqsolve.outcome import Complete, Failed, Skipped, Stopped
    from nqsolve.reading.api import read
    from nqsolve.solvers.api import best, count, first, solutions
    from nqsolve.solvers.explain import explain
    from nqsolve.solvers.exporting.api import export
    from nqsolve.solvers.generating.api import generate
    from nqsolve.solvers.interface import Backend, BackendInfo
    from nqsolve.solvers.tracing.api import trace

__version__ = "2.0.0"

__all__ = [
    "Backend",
    "BackendInfo",
    "Board",
    "Comparison",
    "Complete",
    "Failed",
    "GaveUp",
    "InputError",
    "Placement",
    "Rules",
    "Skipped",
    "Stopped",
    "best",
    "compare",
    "count",
    "explain",
    "export",
    "first",
    "fuzz",
    "generate",
    "judge",
    "load",
    "prove",
    "read",
    "solutions",
    "trace",
    "verify",
]

_HOMES = {
    "board": ("Board", "Placement", "Rules"),
    "comparisons.api": ("compare", "load"),
    "comparisons.comparison": ("Comparison",),
    "comparisons.fuzzing.api": ("fuzz",),
    "comparisons.judging.api": ("judge",),
    "comparisons.proofs.api": ("prove", "verify"),
    "errors": ("GaveUp", "InputError"),
    "outcome": ("Complete", "Failed", "Skipped", "Stopped"),
    "reading.api": ("read",),
    "solvers.api": ("best", "count", "first", "solutions"),
    "solvers.explain": ("explain",),
    "solvers.exporting.api": ("export",),
    "solvers.generating.api": ("generate",),
    "solvers.interface": ("Backend", "BackendInfo"),
    "solvers.tracing.api": ("trace",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"nqsolve.{home}"), name)
        raise AttributeError(f"module 'nqsolve' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
