"""Runs the examples in the manual, and follows its links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLISHED = sorted(ROOT.glob("comparisons/published/**/README.md"))
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [
    page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))
]
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    "OPENBLAS_NUM_THREADS": "1",  # or every import of NumPy starts threads that no example uses
}


def run(command, folder):
    return subprocess.run(
        command,
        cwd=folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


def appears(line, printed):
    pieces = (re.escape(" ".join(piece.split())) for piece in line.split("..."))
    return re.search(".*".join(pieces), re.sub(" +", " ", printed))


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
@pytest.mark.slow
def test_examples_print_what_the_page_shows(page, tmp_path):
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text, "utf-8")
        elif language == "python":
            (tmp_path / "example.py").write_text(text, "utf-8")  # with no __main__ guard
            result = run([sys.executable, "example.py"], tmp_path)
            assert result.returncode == 0, result.stdout
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, *shown = example.splitlines()
                result = run(["bash", "-c", command], tmp_path)
                printed = result.stdout
                assert "Traceback" not in printed, command
                assert shown or result.returncode == 0, f"{command}\nfailed:\n{printed}"
                absent = [line for line in shown if not appears(line, printed)]
                assert not absent, f"{command}\ndid not print: {absent[0]}\n{printed}"


@pytest.mark.parametrize("page", [*PAGES, *PUBLISHED], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert not [target for target in targets if not (page.parent / target).exists()]
