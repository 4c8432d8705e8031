"""The public function that fuzzes solvers, and the choice of backends to check them against."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random, randrange

from nqsolve.board import CLASSIC, Board, Rules, as_board
from nqsolve.comparisons.crosscheck.programs.commands import Program, programs_of
from nqsolve.comparisons.crosscheck.programs.submissions import Pattern
from nqsolve.comparisons.crosscheck.settings import settings_for, whole_within
from nqsolve.comparisons.crosscheck.solvers import BackendLike, choices_of, start_solvers
from nqsolve.comparisons.findings import CellKind
from nqsolve.comparisons.fuzzing import DEFAULT_MAX_SIZE, MAX_SIZE
from nqsolve.comparisons.fuzzing.boards import ANY, VARIED, BoardKinds
from nqsolve.comparisons.fuzzing.fuzzer import Fuzzer
from nqsolve.comparisons.fuzzing.laws import Tasks
from nqsolve.comparisons.fuzzing.result import FuzzResult
from nqsolve.comparisons.results import Settings
from nqsolve.errors import InputError, Setting
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import Choice, choose, load_plugin, plugin_names
from nqsolve.solvers.interface import Task
from nqsolve.wording import quoted

REFERENCE = "backtrack"


def fuzz(
    backends: BackendLike | Iterable[BackendLike] | None = None,
    *,
    external: str | Iterable[str] = (),
    each: Pattern | Iterable[Pattern] = (),
    ignore_exit_status: bool = False,
    ignore: str | Iterable[str] = (),
    allow: Pattern | Iterable[Pattern] = (),
    trust: bool = False,
    task: str | None = None,
    unique: bool = False,
    runs: int = 200,
    seed: int | None = None,
    max_size: int | None = None,
    size: int | None = None,
    cells: str | None = None,
    rules: Rules | str | None = None,
    replay: Board | int | None = None,
    timeout: float | None = 10.0,
    memory: int | None = None,
    jobs: int = 1,
) -> FuzzResult:
    """Look for a fault on `runs` random boards, and shrink it to a minimal one.

    `rules` are those of every board, or the names of rules to draw for each: "regions,stars".
    With `replay`, check every law on that one board instead. A fault is a result, not an exception.
    """
    settings = settings_for(task or "all", 1, timeout, memory, jobs, unique=unique)
    runs, kinds = (
        whole_within("runs", runs, 1, 10**9),
        board_kinds(
            max_size,
            size,
            cells,
            unique,
            *((rules, None) if isinstance(rules, Rules) else (CLASSIC, rules)),
        ),
    )
    programs = programs_of(
        external, each, ignore_exit_status, ignore, allow=allow, trust=trust, lists=task == Task.ALL
    )
    asked = settings.task if task else None
    with start_fuzzer(backends, programs, settings, seed, asked, kinds) as fuzzer:
        result = fuzzer.search(runs) if replay is None else fuzzer.replay(as_board(replay))
    if result.interrupted:
        raise KeyboardInterrupt
    return result


def board_kinds(
    max_size: int | None,
    size: int | None,
    cells: str | None,
    unique: bool,
    rules: Rules = CLASSIC,
    varied: str | None = None,
) -> BoardKinds:
    names = frozenset(varied.lower().replace(",", " ").split() if varied else ())
    if unknown := names.difference(VARIED):
        raise InputError(
            Setting("rules"), f" takes {', '.join(VARIED)}, not {quoted(min(unknown))}"
        )
    if size is not None and max_size is not None:
        raise InputError("give ", Setting("size"), " or ", Setting("max_size"), ", not both")
    if cells is not None and cells not in list(CellKind):
        raise InputError(Setting("cells"), f" is given or blocked, not {quoted(cells)}")
    if size is None:
        usual = DEFAULT_MAX_SIZE
        if "stars" in names or rules.stars > 1:  # k stars need 4k rows
            usual = min(MAX_SIZE, 4 * max(rules.stars, 2) + 1)
        elif (names | rules.variations) - {"regions"}:  # these have far more solutions
            usual = 6
        largest = usual if max_size is None else max_size
        sizes = range(1, whole_within("max_size", largest, 1, MAX_SIZE) + 1)
    else:
        size = whole_within("size", size, 1, MAX_SIZE)
        sizes = range(size, size + 1)
    kinds = BoardKinds(sizes, CellKind(cells) if cells else None, unique, rules, names)
    kinds.draw(Random(0), sizes[0])  # which refuses rules that do not go together
    return kinds


@contextmanager
def start_fuzzer(
    backends: BackendLike | Iterable[BackendLike] | None,
    programs: Sequence[Program],
    settings: Settings,
    seed: int | None,
    task: Task | None,
    kinds: BoardKinds,
) -> Iterator[Fuzzer]:
    seed = randrange(10**6) if seed is None else whole_within("seed", seed, 0)
    choices = choices_of(complete_backends(kinds) if backends is None else backends)
    choices = _with_a_check(choices, programs)
    with start_solvers(choices, programs, settings) as solvers:
        named = zip(solvers.by_name, choices, strict=False)  # the backends come first
        counters = {name: Task.COUNT for name, choice in named if choice and not choice.info.lists}
        yield Fuzzer(solvers, seed, Tasks(task, lesser=counters), kinds)


def complete_backends(kinds: BoardKinds | None = None) -> list[str]:
    """One available backend of each family that lists solutions, plug-ins included."""
    infos = list(BUILT_IN)
    for name in plugin_names():
        with suppress(InputError):
            infos.append(load_plugin(name))
    sample = Board(1, blocked=[(0, 0)])
    if kinds and kinds.are_puzzles and ANY not in kinds.varied:
        sample = kinds.draw(Random(0), kinds.sizes[0])
    families: dict[str, str] = {}
    for info in infos:
        if not info.refusal(sample, Task.ALL) and (info.rules or not (kinds and kinds.are_puzzles)):
            families.setdefault(info.family, info.name)
    return list(families.values())


def _with_a_check(choices: list[Choice | None], programs: Sequence[Program]) -> list[Choice | None]:
    """Alone, a solver can only contradict itself, so it gets a backend of a second family."""
    for info in (choice.info for choice in choices if choice):
        if not info.exhaustive:
            raise InputError(f"fuzz needs backends that list or count: {info.name} does neither")
    families = {choice.family for choice in choices if choice}
    if not families and programs:
        choices, families = [*choices, choose("constraint")], {"constraint"}
    # A program that is skipped on most boards, or is the backend's own engine, is no check on it.
    checks = [p.sees_whole_board and p.engine not in families for p in programs]
    if len(families) > 1 or (checks and all(checks)):
        return choices
    return [*choices, choose("constraint" if REFERENCE in families or not families else REFERENCE)]
