"""The one progress display: a bar on a terminal, and in a log a line a minute if asked."""

import sys
import time
from typing import TYPE_CHECKING, Self

from nqsolve.cli.output.console import tell
from nqsolve.progress import Progress
from nqsolve.wording import printable

if TYPE_CHECKING:
    import rich.progress

_LOG_SECONDS = 60


class ProgressBar(Progress):
    """rich is imported only when there is a stage to draw."""

    def __init__(self, logged: bool = False) -> None:
        self._bar: rich.progress.Progress | None = None
        self.done = 0.0
        self._log_due = time.monotonic() + _LOG_SECONDS if logged else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def start(self, total: float | None, noun: str = "") -> None:
        self.__exit__()
        self.done = 0
        if sys.stderr.isatty():
            self._bar = _bar(noun)
            self._task = self._bar.add_task("", total=total)
            self._bar.start()

    def advance(self, steps: float = 1) -> None:
        self.done += steps
        if self._bar:
            self._bar.advance(self._task, steps)

    def show(self, activity: str) -> None:
        if self._bar:
            self._bar.update(self._task, description=printable(activity))
        elif self._log_due and time.monotonic() >= self._log_due:
            self._log_due = time.monotonic() + _LOG_SECONDS
            tell(activity)

    def note(self, sentence: str) -> None:
        tell(sentence)  # rich prints it above the bar


def _bar(noun: str) -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
    from rich.table import Column

    activity = Column(no_wrap=True, overflow="crop", ratio=1)
    console = Console(stderr=True)
    console.width = max(10, console.width - 3)  # an echoed ^C must not wrap the line
    return Progress(
        BarColumn(bar_width=20 if noun else 10),
        *([MofNCompleteColumn(), TextColumn(noun)] if noun else []),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=activity),
        console=console,
        expand=True,
        transient=True,
        refresh_per_second=4,  # drawing takes CPU time from the runs that are being measured
        redirect_stdout=False,
    )
