"""Reports on a set of instances: scores, and phase transitions."""

import csv
from dataclasses import replace

from report_samples import comparison, instances, result, runs

from nqsolve import Board, Complete, generate
from nqsolve.comparisons.results import FOUND_ONE
from nqsolve.solvers.interface import Task


def test_undecided_boards_do_not_inflate_the_solvable_share(render):
    whole = instances()
    boards = [
        b if b.expected else result(b.board, b.runs, [], b.name, diagonals=b.diagonals)
        for b in whole.boards
    ]
    assert render(".md", replace(whole, boards=tuple(boards))).count("100.0%") == 1


def test_instances_get_par2_and_the_phase_transition(render, tmp_path):
    text = render(".md", instances())
    assert "| `sat` | 5.00 s | 16 |" in text
    assert "| `asp` | 17.5 s | 12 |" in text  # 12 × 0.125 + 4 × 2 × 2
    assert "16 of 16 published verdicts reproduced, with no mismatch." in text
    assert "below a half at d = 3; `asp` takes longest at d = 3 (median timed out)" in text
    assert "`sat` takes longest at d = 3 (median 500 ms)" in text
    assert "| 75.0% | 30–95% |" in text and "nested" not in text
    figures = {path.stem: path.read_text() for path in tmp_path.glob("report-figures/*")}
    assert "[(1, 100.0), (2, 75.0), (3, 25.0), (4, 0.0)]" in figures["solvable"]
    assert "[(1, 0.125), (2, 0.125), (3, nan), (4, 0.125)]" in figures["time-by-diagonals"]
    assert "timeouts=[(3, 2.0)]" in figures["time-by-diagonals"]
    assert {"cactus", "effort-by-diagonals"} < set(figures)


def test_transitions_against_blocks_and_givens_are_kept_apart(render, tmp_path):
    results = []
    for kind in "blocked", "queens":
        for amount in 1, 2, 20:  # the last is packed as a bit mask
            for k in range(2):
                board = Board(8, **{kind: [divmod(k + cell, 8) for cell in range(amount)]})
                solvable = amount + k < (3 if kind == "blocked" else 2)
                answer = FOUND_ONE if solvable else Complete(0)
                own = runs("a", answer, 1.0, statistics={"nodes": amount})
                results.append(result(board, own, name=f"{kind}-{amount}-{k}"))
    study = comparison(results, task=Task.FIRST)
    render(".md", study)
    figures = {path.stem: path.read_text() for path in tmp_path.glob("report-figures/*")}
    assert "[(1, 100.0), (2, 50.0), (2, nan), (20, 0.0)]" in figures["solvable"]
    assert "[(1, 50.0), (2, 0.0), (2, nan), (20, 0.0)]" in figures["solvable-by-givens"]
    assert "[(1, 1.0), (2, 2.0), (2, nan), (20, 20.0)]" in figures["effort-by-blocked"]
    rows = list(csv.DictReader(render(".csv", study).splitlines()))
    assert [(r["blocked"], r["givens"]) for r in (rows[5], rows[8])] == [("20", "0"), ("0", "2")]
    assert r"2 & 2 & 50.0\% & 9--91\% & 1.00 s & 2 \\" in render(".tex", study)


def test_nested_boards_are_said_to_be_so(render):
    boards = generate("blocked", 8, amount="10,12,14", count=3)
    results = [result(b, runs("a", FOUND_ONE, 1.0), name=str(k)) for k, b in enumerate(boards)]
    assert "are nested" in render(".md", comparison(results, task=Task.FIRST))
    assert "are nested" not in render(".md", comparison(results[::4], task=Task.FIRST))
