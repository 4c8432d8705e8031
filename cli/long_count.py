"""What `count` does on the simd backend: progress, checkpoints, audits, clusters and estimates."""

import logging
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from nqsolve.cli.endings import run_to_end
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.outcome import Complete, Failed, Outcome
from nqsolve.solvers.backends.simd.backend import Simd, classes_among
from nqsolve.solvers.backends.simd.long_count.audit import audit
from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint
from nqsolve.solvers.backends.simd.long_count.cluster import Cluster
from nqsolve.solvers.backends.simd.long_count.estimate import FEWEST_SAMPLES, estimate
from nqsolve.solvers.backends.simd.long_count.pool import Pool, Threads
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import masks_of, settled
from nqsolve.solvers.backends.simd.planning import plan
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.running.search import Search
from nqsolve.wording import duration, plural


@dataclass
class Job:
    search: Search
    unique: bool
    checkpoint: Path | None
    audit: int | None
    scheduler: str | None
    disputed: int = 0  # how many units the audit contradicts

    def run(self) -> Outcome:
        board, backend = self.search.board, cast(Simd, self.search.backend)
        if (masks := settled(masks_of(board))) is None:
            if self.checkpoint and self.checkpoint.exists():  # it may be another board's
                Checkpoint(self.checkpoint, board, masks_of(board), Split()).close()
            return Complete(0)
        split, store = plan(masks), None
        with ExitStack() as opened:
            pool = opened.enter_context(closing(self._pool(backend.jobs)))
            if self.checkpoint:
                store = Checkpoint(self.checkpoint, board, masks, split)
                opened.callback(store.close)
                masks, split = store.masks, store.split
                if store.size:
                    tell(f"Resuming with {plural(store.size, 'finished unit')}.")
            # A long count can be audited on its way, without waiting for its end.
            early = store is not None and store.size >= (self.audit or 0)
            if store and early and (failure := self._audit(store)):
                return failure
            run = LongCount(masks, split, store)
            try:
                with closing(_ProgressLine()) as line:
                    total = backend.finish(run, pool, line.show)
            except KeyboardInterrupt:
                kept = "the same command resumes" if store else "--checkpoint would keep it"
                tell(f"About {min(run.share, 0.99):.0%} of the work is done; {kept}.")
                raise
            if store and not early and (failure := self._audit(store)):
                return failure
        return Complete(classes_among(total, board) if self.unique else total)

    def _pool(self, jobs: int) -> Pool:
        if self.scheduler is None:
            return Threads(jobs)
        logging.disable()  # Dask logs a traceback for each error that it also raises
        cluster = Cluster(self.scheduler)
        if not cluster.capacity():
            tell("The scheduler has no workers yet; waiting for one.")
        return cluster

    def _audit(self, store: Checkpoint) -> Failed | None:
        if not self.audit:
            return None
        wanted = min(self.audit, store.size)
        tell(f"Auditing {plural(wanted, 'unit')} with a plain search, which is far slower.")
        for unit, stored, found in audit(store.stored(), wanted):
            if stored != found:
                self.disputed += 1
                tell(f"Unit {unit} is stored as {stored}, and a plain search finds {found}.")
        if self.disputed:
            return Failed(f"the audit contradicts {plural(self.disputed, 'unit')}")
        tell("The audit agrees.")
        return None


def show_estimate(search: Search, timeout: float | None) -> Exit:
    def work() -> Outcome:
        if (masks := settled(masks_of(search.board))) is None:
            print("no time at all: this board has no solution")
        else:
            with closing(_ProgressLine()) as line:
                guess, jobs = estimate(masks, plan(masks), line.show_samples), search.backend.jobs
            print(f"about {duration(guess.seconds / jobs)} on {plural(jobs, 'thread')}")
            spread = 2 * guess.error / guess.seconds if guess.seconds else 0
            tell(f"From {plural(guess.samples, 'sampled unit')}; give or take {spread:.0%}.")
        return Complete(0)

    ending = run_to_end(work, int, timeout)
    if ending.status is not Exit.OK:
        tell(f"{ending.cause} before there was an estimate.")
    return ending.status


class _ProgressLine:
    """Rewritten in place on a terminal; one line a minute in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due = time.monotonic() + (1 if self._live else 60)
        self._shown = ""

    def show(self, run: LongCount) -> None:
        left = run.seconds_left()
        forecast = "timing the first units" if left is None else f"about {duration(left)} left"
        self._show(f"{min(run.share, 0.999):.1%} done, {forecast}, {run.seen:,} solutions so far")

    def show_samples(self, samples: int) -> None:
        self._show(f"Timing sample units: {samples} done, of at least {FEWEST_SAMPLES}")

    def _show(self, text: str) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (0.25 if self._live else 60)
        if self._live:
            self._rewrite(text[: look_of(sys.stderr).width - 1])
        else:
            tell(text)

    def close(self) -> None:
        if self._shown:
            self._rewrite("")

    def _rewrite(self, text: str) -> None:
        print(f"\r{text:<{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = text
