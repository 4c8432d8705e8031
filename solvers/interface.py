"""What a backend is, and what can be known about it without importing it."""

import re
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

from nqsolve.board import VARIATIONS, Board, Placement
from nqsolve.errors import InputError, WordedError
from nqsolve.wording import listed, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Item = TypeVar("Item")
PlacementArray: TypeAlias = "NDArray[np.uint8]"
"""An array with one placement in each row."""


class WrongAnswer(WordedError, RuntimeError):
    """A backend gave a placement that is not a solution, or a total that cannot be right."""


class Task(StrEnum):
    ALL = "all"
    COUNT = "count"
    FIRST = "first"


class Backend(ABC):
    """A solver. One object serves one search, and only `solutions` is required.

    It must let KeyboardInterrupt through promptly, since time limits arrive the same way.
    """

    option_names: tuple[str, ...] | None = ()
    """The KEY=VALUE options that it takes, or None if it checks them itself."""

    gives_least = True
    """Whether `representatives` includes each class's least member, so none need be remembered."""

    suspect = False
    """Whether it runs a user's model, whose totals are shown only if a built-in backend agrees."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "representatives" in vars(cls) and "gives_least" not in vars(cls):
            cls.gives_least = False

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        self.options = dict(options or {})
        self.jobs = jobs
        self.statistics: dict[str, int | float] = {}
        self.build_seconds = 0.0
        self.seen = 0  # how far `count` has got, to report if it is stopped
        self.bound: int | None = None  # it has shown that no placement has a higher value
        for key in self.options:
            if self.option_names is not None and key not in self.option_names:
                known = ", ".join(self.option_names) or "none"
                raise InputError(f"this backend has no option {quoted(key)} (it takes: {known})")

    @abstractmethod
    def solutions(self, board: Board) -> Iterator[Placement]:
        """Yield each solution once, lazily. Ending claims that there are no more.

        A search that ends without knowing that raises `GaveUp`.
        """

    def count(self, board: Board) -> int:
        with closing_search(self.solutions(board)) as placements:
            for _ in placements:
                self.seen += 1
        return self.seen

    def first(self, board: Board) -> Placement | None:
        with closing_search(self.solutions(board)) as placements:
            return next(placements, None)

    def improvements(self, board: Board) -> Iterator[Placement] | None:
        """Ever better placements of a board that optimises. Ending claims that the last is best.

        With None, it is asked for a `first` placement of one value after another.
        """
        return None

    def representatives(self, board: Board) -> Iterator[Placement]:
        """At least one solution of each class under the board's own symmetries, and none twice."""
        return self.solutions(board)

    @property
    def breaks_symmetry(self) -> bool:
        return type(self).representatives is not Backend.representatives

    def count_classes(self, board: Board) -> int | None:
        """How many such classes there are, or None to have them listed and counted."""
        return None

    def unsound(self, task: Task) -> str | None:
        """Why these options may lose or repeat solutions, if they may. No total is then shown."""
        return None

    def prepare(self, board: Board, task: Task) -> None:  # noqa: B027
        """Import or compile whatever should stay out of the solving time."""

    @contextmanager
    def building(self) -> Iterator[None]:
        """Count the time of this block as model building."""
        start = time.perf_counter()
        try:
            yield
        finally:
            self.build_seconds += time.perf_counter() - start


class BulkBackend(Backend):
    """A backend so fast that a Python object for each solution would be most of its cost."""

    @abstractmethod
    def batches(self, board: Board) -> Iterator[PlacementArray] | None:
        """The solutions, many at a time. A backend that may give None overrides `solutions`."""

    def solutions(self, board: Board) -> Iterator[Placement]:
        batches = self.batches(board)
        assert batches is not None
        with closing_search(batches):
            for batch in batches:
                yield from map(tuple, batch.tolist())


@dataclass(frozen=True)
class BackendInfo:
    """A backend's entry in the registry."""

    name: str  # NAME, or NAME:VARIANT
    target: str  # the class, as "module:Class"
    model: str = ""  # a sentence or two, for listings and reports
    max_size: int = 1_000
    max_enumerated: int | None = None  # a lower limit on n for listing and counting
    exhaustive: bool = True  # it can list every solution, and prove that there is none
    constrained: bool = True  # it honours givens and blocked cells
    library: str | None = None  # the distribution whose version is reported
    family: str = ""  # backends of one family count as one witness; NAME by default
    lists: bool = True  # False for a backend that only counts
    program: str | None = None  # an executable that it needs
    extra: str | None = None  # the optional part of nqsolve that installs `library`
    traced: bool = False  # it can report each step of its search
    long_counts: bool = False  # it is a LongCounter
    rules: Collection[str] = ()  # which of the VARIATIONS on the classic rules it takes
    max_puzzle: int = 64  # the most rows or columns under such rules
    posts_groups: Literal["never", "puzzles", "always"] = "never"  # when it uses the shared model
    arguments: tuple[str, ...] = ()  # for the class, after the options and the jobs

    def __post_init__(self) -> None:
        object.__setattr__(self, "family", self.family or self.name.partition(":")[0])

    @property
    def proves_none(self) -> bool:
        """Whether a search that ends with no solution shows that there is none."""
        return self.exhaustive

    def family_with(self, options: Mapping[str, str]) -> str:
        """The family, for a backend whose options choose the engine."""
        return self.family

    def unavailable(self) -> str | None:
        """What to install before it can run, or None. Any other library is tried by importing."""
        if self.program and not shutil.which(self.program):
            return f"{self.name} needs the program {self.program}: install it, and put it on PATH"
        if self.extra and self.library and installed_version(self.library) is None:
            how = f'pip install {self.library}, or pip install ".[{self.extra}]" in a checkout'
            return f"{self.name} is not installed: {how}"
        return None

    def refusal(self, board: Board, task: Task) -> str | None:
        """Why this backend cannot take the job, or None if it can."""
        if missing := self.unavailable():
            return missing
        if task is not Task.COUNT and not self.lists:
            return f"{self.name} only counts solutions, and cannot show any"
        if task is not Task.FIRST and not self.exhaustive:
            return f"{self.name} finds one solution only, and cannot list or count them"
        if (board.queens or board.blocked) and not self.constrained:
            return f"{self.name} takes no givens or blocked cells"
        if unknown := sorted(board.rules.variations.difference(self.rules)):
            return f"{self.name} does not take {listed(VARIATIONS[name] for name in unknown)}"
        if board.optimises and not (self.exhaustive and self.lists):
            return f"{self.name} cannot show that a placement is the best"
        if board.is_classic:
            return self.size_refusal(board, task)
        if max(board.n, board.width) > (limit := min(self.max_puzzle, self.max_size)):
            return f"{self.name} takes such puzzles with up to {limit} rows and columns"
        return None

    def shares_model(self, board: Board) -> bool:
        """Whether its answer on this board rests on the model that other backends use too."""
        return self.posts_groups == "always" or (
            self.posts_groups == "puzzles" and not board.is_classic
        )

    def size_refusal(self, board: Board, task: Task) -> str | None:
        if board.n > self.max_size:
            return f"{self.name} takes boards up to n = {self.max_size:,}"
        if task is not Task.FIRST and board.n > (self.max_enumerated or self.max_size):
            return f"{self.name} lists and counts solutions up to n = {self.max_enumerated:,}"
        return None


@cache
def installed_version(distribution: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version  # slow to import

    try:
        return version(distribution)
    except PackageNotFoundError:
        return None


@contextmanager
def closing_search(search: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """Close a generator on the way out, so that its threads stop and its statistics are final."""
    try:
        yield search
    finally:
        if isinstance(search, Generator):
            search.close()


def program_version(program: str) -> str | None:
    """The first version number that `--version` prints, or None if there is none to be had."""
    import subprocess  # slow to import

    try:
        asked = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"[0-9]+(?:\.[0-9]+)+", asked.stdout)
    return found[0].decode() if found else None


def whole_option(options: Mapping[str, str], key: str) -> int:
    """A number such as a seed, or 0 if the option is absent."""
    text = options.get(key, "0")
    if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) < 2**32):
        raise InputError(f"{key} must be a whole number below 2^32, not {quoted(text)}")
    return int(text)


def named_option(options: Mapping[str, str], key: str, names: Collection[str]) -> str:
    """One of `names`, in any case. The first of them is the default."""
    text = options.get(key, next(iter(names)))
    if text.lower() not in names:
        raise InputError(f"{key} must be one of {', '.join(names)}, not {quoted(text)}")
    return text.lower()
