"""A reader that leaves early, as `head` does, never turns a failure into status 0."""

import os
import shlex
import sys
from contextlib import suppress

import pytest
from report_samples import save, sizes

import nqsolve
from nqsolve.cli.app import run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX pipes")


def unread_pipe(buffering):
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w", buffering)


@pytest.mark.parametrize(
    "line, buffering, status",
    [
        ("judge 4 three.txt", 1, 1),
        ("verify four.zip 5", 1, 1),
        ("verify four.zip 5", 8192, 1),
        ("report old new --fail-on slower", 1, 1),
        ("compare 4 -b backtrack,formula --require formula", 1, 3),
        ("fuzz -b backtrack --external 'echo 9' --size 1 --seed 1", 1, 1),
        ("count 20 -b backtrack --timeout 0.01", 1, 3),
    ],
)
def test_the_status_survives_a_closed_pipe(tmp_path, monkeypatch, line, buffering, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "three.txt").write_text("3\n")
    save(sizes(), tmp_path / "old")
    save(sizes(cpsat_factor=2), tmp_path / "new")
    if "four.zip" in line:
        nqsolve.prove(4, "four.zip")
    pipes = unread_pipe(buffering), unread_pipe(1)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipes[0])
        patch.setattr(sys, "stderr", pipes[1])
        assert run(shlex.split(line)) == status
    for pipe in pipes:
        with suppress(BrokenPipeError):
            pipe.close()
