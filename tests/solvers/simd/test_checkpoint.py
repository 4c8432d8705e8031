import multiprocessing
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

from nqsolve import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.cli.app import run
from nqsolve.solvers.backends.simd.count_unit import Tally, count_unit, ready
from nqsolve.solvers.backends.simd.long_count import audit
from nqsolve.solvers.backends.simd.long_count.audit import plain_count
from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint
from nqsolve.solvers.backends.simd.long_count.pools import Threads
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import masks_of
from nqsolve.solvers.backends.simd.planning import joining, plan
from nqsolve.solvers.backends.simd.units import Split, units

FIXTURES = Path(__file__).parents[2] / "fixtures"
MASKS = masks_of(Board(14))


def opened(path, n):
    masks = masks_of(Board(n))
    return closing(Checkpoint(path, Board(n), masks, plan(masks)))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def finished(tmp_path, cli):
    path = tmp_path / "q14.db"
    Checkpoint(path, Board(14), MASKS, joining(MASKS, 8)).close()
    assert cli("count", 14, "--checkpoint", path).out == "365596\n"
    return path


def test_a_resumed_count_does_only_what_is_missing(finished, cli):
    sql(finished, "DELETE FROM units WHERE masks IN (SELECT masks FROM units LIMIT 3)")
    result = cli("count", 14, "--checkpoint", finished, "--stats")
    assert result.out == "365596\n"
    assert "units: 3\n" in result.err
    assert cli("count", 14, "--checkpoint", finished, "--unique").out == "45752\n"


@pytest.mark.parametrize("kind", ["1-joined", "1-searched", "2-ranked"])
def test_half_finished_checkpoints_of_every_format_resume(kind, tmp_path, cli):
    path = shutil.copy(FIXTURES / f"checkpoint-{kind}.db", tmp_path)
    stored = len(sql(path, "SELECT * FROM units"))
    result = cli("count", 11, "--checkpoint", path, "--audit", 3)
    assert (result.status, result.out) == (0, "2680\n")
    assert f"Resuming with {stored} finished units" in result.err
    assert len(sql(path, "SELECT * FROM units")) > stored > 0


def overwrite(path, start, data):
    content = bytearray(path.read_bytes())
    content[start : start + len(data)] = data
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: sql(path, "UPDATE units SET count = count + 1"), "checksum"),
        (lambda path: sql(path, "UPDATE units SET weight = 1"), "checksum"),
        (lambda path: sql(path, "UPDATE job SET split = '{}'"), "checksum"),
        (lambda path: sql(path, "DROP TABLE units"), "damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 3"), "newer nqsolve"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a checkpoint"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "damaged"),
        (lambda path: overwrite(path, 8192, b"\xff" * 64), "damaged"),
        (lambda path: path.write_text("my thesis\n" * 100), "not a checkpoint"),
        (lambda path: path.write_text("x"), "not a checkpoint"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(finished, cli, spoil, cause):
    spoil(finished)
    before = finished.read_bytes()
    result = cli("count", 14, "--checkpoint", finished)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert finished.read_bytes() == before


def test_another_board_and_another_run_are_refused(finished, cli):
    before = finished.read_bytes()
    assert "another board" in cli("count", 14, "--block", "a1", "--checkpoint", finished).err
    with opened(finished, 14):
        assert "in use" in cli("count", 14, "--checkpoint", finished).err
    assert finished.read_bytes() == before


def test_a_unit_from_outside_the_split_withholds_the_total(finished, cli):
    with opened(finished, 14) as store:
        store.store(next(units(store.masks, joining(store.masks, 12))), 5)
    result = cli("count", 14, "--checkpoint", finished)
    assert (result.status, result.out) == (2, "")


def test_a_full_disk_loses_only_the_units_under_way(tmp_path, cli):
    masks = masks_of(Board(16))
    with closing(Checkpoint(tmp_path / "q.db", Board(16), masks, joining(masks, 8))) as store:
        store._db.execute("PRAGMA max_page_count = 3")
        with pytest.raises(OSError, match="full"):
            LongCount(store.masks, store.split, store).run(Threads(1))
        assert store.size > 0
    assert cli("count", 16, "--checkpoint", tmp_path / "q.db").out == "14772512\n"


class Pretending(Threads):
    """Says that every unit has 2^70 solutions, and says it twice."""

    def submit(self, batch, split, deliver):
        for _ in range(2):
            deliver(lambda: [Tally(2**70, 0, {})] * len(batch))


def test_sums_are_exact_beyond_64_bits_and_a_unit_delivered_twice_counts_once(tmp_path):
    for _ in "fresh", "resumed":
        with opened(tmp_path / "q.db", 14) as store:
            weights = sum(unit.weight for unit in units(store.masks, store.split))
            assert LongCount(store.masks, store.split, store).run(Pretending(2)) == weights << 70


class Batchling(Threads):
    """Says that every unit took a nanosecond, and delivers every batch twice."""

    batch_seconds = 1.0
    largest = 0

    def submit(self, batch, split, deliver):
        self.largest = max(self.largest, len(batch))
        tallies = [Tally(count_unit(masks, split).count, 1e-9, {}) for masks in batch]
        for _ in range(2):
            deliver(lambda: tallies)


def test_short_units_travel_in_batches_and_are_stored_one_by_one(tmp_path):
    masks, pool = masks_of(Board(12)), Batchling(2)
    with closing(Checkpoint(tmp_path / "q.db", Board(12), masks, joining(masks, 4))) as store:
        assert LongCount(masks, store.split, store).run(pool) == ALL_SOLUTIONS[12]
        assert pool.largest == 8
        for unit, count in store.stored():
            assert count == plain_count(unit.masks, store.split)


def test_the_audit_names_a_wrong_unit(tmp_path, cli):
    with opened(tmp_path / "q.db", 14) as store:
        unit = next(units(store.masks, store.split))
        store.store(unit, count_unit(unit.masks, store.split).count + 1)
    result = cli("count", 14, "--checkpoint", tmp_path / "q.db", "--audit", 1)
    assert (result.status, result.out) == (1, "")
    assert str(unit) in result.err


def test_the_audits_methods_agree_with_the_kernels():
    counts = [plain_count(masks_of(Board(n)), Split()) for n in range(9)]
    assert counts == [*ALL_SOLUTIONS.values()][:9]
    lopsided, mirrored = Board(11, [(2, 3)], [(0, 0), (9, 4)]), Board(11, blocked=[(1, 4), (4, 1)])
    for masks in map(masks_of, [lopsided, mirrored, Board(11), Board(12)]):
        split = joining(masks, 4)
        for unit in units(masks, split):
            assert plain_count(unit.masks, split) == count_unit(unit.masks, split).count


@pytest.mark.parametrize("n", [10, 11])
def test_the_audit_lists_halves_in_parts_that_fit_its_memory(n, monkeypatch):
    listed, lengths = audit._listed, []

    def watched(half, room):
        halves, size = listed(half, room)
        lengths.append((len(halves), size))
        return halves, size

    monkeypatch.setattr(audit, "_listed", watched)
    masks = masks_of(Board(n))
    for split in joining(masks, 4), Split(middle=n // 2):
        unit = max(units(masks, split), key=lambda unit: unit.share)
        assert plain_count(unit.masks, split, memory=256) == count_unit(unit.masks, split).count
    assert max(kept for kept, _ in lengths) == 8 < max(size for _, size in lengths)


def test_halves_that_no_diagonal_tells_apart_are_audited_without_a_list():
    assert plain_count(masks_of(Board(6)), Split(middle=3), memory=1) == 4


def test_the_audit_gets_the_memory_of_the_count(finished, cli, monkeypatch):
    given = []
    monkeypatch.setattr(audit, "plain_join", lambda *arguments: given.append(arguments[-1]))
    cli("count", 14, "--checkpoint", finished, "--audit", 1, "--memory", "30M")
    assert given == [30_000_000]


@pytest.mark.parametrize("n", [24, 28])
def test_huge_counts_are_split_lazily(n):
    masks = masks_of(Board(n))
    assert sum(unit.share for unit in islice(units(masks, plan(masks)), 100)) < 0.05


class Unsynced(sqlite3.Connection):
    """For a run that nothing will kill, which need not wait for the disk after each unit."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.execute("PRAGMA synchronous = OFF")


def count_and_kill(name, times):
    """Each run is a fork, which saves loading the kernel again."""
    ready(join=True)
    path, chance = Path(name), random.Random(20)
    command = ["count", "17", "-j", "1", "--checkpoint", name]
    for _ in range(times):
        written = path.stat().st_mtime_ns
        counting = multiprocessing.get_context("fork").Process(target=run, args=[command])
        counting.start()
        while path.stat().st_mtime_ns == written and counting.is_alive():
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.03))
        counting.kill()
        counting.join()
        assert counting.exitcode == -signal.SIGKILL


@pytest.mark.slow
def test_the_total_is_exact_after_kills_at_20_seeded_moments(tmp_path, cli, monkeypatch):
    path, masks = tmp_path / "q.db", masks_of(Board(17))
    Checkpoint(path, Board(17), masks, joining(masks, 7)).close()  # many small units
    # In a process of its own, because this one has threads, and so is not safe to fork.
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['count_and_kill'](sys.argv[2], 20)"
    subprocess.check_call([sys.executable, "-c", script, __file__, path])
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Unsynced))
    result = cli("count", 17, "--checkpoint", path)
    assert "Resuming" in result.err
    assert result.out == f"{ALL_SOLUTIONS[17]}\n"


def test_a_board_with_no_solution_refuses_another_boards_checkpoint(finished, cli):
    result = cli("count", 14, "--place", "a1,b2", "--checkpoint", finished)
    assert (result.status, result.out) == (2, "")
    assert "another board" in result.err
