"""The version of a program that a backend drives."""

import re
import subprocess


def program_version(program: str) -> str | None:
    """The first version number that `--version` prints, or None if there is none to be had."""
    try:
        asked = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"[0-9]+(?:\.[0-9]+)+", asked.stdout)
    return found[0].decode() if found else None
