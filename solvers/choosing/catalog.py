"""The built-in backends, as data. A new backend is one file and one entry here."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from nqsolve.board import MAX_PUZZLE_SIZE, MAX_SIZE, VARIATIONS, Board
from nqsolve.solvers.interface import BackendInfo, Task

ALIASES = {"python-constraint": "constraint"}
MINIZINC_SOLVER = "gecode"
SUMMARIES = {
    "backtrack": "hand-written backtracking, in pure Python",
    "cpsat": "OR-Tools CP-SAT",
    "constraint": "python-constraint",
    "propagate": "our constraint solver: compiled, or readable for teaching",
    "simd": "our vector code, the fastest for counting",
    "sat": "SAT solvers, through PySAT",
    "asp": "answer set programming, with clingo",
    "mip": "integer programming, with SCIP or HiGHS",
    "choco": "Choco, a propagation solver",
    "pumpkin": "Pumpkin, a lazy clause generation solver",
    "z3": "Z3, an SMT solver",
    "ganak": "Ganak, a model counter",
    "minizinc": "MiniZinc, on our model or yours",
    "local": "local search, for one solution",
    "formula": "one solution, with no search",
}
# What people type for a backend, without punctuation. These get a hint.
OTHER_NAMES = {
    "(google)?ortools?|cp|cpsat": "cpsat",
    "pythonconstraints?2?|csp": "constraint",
    "bt|dfs|backtracking|bruteforce|naive|python": "backtrack",
    "pysat|pythonsat|cadical|minisat|glucose|cdcl": "sat",
    "clingo|clasp": "asp",
    "scip|ilp|milp|lp|ip": "mip",
    "gecode|mzn": "minizinc",
    "smt": "z3",
    "minconflicts?|localsearch": "local",
    "hillclimb(ing)?": "local:hill",
    "sa|(simulated)?annealing": "local:anneal",
    "ga|geneticalgorithm": "local:genetic",
    "fc|forwardchecking": "propagate:forward",
    "ac3?|mac": "propagate:arc",
}

# Words in the ids of MiniZinc solvers that are the same engine as one of our backends.
_MINIZINC_FAMILIES = {
    "cp-?sat|or-?tools|^sat$": "cpsat",
    "gecode|^gist$": "gecode",
    "choco": "choco",
    "pumpkin": "pumpkin",
    "scip|highs": "mip",
}


class _SizedByOpenRows(BackendInfo):
    """For a backend that models only the rows without a given queen, whatever n is."""

    def size_refusal(self, board: Board, task: Task) -> str | None:
        # Givens in three rows out of four attack most of the cells that the open rows have left.
        limit = self.max_size * (2 if len(board.queens) >= 0.75 * board.n else 1)
        if board.n - len(board.queens) <= limit:
            return None
        return f"{self.name} takes such boards with up to {limit:,} queens left to place"


class _LimitedByOpenRows(BackendInfo):
    """For a backend that has room for a fixed number of rows without a given, whatever n is."""

    def size_refusal(self, board: Board, task: Task) -> str | None:
        if board.n - len(board.queens) <= self.max_size:
            return None
        return f"{self.name} takes boards with up to {self.max_size} queens left to place"


class _Theorem(BackendInfo):
    """For a construction that is proved to fail only where there is no solution."""

    proves_none = True


class _MiniZinc(BackendInfo):
    """For a driver, whose witness is the engine that it drives."""

    def family_with(self, options: Mapping[str, str]) -> str:
        return minizinc_family(options.get("solver", MINIZINC_SOLVER))


def minizinc_family(solver: str) -> str:
    """The family of a MiniZinc solver, from its id or the last part of its id."""
    known = (name for words, name in _MINIZINC_FAMILIES.items() if re.search(words, solver, re.I))
    return next(known, solver.lower().rpartition(".")[2])


def _entry(name: str, target: str, model: str, like: BackendInfo) -> BackendInfo:
    """A target that ends in (*) is a class that several variants share, and is told which."""
    shared = target.removesuffix("(*)")
    arguments = (name.partition(":")[2],) if shared != target else ()
    target = f"nqsolve.solvers.backends.{shared}"
    return replace(like, name=name, target=target, model=model, family="", arguments=arguments)


def _of_groups(
    like: BackendInfo, when: Literal["puzzles", "always"] = "always", but: str = ""
) -> BackendInfo:
    """A backend that posts the model's groups takes any rules, unless its engine cannot."""
    return replace(like, rules=frozenset(VARIATIONS) - {but}, posts_groups=when)


_HAND_WRITTEN = BackendInfo("", "", max_size=20_000, rules=frozenset(VARIATIONS))
_TEACHING = BackendInfo("", "", max_size=64)
_READABLE = _of_groups(
    BackendInfo("", "", max_size=64, max_puzzle=32, traced=True), "puzzles", but="weights"
)
_LOCAL = BackendInfo("", "", max_size=200, exhaustive=False, traced=True)
_CPSAT = BackendInfo("", "", max_size=1_000, max_puzzle=MAX_PUZZLE_SIZE, library="ortools")
_CONSTRAINT = BackendInfo("", "", max_size=200, library="python-constraint2")
# CaDiCaL cannot be stopped inside a slice of work. Above these sizes, one can outlast a second.
_SAT = _of_groups(_SizedByOpenRows("", "", max_size=300, library="python-sat"), but="weights")
_MIP = _of_groups(BackendInfo("", "", max_size=200, max_enumerated=8, library="ortools"))

BUILT_IN = (
    _entry(
        "backtrack",
        "backtrack.masks:MaskBacktracking",
        "Row-by-row backtracking in pure Python, with bit masks for columns and diagonals.",
        _HAND_WRITTEN,
    ),
    _entry(
        "backtrack:columns",
        "backtrack.rows:ColumnBacktracking",
        "Row by row. It keeps each column's row, and compares differences to test a cell.",
        _TEACHING,
    ),
    _entry(
        "backtrack:rays",
        "backtrack.rows:RayBacktracking",
        "Row by row. It keeps the used columns, and walks the four diagonals to test a cell.",
        _TEACHING,
    ),
    _entry(
        "backtrack:board",
        "backtrack.rows:BoardBacktracking",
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
        "cpsat.models:TunedCpSat",
        "OR-Tools CP-SAT with three AllDifferent constraints, tuned separately for enumeration "
        "and for a first solution. Under other rules it has a Boolean for each cell.",
        _of_groups(_CPSAT, "puzzles"),
    ),
    _entry(
        "cpsat:textbook",
        "cpsat.models:TextbookCpSat",
        "OR-Tools CP-SAT with three AllDifferent constraints and the solver's default search.",
        _CPSAT,
    ),
    _entry(
        "cpsat:dual",
        "cpsat.models:DualCpSat",
        "The tuned CP-SAT model with a second variable for each column, channelled to the rows. "
        "It branches on both.",
        _CPSAT,
    ),
    _entry(
        "cpsat:boolean",
        "cpsat.models:BooleanCpSat",
        "OR-Tools CP-SAT with one Boolean for each cell, exactly one true in each row and column "
        "and at most one on each diagonal.",
        _of_groups(_CPSAT),
    ),
    _entry(
        "constraint",
        "python_constraint:TunedConstraint",
        "python-constraint with one forward-checking constraint over all the rows.",
        _of_groups(_CONSTRAINT, "puzzles"),
    ),
    _entry(
        "constraint:textbook",
        "python_constraint:TextbookConstraint",
        "python-constraint with one constraint for each pair of rows.",
        _CONSTRAINT,
    ),
    _entry(
        "propagate",
        "propagate.compiled.backend:CompiledPropagation",
        "Forward checking on rows and columns in vector registers, compiled with Numba. It looks "
        "one queen ahead to choose a branch. Its size limit counts only the rows without a given. "
        "Under other rules it searches groups of cells, with a linear bound.",
        _of_groups(_LimitedByOpenRows("", "", max_size=64, library="numba"), "puzzles"),
    ),
    _entry(
        "propagate:none",
        "propagate.backend:ReadableSolver(*)",
        "A readable constraint solver with no propagation: it tests each cell against the queens "
        "already placed. All four levels take order=, value=, seed= and lines=, and the first two "
        "take back=.",
        _READABLE,
    ),
    _entry(
        "propagate:forward",
        "propagate.backend:ReadableSolver(*)",
        "The readable solver with forward checking: a new queen removes the cells it attacks.",
        _READABLE,
    ),
    _entry(
        "propagate:arc",
        "propagate.backend:ReadableSolver(*)",
        "The readable solver with arc consistency, by AC-3 on each pair of rows.",
        _READABLE,
    ),
    _entry(
        "propagate:alldiff",
        "propagate.backend:ReadableSolver(*)",
        "The readable solver with three AllDifferent constraints, each made domain consistent "
        "by matching.",
        _READABLE,
    ),
    _entry(
        "simd",
        "simd.backend:Simd",
        "Hand-written vector code, compiled with Numba. It searches many nodes at a time, and "
        "counts open boards by joining their top and bottom halves.",
        BackendInfo("", "", max_size=32, library="numba", long_counts=True),
    ),
    _entry(
        "sat",
        "sat.backend:Sat",
        "PySAT with CaDiCaL, or solver=NAME: one variable for each cell that the givens leave "
        "free. Short lines are encoded pairwise, and long ones as a product. Its size limit "
        "counts only the rows without a given.",
        _SAT,
    ),
    _entry(
        "sat:pairwise",
        "sat.backend:Sat(*)",
        "PySAT with a clause for each pair of cells in a line.",
        replace(_SAT, max_size=64),
    ),
    _entry(
        "sat:sequential",
        "sat.backend:Sat(*)",
        "PySAT with Sinz's sequential counter for each line.",
        replace(_SAT, max_size=64),
    ),
    _entry(
        "sat:ladder",
        "sat.backend:Sat(*)",
        "PySAT with a ladder of variables beside each line.",
        replace(_SAT, max_size=64),
    ),
    _entry(
        "sat:bitwise",
        "sat.backend:Sat(*)",
        "PySAT with each line's queen spelling its position in binary.",
        replace(_SAT, max_size=200),
    ),
    _entry(
        "sat:commander",
        "sat.backend:Sat(*)",
        "PySAT with a tree of commander variables over each line.",
        replace(_SAT, max_size=200),
    ),
    _entry(
        "sat:product",
        "sat.backend:Sat(*)",
        "PySAT with each line folded into a grid, in Chen's product encoding.",
        _SAT,
    ),
    _entry(
        "asp",
        "asp:Asp",
        "clingo, with a choice rule for the queens and a cardinality constraint for each line.",
        _of_groups(BackendInfo("", "", max_size=300, library="clingo"), "puzzles"),
    ),
    _entry(
        "mip",
        "mip:ScipMip",
        "A 0-1 integer program on OR-Tools' SCIP. It lists solutions by cutting off each one "
        "and solving again.",
        _MIP,
    ),
    _entry(
        "mip:highs",
        "mip:HighsMip",
        "The same 0-1 integer program on OR-Tools' HiGHS.",
        _MIP,
    ),
    _entry(
        "choco",
        "choco:Choco",
        "Choco, a classic propagation solver, with three AllDifferent constraints. It takes "
        "consistency= and search=.",
        BackendInfo("", "", library="pychoco", extra="solvers"),
    ),
    _entry(
        "pumpkin",
        "pumpkin:Pumpkin",
        "Pumpkin, a lazy clause generation solver, with three AllDifferent constraints. It lists "
        "solutions by forbidding each one and solving again.",
        BackendInfo("", "", max_size=300, library="pumpkin-solver", extra="solvers"),
    ),
    _entry(
        "z3",
        "z3:Z3",
        "The SMT solver Z3, with a Boolean for each cell and a cardinality constraint for each "
        "line. It lists solutions by forbidding each one and solving again.",
        _of_groups(BackendInfo("", "", max_size=300, library="z3-solver", extra="solvers")),
    ),
    _entry(
        "ganak",
        "ganak:Ganak",
        "The model counter Ganak, with a clause for each pair of cells in a line. It only counts.",
        _of_groups(
            BackendInfo("", "", max_size=64, library="pyganak", extra="solvers", lists=False),
            but="weights",
        ),
    ),
    _entry(
        "minizinc",
        "minizinc.backend:MiniZinc",
        "MiniZinc with Gecode, or solver=NAME. The model has three AllDifferent constraints, "
        "unless model=FILE gives another.",
        _MiniZinc("", "", program="minizinc"),
    ),
    _entry(
        "local",
        "local.backend:MinConflicts",
        "Seeded min-conflicts local search, compiled with Numba. It finds one solution or gives "
        "up, in linear memory.",
        BackendInfo("", "", max_size=MAX_SIZE, exhaustive=False, library="numba"),
    ),
    _entry(
        "local:hill",
        "local.driver:LocalSearch(*)",
        "Hill climbing by steepest ascent, with random restarts. It takes sideways= and move=. "
        "All five textbook methods take seed=, steps=, restarts= and start=.",
        _LOCAL,
    ),
    _entry(
        "local:anneal",
        "local.driver:LocalSearch(*)",
        "Simulated annealing with geometric cooling. It takes temperature= and cooling=.",
        _LOCAL,
    ),
    _entry(
        "local:beam",
        "local.driver:LocalSearch(*)",
        "Local beam search, which keeps the best width= successors of all its states.",
        _LOCAL,
    ),
    _entry(
        "local:genetic",
        "local.driver:LocalSearch(*)",
        "A genetic algorithm with selection by fitness and one crossover point. It takes "
        "population=, mutation= and elite=.",
        _LOCAL,
    ),
    _entry(
        "local:conflicts",
        "local.driver:LocalSearch(*)",
        "Min-conflicts: a random attacked queen moves to her least attacked cell.",
        _LOCAL,
    ),
    _entry(
        "formula",
        "formula:Formula",
        "An explicit construction from two staircases of knight's moves, with no search.",
        _Theorem("", "", max_size=MAX_SIZE, exhaustive=False, constrained=False),
    ),
)
