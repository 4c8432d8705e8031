import nqsolve
from nqsolve import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS, SYMMETRY_CLASSES, published_count
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search


def sequence(corpus, name):
    lines = (corpus / "oeis" / f"{name}.txt").read_text().splitlines()
    rows = (list(map(int, line.split())) for line in lines if not line.startswith("#"))
    return {index: values for index, *values in rows}


def terms(corpus, name):
    return {index: value for index, (value,) in sequence(corpus, name).items()}


def test_only_an_empty_board_has_a_published_count():
    assert published_count(Board(8)) == 92
    assert published_count(Board(8, blocked=[(0, 0)])) is None
    assert published_count(Board(28)) is None


def test_the_tables_are_the_oeis_sequences(corpus):
    assert terms(corpus, "A000170") == ALL_SOLUTIONS
    assert terms(corpus, "A002562") == SYMMETRY_CLASSES


def test_the_tables_satisfy_burnsides_lemma(corpus):
    half, quarter = terms(corpus, "A032522"), terms(corpus, "A033148")
    for n in range(2, 28):
        assert 8 * SYMMETRY_CLASSES[n] == ALL_SOLUTIONS[n] + half[n] + 2 * quarter[n]


def test_backtracking_finds_the_published_first_solutions(corpus):
    for n, columns in sequence(corpus, "A141843").items():
        expected = tuple(column - 1 for column in columns) if all(columns) else None
        assert nqsolve.first(n, "backtrack") == expected


def test_backtracking_visits_the_published_tree(corpus):
    levels = sequence(corpus, "A319284")
    for n in range(10):
        search = Search(Board(n), "backtrack", Task.COUNT)
        assert search.count() == levels[n][-1]
        assert search.backend.statistics["nodes"] == sum(levels[n])
