"""One search: choose the backend, and check what it gives."""

import operator
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, cast

from nqsolve.board import Board, Placement, whole
from nqsolve.checking.published_counts import published_count
from nqsolve.checking.rules import obstacle, violation
from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.errors import GaveUp, InputError, Setting
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.choosing import auto
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import AUTO, Choice, choose, is_auto
from nqsolve.solvers.interface import (
    Backend,
    BackendInfo,
    BulkBackend,
    PlacementArray,
    Task,
    WrongAnswer,
    closing_search,
)
from nqsolve.solvers.running.long_count import LongCounter, LongCountOptions
from nqsolve.wording import listed, printable, quoted

if TYPE_CHECKING:
    from nqsolve.solvers.running.optimum import Best, Optimiser

MAX_JOBS = 1024
_FEW = 100_000
_COVER = ". To check its symmetry breaking, use compare with ", Setting("cover")


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def choices_for(backend: str, board: Board, task: Task) -> list[Choice]:
    """The backends to try in turn: the one named, or auto's plan."""
    if not isinstance(backend, str):
        raise InputError(f"backend must be one backend's name, not {quoted(backend)}")
    return auto.plan(board, task) if is_auto(backend) else [choose(backend)]


def counting_search(
    board: Board,
    backend: str,
    jobs: int | None,
    options: LongCountOptions,
    progress: Progress = SILENT,
) -> "Search":
    """A count, on a backend that can honour the options."""
    able = [info.name for info in BUILT_IN if info.long_counts]
    if options.asked and not board.is_classic:
        raise InputError(options.asked, " is only for counts under the classic rules")
    by_auto = options.asked and isinstance(backend, str) and is_auto(backend)
    search = Search(board, able[0] if by_auto else backend, Task.COUNT, jobs)
    if isinstance(search.backend, LongCounter):
        search.backend.long_count, search.backend.progress = options, progress
    elif options.asked:
        raise InputError(options.asked, f" works only with the {listed(able)} backend")
    return search


class UncheckedSearch:
    """The backend's answers as it gives them, for a caller that checks them itself."""

    _streams_classes = False  # a solver under test may give any one member of each class

    def __init__(self, board: Board, choices: Sequence[Choice], task: Task, jobs: int) -> None:
        self.board, self.task, self._jobs = board, task, jobs
        self.choice, *fallbacks = choices
        if not board.is_classic and (refusal := BackendInfo.refusal(self.choice.info, board, task)):
            raise InputError(refusal)  # whatever a plug-in's own refusal says
        self.backend: Backend = self.choice.create(jobs)
        if board.optimises:
            from nqsolve.solvers.running.optimum import Optimiser

            self.backend, fallbacks = Optimiser(self.backend), []
        self.build_seconds = 0.0  # of the backends that gave up
        self._fallbacks: Iterator[tuple[Choice, Backend]] = ((c, c.create(jobs)) for c in fallbacks)
        self._seen = 0

    @property
    def seen(self) -> int:
        """How many solutions, or classes, it has met so far."""
        return self._seen or int(self.backend.seen)

    @property
    def best(self) -> "Best | None":
        """On a board that optimises, how far it has got."""
        if not self.board.optimises:
            return None
        return cast("Optimiser", self.backend).best(self.board)

    def prepare(self) -> None:
        """Import and compile now, to keep that out of the solving time."""
        fallbacks = list(self._fallbacks)
        self._fallbacks = iter(fallbacks)
        for _, backend in (self.choice, self.backend), *fallbacks:
            backend.prepare(self.board, self.task)

    def first(self) -> Placement | None:
        try:
            placement = self.backend.first(self.board)
            if placement is None and not self.choice.info.proves_none:
                raise GaveUp("it found nothing, and its search is not exhaustive")
        except GaveUp:
            if (fallback := next(self._fallbacks, None)) is None:
                raise
            self.build_seconds += self.backend.build_seconds
            self.choice, self.backend = fallback
            return self.first()
        return placement

    def placements(self, unique: bool = False, few: bool = False) -> Iterator[Placement]:
        """With `unique`, at least one of each class. `few` says that the caller will soon stop."""
        breaks = unique and self.board.is_classic  # a backend knows only the classic symmetries
        return (self.backend.representatives if breaks else self.backend.solutions)(self.board)

    def batches(self, unique: bool = False) -> Iterator[PlacementArray] | None:
        """The same as arrays, if the backend has them in that form."""
        if not isinstance(self.backend, BulkBackend) or (unique and self.backend.breaks_symmetry):
            return None
        return self.backend.batches(self.board) if self.board.is_classic else None

    def count(self, unique: bool = False) -> int:
        if not unique or self.backend.suspect:
            count = self.backend.count(self.board)
        elif (
            self.board.is_classic
            and (classes := self.backend.count_classes(self.board)) is not None
        ):
            count = classes
        elif not self.choice.info.lists:
            raise InputError(f"{self.choice.name} only counts, so it cannot tell classes apart")
        else:
            count = sum(1 for _ in self._classes(few=not self._streams_classes))
        if operator.index(count) < 0:
            raise WrongAnswer(f"it counted {count} solutions")
        return operator.index(count)

    def _classes(self, few: bool) -> Iterator[Placement]:
        symmetries, given = symmetries_of(self.board), set[Placement]()
        # Remembering classes takes memory, but a class's least member may come late, or never.
        remember = few or not self.backend.gives_least
        with closing_search(UncheckedSearch.placements(self, unique=True)) as found:
            for placement in found:
                least = representative(
                    placement := self._checked(placement), symmetries, self.board
                )
                if least in given if remember else least != placement:
                    continue
                if remember:
                    given.add(least)
                self._seen += 1
                yield least

    def _checked(self, placement: Placement) -> Placement:
        if fault := violation(self.board, placement):
            raise WrongAnswer(f"it gave a placement that is not a solution: {fault.message}")
        return tuple(placement)


class Search(UncheckedSearch):
    """A search whose answers can be shown. Bad requests are refused here, before any search."""

    _streams_classes = True

    def __init__(self, board: Board, backend: str, task: Task, jobs: int | None = None) -> None:
        if jobs is not None and not 1 <= (jobs := whole(jobs, "jobs")) <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
        choices = choices_for(backend, board, task)
        if refusal := choices[0].info.refusal(board, task):
            raise InputError(refusal)
        super().__init__(board, choices, task, jobs or all_cores())
        self.chosen_by_auto = is_auto(backend)
        self.obstacle = obstacle(board)

    def first(self) -> Placement | None:
        if self.obstacle:
            return None
        if (placement := super().first()) is not None:
            if self.board.optimises:
                self._refuse_unsound()
            return self._checked(placement)
        self._vouch_for(0, unique=False, recount=False)
        if (self.backend.suspect or self._is_plugged_in) and (
            lost := Search(self.board, AUTO, Task.FIRST).first()
        ):
            shown = printable(str(list(lost)), 200)
            who, advice = ("the model", _COVER) if self.backend.suspect else ("it", ())
            raise WrongAnswer(f"{who} finds nothing, but {shown} is a solution", *advice)
        return None

    def placements(self, unique: bool = False, few: bool = False) -> Iterator[Placement]:
        if self.obstacle:
            return
        if self.backend.suspect:
            yield from self._confirmed(unique)
            return
        if self.board.optimises:  # each placement is called the best as soon as it is given
            self._refuse_unsound()
        total = 0
        with closing_search(self._classes(few) if unique else super().placements()) as found:
            for placement in found if unique else map(self._checked, found):
                total += 1
                yield placement
        self._vouch_for(total, unique)

    def batches(self, unique: bool = False) -> Iterator[PlacementArray] | None:
        arrays = None if self.obstacle or unique else super().batches()
        return None if arrays is None else self._checked_arrays(arrays)

    def count(self, unique: bool = False) -> int:
        # A checkpoint is opened even so, because it may be another board's.
        saves = isinstance(self.backend, LongCounter) and self.backend.long_count.checkpoint
        if self.obstacle and not saves:
            return 0
        self._refuse_unsound()
        if self.backend.suspect:
            return sum(1 for _ in self._confirmed(unique))
        self._vouch_for(total := super().count(unique), unique)
        return total

    def _confirmed(self, unique: bool) -> Iterator[Placement]:
        """All that a user's model gives. It ends only if that is each solution, or class, once."""
        symmetries, given, classes = symmetries_of(self.board), set[Placement](), set[Placement]()
        with closing_search(self.backend.solutions(self.board)) as found:
            for placement in map(self._checked, found):
                least = representative(placement, symmetries, self.board)
                if placement in given:
                    raise WrongAnswer("the model gives a solution twice")
                if unique and least in classes:
                    raise WrongAnswer("the model gives two solutions of one class", *_COVER)
                given.add(placement)
                classes.add(least)
                self._seen += 1
                yield placement
        if len(given) != (total := self._second_count(unique)):
            noun = "symmetry classes" if unique else "solutions"
            fault = f"the model gives {len(given):,} of the {total:,} {noun}"
            if not unique and len(classes) == self._second_count(unique=True):
                raise WrongAnswer(f"{fault}, and loses only symmetric ones", *_COVER)
            raise WrongAnswer(fault)

    def _second_count(self, unique: bool) -> int:
        if (published := published_count(self.board, unique)) is not None:
            return published
        return Search(self.board, AUTO, Task.COUNT, self._jobs).count(unique)

    def _checked_arrays(self, arrays: Iterator[PlacementArray]) -> Iterator[PlacementArray]:
        from nqsolve.checking.compiled_rules import BulkCheck

        check, total = BulkCheck(self.board) if self.board.n <= 32 else None, 0
        with closing_search(arrays):
            for array in arrays:
                if check is None or check.first_invalid(array) is not None:
                    for placement in array.tolist():
                        self._checked(placement)  # raises, and names the fault
                total += len(array)
                yield array
        self._vouch_for(total, unique=False)

    def _vouch_for(self, total: int, unique: bool, recount: bool = True) -> None:
        """Raise rather than present a total that is known to be unsound."""
        self._refuse_unsound()
        if (published := published_count(self.board, unique)) not in (None, total):
            raise WrongAnswer(f"its total differs from the published count of {published:,}")
        if published is None and recount and self._is_plugged_in and self._refutes(total, unique):
            raise WrongAnswer("its total differs from a built-in backend's: compare shows where")

    @property
    def _is_plugged_in(self) -> bool:
        return not any(self.choice.info is info for info in BUILT_IN)

    def _refutes(self, total: int, unique: bool) -> bool:
        """A small total takes no more work to refute than to reach, however large the right one."""
        if total > _FEW:
            return self._second_count(unique) != total
        with closing_search(Search(self.board, AUTO, Task.ALL).placements(unique, True)) as found:
            return sum(1 for _ in islice(found, total + 1)) != total

    def _refuse_unsound(self) -> None:
        if reason := self.backend.unsound(self.task):
            raise GaveUp(reason)
