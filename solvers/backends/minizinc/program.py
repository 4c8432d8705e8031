"""Runs the minizinc program, and reads its stream of JSON messages."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from nqsolve.errors import InputError
from nqsolve.solvers.choosing.catalog import minizinc_family
from nqsolve.solvers.choosing.registry import Unavailable
from nqsolve.solvers.running.isolation.guardian import kill_trees
from nqsolve.solvers.running.isolation.supervisor import describe_exit
from nqsolve.solvers.running.separate import scratch_folder
from nqsolve.wording import printable, quoted


class ModelError(InputError):
    """MiniZinc refused the model."""


@cache
def solver_entry(name: str) -> dict[str, Any]:
    """A tag such as `cp` is refused, because it would hide which family the witness is of."""
    listing = subprocess.run(["minizinc", "--solvers-json"], capture_output=True, check=True)
    entries = {s["id"].rpartition(".")[2].lower(): s for s in json.loads(listing.stdout)}
    for short, entry in entries.items():
        is_named = name.lower() in (short, entry["id"].lower())
        if is_named and minizinc_family(name) == minizinc_family(entry["id"]):
            return dict(entry)
    known = ", ".join(entries)
    raise Unavailable(f"MiniZinc has no solver {quoted(name)}: install it, or choose {known}")


def messages(model: str, arguments: Sequence[str]) -> Iterator[dict[str, Any]]:
    """What MiniZinc says about a model. An error, or an abnormal exit, is raised."""
    with (
        tempfile.TemporaryDirectory(dir=scratch_folder()) as folder,
        tempfile.TemporaryFile(dir=folder) as source,
        tempfile.TemporaryFile(dir=folder) as errors,
    ):
        source.write(model.encode())
        source.seek(0)
        with subprocess.Popen(
            ["minizinc", "--json-stream", *arguments, "--input-from-stdin"],
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | {"TMPDIR": folder},
        ) as process:
            try:
                lines = (line for line in process.stdout or () if line.startswith(b"{"))
                yield from (_checked(json.loads(line, strict=False)) for line in lines)
                status = process.wait()
            finally:
                kill_trees([process.pid] if process.poll() is None else [])
        if status:
            errors.seek(0)
            last_words = " ".join(errors.read().decode(errors="replace").strip().splitlines()[-1:])
            raise RuntimeError(f"minizinc {describe_exit(status)}: {last_words}")


def _checked(message: dict[str, Any]) -> dict[str, Any]:
    if message.get("type") != "error":
        return message
    text = printable(" ".join(str(message.get("message", "")).split()), 200)
    if message.get("what") == "plugin loading error":
        raise Unavailable(f"MiniZinc cannot load that solver: {text}")
    # Our own assertions about the array share the model's first line.
    place = {} if message.get("what") == "assertion failed" else message.get("location", {})
    where = f" on line {place['firstLine']}" if place.get("filename") == "stdin" else ""
    raise ModelError(f"MiniZinc refused the model{where}: {text}")
