"""False certificates are rejected, and files that are not certificates are told apart from them."""

import json
import random
import struct
import zipfile

import pytest
from certificates import members_of, packed

import nqsolve
from nqsolve import Board
from nqsolve.comparisons.proofs.checker.formula import dimacs

BOARD = Board(6, blocked=[(0, 0)])


@pytest.fixture
def path(tmp_path):
    nqsolve.prove(BOARD, tmp_path / "six.zip")
    return tmp_path / "six.zip"


def verify_with(path, changes):
    return nqsolve.verify(packed(path.with_name("changed.zip"), members_of(path) | changes))


def claiming(board, solutions):
    """Members that are consistent with each other, as a careful forger would make them."""
    cells = {"queens": sorted(board.queens), "blocked": sorted(board.blocked)}
    manifest = {"format": "nqsolve-certificate", "version": 1, "n": board.n} | cells
    return {
        "board.json": json.dumps(manifest),
        "solutions.txt": "".join(" ".join(map(str, each)) + "\n" for each in solutions),
        "formula.cnf": b"".join(dimacs(board, [bytes(each) for each in solutions])),
    }


def test_a_solution_dropped_added_or_repeated(path):
    right = list(nqsolve.verify(path).solutions())
    assert verify_with(path, claiming(BOARD, right)).count == 4
    for at in range(4):
        fewer = claiming(BOARD, right[:at] + right[at + 1 :])
        assert verify_with(path, fewer).flaw.member == "proof.lrat"
        del fewer["formula.cnf"]
        assert verify_with(path, fewer).flaw.member == "formula.cnf"
    for extra, reason in [
        (right[1], "it repeats line 2"),
        ((0, 1, 2, 3, 4, 5), "share a falling diagonal"),
        ((1, 3, 5, 0, 2, 10), "off the board"),
        ((1, 3), "it has 2 queens"),
    ]:
        proof = verify_with(path, claiming(BOARD, [*right, extra]))
        assert (proof.status, proof.count, proof.flaw.line) == ("rejected", None, 5)
        assert reason in proof.flaw.reason


@pytest.mark.parametrize("line", [b"-1 3 5 0 2 4", b"1,3", b"\xff", b"9" * 5000, b"1 " * 5000])
def test_a_line_that_is_no_placement(path, line):
    flaw = verify_with(path, {"solutions.txt": line}).flaw
    assert (flaw.member, flaw.line) == ("solutions.txt", 1)


def test_spaces_and_blank_lines_change_no_solution(path):
    loose = members_of(path)["solutions.txt"].replace(b"\n", b" \r\n\n").replace(b" ", b" \t")
    assert verify_with(path, {"solutions.txt": loose}) == nqsolve.verify(path)
    assert verify_with(path, {"solutions.txt": loose + loose}).flaw.line == 9


def test_another_boards_proof(path, tmp_path):
    walled = Board(6, blocked=[(0, column) for column in range(6)])
    assert nqsolve.prove(walled, tmp_path / "walled.zip").count == 0
    theirs = members_of(tmp_path / "walled.zip")
    assert verify_with(path, {"proof.lrat": theirs["proof.lrat"]}).flaw.member == "proof.lrat"
    assert verify_with(path, theirs | claiming(BOARD, [])).flaw.member == "proof.lrat"
    del theirs["board.json"]
    assert verify_with(path, theirs).flaw.member == "formula.cnf"
    for other in 6, 0, walled:
        assert nqsolve.verify(path, other).flaw.member == "board.json"


def test_a_changed_formula(path):
    lines = members_of(path)["formula.cnf"].splitlines(True)
    for changed, line in [
        ([*lines[:30], b"-1 0\n", *lines[31:]], 31),
        ([*lines[:30], *lines[31:]], 31),
        ([*lines, b"0\n"], len(lines) + 1),
        (lines[:-1], len(lines)),
        ([], 1),
    ]:
        flaw = verify_with(path, {"formula.cnf": b"".join(changed)}).flaw
        assert (flaw.member, flaw.line) == ("formula.cnf", line)


def test_a_proof_cut_short(path):
    proof = members_of(path)["proof.lrat"]
    for end in [*range(0, len(proof) - 9, 17), *range(len(proof) - 9, len(proof) - 1)]:
        assert verify_with(path, {"proof.lrat": proof[:end]}).status == "rejected"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"version": 1', '"version": 3', "version '3'"),
        ('"version": 1', '"version": true', "version 'True'"),
        ('"n": 6', '"n": 101', "limit"),
        ('"n": 6', '"n": -6', "negative"),
        ('"n": 6', '"n": 6.0', "whole number"),
        ('"n": 6', '"n": ' + "9" * 5000, "not JSON"),
        ('"n": 6', '"n": ' + "[" * 10**5, "not JSON"),
        ('"n": 6', '"n": 8, "n": 6', "repeats a key"),
        ('"n": 6', '"n": 6, "count": 5', "nothing else"),
        ("[[0, 0]]", "[[0, 6]]", "off the 6x6 board"),
        ("[[0, 0]]", "[null]", "pair"),
        ("[[0, 0]]", "{}", "lists"),
        ("nqsolve-", "", "not a certificate"),
        ("}", "}" + " " * 10**6, "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_manifest(path, old, new, problem):
    proof = verify_with(
        path, {"board.json": members_of(path)["board.json"].decode().replace(old, new)}
    )
    assert proof.status == "uncheckable"
    assert problem in proof.problem


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_missing_repeated_or_foreign(path):
    members = list(members_of(path).items())
    for at, member in enumerate(members):
        for wrong in members[:at] + members[at + 1 :], [*members, member], [*members, ("../x", "")]:
            assert nqsolve.verify(packed(path, wrong)).status == "uncheckable"
    assert "deflate" in nqsolve.verify(packed(path, members, zipfile.ZIP_BZIP2)).problem
    crowd = [(f"{number:060000}", "") for number in range(20)]
    assert "too long" in nqsolve.verify(packed(path, members + crowd)).problem


def test_a_member_that_claims_to_be_huge_is_not_unpacked(path):
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"formula.cnf") - 22, 4 * 10**9)
    path.write_bytes(data)
    assert "formula.cnf is larger than the limit" in nqsolve.verify(path).problem


def test_damage_is_never_a_crash_a_false_claim_or_another_answer(path):
    rng, right, whole = random.Random(15), nqsolve.verify(path), path.read_bytes()
    for _ in range(500):
        data = bytearray(whole)
        at = rng.choice([rng.randrange(len(data)), -rng.randint(1, 270)])
        data[at] ^= rng.choice([1, 128, rng.randint(1, 255)])
        path.write_bytes(data if rng.random() < 0.95 else data[:at])
        proof = nqsolve.verify(path)
        assert proof == right or proof.status == "uncheckable"


@pytest.mark.parametrize("steps", [b"a\x0a\x02\x00\x04\x00", b"d\x02\x04\x00a\x0a\x00\x04\x00"])
def test_binary_lrat_is_unreadable_and_not_false(path, steps):
    result = verify_with(path, {"proof.lrat": steps})
    assert result.flaw is None and "binary LRAT" in result.problem
