import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations, product
from pathlib import Path

import pytest
from certificates import members_of
from puzzle_boards import brute_force, random_puzzles

import nqsolve
from nqsolve import Board, InputError
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.checking.rules import violation
from nqsolve.comparisons.proofs import prover
from nqsolve.comparisons.proofs.api import certify
from nqsolve.comparisons.proofs.checker import claim, formula

FIXTURES = Path(__file__).parents[2] / "fixtures"
NAUCK = Board(8, [(4, 1), (3, 3)], [(0, 0)])


def random_board(rng, largest):
    n = rng.randint(1, largest)
    cells = list(product(range(n), repeat=2))
    queens = rng.sample(cells, min(n, rng.choice([0, 0, 0, 1, 2, n + 1])))
    return Board(n, queens, rng.sample(cells, int(n * n * rng.random() * 0.6)))


@pytest.mark.parametrize("n", range(11))
def test_empty_boards_have_their_published_counts(n, tmp_path):
    path = tmp_path / "proof.zip"
    proved = nqsolve.prove(n, path)
    assert (proved.status, proved.count) == ("proved", ALL_SOLUTIONS[n])
    assert nqsolve.verify(path, n) == proved


def test_random_boards_have_the_solutions_that_backtracking_finds():
    rng = random.Random(15)
    for board in [random_board(rng, 9) for _ in range(200)]:
        proof = nqsolve.prove(board)
        assert list(proof.solutions()) == sorted(nqsolve.solutions(board, "backtrack")), board


def test_the_formula_has_a_model_for_each_unlisted_solution_and_no_other():
    from pysat.solvers import Solver

    rng = random.Random(1)
    for board in [Board(5), Board(6), *(random_board(rng, 6) for _ in range(40))]:
        right = [each for each in permutations(range(board.n)) if not violation(board, each)]
        clauses = formula.clauses(board, [bytes(each) for each in right[::2]])
        with Solver(name="minisat22", bootstrap_with=clauses) as solver:
            models = [tuple((v - 1) % board.n for v in m if v > 0) for m in solver.enum_models()]
        assert sorted(models) == right[1::2], board


def test_more_givens_than_rows_and_a_full_board_of_the_largest_size():
    solution = list(enumerate((1, 3, 0, 2)))
    assert nqsolve.prove(Board(4, solution)).count == 1
    assert nqsolve.prove(Board(4, [*solution, (3, 3)])).count == 0
    assert nqsolve.prove(Board(4, solution, [(3, 2)])).count == 0
    full = Board(claim.MAX_SIZE, enumerate(nqsolve.first(claim.MAX_SIZE, "formula")))
    assert nqsolve.prove(full).count == 1


def test_a_published_unsolvable_board(corpus, tmp_path):
    board = nqsolve.read(corpus / "blocked-queens" / "28-1449787798.json").board
    nqsolve.prove(board, tmp_path / "none.zip")
    assert (
        str(nqsolve.verify(tmp_path / "none.zip", board)) == "Proved: this board has no solution."
    )


def test_version_1_still_verifies_and_is_still_what_is_written(tmp_path):
    fixture = FIXTURES / "certificate-1.zip"
    proof = nqsolve.verify(fixture, NAUCK)
    assert list(proof.solutions()) == [(4, 0, 7, 3, 1, 6, 2, 5), (4, 6, 0, 3, 1, 7, 5, 2)]
    nqsolve.prove(NAUCK, tmp_path / "new.zip")
    old, new = members_of(fixture), members_of(tmp_path / "new.zip")
    assert old | {"proof.lrat": b""} == new | {"proof.lrat": b""}


def test_certify_proves_a_whole_list_in_any_order_and_finds_any_lost_solution():
    known = list(nqsolve.solutions(7, "backtrack"))
    random.Random(0).shuffle(known)
    assert certify(Board(7), iter(known), 60).count == 40
    for lost in known:
        proof = certify(Board(7), [each for each in known if each != lost], None)
        assert (proof.status, proof.lost, proof.count, bool(proof)) == ("lost", lost, None, False)
    assert certify(Board(0), [], None).lost == ()
    assert certify(Board(3), [], None).count == 0


def test_certify_does_not_believe_the_list():
    both = [(1, 3, 0, 2), (2, 0, 3, 1)]
    for extra in (0, 1, 2, 3), (1, 3, 0, 2), (1, 3, 0), (1, 3, 0, 258):
        proof = certify(Board(4), [*both, extra], None)
        assert (proof.status, proof.flaw.line) == ("rejected", 3)
    assert certify(Board(101), [], None).status == "uncheckable"


def test_a_faulty_prover_proves_nothing_and_writes_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(prover.Prover, "refutation", lambda *_: iter([b"9999 0 1 0\n"]))
    assert nqsolve.prove(6, tmp_path / "proof.zip").status == "rejected"
    assert certify(Board(6), [], None).status == "rejected"
    assert not list(tmp_path.iterdir())


def test_running_out_of_time_leaves_the_old_file_and_no_thread(tmp_path):
    path = tmp_path / "proof.zip"
    nqsolve.prove(8, path)
    before, threads = path.read_bytes(), threading.active_count()
    with ThreadPoolExecutor(2) as pool:
        late = pool.submit(nqsolve.prove, 15, path, timeout=0.1)
        assert pool.submit(nqsolve.verify, path, timeout=600).result().count == 92
    assert (late.result().status, late.result().count) == ("timed-out", None)
    with pytest.raises(ValueError, match="nothing was proved"):
        late.result().solutions()
    assert nqsolve.verify(path, timeout=1e-9).status == "timed-out"
    assert certify(Board(8), [], 1e-9).status == "timed-out"
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    assert threading.active_count() <= threads


def test_an_interruption_while_the_proof_is_written_leaves_no_file(monkeypatch, tmp_path):
    def interrupted(*_):
        yield b"\n"
        raise KeyboardInterrupt

    monkeypatch.setattr(prover.Prover, "refutation", interrupted)
    with pytest.raises(KeyboardInterrupt):
        nqsolve.prove(6, tmp_path / "proof.zip")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("board", [16, 40, 10**7, Board(101, [(0, 0)])], ids=str)
def test_a_board_past_the_limits_is_refused(board):
    with pytest.raises(InputError, match="the limit for a certificate"):
        nqsolve.prove(board)


def test_too_many_solutions_are_refused_once_they_are_found(monkeypatch, tmp_path):
    board, path = Board(8, blocked=[(0, 0)]), tmp_path / "proof.zip"
    nqsolve.prove(board, path)
    monkeypatch.setattr(claim, "MAX_QUEENS", 8 * 87)
    with pytest.raises(InputError, match="87 solutions at n = 8"):
        nqsolve.prove(board)
    assert nqsolve.verify(path).status == "uncheckable"


def test_region_puzzles_are_proved_and_verified(tmp_path):
    covered = {"regions", "touch"}
    boards = [b for b in random_puzzles(1500, seed=3) if b.rules.variations <= covered]
    assert sum(bool(board.rules.regions) for board in boards) > 15
    for board in boards:
        assert nqsolve.prove(board, tmp_path / "p.zip").count == len(brute_force(board)), board
        assert nqsolve.verify(tmp_path / "p.zip", board)
        assert nqsolve.verify(tmp_path / "p.zip", board.under(nqsolve.Rules())).status == "rejected"


def test_the_public_levels_are_proved(corpus):
    for board in nqsolve.read(corpus / "regions/queens-levels.jsonl"):
        if board.n > 14 or board.n == 9:
            assert nqsolve.prove(board).count == nqsolve.count(board)


def test_a_certificate_with_regions_still_opens():
    proof = nqsolve.verify(Path(__file__).parents[2] / "fixtures/certificate-2.zip")
    assert (proof.count, proof.board.n, proof.board.rules.attack) == (1, 7, "touch")


@pytest.mark.parametrize("rules", [{"stars": 2}, {"walls": True}, {"queens": 3}, {"width": 9}])
def test_other_rules_are_refused(rules):
    with pytest.raises(nqsolve.InputError, match="cover the classic rules and regions, but not"):
        nqsolve.prove(nqsolve.Board(8, rules=nqsolve.Rules(**rules)))
