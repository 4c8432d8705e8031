"""Traces: the steps are true, and a part never passes for the whole."""

import json
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from puzzle_boards import brute_force, random_puzzles
from solver_boards import scattered

import nqsolve
from nqsolve import Board, InputError, Rules
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.tracing.layout import conflicts_left, move_from
from nqsolve.solvers.tracing.text import narration, walk_narration

ROOT = Path(__file__).parents[2]
TRACED = [info.name for info in BUILT_IN if info.traced and info.exhaustive]
BOARDS = st.builds(
    scattered, st.integers(0, 10**6), st.integers(4, 7), st.integers(0, 1), st.integers(0, 8)
)
BACKENDS = st.builds(
    "{}:order={}:lines={}".format,
    st.sampled_from(TRACED),
    st.sampled_from(["rows", "weighted"]),
    st.sampled_from(["rows", "both"]),
)
REGIONS = Board(4, rules=Rules(regions=["AABB", "AABB", "CDDB", "DDDD"]))
SHARED = {
    "columns": lambda row, column: column,
    "rising-diagonals": lambda row, column: row + column,
    "falling-diagonals": lambda row, column: row - column,
}


def attacks(one, other):
    return any(line(*one) == line(*other) for line in SHARED.values())


def check_reason(event, live, queens):
    """Each rule as the manual states it, on the cells that the events so far have left live."""
    rule, lines = event["why"]["rule"], event["why"]["lines"]
    cells = set(map(tuple, event["cells"]))
    held = {cell for cell in live if ["row", cell[0]] in lines or ["column", cell[1]] in lines}
    assert cells <= live
    if rule in ("attack", "support"):
        assert held == set(map(tuple, event["why"]["cells"]))
        assert all(attacks(cell, other) for cell in cells for other in held)
        assert (held <= queens) == (rule == "attack")
    elif rule in SHARED:
        taken = {SHARED[rule](*cell) for cell in held}
        assert len(taken) == len(lines) - (event["event"] == "failure")
        assert {SHARED[rule](*cell) for cell in cells} <= taken
        assert not cells & held
        assert {name for _, name in event["why"]["shared"]} == taken
        assert all(
            sum(row == cell[0] for cell in held) > 1 for _, row in lines
        )  # or it is needless
    elif rule == "clash":
        assert set(map(tuple, event["why"]["cells"])) <= queens
    elif rule == "last-cell":
        assert len(held) == 1 and {row for row, _ in cells} == {row for row, _ in held}
    elif rule == "dead-end":
        assert all(any(attacks(cell, queen) for queen in queens) for cell in held)
    else:
        assert (rule, held) == ("empty", set())


@given(BOARDS, BACKENDS)
def test_every_reason_is_true_and_the_events_add_up_to_the_statistics(board, backend):
    def placing(cell, live, queens):
        return {other for other in live if other[0] != cell[0] or other == cell}, queens | {cell}

    (search,) = json.loads(nqsolve.trace(board, backend).to_json())["searches"]
    states = {0: ({divmod(k, board.n) for k in range(board.n**2)} - board.blocked, set())}
    totals = {"nodes": 0, "failures": 0, "prunings": 0}
    for event in search["events"]:
        kind, node, cells = event["event"], event["node"], list(map(tuple, event["cells"]))
        if kind in ("root", "place"):
            states[node] = states[event.get("parent", 0)]
            for cell in cells:
                assert cell in states[node][0]
                states[node] = placing(cell, *states[node])
        live, queens = states[node]
        if "why" in event:
            check_reason(event, live, queens)
        if kind == "prune":
            states[node] = live - set(cells), queens
        assert kind != "solution" or queens == set(cells)
        totals["nodes"] += kind in ("root", "place")
        totals["failures"] += kind == "failure"
        totals["prunings"] += len(cells) if kind == "prune" else 0
    untraced = choose(backend).create()
    assert list(map(tuple, search["solutions"])) == list(untraced.solutions(board))
    assert totals.items() <= search["statistics"].items() == untraced.statistics.items()


def test_the_json_of_version_2_stays_as_it_is():
    traces = [
        nqsolve.trace(Board(4, blocked=[(3, 0)]), ["propagate:forward", "propagate:alldiff"]),
        nqsolve.trace(6, "propagate:none:back=conflict", max_nodes=12),
        nqsolve.trace(REGIONS, "propagate:alldiff"),
        nqsolve.trace(5, "local:hill:sideways=2:seed=4"),
    ]
    printed = "".join(traced.to_json() for traced in traces)
    assert printed == (ROOT / "tests/fixtures/trace-2.jsonl").read_text("utf-8")


def test_what_version_1_said_of_pairs_reads_the_same(cli):
    printed = cli("trace", 4, "--block", "a1", "-b", ",".join(TRACED), "--first", "--json").out
    old = json.loads((ROOT / "tests/fixtures/trace-1.json").read_text("utf-8"))
    assert json.loads(printed)["searches"][:3] == old["searches"][:3]


def told(board, backend, tmp_path, **limits):
    """Its text with the boards left out."""
    traced = nqsolve.trace(board, backend, **limits)
    traced.save(tmp_path / "page.html")
    assert ElementTree.fromstring(traced._repr_svg_()).get("aria-label")
    traced.save(tmp_path / "steps.txt")
    (search,) = traced.searches
    return list((walk_narration if search.visits else narration)(traced.board, search))


def test_a_hall_set_names_its_lines(tmp_path):
    board = Board(6, blocked=[(row, column) for row in (0, 1) for column in (1, 2, 3, 4)])
    said = told(board, "propagate:alldiff", tmp_path, max_nodes=1)[1]
    assert said.endswith("rows 6 and 5 have only columns a and f between them, and need every one.")


def test_a_jump_names_its_conflict_set_and_its_target(tmp_path):
    traced = nqsolve.trace(6, "propagate:none:back=jump")
    events = json.loads(traced.to_json())["searches"][0]["events"]
    placed = {event["node"]: event for event in events if event["event"] == "place"}
    jumps = [k for k, event in enumerate(events) if event["event"] == "jump"]
    assert jumps
    for k in jumps:
        target = placed[events[k]["to"]]
        assert target["cells"] == events[k]["cells"][-1:]
        assert all(event.get("parent", 0) <= target["parent"] for event in events[k + 1 : k + 2])
    assert "Jump back to the latest" in told(6, "propagate:none:back=jump", tmp_path)[jumps[0]]


@pytest.mark.parametrize(
    ("board", "level", "sentence"),
    [
        (REGIONS, "forward", "Region C has one cell left: place a queen on a2."),
        (REGIONS, "forward", "the queen on a2 touches"),
        (REGIONS, "arc", "region C has one cell left, a2, which rules them out"),
        (REGIONS.adding([(0, 1), (1, 0)]), "none", "region A has too many givens: b4 and a3"),
        (
            Board(3, [], [(1, 1)], Rules(walls=True, queens=4)),
            "forward",
            "Row a2 has one cell left",
        ),
        (Board(3, rules=Rules(queens=4)), "arc", "the board has no room for 4 queens"),
        (Board(2, rules=Rules(width=5, queens=1)), "none", "Solution 10."),
        (Board(8, rules=Rules(stars=2)), "alldiff", "a star there would leave row"),
    ],
)
def test_puzzles_are_told_in_their_own_words(board, level, sentence, tmp_path):
    assert sentence in " ".join(told(board, f"propagate:{level}", tmp_path, max_nodes=12))


def test_no_step_on_a_puzzle_loses_a_solution():
    for k, board in enumerate(random_puzzles(150, seed=4)):
        if board.optimises:
            continue
        traced, expected = nqsolve.trace(board, TRACED[k % 4]), brute_force(board)
        (search,) = traced.searches
        assert len(list(narration(board, search))) == len(search.steps)
        assert sorted(tuple(board.cells_of(each)) for each in search.solutions) == expected
        for step in search.steps:
            if step.kind == "prune" and step.why.rule != "tried":
                path = [each.cell for each in search.path(step.node) if each.cell]
                gone = {cell for each in search.path(step.node) for cell in each.pruned}
                tried = any(s.why and s.why.rule == "tried" for s in search.steps)
                below = [set(each) for each in expected if set(path) <= set(each)]
                assert tried or not any(each & gone for each in below), board


def test_a_walk_shows_what_each_move_would_leave(tmp_path):
    traced = nqsolve.trace(8, "local:hill:sideways=3:seed=2")
    (search,) = traced.searches
    assert (search.status, search.solutions) == ("found", [nqsolve.first(8, search.backend)])
    for index, visit in enumerate(search.visits):
        left = conflicts_left(traced.board, visit)
        for (row, column), conflicts in left.items():
            queens = {**dict(enumerate(visit.columns)), row: column}.items()
            assert conflicts == sum(attacks(*pair) for pair in combinations(queens, 2))
        if move := move_from(search, index):
            assert left[move] == min(left.values()) == search.visits[index + 1].conflicts
    said = " ".join(told(8, search.backend, tmp_path))
    assert "Move sideways" in said and "Restart." in said and said.endswith("This is a solution.")


def test_local_searches_with_one_seed_share_their_start():
    methods = [info.name for info in BUILT_IN if info.traced and not info.exhaustive]
    traced = nqsolve.trace(8, [f"{name}:seed=7" for name in methods], max_nodes=2)
    assert len({search.visits[0] for search in traced.searches}) == 1 < len(methods)
    assert {(each.reason, each.statistics["steps"]) for each in traced.searches} == {("limit", 1)}


def test_a_walk_that_gives_up_never_says_that_there_is_no_solution(cli):
    result = cli("trace", 3, "-b", "local:hill:restarts=1")
    assert result.status == 3
    assert "A solution may still exist." in result.out and "no solution" not in result.out


def test_the_manuals_figure_is_what_its_command_draws(cli, tmp_path):
    cli("trace", 4, "-b", "propagate:forward", "-b", "propagate:arc", "-o", tmp_path / "tree.svg")
    drawn = (tmp_path / "tree.svg").read_text("utf-8")
    assert drawn == (ROOT / "docs/tree.svg").read_text("utf-8")
    assert drawn == nqsolve.trace(4, "propagate:forward,propagate:arc")._repr_svg_()
    assert len(drawn) < 20_000


def test_the_manuals_table_gives_the_statistics():
    page = (ROOT / "docs/propagation.md").read_text("utf-8")
    for search in nqsolve.trace(8, TRACED).searches:
        assert search.status == "complete"
        assert "| {nodes:,} | {failures:,} | {checks:,} |".format(**search.statistics) in page


def test_a_limit_stops_a_search_only_if_there_is_more():
    assert nqsolve.trace(4, max_nodes=17).status == "complete"
    traced = nqsolve.trace(4, ["propagate:arc", "propagate:forward"], max_nodes=16)
    assert [search.status for search in traced.searches] == ["complete", "stopped"]
    assert (traced.status, traced.searches[1].reason) == ("stopped", "limit")
    assert traced.searches[1].statistics["nodes"] == 16
    assert nqsolve.trace(4, first=True).status == "found"
    assert nqsolve.trace(3, first=True).status == "complete"
    assert nqsolve.trace(30, timeout=1e-6).searches[0].reason == "time"


@pytest.mark.parametrize("suffix", ["txt", "svg", "html", "json"])
def test_every_format_says_that_it_stopped(suffix, cli, tmp_path):
    result = cli("trace", 6, "--max-nodes", 9, "-o", tmp_path / f"cut.{suffix}")
    assert result.status == 3
    assert "Incomplete: stopped at the limit of 9 nodes" in result.err
    written = (tmp_path / f"cut.{suffix}").read_text("utf-8")
    assert ('"status":"stopped"' if suffix == "json" else "Incomplete: stopped") in written
    assert "Complete:" not in written and '"status":"complete"' not in written


def test_a_tree_marks_each_part_that_was_not_searched():
    def marks(**limits):
        return nqsolve.trace(4, **limits)._repr_svg_().count(">?<")

    assert [marks(), marks(max_nodes=1), marks(max_nodes=3), marks(first=True)] == [0, 1, 2, 1]


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_pictures_are_what_their_names_say(suffix, start, tmp_path):
    nqsolve.trace(4, first=True).save(tmp_path / f"tree.{suffix}")
    assert (tmp_path / f"tree.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("board", "sentence"),
    [
        (Board(0), "Solution 1."),
        (Board(1, blocked=[(0, 0)]), "row 1 has no live cell left"),
        (Board(4, [(0, 0), (1, 1)]), "the givens on a4 and b3 attack each other"),
        (Board(4, [(0, 0)], [(0, 0)]), "the given on a4 is on a blocked cell"),
        (Board(4, enumerate((1, 3, 0, 2))), "Start with b4, d3, a2 and c1 given."),
        (Board(30), "Place a queen on a30."),
    ],
)
def test_odd_boards_are_told_and_drawn(board, sentence, tmp_path):
    traced = nqsolve.trace(board, TRACED, max_nodes=2)
    traced.save(tmp_path / "steps.txt")
    traced.save(tmp_path / "page.html")
    assert sentence in " ".join((tmp_path / "steps.txt").read_text("utf-8").split())
    assert ElementTree.fromstring(traced._repr_svg_()).get("aria-label").startswith(str(board.n))


def test_a_terminal_gets_a_screenful_of_nodes_and_the_whole_counts(cli, monkeypatch):
    assert "Node 131" in cli("trace", 6).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = cli("trace", 6).out
    assert "Node 100" in shown and "Node 101" not in shown
    assert "31 more nodes, not shown" in shown and "nodes: 131" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("8 -b cpsat", "that can are propagate:none, propagate:forward, propagate:arc,"),
        ("8 -b backtrack", "use --backend propagate:none"),
        ("8 -b local", "use --backend local:conflicts"),
        ("8 -b local:hill,propagate:arc", "tree searches or local searches"),
        ("33 -b local:hill", "up to n = 32"),
        ("8 --place a1,b2 -b local:hill", "nothing to show: the givens clash"),
        ("8 --queens max", "cannot show that a placement is the best"),
        ("8 --queens 5 -b propagate:none:back=jump", "only the classic rules"),
        ("8 -b auto", "'auto' cannot be traced"),
        ("8 -b a=propagate:arc -b a=propagate:none", "two searches are named 'a'"),
        ("65", "up to n = 64"),
        ("8 --max-nodes 50001", "at most 50000"),
        ("8 -o tree.gif", "not 'tree.gif'"),
        ("8 -o tree.svg --json", "--json goes to standard output"),
    ],
)
def test_a_bad_request_gets_one_line_and_no_file(arguments, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("trace", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments", [{"backends": []}, {"backends": 3}, {"max_nodes": 0}, {"timeout": -1}]
)
def test_python_refuses_bad_arguments(arguments):
    with pytest.raises(InputError):
        nqsolve.trace(4, **arguments)


def test_a_sweep_is_traced_as_its_configurations_are():
    each = [f"propagate:forward:order={order}" for order in ("centre", "smallest")]
    swept = nqsolve.trace(4, "propagate:forward:order=centre/smallest")
    assert swept.to_json() == nqsolve.trace(4, each).to_json()


def test_a_short_name_is_shown_in_every_format_with_the_options_that_vary(tmp_path):
    traced = nqsolve.trace(4, ["<FC>=propagate:forward:lines=both:order=rows/centre", TRACED[2]])
    names = ["<FC>:order=rows", "<FC>:order=centre", TRACED[2]]
    assert [line.split()[0] for line in str(traced).splitlines()] == names
    search = json.loads(traced.to_json())["searches"][0]
    assert search["name"] == names[0]
    assert search["backend"] == "propagate:forward:lines=both:order=rows"
    for suffix, shown in ("txt", "<FC>"), ("svg", "&lt;FC&gt;"), ("html", "&lt;FC&gt;"):
        traced.save(path := tmp_path / f"trace.{suffix}")
        written = path.read_text("utf-8")
        assert f"{shown}:order=centre" in written and "propagate:forward" not in written
