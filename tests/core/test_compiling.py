"""Whatever is wrong with the cache of compiled code costs one compilation, and nothing more."""

import runpy
import subprocess
import sys
import threading
from typing import NamedTuple

import numpy as np
import pytest

from nqsolve import compiling
from nqsolve.compiling import compiled, guarded
from nqsolve.progress import FIRST_RUN, Progress

SOURCE = """
from nqsolve.compiling import compiled

@compiled
def double(number):
    return int(2 * number)
"""


class Notes(Progress):
    def __init__(self):
        self.sentences = []

    def note(self, sentence):
        self.sentences.append(sentence)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles(tmp_path, cache, monkeypatch):
    """Calls a fresh copy of the function, as a new process would, and says whether it compiled."""
    (tmp_path / "doubling.py").write_text(SOURCE)

    def call(*numbers):
        monkeypatch.setattr(FIRST_RUN, "progress", notes := Notes())
        compiling._digest.cache_clear()
        double = runpy.run_path(str(tmp_path / "doubling.py"))["double"]
        assert [double(number) for number in numbers] == [2 * number for number in numbers]
        assert len(notes.sentences) <= 1
        return bool(notes.sentences)

    return call


def flip_a_bit(content):
    middle = len(content) // 4
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("spoil", [lambda _: b"", lambda content: content[:-1], flip_a_bit])
def test_a_damaged_file_is_replaced(spoil, cache, compiles):
    assert compiles(21)
    (path,) = cache.iterdir()
    path.write_bytes(spoil(path.read_bytes()))
    assert compiles(21)
    assert not compiles(21)


def test_a_cache_that_cannot_be_saved_is_done_without(cache, compiles):
    cache.touch()
    assert compiles(21)
    assert compiles(21)


def test_the_users_folder_stands_in_for_a_read_only_package(tmp_path, compiles, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    (tmp_path / "__pycache__").touch()
    assert compiles(21)
    assert not compiles(21)


@pytest.mark.parametrize("other", ["cpu", "arguments"])
def test_code_for_another_cpu_or_other_arguments_is_never_loaded(other, cache, compiles):
    assert compiles(21)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiling, "CPU", "" if other == "cpu" else compiling.CPU)
        assert compiles(21 if other == "cpu" else 0.5)
    one, another = cache.iterdir()
    contents = one.read_bytes(), another.read_bytes()
    another.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert compiles(21)


def test_a_change_to_a_neighbouring_file_is_noticed(tmp_path, compiles):
    assert compiles(21)
    (tmp_path / "constants.py").write_text("TWO = 3")
    assert compiles(21)


class Pair(NamedTuple):
    table: np.ndarray
    place: tuple


@guarded
def look_up(pair, scale, flag):
    row, column = pair.place
    return (int(pair.table[row, column] * scale), pair.table.shape), not flag


def test_arguments_and_results_arrive_whole():
    table = np.arange(-12, 12, dtype=np.int16).reshape(4, 6)[::-1, ::2]
    assert look_up(Pair(table, (np.int64(3), -2)), 1.5, True) == ((-15, (4, 3)), False)
    with pytest.raises(IndexError):
        look_up(Pair(table, (4, 0)), 1.5, True)


@compiled
def spin(turns, stop):
    while not stop[0] and turns[0] < 10**10:
        turns[0] += 1


def test_another_thread_can_stop_a_kernel():
    turns, stop = np.zeros((2, 1), np.int64)
    thread = threading.Thread(target=spin, args=(turns, stop))
    thread.start()
    while thread.is_alive():
        stop[0] = turns[0]
    assert 0 < turns[0] < 10**10


def test_a_warm_run_does_not_import_numba():
    script = "import sys, nqsolve; print(nqsolve.count(8, 'simd'), 'numba' in sys.modules)"
    printed = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(2)]
    assert printed[1].split() == [b"92", b"False"]
