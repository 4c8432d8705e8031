import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "4 --first -f columns",
        "--first -f columns 4",
        "solve --format=columns 4 --first",
        "--first -f columns solve 4",
        "-f columns --first -- 4",
    ],
)
def test_options_go_on_either_side(cli, line):
    assert cli(*line.split()).out == "1 3 0 2\n"


def test_options_before_another_command(cli):
    assert cli("--unique", "-b", "backtrack", "count", 8).out == "12\n"


def test_an_options_value_is_not_a_command_and_a_file_is_not_a_typo(cli, tmp_path):
    (tmp_path / "cuont").write_text(".")
    assert cli("-o", "count", "cuont").status == 0
    assert (tmp_path / "count").read_text() == "Q\n"


def test_help(cli):
    assert cli().out == cli("help").out == cli("-h").out != ""
    assert cli("help", "count").out == cli("count", "--help").out
    assert "verify [OPTIONS] FILE [BOARD]\n" in cli("verify", "--help").out


@pytest.mark.parametrize(
    "line", ["solve 4", "trace 4", "export 4 --to lp", "generate completion 5 --amount 2"]
)
def test_a_dash_as_the_output_is_standard_output(cli, tmp_path, line):
    assert cli(*line.split(), "-o", "-").out and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-1", "cannot be negative, and this is -1"),
        ("count -12", "cannot be negative, and this is -12"),
        ("8.5", "whole number"),
        ("99999999999999999999999", "at most 20,000,000"),
        ("4..8", "takes one board"),
        ("absent.txt", "no file has that name"),
        ("cuont 8", "did you mean count?"),
        ("-b simd cuont 8", "did you mean count?"),
        ("--fromat json 8", "--format"),
        ("8 -f jsno", "'jsno' is not one of"),
        ("8 -b cpsta", "did you mean cpsat?"),
        ("8 -b cpsat,simd", "takes one backend"),
        ("8 --place z9", "off the 8x8 board"),
        ("8 --limit 0", "--limit must be at least 1"),
        ("8 --limit x", "--limit must be one whole number"),
        ("8 --timeout nan", "positive number of seconds"),
        ("8 --first --limit 2", "cannot go with --limit"),
        ("8 --diagonals 2", "not for a size"),
        ("8 9", "'9' is left over"),
        ("--first", "name a board"),
        ("8 -o a.jpg", "not .jpg"),
        ("8 -o a.svg -f csv", "is a picture"),
        ("8 -o a.svg --labelled", "is a picture"),
        ("8 -o absent/a.txt", "folder does not exist"),
        pytest.param("8 -o " + "x" * 300, "name too long", id="long output name"),
        ("count 8 --checkpoint -", "a checkpoint is a file"),
        ("5000 --first -o a.svg", "pictures stop at"),
        ("9999 --first -f grid", "try columns"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(cli, tmp_path, line, cause):
    result = cli(*line.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cou", "count"),
        ("--ba", "--backend"),
        ("8 --fo", "--format"),
        ("8 -f j", "json"),
        ("-b cp", "cpsat:boolean"),
        ("absent --fi", "--first"),
    ],
)
def test_shell_completion(cli, monkeypatch, capfd, typed, offered):
    monkeypatch.setenv("_NQSOLVE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"nqsolve {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        cli()
    assert offered in capfd.readouterr().out.split()
