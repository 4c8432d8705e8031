"""The fuzzing loop: every solver lists each board, and they take turns at the other laws."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.fuzzing import MAX_SIZE
from nqsolve.comparisons.fuzzing.boards import all_cells, random_boards
from nqsolve.comparisons.fuzzing.laws import Counterexample, Examination, Law, LawBroken
from nqsolve.comparisons.fuzzing.shrinking import shrink
from nqsolve.comparisons.results import SolverInfo, Status
from nqsolve.errors import InputError
from nqsolve.progress import SILENT, Progress

_PATIENCE = 2  # boards that a solver may leave unfinished before it is dropped


@dataclass
class FuzzResult:
    """What `nqsolve.fuzz` found."""

    seed: int
    solvers: tuple[SolverInfo, ...]
    boards: int = 0  # how many were tried
    solvable: int = 0
    unconfirmed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # boards, by solver
    unfinished: list[tuple[str, str]] = field(default_factory=list)  # a solver, and how it stopped
    counterexample: Counterexample | None = None
    interrupted: bool = False  # if so, a counterexample may not be minimal

    @property
    def status(self) -> Status:
        """A solver that was skipped on every board has not been tested, and so has not passed."""
        untested = self.boards in self.skipped.values()
        doubt = self.unconfirmed or self.unfinished or self.interrupted or untested
        return Status.of(self.counterexample, not doubt)


class Fuzzer:
    def __init__(self, solvers: SolverGroup, seed: int) -> None:
        self.result = FuzzResult(seed, tuple(solver.info for solver in solvers.by_name.values()))
        self._solvers, self._chance = solvers, Random(f"laws {seed}")

    def search(self, runs: int, largest: int, progress: Progress = SILENT) -> FuzzResult:
        """Try random boards until one breaks a law. Ctrl-C ends it with what has been found."""
        progress.start(runs, "boards")
        try:
            for board in islice(random_boards(Random(self.result.seed), largest), runs):
                if not self.active:
                    break
                if found := self.check(board):
                    self.result.counterexample = found
                    progress.show(f"shrinking a fault in {found.culprit}")
                    self.result.counterexample = self.shrunk(found)
                    break
                progress.advance()
        except KeyboardInterrupt:
            self.result.interrupted = True
        return self.result

    def replay(self, board: Board) -> FuzzResult:
        """Check every law on one board."""
        if not 0 < board.n <= MAX_SIZE:
            raise InputError(f"fuzz replays boards from n = 1 to {MAX_SIZE}: try compare")
        names, cells = self.active, _free_cells(board)
        found = self._examine(board, names, names, SYMMETRIES[1:], cells, self.result)
        self.result.counterexample = found
        return self.result

    @property
    def active(self) -> list[str]:
        """A backend that hangs on every board would otherwise cost a time limit on each."""
        stops = Counter(name for name, _ in self.result.unfinished)
        return [name for name in self._solvers.by_name if stops[name] < _PATIENCE]

    def check(self, board: Board) -> Counterexample | None:
        """Agreement, then one solver on one random turn and one random cell."""
        names, free = self.active, _free_cells(board)
        # Drawn before any run, so that a seed gives the same boards whatever the solvers do.
        symmetry, cells = self._chance.choice(SYMMETRIES[1:]), self._chance.sample(free, bool(free))
        examined = names[(self.result.boards + 1) % len(names)]
        return self._examine(board, names, [examined], [symmetry], cells, self.result)

    def _examine(
        self,
        board: Board,
        names: Sequence[str],
        examined: Sequence[str],
        symmetries: Sequence[Symmetry],
        cells: Sequence[Cell],
        tally: FuzzResult,
    ) -> Counterexample | None:
        """Agreement among `names`, then the other laws for each of `examined`."""
        tally.boards += 1
        with ExitStack() as stack:
            examination = Examination(self._solvers, board, stack)
            try:
                verdict = examination.agreement(names)
                tally.skipped.update(examination.skipped)
                for name in examined:
                    examination.laws(name, symmetries, cells)
            except LawBroken as broken:
                return broken.counterexample
        tally.unfinished += examination.unfinished.items()
        tally.solvable += bool(verdict.solvable)
        tally.unconfirmed += not verdict.between
        return None

    def shrunk(self, counterexample: Counterexample) -> Counterexample:
        """The same backend's counterexample on a minimal board."""
        culprit, found_on = counterexample.culprit, {counterexample.board: counterexample}
        names = [culprit, *(name for name in self.active if name != culprit)]
        aside = FuzzResult(self.result.seed, ())  # these boards are not part of the search

        def fails(board: Board) -> bool:
            examined = [] if found_on[counterexample.board].law is Law.AGREEMENT else [culprit]
            found = self._examine(board, names, examined, SYMMETRIES[1:], _free_cells(board), aside)
            if found and found.board == board and any(f.backend == culprit for f in found.findings):
                found_on[board] = found
            return board in found_on

        fails(
            counterexample.board
        )  # so that the simplest law that this board breaks is the one named
        return found_on[shrink(counterexample.board, fails, self._chance)]


def _free_cells(board: Board) -> list[Cell]:
    marked = board.queens | board.blocked
    return [cell for cell in all_cells(board.n) if cell not in marked]
