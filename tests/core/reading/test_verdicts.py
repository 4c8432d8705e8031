import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nqsolve
from nqsolve import Board, InputError
from nqsolve.reading.sources import Instance, read_boards
from nqsolve.reading.verdicts import parse_verdicts, read_verdicts

TABLE = "n,diagonals,seed,solvable,seconds\n10,3,7,1,0.5\n10,4,7,0,0.5\n"
LOG = "28 -1 1400 UNSATISFIABLE   0  0.5\n28 -1 1401 SATISFIABLE   1  0.5\n"


@pytest.fixture
def read(tmp_path):
    def read_saved(content):
        path = tmp_path / "v"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_verdicts(path)

    return read_saved


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        gzip.compress(TABLE.encode(), mtime=0),
        TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Runs of 2017;;\n\n" + TABLE.upper().replace(",", ";").replace(".", ",") + ";;;;\n",
        ',"solvable","seed","n","diagonals"\n0,TRUE,7.0,10,3\n1,FALSE,7,10,4\n2,,7,10,5\n',
        TABLE + TABLE,
    ],
)
def test_a_table_matches_by_file_name_and_diagonals(read, saved):
    verdicts = read(saved)
    instances = [Instance(f"a/diag-10-4-7.param d={d}", Board(10), d) for d in (3, 4, 5)]
    assert list(map(verdicts.solvable, instances)) == [True, False, None]
    assert verdicts.solvable(Instance("diag-10-4-77.param d=3", Board(10), 3)) is None
    assert verdicts.solvable(Instance("diag-10-4-7.param d=3", Board(12), 3)) is None
    assert verdicts.solvable(Instance("10", Board(10))) is None


@pytest.mark.parametrize(
    "saved",
    [
        LOG,
        "Lingeling\n" + LOG.lower(),
        LOG.replace("\n", ";;\n"),
        "28,-1,1400,UNSATISFIABLE,0\n28,-1,1401,SATISFIABLE,1\n",
        "n,id,verdict\n28,1400,unsat\n28,1401,sat\n",
    ],
)
def test_a_log_matches_by_file_name(read, saved):
    names = ["blockedqueens.28.1400.param", "28-1401.json", "blockedqueens.28.1402.param"]
    assert [read(saved).solvable(Instance(n, Board(28))) for n in names] == [False, True, None]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "holds no verdicts"),
        (TABLE.partition("\n")[2], "line 1: expected the header"),
        (TABLE + "10,5,7,maybe,1", "line 4: 'maybe' is not a verdict"),
        (TABLE + "10,5", "line 4: expected at least 4 fields"),
        (TABLE + "10,4,7,1,1", "line 4: this contradicts an earlier line"),
        (LOG + "28 -1 1.45E+09 SATISFIABLE", "line 3: .*a spreadsheet has rounded it"),
    ],
)
def test_a_fault_gets_its_line_and_cause(read, saved, message):
    with pytest.raises(InputError, match=message):
        read(saved)


@settings(max_examples=200)
@given(st.sampled_from([TABLE, LOG]), st.integers(0, 70), st.text(',;"\t\n 01²e+n') | st.text())
def test_any_text_gives_verdicts_or_one_line(sample, at, patch):
    try:
        assert parse_verdicts((sample[:at] + patch + sample[at + 2 :]).split("\n")).answers
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.slow
def test_published_diagonals_verdicts_match_a_search(corpus):
    folder = corpus / "excluded-diagonals"
    verdicts = read_verdicts(folder / "verdicts.csv.gz")
    instances = list(read_boards([str(folder / "diag-10.tar.gz")], "1..12", ["*-4-1?.param"]))
    found = [nqsolve.first(instance.board, "backtrack") is not None for instance in instances]
    assert len(found) == 120 and list(map(verdicts.solvable, instances)) == found


def test_published_blocked_queens_verdicts_cover_the_instances(corpus):
    folder = corpus / "blocked-queens"
    verdicts = read_verdicts(folder / "run-aspbenchmarks-lingeling-python.txt.gz")
    assert (len(verdicts.answers), sum(verdicts.answers.values())) == (400, 195)
    items = read_boards([str(folder)], match=["blockedqueens.28.*"])
    answers = list(map(verdicts.solvable, items))
    assert (answers.count(True), answers.count(False), answers[:2]) == (49, 51, [False, True])


def test_too_many_lines_are_refused_before_any_is_parsed(read, monkeypatch):
    monkeypatch.setattr("nqsolve.reading.verdicts.MAX_LINES", 4)
    with pytest.raises(InputError, match="the limit of 4 lines"):
        read(TABLE + "10,5,7,perhaps\n10,6,7,1\n")
