"""What a backend is, and what can be known about it without importing it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from nqsolve.board import Board, Placement
from nqsolve.errors import InputError
from nqsolve.wording import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Item = TypeVar("Item")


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

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        self.options = dict(options or {})
        self.jobs = jobs
        self.statistics: dict[str, int | float] = {}
        self.build_seconds = 0.0
        self.seen = 0  # how far `count` has got, to report if it is stopped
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
    def batches(self, board: Board) -> Iterator["NDArray[np.uint8]"]:
        """The solutions as arrays with one placement in each row."""

    @abstractmethod
    def count_classes(self, board: Board) -> int:
        """How many solutions differ under the board's own symmetries."""

    def solutions(self, board: Board) -> Iterator[Placement]:
        with closing_search(self.batches(board)) as batches:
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "family", self.family or self.name.partition(":")[0])

    def refusal(self, board: Board, task: Task) -> str | None:
        """Why this backend cannot take the job, or None if it can."""
        if task is not Task.FIRST and not self.exhaustive:
            return f"{self.name} finds one solution only, and cannot list or count them"
        if not board.is_empty and not self.constrained:
            return f"{self.name} takes no givens or blocked cells"
        if board.n > self.max_size:
            return f"{self.name} takes boards up to n = {self.max_size:,}"
        if task is not Task.FIRST and board.n > (self.max_enumerated or self.max_size):
            return f"{self.name} lists and counts solutions up to n = {self.max_enumerated:,}"
        return None


@contextmanager
def closing_search(search: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """Close a generator on the way out, so that its threads stop and its statistics are final."""
    try:
        yield search
    finally:
        if isinstance(search, Generator):
            search.close()
