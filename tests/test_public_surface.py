"""Names that users depend on. They may be added to, and never changed or removed."""

import inspect
import re
from pathlib import Path

import pytest
import typer

import nqsolve
from nqsolve.cli.app import app
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.contract import check_backend
from nqsolve.writing.formats import Format

PARAMETERS = {
    "Backend": "options jobs",
    "BackendInfo": "name target model max_size max_enumerated exhaustive constrained library"
    " family lists program extra traced long_counts",
    "Board": "n queens blocked",
    "Complete": "count",
    "Failed": "error",
    "Skipped": "reason",
    "Stopped": "reason seen",
    "compare": "boards backends task external each ignore_exit_status ignore repeat timeout memory"
    " jobs save diagonals match expect skip_after unique cover certify parallel scheduler",
    "fuzz": "backends external each ignore_exit_status ignore task unique runs seed max_size size"
    " cells replay timeout memory jobs",
    "load": "path",
    "count": "board backend unique jobs timeout checkpoint",
    "explain": "board timeout progress",
    "export": "board to output unique encoding",
    "first": "board backend",
    "generate": "kind n amount count seed",
    "prove": "board output timeout",
    "verify": "file board timeout",
    "read": "source diagonals match",
    "judge": "board output task unique cover labelled format base transposed ignore timeout",
    "solutions": "board backend unique",
    "trace": "board backends first max_nodes timeout",
}
BOARD = "--place --block --diagonals"
SEARCH = "--backend -b --timeout --jobs -j"
OPTIONS = {
    "solve": f"{BOARD} {SEARCH} --unique --labelled --stats --first --limit --format -f --output -o"
    " --explain",
    "count": f"{BOARD} {SEARCH} --unique --labelled --stats --estimate --checkpoint --audit"
    " --scheduler --memory",
    "compare": f"{BOARD} {SEARCH} --external --memory --task --match --expect --repeat --skip-after"
    " --each --ignore-exit-status --ignore"
    " --save --report --json --unique --cover --certify --parallel --scheduler --require",
    "judge": f"{BOARD} --timeout --task --unique --labelled --format -f --base --transposed"
    " --cover --ignore --json",
    "fuzz": f"{SEARCH} --external --memory --runs --seed --max-size --output -o --replay"
    " --each --ignore-exit-status --ignore --task --unique --size --cells --json",
    "prove": f"{BOARD} --timeout --output -o",
    "verify": f"{BOARD} --timeout",
    "report": "--output -o --title --no-gallery --fail-on",
    "export": f"{BOARD} --to --output -o --unique --encoding",
    "trace": f"{BOARD} --backend -b --timeout --first --max-nodes --json --output -o",
    "generate": "--amount --count --seed --output -o",
    "backends": "",
    "worker": "--jobs -j",
}
BACKENDS = {
    "backtrack": "board rays columns cells",
    "cpsat": "textbook boolean dual",
    "constraint": "textbook",
    "propagate": "none forward arc alldiff",
    "simd": "",
    "sat": "pairwise sequential ladder bitwise commander product",
    "asp": "",
    "choco": "",
    "pumpkin": "",
    "z3": "",
    "ganak": "",
    "minizinc": "",
    "mip": "highs",
    "local": "",
    "formula": "",
}


def test_released_python_names_still_take_their_parameters():
    for name, parameters in PARAMETERS.items():
        now = inspect.signature(getattr(nqsolve, name)).parameters
        assert set(parameters.split()) <= set(now), name
        positional = [key for key in now if now[key].kind is now[key].POSITIONAL_OR_KEYWORD]
        assert all(a == b for a, b in zip(positional, parameters.split(), strict=False)), name
    assert list(inspect.signature(check_backend).parameters) == ["backend"]


def test_every_name_that_the_manual_shows_is_public():
    root = Path(__file__).parents[1]
    text = "".join(p.read_text("utf-8") for p in [root / "README.md", *root.glob("docs/*.md")])
    shown = set(re.findall(r"(?<![\w/.])nqsolve\.(\w+)", text))
    shown -= {"solvers", "comparisons", "cli", "backends", "__version__"}  # packages, entry points
    assert "Board" in shown
    assert shown <= set(nqsolve.__all__)
    assert all(getattr(nqsolve, name) for name in nqsolve.__all__)


def test_released_commands_still_take_their_options():
    commands = typer.main.get_command(app).commands
    for name, flags in OPTIONS.items():
        assert set(flags.split()) <= {flag for p in commands[name].params for flag in p.opts}


def test_released_backends_and_formats_are_still_there():
    variants = {f"{name}:{variant}" for name, each in BACKENDS.items() for variant in each.split()}
    assert all(choose(name).info.name == name for name in {*BACKENDS, *variants})
    assert choose("python-constraint").info.name == "constraint"
    assert {*["grid", "columns", "chess", "json", "csv", "leetcode", "pepcoding", "fen"]} <= set(
        Format
    )


@pytest.mark.parametrize("command", OPTIONS)
def test_help_ends_with_examples(command, cli):
    examples = cli(command, "--help").out.partition("Examples:\n")[2].splitlines()
    assert examples
    assert all("nqsolve" in line for line in examples)


def test_a_board_draws_itself_in_a_notebook_unless_it_is_huge():
    assert nqsolve.Board(8, [(4, 1)])._repr_svg_().startswith("<svg")
    assert nqsolve.Board(10**6)._repr_svg_() is None
