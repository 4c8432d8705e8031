"""The loop over a comparison's boards: which still need to run, and which solvers to skip."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nqsolve.comparisons.crosscheck.one_board import BoardChecker, BoardTask
from nqsolve.comparisons.crosscheck.parallel import BoardPool, check_in_batches
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.gate import is_users
from nqsolve.comparisons.records.writer import Recorder
from nqsolve.comparisons.results import BoardResult, PendingBoard, Run
from nqsolve.outcome import Complete, Failed, Stopped, StopReason
from nqsolve.packed_board import PackedBoard
from nqsolve.progress import Progress

MAX_GALLERIES = 24


class CrossCheck:
    def __init__(
        self,
        boards: Sequence[PendingBoard],
        solvers: SolverGroup,
        recorder: Recorder,
        progress: Progress,
    ) -> None:
        self.reused = 0  # boards taken whole from the record
        self._boards, self._solvers = boards, solvers
        self._recorder, self._progress = recorder, progress
        self._results: dict[tuple[str, PackedBoard], BoardResult] = {}
        self._timeouts: dict[str, list[int]] = {name: [] for name in solvers.by_name}
        self._galleries = 0

    @property
    def results(self) -> tuple[BoardResult, ...]:
        """The boards finished so far, in the order in which they were given."""
        found = (self._results.get((board.name, board.packed)) for board in self._boards)
        return tuple(filter(None, found))

    def run_all(self, pool: BoardPool | None = None) -> None:
        self._progress.start(len(self._boards), "boards")
        if pool is None:
            checker = BoardChecker(self._solvers, self._recorder, self._progress)
            for task in self._tasks(self._boards):
                self._add(task.pending, checker.check(task))
            return
        # Whether a size is skipped depends on the sizes before it, so those go one at a time.
        settings = self._solvers.settings
        may_skip = settings.timeout and settings.skip_after
        for board in self._boards:
            if may_skip and board.is_size:
                self._run_in(pool, [board])
        self._run_in(pool, (board for board in self._boards if not (may_skip and board.is_size)))

    def _run_in(self, pool: BoardPool, boards: Iterable[PendingBoard]) -> None:
        """One board under way is always open in the record, so that a cut record shows it."""
        under_way: dict[PendingBoard, BoardTask] = {}
        opened: PendingBoard | None = None

        def keep_one_open() -> None:
            nonlocal opened
            if under_way and opened not in under_way:
                opened = next(reversed(under_way))
                self._recorder.board(opened)
                self._recorder.runs(under_way[opened].kept)

        def begun(task: BoardTask) -> BoardTask:
            under_way[task.pending] = task
            keep_one_open()
            return task

        for task, result in check_in_batches(map(begun, self._tasks(boards)), pool):
            if self._galleries >= MAX_GALLERIES:
                result = replace(result, gallery=None)
            self._recorder.board(task.pending)
            self._recorder.runs(result.runs)
            self._recorder.verdict(result.verdict, result.gallery)
            self._add(task.pending, result)
            del under_way[task.pending]
            keep_one_open()

    def _tasks(self, boards: Iterable[PendingBoard]) -> Iterator[BoardTask]:
        for pending in boards:
            saved = self._recorder.saved.pop((pending.name, pending.packed), None)
            if saved and not saved.verdict.stopped_by and saved.expected == pending.expected:
                self.reused += 1
                self._add(pending, saved)
            else:
                kept = [run for run in saved.runs if self._is_faultless(run)] if saved else []
                skips = self._skips(pending.packed.n) if pending.is_size else {}
                yield BoardTask(pending, kept, skips, self._galleries < MAX_GALLERIES)

    def _add(self, pending: PendingBoard, result: BoardResult) -> None:
        self._results[pending.name, pending.packed] = result
        self._galleries += result.gallery is not None
        self._progress.advance()
        if pending.is_size:
            self._note_timeouts(result)

    def _note_timeouts(self, result: BoardResult) -> None:
        """Keep the rising sizes on which each solver has timed out since it last finished."""
        finished = {run.backend for run in result.runs if run.finished}
        late = {run.backend for run in result.runs if run.stopped_by is StopReason.TIME}
        for name, sizes in self._timeouts.items():
            if name in finished:
                sizes.clear()
            elif name in late:
                sizes[:] = [*(n for n in sizes if n < result.n), result.n]

    def _skips(self, n: int) -> dict[str, str]:
        return {
            name: f"it timed out at n = {' and '.join(map(str, sizes[-2:]))}"
            for name, sizes in self._timeouts.items()
            if 0 < self._solvers.settings.skip_after <= len(sizes) and n > sizes[-1]
        }

    def _is_faultless(self, run: Run) -> bool:
        """Whether a saved run is known to have given nothing invalid and nothing twice."""
        if is_users(self._solvers.by_name[run.backend].info):  # it may have changed since
            return False
        # A total of classes need not be how many boards it gave.
        counts_its_boards = not self._solvers.settings.classes
        match run.outcome:
            case Stopped(StopReason.DISK) | Failed():
                return False
            case Complete(total) | Stopped(_, total) if run.valid is not None:
                return counts_its_boards and run.valid == total
        return True
