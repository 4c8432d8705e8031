import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import typer

from nqsolve.cli.app import app

ROOT = Path(__file__).parents[1]
LAYERS = ["core", "solvers", "comparisons", "cli"]
SOURCES = [
    path.relative_to(ROOT)
    for layer in LAYERS
    for path in sorted((ROOT / layer).rglob("*.py"))
    if not {"benchmarks", "published"} & set(path.relative_to(ROOT).parts)
]


def sources_in(folder):
    found = [path for path in SOURCES if path.is_relative_to(folder)]
    assert found, f"there is nothing to check in {folder}"
    return found


def imports_of(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    for path in set(SOURCES) - {Path("core/__init__.py"), Path("core/__main__.py")}:
        above = tuple(f"nqsolve.{layer}." for layer in LAYERS[LAYERS.index(path.parts[0]) + 1 :])
        assert not [name for name in imports_of(path) if f"{name}.".startswith(above)], path


def test_no_backend_uses_the_checker_its_symmetries_or_known_counts():
    for path in sources_in("solvers/backends"):
        assert not [name for name in imports_of(path) if name.startswith("nqsolve.checking")], path


def test_the_proof_checker_stands_alone():
    modules = "board", "checking.rules", "compiling", "errors", "wording"
    trusted = tuple(f"nqsolve.{name}." for name in (*modules, "comparisons.proofs.checker"))
    for path in sources_in("comparisons/proofs/checker"):
        for name in imports_of(path):
            library = name.partition(".")[0]
            assert name.startswith(trusted) or library in {"numpy", *sys.stdlib_module_names}, path
    script = "import sys, nqsolve.comparisons.proofs.checker.certificate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not [name for name in loaded if name.startswith("nqsolve.solvers")]


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(["nqsolve", *path.parent.parts]).replace(".core", "") for path in SOURCES}
    assert set(listed) == found


@pytest.mark.parametrize("arguments", [["8"], ["8", "--first"], ["count", "8"], ["backends"]])
def test_small_jobs_load_no_heavy_library(arguments):
    script = f"import sys; from nqsolve.cli.app import run; run({arguments}); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    loaded = set(printed.splitlines()[-1].split())
    heavy = {"numpy", "numba", "ortools", "constraint", "pysat", "clingo", "rich", "matplotlib"}
    assert "nqsolve.cli.app" in loaded
    assert not loaded & heavy


def module_of(path):
    name = ".".join(["nqsolve", *path.with_suffix("").parts])
    return name.replace(".core", "").removesuffix(".__init__")


def nodes_of(path):
    return ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8")))


def test_no_modules_import_each_other_in_a_circle():
    paths = {module_of(path): path for path in SOURCES if path != Path("core/__init__.py")}
    imports = {}
    for module, path in paths.items():
        names = (name if name in paths else name.rpartition(".")[0] for name in imports_of(path))
        imports[module] = {name for name in names if name in paths}
    imports["nqsolve.board"].remove("nqsolve.writing.pictures.sheets")  # when a notebook draws one
    assert any(imports.values())
    TopologicalSorter(imports).prepare()  # raises, and names the circle


def test_no_library_message_names_one_of_our_flags():
    commands = typer.main.get_command(app).commands.values()
    flags = {flag for c in commands for p in c.params for flag in p.opts if flag.startswith("--")}
    assert "--backend" in flags
    for path in (path for layer in LAYERS[:-1] for path in sources_in(layer)):
        texts = (n.value for n in nodes_of(path) if isinstance(n, ast.Constant))
        sentences = (text for text in texts if isinstance(text, str) and " " in text)
        assert not flags & {w for text in sentences for w in re.findall("--[a-z-]+", text)}, path


def test_only_the_catalog_and_auto_name_a_backend_that_has_special_abilities():
    engines = set(sources_in("solvers/backends"))
    for path in (
        set(SOURCES)
        - engines
        - {Path("solvers/choosing/catalog.py"), Path("solvers/choosing/auto.py")}
    ):
        assert "simd" not in [n.value for n in nodes_of(path) if isinstance(n, ast.Constant)], path
        assert not [name for name in imports_of(path) if ".backends.simd" in name], path


def test_the_checker_and_one_backtracker_know_nothing_of_the_shared_model():
    for path in sources_in("core/checking") + sources_in("solvers/backends/backtrack"):
        shared = "nqsolve.solvers.model", "nqsolve.solvers.exporting"
        assert not [name for name in imports_of(path) if name.startswith(shared)], path
