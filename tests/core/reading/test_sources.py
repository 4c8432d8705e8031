import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nqsolve
from nqsolve import Board, InputError
from nqsolve.reading import archives as members
from nqsolve.reading.sources import Instance, PassedOver, Unreadable, read_board, read_boards

FILES = {
    "set/q10.dzn": "n = 10;",
    "set/q2.dzn": "n = 2;",
    "set/._q2.dzn": "\0\5\26\7",
    "set/README": "...\n...\n...",
    "set/answer.txt": "92",
    "set/bad.param": "letting n = 4\nletting blocks = [[5,1]]",
    "set/grid.txt": ".*\n..",
    "set/metadata.json": '{"authors": 3}',
    "set/more/q2.dzn": "n = 3;",
    "set/run.py": "n = 8",
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    elif path.suffix:
        with tarfile.open(path, f"w:{path.suffix[1:]}") as archive:
            for name, text in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
    else:
        for name, text in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
    return str(path)


def names(*arguments, **options):
    return [i.name for i in read_boards(*arguments, **options) if isinstance(i, Instance)]


def test_sizes_and_ranges_give_each_board_once():
    assert names(["8", "0..2", "1-3", "+08", "1_000"]) == ["8", "0", "1", "2", "3", "1000"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("-1", "cannot be negative"),
        ("-1..4", "cannot be negative"),
        ("8.5", "whole number"),
        ("1e6", "whole number"),
        ("20000001", "at most 20,000,000"),
        ("9" * 5000, "at most 20,000,000"),
        ("12..4", "runs backwards: write 4..12"),
        ("0..10000", "more than 10,000"),
        ("4,5", "not a number or a range"),
        ("4..", "not a number or a range"),
        ("absent.param", "no file has that name"),
        ("", "no file has that name"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_argument_is_refused_before_any_board(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_boards(["4", typed])


def test_one_board_is_not_a_range_or_a_folder(tmp_path):
    with pytest.raises(InputError, match="one board, not the range"):
        read_board("4..8")
    with pytest.raises(InputError, match="is a folder"):
        read_board(str(tmp_path))


def test_a_size_imports_no_file_reader():
    script = "import sys, nqsolve.reading.sources as s; s.read_board('8'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"nqsolve.reading.files", "nqsolve.reading.text", "tarfile"}.isdisjoint(loaded)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b".*\n..\n")))
    assert list(read_boards(["-", "-"])) == [Instance("stdin", Board(2, blocked=[(0, 1)]))]


@pytest.mark.parametrize("name", ["folder", "a.tar.gz", "a.tar.xz", "a.tar.bz2", "a.zip"])
def test_a_collection_in_natural_order(tmp_path, name):
    source = save(tmp_path / name, FILES)
    assert list(read_boards([source])) == [
        PassedOver("._q2.dzn"),
        PassedOver("answer.txt"),
        Unreadable("bad.param, line 2: [5, 1] is off the 4x4 board (blocks count from 1)"),
        Instance("grid.txt", Board(2, blocked=[(0, 1)])),
        PassedOver("metadata.json"),
        Instance("more/q2.dzn", Board(3)),
        Instance("set/q2.dzn", Board(2)),
        Instance("q10.dzn", Board(10)),
        PassedOver("README"),
        PassedOver("run.py"),
    ]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert names([source], match=["Q1*", "more/*"]) == ["q2.dzn", "q10.dzn"]
    with pytest.raises(InputError, match="no board file matches"):
        read_boards([source], match=["*.py"])


def test_names_stay_unique_across_sources(tmp_path):
    sources = [save(tmp_path / name, {"8": ".", "q.dzn": "n=4;"}) for name in ("a", "b.zip")]
    assert names([*sources, "a/q.dzn"]) == ["a/8", "a/q.dzn", "b.zip/8", "b.zip/q.dzn"]
    assert names(["8", "a"]) == ["8", "./8", "q.dzn"]


def test_a_folder_goes_on_past_a_damaged_archive_and_a_link_loop(tmp_path):
    save(tmp_path / "b.zip", {"q.dzn": "n=4;"})
    (tmp_path / "a.tar.gz").write_text("<html>Not found</html>")
    (tmp_path / "loop").symlink_to(tmp_path)
    damaged, board, link = read_boards(["."])
    assert damaged.message.startswith("a.tar.gz: it is damaged")
    assert (board, link) == (Instance("q.dzn", Board(4)), PassedOver("loop"))


def test_a_range_of_diagonals_ends_where_the_file_does(tmp_path):
    save(tmp_path / "f", {"d.param": "n = 5\ndiags = [[0, 1], [3, 0]]"})
    assert names(["f"]) == ["d.param d=2"]
    assert [i.diagonals for i in read_boards(["f"], "1..9")] == [1, 2]
    assert list(read_boards(["f"], "3")) == [
        Unreadable("d.param: it lists 2 diagonals, so it has no d=3")
    ]


def test_options_that_cannot_apply_are_refused(tmp_path):
    with pytest.raises(InputError, match="not for a size"):
        read_boards(["8"], "2")
    with pytest.raises(InputError, match="`diagonals` cannot be negative"):
        read_boards(["8"], "-2")
    with pytest.raises(InputError, match="none was named"):
        read_boards(["8"], match=["*"])
    with pytest.raises(InputError, match="holds no board files"):
        read_boards([str(tmp_path)])


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_MEMBERS", "files"), ("MAX_EXPANDED_BYTES", "expands past"), ("MAX_DEPTH", "nested")],
)
def test_an_archive_past_a_limit_is_refused_at_once(tmp_path, monkeypatch, name, limit, message):
    monkeypatch.setattr(members, limit, 1)
    with pytest.raises(InputError, match=message):
        read_boards([save(tmp_path / name, FILES)])


def test_a_tar_file_cut_between_members_is_not_taken_for_whole(tmp_path):
    path = tmp_path / "a.tar.gz"
    save(path, FILES)
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes())[:2048]))
    with pytest.raises(InputError, match="cut short"):
        read_boards([str(path)])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["a.zip", "a.tar.gz"]), st.integers(0, 1500), st.binary(max_size=4))
def test_a_damaged_archive_gives_items_or_one_line(tmp_path, name, at, patch):
    path = tmp_path / name
    save(path, FILES)
    data = path.read_bytes()
    path.write_bytes(data[:at] + patch + data[at + 4 :])
    try:
        items = list(read_boards([name]))
    except InputError as error:
        assert str(error).startswith(name) and str(error).isprintable()
    else:
        assert {i.board.n for i in items if isinstance(i, Instance)} <= {2, 3, 10}


def test_published_excluded_diagonals(corpus):
    archive = str(corpus / "excluded-diagonals/diag-10.tar.gz")
    family = read_boards([archive], "0..7", ["diag-10-4-1.param"])
    counts = [nqsolve.count(instance.board, "backtrack") for instance in family]
    assert counts == [724, 320, 198, 63, 11, 2, 2, 0]
    assert names([archive], "3") == [f"diag-10-4-{seed}.param d=3" for seed in range(1, 1001)]


def test_published_blocked_queens_is_the_same_in_both_formats(corpus):
    items = read_boards([str(corpus / "blocked-queens")], match=["*1449787798*"])
    as_json, sidecar, as_param = items
    assert sidecar == PassedOver("._blockedqueens.28.1449787798.param")
    assert as_json.board == as_param.board
    assert (0, 3) in as_json.board.blocked and (0, 4) not in as_json.board.blocked


def test_published_minizinc_files(corpus):
    *instances, licence = read_boards([str(corpus / "minizinc")])
    assert [i.board for i in instances] == list(map(Board, [4, 8, 20, 50, 100, 200, 400]))
    assert licence == PassedOver("LICENSE")
