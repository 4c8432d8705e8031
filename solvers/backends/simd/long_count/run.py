"""A long count with what was asked for around it: a checkpoint, an audit, a cluster."""

from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from nqsolve.board import Board
from nqsolve.solvers.backends.simd.count_unit import memory_needed
from nqsolve.solvers.backends.simd.long_count.estimate import estimate
from nqsolve.solvers.backends.simd.long_count.pools import (
    Cluster,
    Pool,
    Threads,
    default_memory,
    require_memory,
)
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import Masks, masks_of, settled
from nqsolve.solvers.backends.simd.planning import plan
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.running.long_count import AuditFailure, Estimate, LongCounter
from nqsolve.wording import duration, megabytes, plural

if TYPE_CHECKING:
    from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint


def count_in_units(board: Board, counter: LongCounter) -> int:
    options, progress = counter.long_count, counter.progress
    if options.checkpoint:
        from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint
    if (masks := settled(masks_of(board))) is None:
        if options.checkpoint and options.checkpoint.exists():  # it may be another board's
            Checkpoint(options.checkpoint, board, masks_of(board), Split()).close()
        return 0
    with counter.building():
        split, store = plan(masks), None
    with ExitStack() as opened:
        # The pool comes first, so that a count that cannot start leaves no new file.
        resumed = options.checkpoint is not None and options.checkpoint.exists()
        pool = None if resumed else opened.enter_context(closing(_pool(masks, split, counter)))
        if options.checkpoint:
            store = Checkpoint(options.checkpoint, board, masks, split)
            opened.callback(store.close)
            masks, split = store.masks, store.split
            if store.size:
                progress.note(f"Resuming with {plural(store.size, 'finished unit')}.")
        pool = pool or opened.enter_context(closing(_pool(masks, split, counter)))
        # A long count can be audited on its way, without waiting for its end.
        early = store is not None and store.size >= (options.audit or 0)
        if store and options.audit and early:
            _audit(store, options.audit, counter)
        total = _finish(LongCount(masks, split, store), pool, counter)
        if store and options.audit and not early:
            _audit(store, options.audit, counter)
    return total


def estimate_in_units(board: Board, counter: LongCounter) -> Estimate:
    if (masks := settled(masks_of(board))) is None:
        return Estimate(0, 0, 0)

    def show(done: int) -> None:
        counter.progress.show(f"Sampling the count: {plural(done, 'sample')} so far")

    split = plan(masks)
    threads, memory_each = _threads(masks, split, counter)
    counter.progress.start(None)
    return replace(estimate(masks, split, show, memory_each), threads=threads)


def _threads(masks: Masks, split: Split, counter: LongCounter) -> tuple[int, int]:
    """How many threads to run, and the bytes for each."""
    memory, needed = counter.long_count.memory or default_memory(), memory_needed(masks, split)
    require_memory(memory, needed)
    threads = min(counter.jobs, memory // needed)
    if threads < counter.jobs:
        counter.progress.note(
            f"Using {plural(threads, 'thread')} of {counter.jobs}: each needs "
            f"{megabytes(needed)}, and the count may use {megabytes(memory)}."
        )
    return threads, memory // threads


def _pool(masks: Masks, split: Split, counter: LongCounter) -> Pool:
    options = counter.long_count
    if options.scheduler is None:
        return Threads(*_threads(masks, split, counter))
    cluster = Cluster(options.scheduler, options.memory, memory_needed(masks, split))
    if not cluster.capacity():
        counter.progress.note("The scheduler has no workers yet; waiting for one.")
    return cluster


def _finish(run: LongCount, pool: Pool, counter: LongCounter) -> int:
    progress, shown = counter.progress, 0.0

    def show(_: LongCount) -> None:
        nonlocal shown
        left = run.seconds_left()
        forecast = "timing the first units" if left is None else f"about {duration(left)} left"
        progress.advance(run.share - shown)
        progress.show(
            f"{min(run.share, 0.999):.1%} done, {forecast}, {run.seen:,} solutions so far"
        )
        shown = run.share

    progress.start(1)
    try:
        return run.run(pool, show)
    except KeyboardInterrupt:
        saved = counter.long_count.checkpoint
        kept = "the same command resumes" if saved else "a checkpoint would keep it"
        progress.note(f"About {min(run.share, 0.99):.0%} of the work is done; {kept}.")
        raise
    finally:
        counter.seen = run.seen
        counter.statistics.update(run.effort, units=run.units_counted)


def _audit(store: "Checkpoint", units: int, counter: LongCounter) -> None:
    from nqsolve.solvers.backends.simd.long_count.audit import audit

    progress, memory = counter.progress, counter.long_count.memory or default_memory()
    require_memory(memory, memory_needed(store.masks, store.split))
    wanted, disputed = min(units, store.size), 0
    progress.note(f"Auditing {plural(wanted, 'unit')} by a plain method, which is far slower.")
    for unit, stored, found in audit(store.stored(), store.split, wanted, memory):
        if stored != found:
            disputed += 1
            progress.note(f"Unit {unit} is stored as {stored}, and the audit finds {found}.")
    if disputed:
        raise AuditFailure(f"the audit contradicts {plural(disputed, 'unit')}")
    progress.note("The audit agrees.")
