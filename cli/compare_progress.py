"""The progress bar of `compare` and `fuzz`. It shows only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column

from nqsolve.errors import printable


class Bar:
    def __init__(self, progress: Progress, total: int | None) -> None:
        self._progress = progress
        self._task = progress.add_task("", total=total)

    def show(self, activity: str) -> None:
        if not self._progress.disable:
            self._progress.update(self._task, description=printable(activity))

    def advance(self) -> None:
        if not self._progress.disable:
            self._progress.advance(self._task)


@contextmanager
def progress_bar(total: int | None) -> Iterator[Bar]:
    activity = Column(no_wrap=True, overflow="crop", ratio=1)
    console = Console(stderr=True)
    console.width = max(10, console.width - 3)  # an echoed ^C must not wrap the line
    progress = Progress(
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TextColumn("boards"),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=activity),
        console=console,
        disable=not sys.stderr.isatty(),
        expand=True,
        transient=True,
        refresh_per_second=4,  # drawing takes CPU time from the runs that are being measured
        redirect_stdout=False,
    )
    with progress:
        yield Bar(progress, total)
