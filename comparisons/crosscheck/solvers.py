"""The contenders of one comparison, with the processes that they run in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.backend_solver import Attempt, BackendContender, Contender
from nqsolve.comparisons.crosscheck.count_difference import narrow
from nqsolve.comparisons.crosscheck.programs import ExternalContender, names_for
from nqsolve.comparisons.crosscheck.verdicts import decide
from nqsolve.comparisons.findings import Finding
from nqsolve.comparisons.results import Settings, Verdict
from nqsolve.errors import InputError
from nqsolve.solvers.interface import BackendInfo, Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor

DEFAULT_BACKENDS = ("backtrack", "cpsat", "constraint")
MAX_CONTENDERS = 64


@dataclass(frozen=True)
class Panel:
    contenders: Mapping[str, Contender]
    settings: Settings

    def decide(
        self, board: Board, task: Task, attempts: Sequence[Attempt], expected: bool | None = None
    ) -> Verdict:
        """The verdict on these attempts. Counts that differ are narrowed down by further runs."""

        def explain(counts: Mapping[str, int]) -> list[Finding]:
            return narrow(board, counts, self.count)

        return decide(board, task, attempts, expected, explain)

    def count(self, name: str, board: Board) -> int | None:
        attempt = self.contenders[name].attempt(board, Task.COUNT)
        attempt.close()
        return attempt.run.count


@contextmanager
def convene(
    backends: Iterable[str | BackendInfo], external: Iterable[str], settings: Settings
) -> Iterator[Panel]:
    """Bad names, options and commands are refused here, before any board is run."""
    backends, commands = list(backends), list(dict.fromkeys(external))
    if not 0 < len(backends) + len(commands) <= MAX_CONTENDERS:
        raise InputError(f"a comparison takes from 1 to {MAX_CONTENDERS} backends")
    with ExitStack() as stack:
        supervisor = stack.enter_context(Supervisor())
        own = []
        for backend in backends:
            own.append(BackendContender(backend, supervisor, settings))
            stack.callback(own[-1].close)
        contenders: dict[str, Contender] = {contender.entrant.name: contender for contender in own}
        for name, command in zip(names_for(commands), commands, strict=True):
            contenders[name] = ExternalContender(name, command, supervisor, settings)
        for contender in own:
            contender.check_options()
        yield Panel(contenders, settings)
