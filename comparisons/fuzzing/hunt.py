"""The fuzzing loop: every backend lists each board, and they take turns at the other laws."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from random import Random

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import SYMMETRIES
from nqsolve.comparisons.crosscheck.solvers import Panel
from nqsolve.comparisons.fuzzing.boards import all_cells
from nqsolve.comparisons.fuzzing.laws import Breach, Broken, Examination, Law
from nqsolve.comparisons.fuzzing.shrinking import shrink
from nqsolve.errors import InputError
from nqsolve.solvers.catalog import BUILT_IN
from nqsolve.solvers.registry import load_plugin, plugin_names

REFERENCE = "backtrack"
_PATIENCE = 2  # boards that a backend may leave unfinished before it is dropped


def complete_backends() -> list[str]:
    """One of each family that can list the solutions of any small board, plug-ins included."""
    infos = list(BUILT_IN)
    for name in plugin_names():
        with suppress(InputError):
            infos.append(load_plugin(name))
    families: dict[str, str] = {}
    for info in infos:
        if info.exhaustive and info.constrained:
            families.setdefault(info.family, info.name)
    return list(families.values())


class Hunt:
    def __init__(self, panel: Panel, chance: Random) -> None:
        self.boards = self.solvable = self.unconfirmed = 0
        self.unfinished: list[tuple[str, str]] = []  # a backend, and how it stopped
        self.skipped: Counter[str] = Counter()
        self._panel, self._chance = panel, chance

    @property
    def active(self) -> list[str]:
        """A backend that hangs on every board would otherwise cost a time limit on each."""
        stops = Counter(name for name, _ in self.unfinished)
        return [name for name in self._panel.contenders if stops[name] < _PATIENCE]

    def check(self, board: Board) -> Breach | None:
        """Agreement, then one backend on one random turn and one random cell."""
        names, free = self.active, _free_cells(board)
        # Drawn before any run, so that a seed gives the same boards whatever the backends do.
        symmetry, cells = self._chance.choice(SYMMETRIES[1:]), self._chance.sample(free, bool(free))
        self.boards += 1
        with ExitStack() as stack:
            examination = Examination(self._panel, board, stack)
            try:
                verdict = examination.agreement(names)
                self.skipped.update(examination.skipped)
                examination.laws(names[self.boards % len(names)], [symmetry], cells)
            except Broken as broken:
                return broken.breach
        self.unfinished += examination.unfinished.items()
        self.solvable += bool(verdict.solvable)
        self.unconfirmed += not verdict.between
        return None

    def check_fully(
        self, board: Board, names: Sequence[str], examined: Sequence[str]
    ) -> Breach | None:
        """Agreement among `names`, then each of `examined` on every turn and every cell."""
        with ExitStack() as stack:
            examination = Examination(self._panel, board, stack)
            try:
                verdict = examination.agreement(names)
                for name in examined:
                    examination.laws(name, SYMMETRIES[1:], _free_cells(board))
            except Broken as broken:
                return broken.breach
        self.unconfirmed += not verdict.between or bool(examination.unfinished)
        return None

    def shrunk(self, breach: Breach) -> Breach:
        """The same backend's breach on a minimal board."""
        culprit, breaches = breach.culprit, {breach.board: breach}
        names = [culprit, *(name for name in self.active if name != culprit)]

        def fails(board: Board) -> bool:
            examined = [] if breaches[breach.board].law is Law.AGREEMENT else [culprit]
            found = self.check_fully(board, names, examined)
            if found and found.board == board and any(f.backend == culprit for f in found.findings):
                breaches[board] = found
            return board in breaches

        fails(breach.board)  # so that the simplest law that this board breaks is the one named
        return breaches[shrink(breach.board, fails, self._chance)]


def _free_cells(board: Board) -> list[Cell]:
    marked = board.queens | board.blocked
    return [cell for cell in all_cells(board.n) if cell not in marked]
