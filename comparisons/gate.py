"""The gate for a solver's CI: whether named solvers were confirmed on every board."""

from collections.abc import Iterable, Iterator, Sequence

from nqsolve.comparisons.results import BoardResult, Results, SolverInfo
from nqsolve.errors import InputError
from nqsolve.outcome import Failed, Skipped
from nqsolve.wording import listed, plural, printable, quoted

_BOARDS_SHOWN = 5


def solvers_named(names: Iterable[str], infos: Sequence[SolverInfo]) -> tuple[str, ...]:
    """A name is a solver's own, or the backend or short name that a whole sweep shares."""
    found: list[str] = []
    for name in names:
        exact = [info.name for info in infos if name == info.name]
        shared = [info.name for info in infos if name.lower() in _other_names(info)]
        if not (exact or shared):
            known = printable(listed((info.name for info in infos), 8))
            raise InputError(f"no solver here is called {quoted(name)}: the names are {known}")
        found += exact or shared
    return tuple(dict.fromkeys(found))


def _other_names(info: SolverInfo) -> set[str]:
    script = info.name.partition(":")[2] if info.program else None
    return {name.lower() for name in (info.name, info.short_name, info.backend, script) if name}


def shortfalls(results: Results, solvers: Iterable[str]) -> Iterator[str]:
    """Lines that say where each of these solvers was not confirmed. There are none if all were."""
    for name in solvers:
        failing = [board for board in results.boards if not is_confirmed(board, name)]
        if failing or not results.boards:
            total = plural(len(results.boards), "board")
            yield printable(f"{name} was not confirmed on {len(failing):,} of {total}:")
        for board in failing[:_BOARDS_SHOWN]:
            yield printable(f"  {board.name}: {why_unconfirmed(board, name)}")
        if failing[_BOARDS_SHOWN:]:
            yield f"  and {len(failing) - _BOARDS_SHOWN:,} more"


def is_confirmed(board: BoardResult, name: str) -> bool:
    return {run.sound for run in board.runs_of(name)} == {True}


def why_unconfirmed(board: BoardResult, name: str) -> str:
    for finding in board.verdict.findings:
        if finding.backend == name:
            shown = [witness.placement for witness in finding.witnesses if witness.placement]
            return f"it {finding.message}" + (f", such as {shown[0]}" if shown else "")
    for run in board.runs_of(name):
        match run.outcome:
            case Failed(why) | Skipped(why):
                return f"{run.ending}: {why}"
        if not run.finished:
            return run.ending + (f": {run.detail}" if run.detail else "")
    return board.verdict.message
