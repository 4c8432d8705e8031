"""Patterns that the shell has not expanded, as on Windows."""

import json

import pytest


@pytest.fixture(autouse=True)
def boards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a.txt", "b.txt", "[1]/c.txt", "[1]/d.txt", "-e.grid", "77":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("....\n" * 4)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["*.txt", "[1]/?.txt"], ["a.txt", "b.txt", "c.txt", "d.txt"]),
        (["[1]", "--match", "?.txt"], ["c.txt", "d.txt"]),
    ],
)
def test_operands_are_expanded_and_the_values_of_options_are_not(cli, words, names):
    result = cli("compare", *words, "-b", "backtrack,propagate:forward", "--json")
    assert [board["name"] for board in json.loads(result.out)["boards"]] == names


@pytest.mark.parametrize("pattern", ["*.grid", "7?"])
def test_a_match_is_never_an_option_or_a_size(cli, pattern):
    assert cli("count", pattern, "-b", "backtrack").out == "2\n"


def test_a_pattern_that_matches_nothing_is_named(cli):
    result = cli("count", "*.param")
    assert result.status == 2 and "*.param" in result.err
