"""The {placeholders} of a command, told apart from the braces of any code that it holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import PurePath

from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted


class Placeholder(StrEnum):
    N = "n"
    FILE = "file"
    CNF = "cnf"
    MZN = "mzn"
    DZN = "dzn"
    LP = "lp"
    ASP = "asp"
    XCSP3 = "xcsp3"
    OUTFILE = "outfile"
    EACH = "each"


Word = tuple[str | Placeholder, ...]
"""One word of a command, as literal text and placeholders."""

_BRACED = re.compile(r"\{([A-Za-z]\w*)\}")
_DOUBLED = re.compile(r"\{(\{\w+\})\}")
_SIGN_OF_CODE = re.compile(r"""[\s'"$;()|&<>]""")
_TAKES_CODE = re.compile("[gmn]?awk|jq|sed")
_F_STRING = re.compile(r"""\b(?:fr?|rf)['"]""", re.IGNORECASE)


def parsed(words: Sequence[str], has_each: bool) -> list[Word]:
    """An unknown placeholder is refused, unless it stands in code, whose braces are its own."""
    return [tuple(_pieces(w, is_code(words, i), has_each)) for i, w in enumerate(words)]


def is_code(words: Sequence[str], index: int) -> bool:
    """Whether a word is a script, as after `python -c` or `awk`, and not a mere argument."""
    word, before = words[index], words[:index]
    if any(_TAKES_CODE.fullmatch(PurePath(earlier).stem) for earlier in before):
        return not _is_known(word[1:-1])
    return bool(_SIGN_OF_CODE.search(word))


def filled(word: Word, values: Mapping[Placeholder, str]) -> str:
    return "".join(values[p] if isinstance(p, Placeholder) else p for p in word)


def _is_known(name: str) -> bool:
    return name in list(Placeholder)


def _pieces(word: str, in_code: bool, has_each: bool) -> Iterator[str | Placeholder]:
    done = 0
    for match in _BRACED.finditer(word):
        name, before = match[1], word[: match.start()]
        if name not in (Placeholder.N, Placeholder.FILE):
            is_variable = before.endswith("$") or _F_STRING.search(before)
            if name == Placeholder.EACH and has_each:
                pass
            elif in_code and (is_variable or name == Placeholder.EACH or not _is_known(name)):
                continue
            elif name == Placeholder.EACH:
                raise InputError("{each} needs ", Setting("each"), " to say which files")
            elif not _is_known(name):
                if before.endswith("{") and word[match.end() :].startswith("}"):
                    continue
                raise _unknown(name)
        yield _literal(word[done : match.start()], in_code)
        yield Placeholder(name)
        done = match.end()
    yield _literal(word[done:], in_code)


def _literal(text: str, in_code: bool) -> str:
    return text if in_code else _DOUBLED.sub(r"\1", text)


def _unknown(name: str) -> InputError:
    known = " ".join(f"{{{placeholder}}}" for placeholder in Placeholder)
    advice = f"use {known}, or double the braces to keep them"
    return InputError(Setting("external"), f" has no placeholder {quoted(f'{{{name}}}')}: {advice}")
