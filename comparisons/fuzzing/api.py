"""The public function that fuzzes solvers, and the choice of backends to check them against."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import randrange

from nqsolve.board import Board, as_board
from nqsolve.comparisons.crosscheck.programs import takes_file
from nqsolve.comparisons.crosscheck.settings import settings_for, whole_within
from nqsolve.comparisons.crosscheck.solvers import (
    BackendLike,
    choices_of,
    commands_of,
    start_solvers,
)
from nqsolve.comparisons.fuzzing import MAX_SIZE
from nqsolve.comparisons.fuzzing.fuzzer import Fuzzer, FuzzResult
from nqsolve.comparisons.results import Settings
from nqsolve.errors import InputError
from nqsolve.solvers.catalog import BUILT_IN
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import Choice, choose, load_plugin, plugin_names

REFERENCE = "backtrack"


def fuzz(
    backends: BackendLike | Iterable[BackendLike] | None = None,
    *,
    external: str | Iterable[str] = (),
    runs: int = 200,
    seed: int | None = None,
    max_size: int = 7,
    replay: Board | int | None = None,
    timeout: float | None = 10.0,
    memory: int | None = None,
    jobs: int = 1,
) -> FuzzResult:
    """Look for a fault on `runs` random boards, and shrink it to a minimal one.

    With `replay`, check every law on that one board instead. A fault is a result, not an exception.
    """
    settings = settings_for("all", 1, timeout, memory, jobs)
    runs, max_size = (
        whole_within("runs", runs, 1, 10**9),
        whole_within("max_size", max_size, 1, MAX_SIZE),
    )
    with start_fuzzer(backends, commands_of(external), settings, seed) as fuzzer:
        result = (
            fuzzer.search(runs, max_size) if replay is None else fuzzer.replay(as_board(replay))
        )
    if result.interrupted:
        raise KeyboardInterrupt
    return result


@contextmanager
def start_fuzzer(
    backends: BackendLike | Iterable[BackendLike] | None,
    commands: Sequence[str],
    settings: Settings,
    seed: int | None,
) -> Iterator[Fuzzer]:
    seed = randrange(10**6) if seed is None else whole_within("seed", seed, 0)
    choices = choices_of(complete_backends() if backends is None else backends)
    with start_solvers(_with_a_check(choices, commands), commands, settings) as solvers:
        yield Fuzzer(solvers, seed)


def complete_backends() -> list[str]:
    """One available backend of each family that lists solutions, plug-ins included."""
    infos = list(BUILT_IN)
    for name in plugin_names():
        with suppress(InputError):
            infos.append(load_plugin(name))
    families: dict[str, str] = {}
    for info in infos:
        if not info.refusal(Board(1, blocked=[(0, 0)]), Task.ALL):
            families.setdefault(info.family, info.name)
    return list(families.values())


def _with_a_check(choices: list[Choice | None], commands: Sequence[str]) -> list[Choice | None]:
    """Alone, a solver can only contradict itself, so it gets a backend of a second family."""
    for info in (choice.info for choice in choices if choice):
        if not (info.exhaustive and info.lists):
            raise InputError(f"fuzz needs backends that list every solution: {info.name} does not")
    families = {choice.family for choice in choices if choice}
    # A program that takes only n is skipped on most boards, so it is no second family.
    if len(families) + sum(map(takes_file, commands)) > 1:
        return choices
    return [*choices, choose("constraint" if REFERENCE in families or not families else REFERENCE)]
