import pytest
from certificates import members_of, packed


def test_prove_and_verify_say_what_was_proved(cli, tmp_path):
    path = tmp_path / "eight.zip"
    proved, verified = cli("prove", 8, "-o", path), cli("verify", path)
    assert (proved.status, verified.status) == (0, 0)
    assert proved.out == verified.out
    assert verified.out.startswith("The board is 8x8, and empty.\n")
    assert verified.out.endswith("Proved: this board has exactly 92 solutions.\n")
    assert "Add -o FILE" in cli("prove", 3).err


def test_verify_shows_the_board_and_can_insist_on_one(cli, tmp_path):
    path = tmp_path / "nauck.zip"
    cli("prove", 8, "--place", "b4,d5", "--block", "a1", "-o", path)
    shown = cli("verify", path).out
    assert "with 2 given queens and 1 blocked cell" in shown
    assert (shown.count("(Q)"), shown.count(" x ")) == (2, 1)
    assert cli("verify", path, 8, "--place", "b4,d5", "--block", "a1").status == 0
    other = cli("verify", path, 8)
    assert other.status == 1
    assert "for another board" in other.out


def test_a_false_certificate_names_its_first_bad_step(cli, tmp_path):
    path = tmp_path / "six.zip"
    cli("prove", 6, "-o", path)
    members = members_of(path)
    lines = members["proof.lrat"].splitlines(True)
    lines[2] = lines[2].split()[0] + b" 0 0\n"
    result = cli("verify", packed(path, members | {"proof.lrat": b"".join(lines)}))
    assert result.status == 1
    assert "Rejected: proof.lrat, line 3: " in result.out
    assert "Proved" not in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("verify board.txt", "not a certificate"),
        ("verify absent.zip", "no such file"),
        ("verify .", "must be a file"),
        ("verify -", "standard input"),
        ("verify board.txt --place a1", "need a BOARD"),
        ("prove 16 -o new.zip", "limit"),
        ("prove 8 -o absent/new.zip", "folder does not exist"),
        ("prove 8 -o -", "file name"),
        ("prove board.txt -o board.txt", "is an input"),
    ],
)
def test_bad_input_is_one_line(arguments, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("....\n" * 4)
    result = cli(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["board.txt"]


def test_a_timeout_claims_nothing(cli, tmp_path):
    result = cli("prove", 15, "-o", tmp_path / "late.zip", "--timeout", 0.2)
    assert (result.status, result.out, list(tmp_path.iterdir())) == (3, "", [])
    assert "Timed out" in result.err
