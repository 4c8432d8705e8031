import pytest
from report_samples import save, sizes


def test_two_records_with_one_name_are_told_apart(cli, tmp_path):
    for folder in "old", "new":
        (tmp_path / folder).mkdir()
        save(sizes(), tmp_path / folder / "runs.jsonl")
    records = [tmp_path / folder / "runs.jsonl" for folder in ("old", "new")]
    result = cli("report", *records, "-o", tmp_path / "r.CSV")
    assert (result.status, result.out) == (1, "")
    assert "6 boards, verdict: disagree" in result.err
    assert all(str(record) in (tmp_path / "r.CSV").read_text() for record in records)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("runs.csv -o runs.csv", "is a record"),
        ("runs.csv -o r.docx", ".html, .md, .csv or .tex"),
        ("runs.csv -o nowhere/r.html", "folder does not exist"),
        ("runs.csv -o notes.md", "it is not a folder"),
        ("absent.jsonl -o r.html", "cannot read absent.jsonl"),
        ("notes-figures -o r.html", "not an nqsolve record"),
        ("runs.csv runs.csv runs.csv -o r.html", "one record, or two"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    save(sizes(), tmp_path / "runs.csv")
    (tmp_path / "notes-figures").write_text("mine\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("report", *arguments.split())
    assert result.status == 2 and cause in result.err and result.err.count("\n") == 1
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
