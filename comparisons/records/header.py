"""The header of a comparison: what it ran on, and with which libraries."""

import platform
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil

import nqsolve
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.results import Header
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.interface import installed_version, program_version
from nqsolve.solvers.running.search import all_cores


def header_for(group: SolverGroup, command: str, unreadable: Sequence[str] = ()) -> Header:
    solvers = group.by_name.values()
    libraries = {"numpy", *(info.library for info in BUILT_IN), *(s.library for s in solvers)}
    versions = {"nqsolve": nqsolve.__version__, "Python": platform.python_version()}
    for library in sorted(filter(None, libraries)):
        if version := installed_version(library):
            versions[library] = version
    backends = {solver.info.backend for solver in solvers}
    for program in filter(None, {info.program for info in BUILT_IN if info.name in backends}):
        if version := program_version(program):
            versions[program] = version
    machine = {
        "cpu": _processor(),
        "cores": str(all_cores()),
        "memory": f"{psutil.virtual_memory().total / 1e9:.0f} GB",
        "system": f"{platform.system()} {platform.machine()}",
    }
    started = datetime.now(UTC).isoformat(timespec="seconds")
    infos = tuple(solver.info for solver in solvers)
    return Header(command, started, machine, versions, infos, group.settings, tuple(unreadable))


def _processor() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            query = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(query, text=True).strip()
        if found := re.search(r"model name\s*:(.*)", Path("/proc/cpuinfo").read_text("latin-1")):
            return " ".join(found[1].split())
    return platform.processor() or platform.machine()
