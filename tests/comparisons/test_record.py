import gzip
import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from faulty_backends import faulty
from hypothesis import given
from hypothesis import strategies as st

import nqsolve
from nqsolve import Board, InputError
from nqsolve.comparisons.records.writer import recording
from nqsolve.packed_board import pack

FIXTURE = Path(__file__).parents[1] / "fixtures" / "record-1.jsonl"
CHECKED = FIXTURE.with_name("record-1-checksums.jsonl")
LOGGED = [faulty("Logged"), faulty("AlsoLogged")]


@pytest.fixture
def runs_made(tmp_path, monkeypatch):
    """Returns the runs since it was last called, as "Logged 4"."""
    monkeypatch.setenv("RUN_LOG", str(log := tmp_path / "log"))

    def since_last_time():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return [line.rpartition(" ")[0] for line in lines]

    return since_last_time


def test_version_1_stays_readable():
    four, lopsided = nqsolve.load(FIXTURE).boards
    assert four.gallery.heat == ((0, 1, 1, 0), (1, 0, 0, 1), (1, 0, 0, 1), (0, 1, 1, 0))
    assert [run.sound for run in four.runs] == [True, False, False]
    assert lopsided.board == Board(5, [(0, 1)], [(4, 0), (4, 1), (4, 2)])
    assert lopsided.verdict.findings[0].witnesses[0].placement == (1, 3, 0, 2, 4)


@pytest.mark.parametrize("name", ["runs.jsonl", "runs.jsonl.gz"])
def test_what_is_saved_is_read_back(name, tmp_path):
    boards = [4, Board(5, [(0, 1)], [(4, 0), (4, 1), (4, 2)])]
    comparison = nqsolve.compare(boards, ["backtrack", faulty("Swap")], save=tmp_path / name)
    assert nqsolve.load(tmp_path / name) == comparison
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("task", ["all", "count", "first"])
def test_a_torn_record_carries_on_from_its_last_run(task, tmp_path, runs_made):
    path = tmp_path / "runs.jsonl"
    nqsolve.compare([4, 5, 6], LOGGED, task=task, save=path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:7]) + lines[7][:30])  # n = 5 has had one backend
    assert [result.verdict.status for result in nqsolve.load(path).boards] == [
        "agree",
        "inconclusive",
    ]
    runs_made()
    comparison = nqsolve.compare([4, 5, 6], LOGGED, task=task, save=path)
    assert runs_made() == [f"{name} {n}" for n in (4, 5, 6) for name in ("Logged", "AlsoLogged")]
    assert all(run.sound for result in comparison.boards for run in result.runs)
    assert nqsolve.load(path) == comparison


def test_a_disagreement_across_an_interruption_still_gets_its_boards(tmp_path):
    path, board = tmp_path / "runs.jsonl", Board(5, [(0, 1)])
    backends = [faulty("Drop"), "backtrack"]
    nqsolve.compare(board, backends, save=path)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    (finding,) = nqsolve.compare(board, backends, save=path).boards[0].verdict.findings
    assert finding.witnesses[0].placement == (1, 3, 0, 2, 4)


def test_a_gzipped_record_that_was_cut_short_carries_on(tmp_path, runs_made):
    path = tmp_path / "runs.jsonl.gz"
    nqsolve.compare([4, 5], LOGGED, save=path)
    path.write_bytes(path.read_bytes()[:-12])
    runs_made()
    assert nqsolve.compare([4, 5, 6], LOGGED, save=path).status == "agree"
    assert runs_made()[-2:] == ["Logged 6", "AlsoLogged 6"]
    assert len(nqsolve.load(path).header.command.splitlines()) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"my notes", "not an nqsolve record"),
        (b"\xff\xd8\xff\xe0", "not an nqsolve record"),
        (b'{"format": "nqsolve-record", "version": 4}\n', "upgrade nqsolve"),
        (FIXTURE.read_bytes().replace(b'{"run"', b'{"run', 1), "line 3"),
        (FIXTURE.read_bytes(), "recorded with backends"),
    ],
    ids=["text", "binary", "newer", "damaged", "other settings"],
)
def test_other_files_are_refused_and_left_untouched(content, cause, tmp_path):
    (path := tmp_path / "runs.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        nqsolve.compare(4, "backtrack", save=path)
    assert path.read_bytes() == content


def edited(source, target, old, new):
    text = source.read_text()
    assert old in text
    target.write_text(text.replace(old, new, 1))
    return target


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"count":"2","solvable"', '"count":"3","solvable"'),
        ('"count":"2","seconds"', '"count":"3","seconds"'),
        ('"status":"disagree"', '"status":"agree"'),
        ('"between":["backtrack"]', '"between":["backtrack","drop"]'),
        ('"between":["backtrack"]', '"between":["backtrack","quitter"]'),
        ('"solvable":true', '"solvable":false'),
        ('"valid":"2"', '"valid":"1"'),
        ('"n":4', '"n":5'),
        ('"seconds":0.000105', '"seconds":NaN'),
    ],
)
def test_an_early_record_that_contradicts_itself_is_damaged(old, new, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        nqsolve.load(edited(FIXTURE, tmp_path / "runs.jsonl", old, new))


def test_checksums_show_any_changed_or_lost_line(tmp_path):
    path, lines = tmp_path / "runs.jsonl", CHECKED.read_text().splitlines(keepends=True)
    assert nqsolve.load(CHECKED).status == "agree"
    changes = [("agree on 10", "agree on 11"), ('"repeat":2', '"repeat":3'), (lines[2], "")]
    for old, new in [*changes, (lines[3], lines[3] * 2), (lines[2][-21:], "}\n")]:
        with pytest.raises(InputError, match="damaged"):
            nqsolve.load(edited(CHECKED, path, old, new))


def test_an_early_record_carries_on(tmp_path, runs_made):
    path = tmp_path / "runs.jsonl"
    nqsolve.compare([4, 5], LOGGED, save=path)
    later = r',"check":"\w+"|,"program":false|,"own_code":false'
    path.write_text("".join(re.sub(later, "", path.read_text()).splitlines(keepends=True)[:7]))
    runs_made()
    assert nqsolve.compare([4, 5], LOGGED, save=path) == nqsolve.load(path)
    assert runs_made()[-1] == "AlsoLogged 5"


def test_fields_are_derived_from_an_early_records_words(tmp_path):
    path = edited(FIXTURE, tmp_path / "r.jsonl", '"lacks 1 valid board"', '"and either may err"')
    assert [b.verdict.findings[0].convicts for b in nqsolve.load(path).boards] == [False, True]
    path.write_text(FIXTURE.read_text().replace('"drop', '"external:drop'))
    assert [info.program for info in nqsolve.load(path).header.backends] == [False, True, False]


def test_huge_numbers_and_undecodable_names_survive(tmp_path):
    def boaster(board):
        return 10**30

    boaster.__doc__ = "\udc80"
    for task, backend in ("count", boaster), ("all", faulty("Misshapen")):
        comparison = nqsolve.compare(4, backend, task=task, save=tmp_path / task)
        assert comparison.status == "disagree"
        assert nqsolve.load(tmp_path / task) == comparison


def test_two_commands_cannot_write_one_record(tmp_path):
    pytest.importorskip("fcntl")
    path, header = tmp_path / "runs.jsonl", nqsolve.load(FIXTURE).header
    with recording(path, header), pytest.raises(InputError, match="another nqsolve"):
        nqsolve.compare(4, "backtrack", save=path)


def test_a_kill_would_leave_nothing_beside_the_record(tmp_path):
    with recording(tmp_path / "runs.jsonl", nqsolve.load(FIXTURE).header):
        assert [path.name for path in tmp_path.iterdir()] == ["runs.jsonl"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_by_an_editor_reads_the_same(encoding, tmp_path):
    text = "\r\n" + FIXTURE.read_text().replace("\n", "\r\n\r\n")
    (path := tmp_path / "runs.jsonl").write_bytes(text.encode(encoding))
    assert nqsolve.load(path) == nqsolve.load(FIXTURE)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("records") / "runs.jsonl"


@given(st.integers(0, 4000), st.integers(0, 9), st.binary(max_size=9), st.booleans())
def test_any_bytes_give_a_result_or_a_clear_error(scratch, at, cut, noise, zipped):
    data = gzip.compress(FIXTURE.read_bytes(), mtime=0) if zipped else FIXTURE.read_bytes()
    scratch.write_bytes(data[: at % len(data)] + noise + data[at % len(data) + cut :])
    with suppress(InputError):
        assert str(nqsolve.load(scratch))


def test_any_value_in_any_field_gives_a_result_or_a_clear_error(scratch):
    entries = [json.loads(line) for line in FIXTURE.read_text().splitlines()]
    parts = [part for entry in entries[:6] for part in (entry, *entry.values())]
    for part in (part for part in parts if isinstance(part, dict)):
        for key, original in list(part.items()):
            for part[key] in None, -1, "x", [[]], {}:
                scratch.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
                with suppress(InputError):
                    assert str(nqsolve.load(scratch))
            part[key] = original


@given(st.integers(1, 12), st.data())
def test_packing_keeps_a_board(n, data):
    cells = st.lists(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1)), max_size=40)
    board = Board(n, data.draw(cells), data.draw(cells))
    assert pack(board).unpack() == board


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_too_large_a_record_is_refused_before_it_is_parsed(save, tmp_path, monkeypatch):
    content = FIXTURE.read_bytes() + b"damaged\n" + b"\n" * 100_000
    (path := tmp_path / "runs").write_bytes(save(content))
    monkeypatch.setattr("nqsolve.comparisons.records.reader.MAX_BYTES", len(content) - 1)
    with pytest.raises(InputError, match="larger than the limit"):
        nqsolve.load(path)


def test_a_record_never_grows_too_large_to_open(tmp_path, monkeypatch):
    path, header = tmp_path / "runs.jsonl", nqsolve.load(CHECKED).header
    path.write_bytes(CHECKED.read_bytes())
    monkeypatch.setattr("nqsolve.comparisons.records.writer.MAX_BYTES", path.stat().st_size + 10)
    with pytest.raises(InputError, match="size limit"), recording(path, header) as recorder:
        recorder.runs(nqsolve.load(CHECKED).boards[0].runs)
    assert nqsolve.load(path) == nqsolve.load(CHECKED)


def test_built_in_backends_carry_on_under_another_release(tmp_path, monkeypatch):
    path = tmp_path / "runs.jsonl"
    nqsolve.compare([4, 5], "backtrack", save=path)
    monkeypatch.setattr(nqsolve, "__version__", "99.0")
    assert nqsolve.compare([4, 5, 6], "backtrack", save=path).reused == 2


@pytest.mark.parametrize("later", ["4..5", "4..6", "6"])
def test_a_saved_run_does_not_vouch_for_a_changed_import(cli, tmp_path, monkeypatch, later):
    monkeypatch.setattr("nqsolve.comparisons.crosscheck.rechecking.SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    Path("main.py").write_text("import sys, table; print(table.counts[int(sys.argv[1])])")
    Path("table.py").write_text("counts = {4: 2, 5: 10, 6: 4}")
    program = f"{Path(sys.executable).as_posix()} -SB main.py {{n}}"
    words = "-b", "backtrack", "--task", "count", "--external", program, "--save", "r.jsonl"
    assert cli("compare", "4..5", *words).status == 0
    assert "Took 2 finished boards" in cli("compare", "4..5", *words).err
    Path("table.py").write_text("counts = {4: 777, 5: 10, 6: 4}")
    before, refused = Path("r.jsonl").read_bytes(), cli("compare", later, *words)
    assert refused.status == 2 and "has changed: on 4" in refused.err
    assert Path("r.jsonl").read_bytes() == before
    # Nor does it convict one that was mended.
    assert cli("compare", "4..5", *words[:-1], "wrong.jsonl").status == 1
    Path("table.py").write_text("counts = {4: 2, 5: 10, 6: 4}")
    assert cli("compare", later, *words[:-1], "wrong.jsonl").status == 0


def test_a_record_that_lost_any_lines_is_incomplete(cli, tmp_path):
    whole, path = FIXTURE.with_name("record-3.jsonl"), tmp_path / "cut.jsonl"
    assert [board.verdict.count for board in nqsolve.load(whole).boards] == [2, 10, 4]
    assert cli("report", whole, "-o", tmp_path / "r.md").status == 0
    lines = whole.read_text().splitlines(keepends=True)
    for kept in *(lines[:end] for end in range(1, len(lines))), lines[:1] + lines[5:]:
        path.write_text("".join(kept))
        assert nqsolve.load(path).status == "inconclusive"
    result = cli("report", path, "-o", tmp_path / "r.md")
    assert result.status == 3 and "Incomplete" in result.err
    assert "**Incomplete" in (tmp_path / "r.md").read_text()


@pytest.mark.parametrize("filler", [b"\0" * 5000, b"\xff" * 9, bytes(range(256))], ids=len)
def test_a_gzipped_record_keeps_what_comes_before_a_damaged_tail(tmp_path, filler):
    path = tmp_path / "runs.jsonl.gz"
    nqsolve.compare(range(4, 9), "backtrack", save=path)
    packed = path.read_bytes()
    for lost in range(20, 200, 9):
        path.write_bytes(packed[:-lost] + filler)
        opened = nqsolve.load(path)
        assert opened.status == "inconclusive" and opened.boards[1].verdict.count == 10
    assert nqsolve.compare(range(4, 9), "backtrack", save=path).reused >= 2
    assert nqsolve.load(path).status == "agree"


def test_an_earlier_record_that_was_cut_between_sizes_is_incomplete(tmp_path):
    whole, path = FIXTURE.with_name("record-2.jsonl"), tmp_path / "cut.jsonl"
    path.write_text("".join(whole.read_text().splitlines(keepends=True)[:4]))
    assert (nqsolve.load(whole).boards_left, nqsolve.load(path).boards_left) == (0, 2)
