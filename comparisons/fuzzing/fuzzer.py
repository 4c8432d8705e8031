"""The fuzzing loop: every solver answers each board, and they take turns at the other laws."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from random import Random

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.fuzzing import MAX_SIZE
from nqsolve.comparisons.fuzzing.boards import BoardKinds, all_cells, random_boards, shrink
from nqsolve.comparisons.fuzzing.laws import Counterexample, Examination, Law, LawBroken, Tasks
from nqsolve.comparisons.fuzzing.result import FuzzResult
from nqsolve.errors import InputError
from nqsolve.progress import SILENT, Progress

_PATIENCE = 2  # boards that a solver may leave unfinished before it is dropped


class Fuzzer:
    """Each program is examined beside the backends alone, and the others go on if it fails."""

    def __init__(
        self,
        solvers: SolverGroup,
        seed: int,
        tasks: Tasks | None = None,
        kinds: BoardKinds | None = None,
    ) -> None:
        infos = tuple(solver.info for solver in solvers.by_name.values())
        self._solvers, self._chance = solvers, Random(f"laws {seed}")
        self._tasks, self._kinds = tasks or Tasks(), kinds or BoardKinds()
        self._programs = self._tasks.programs = {info.name for info in infos if info.program}
        self.result = FuzzResult(seed, infos, self._tasks.asked, self._tasks.lesser)

    def search(self, runs: int, progress: Progress = SILENT) -> FuzzResult:
        """Try random boards while there is anything to learn. Ctrl-C keeps what has been found."""
        result = self.result
        progress.start(runs, "boards")
        try:
            for board in islice(random_boards(Random(result.seed), self._kinds), runs):
                if self._is_over:
                    break
                known = len(result.counterexamples)
                result.counterexamples += self._check(board)
                for index, found in enumerate(result.counterexamples[known:], known):
                    progress.show(f"shrinking a fault in {found.culprit}")
                    result.counterexamples[index] = self._shrunk(found)
                progress.advance()
        except KeyboardInterrupt:
            result.interrupted = True
        return result

    def replay(self, board: Board) -> FuzzResult:
        """Check every law on one board."""
        if not 0 < board.n <= MAX_SIZE:
            raise InputError(f"fuzz replays boards from n = 1 to {MAX_SIZE}: try compare")
        names, result = self.active, self.result
        result.counterexamples += self._examine(
            board, names, names, SYMMETRIES[1:], _free_cells(board), result
        )
        return result

    @property
    def active(self) -> list[str]:
        """A backend that hangs on every board would otherwise cost a time limit on each."""
        stops = Counter(name for name, _ in self.result.unfinished)
        culprits = {found.culprit for found in self.result.counterexamples}
        return [n for n in self._solvers.by_name if stops[n] < _PATIENCE and n not in culprits]

    @property
    def _is_over(self) -> bool:
        culprits, active = {found.culprit for found in self.result.counterexamples}, self.active
        if culprits - self._programs:  # a wrong backend can check nothing
            return True
        return not (self._programs.intersection(active) if culprits else active)

    def _check(self, board: Board) -> list[Counterexample]:
        """Agreement, then one random turn and one random cell for those whose turn it is."""
        names, free, number = self.active, _free_cells(board), self.result.boards
        # Drawn before any run, so that a seed gives the same boards whatever the solvers do.
        symmetry = self._chance.choice(SYMMETRIES[1:])
        cells = self._chance.sample(free, 1) if free else []
        backends = [name for name in names if name not in self._programs]
        examined = [backends[(number + 1) % len(backends)]] if backends else []
        if number % 2 == 0:
            examined += (name for name in names if name in self._programs)
        return self._examine(board, names, examined, [symmetry], cells, self.result)

    def _examine(
        self,
        board: Board,
        names: Sequence[str],
        examined: Sequence[str],
        symmetries: Sequence[Symmetry],
        cells: Sequence[Cell],
        tally: FuzzResult,
    ) -> list[Counterexample]:
        """Agreement among `names`, then the other laws for each of `examined`."""
        backends = [name for name in names if name not in self._programs]
        # The backends are examined together, and then each program beside them.
        groups = [backends, *([name] for name in names if name in self._programs)]
        found, verdicts, doubted = [], [], False
        with ExitStack() as stack:
            examination = Examination(self._solvers, self._tasks, self._kinds, board, stack)
            for own in groups:
                try:
                    verdicts.append(examination.agreement(list(dict.fromkeys([*backends, *own]))))
                    tally.skipped.update(examination.skipped.intersection(own))
                    for name in (name for name in own if name in examined):
                        examination.laws(name, symmetries, cells)
                except LawBroken as broken:
                    found.append(broken.counterexample)
                    if broken.counterexample.culprit not in self._programs:
                        tally.boards += 1
                        return found
                    continue
                if own is not backends and examination.answers[own[0]].run.finished:
                    doubted |= own[0] not in verdicts[-1].between
        tally.boards += 1  # only now, because Ctrl-C may have cut the board short
        tally.unfinished += examination.unfinished.items()
        tally.solvable += any(verdict.solvable for verdict in verdicts)
        tally.unconfirmed += doubted or not (found or any(v.between for v in verdicts))
        return found

    def _shrunk(self, counterexample: Counterexample) -> Counterexample:
        """The same solver's counterexample on a minimal board."""
        start, culprit = counterexample.board, counterexample.culprit
        found_on = {start: counterexample}
        others = (name for name in self.active if name not in self._programs)
        names = [culprit, *(others if culprit in self._programs else self.active)]
        aside = FuzzResult(self.result.seed, ())  # these boards are not part of the search

        def fails(board: Board) -> bool:
            examined = [] if found_on[start].law is Law.AGREEMENT else [culprit]
            cells = _free_cells(board)
            for found in self._examine(board, names, examined, SYMMETRIES[1:], cells, aside):
                if found.board == board and found.culprit == culprit:
                    found_on[board] = found
            return board in found_on

        fails(start)  # so that the law that is named is the simplest that this board breaks
        return found_on[shrink(start, fails, Random(f"shrink {self.result.seed}"), self._kinds)]


def _free_cells(board: Board) -> list[Cell]:
    marked = board.queens | board.blocked
    return [cell for cell in all_cells(board.n, board.width) if cell not in marked]
