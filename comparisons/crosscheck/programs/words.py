"""From a command to its words, as the user's shell would split it."""

import os
import re
import shlex

_WINDOWS_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\.|[^"\\])*"|[^\s"])+|"', re.DOTALL)
_WINDOWS_QUOTE = re.compile(r'(\\*)"')


def split_words(command: str, windows: bool = os.name == "nt") -> list[str]:
    """A quotation that is not closed raises ValueError."""
    if not windows:
        return shlex.split(command)
    words = _WINDOWS_WORD.findall(command)
    if '"' in words:
        raise ValueError("No closing quotation")
    return [_WINDOWS_QUOTE.sub(_unquoted, word) for word in words]


def _unquoted(match: re.Match[str]) -> str:
    """On Windows a backslash is a path's, unless it comes before a quotation mark."""
    pairs, escaped = divmod(len(match[1]), 2)
    return "\\" * pairs + ('"' if escaped else "")
