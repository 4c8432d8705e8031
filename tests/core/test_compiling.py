"""Whatever is wrong with the cache of compiled code costs one compilation, and nothing more."""

import runpy

import pytest
from numba import config

from nqsolve.progress import FIRST_RUN, Progress

SOURCE = """
from nqsolve.compiling import compiled

@compiled
def double(number):
    return 2 * number
"""


class Notes(Progress):
    def __init__(self):
        self.sentences = []

    def note(self, sentence):
        self.sentences.append(sentence)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles(tmp_path, cache, monkeypatch):
    """Calls a fresh copy of the function, as a new process would, and says whether it compiled."""
    (tmp_path / "doubling.py").write_text(SOURCE)

    def call(*numbers):
        monkeypatch.setattr(FIRST_RUN, "progress", notes := Notes())
        double = runpy.run_path(str(tmp_path / "doubling.py"), run_name=__name__)["double"]
        assert [double(number) for number in numbers] == [2 * number for number in numbers]
        assert len(notes.sentences) <= 1
        return bool(notes.sentences)

    return call


def flip_a_bit(content):
    middle = len(content) // 4
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("files", "spoil"),
    [
        ("*.nbi", lambda content: b""),
        ("*.nbi", lambda content: content[:40]),
        ("*.nbc", lambda content: b""),
        ("*.nbc", flip_a_bit),
    ],
)
def test_a_damaged_file_is_replaced(files, spoil, cache, compiles):
    assert compiles(21)
    (path,) = cache.rglob(files)
    path.write_bytes(spoil(path.read_bytes()))
    assert compiles(21)
    assert not compiles(21)


def test_a_cache_that_cannot_be_saved_is_done_without(cache, compiles):
    assert compiles(21)
    for path in [*cache.rglob("*.nb?")]:
        path.unlink()
        path.mkdir()
    assert compiles(21)


def test_code_for_another_cpu_or_other_arguments_is_never_loaded(cache, compiles):
    """The index and the code have different keys, as after a race between two machines."""
    assert compiles(21, 0.25)
    one, other = cache.rglob("*.nbc")
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert compiles(0.25, 21)
