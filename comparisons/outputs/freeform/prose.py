"""What text says about the search, and about the board beside it. All text is in lower case."""

import re
from functools import lru_cache
from string import ascii_lowercase

from nqsolve.comparisons.outputs.freeform import vocabulary as words

PROMPT = re.compile(rf"{words.ASKS}(?:[^:?>=]|[<>]=){{0,80}}(?:[:?]|(?<!<)[>=])+|^n ?\?")
CLOCK = re.compile(r"\d{4}[-/]\d\d[-/]\d\dt?|\d\d?:\d\d:\d\d(?:[.,]\d+)?z?|\d+m[\d.,]+s")
_WORD = re.compile(r"\b(?![qxo]+\b)[^\W\d_]{2,}")
_NO_QUEENS = r"(?:\B|\d)\[ ?\]|(?<![\w>])(?:\( ?\)|\{\})|object (?:at|obj)|@[0-9a-f]{6,8}$|^0x\w+$"
_DENIED = r"(?:\?|given)$|\bnot (?:un|im|in)[a-z]|\b(?:no sol|un|im|in)\w+ ?[:=] ?(?:false|no)$"
# "In 10 seconds" is a limit, where "in 0.31 seconds" is a measurement.
_IN_TIME = r"\bin (?:(?:the \w+ )?time\b(?!\W*\d)|[1-9]\d* ?(?:s\b|sec|min|hour))"
_UNLESS_ZERO = (
    rf"(?<!\bno )(?<!without )(?<!\b0 )(?:{{}})(?!\W{{{{1,4}}}}(?:0|{words.NULL})\W*(?:$|,))"
)
_GAVE_UP, _ERROR, _FAILED = (
    re.compile(_UNLESS_ZERO.format(kind)) for kind in (words.GAVE_UP, words.ERROR, words.FAILED)
)


@lru_cache(maxsize=4096)
def has(meaning: str, text: str) -> bool:
    return bool(re.search(meaning, text))


def has_words(text: str) -> bool:
    return bool(_WORD.search(text))


def asks(text: str) -> bool:
    return has(rf"^\W*(?:please )?{words.ASKS}", text) or bool(PROMPT.search(text))


def says_no_solution(text: str) -> bool:
    return has(words.NO_SOLUTION, text) and not has(f"{words.ELSEWHERE}|{_DENIED}", text)


def gave_up(text: str) -> bool:
    """Whether it speaks of a limit, or says "no solution" with a reservation."""
    if says_no_solution(claim := PROMPT.split(text)[-1]):
        rest = re.sub(f"{words.PLAIN}|{words.SOLUTION}|{words.UNIT}", " ", CLOCK.sub(" ", claim))
        if has_words(rest) or has(_IN_TIME, claim):
            return True
    return bool(_GAVE_UP.search(text.replace("at least", "") if asks(text) else text))


def went_wrong(text: str) -> bool:
    failed = _FAILED.search(text) and not has(words.DEAD_END, text)
    return bool(failed or _ERROR.search(text)) or gave_up(text)


def needs_no_answer(text: str) -> bool:
    """Whether a program could print this, and then rightly print nothing more."""
    *asked, rest = PROMPT.split(text)  # with its input piped, what it prints next follows
    is_heading = rest.endswith((":", "?", ">", "=")) and not has("total|number|count", rest)
    subject = asks(rest) or has(r"\b(?:solutions|ways|arrangements|boards|queens?|size|n)\b", rest)
    is_title = " " in rest and not has_words(re.sub(words.PLAIN, " ", rest))
    is_title &= not has(r"\bno|n't|unable", rest)
    return (subject and (is_heading or is_title)) or (bool(asked) and not has_words(rest))


def introduces_board(heading: str) -> bool:
    return not has_words(heading) or has(f"{words.SOLUTION}|queen|\\bpos|columns|list", heading)


def introduces_total(heading: str) -> bool:
    return has(words.TOTAL, re.sub(r"answer|result|output|found a", "", heading))


def introduces_measure(heading: str) -> bool:
    past = rf"(?:\bin |after |\()\d+ {words.MEASURE}|\d(?: ?{words.UNIT})?"  # "in 9 steps: "
    label = re.split(past, heading[-200:])[-1]
    return has(rf"{words.MEASURE}(?:.*[:=])?\W*$", label) and not has(words.SOLUTION, label)


def introduces_expected(heading: str) -> bool:
    return has(rf"(?<!as ){words.EXPECTED}[a-z ]*\W*$", heading)


def introduces_solution(heading: str) -> bool:
    return has(rf"{words.FINAL}|{words.SOLUTION}(?<!board)(?<!boards)", heading)


def introduces_givens(heading: str) -> bool:
    givens = r"\b(?:blocked|forbidden|givens?)(?: cells| squares| queens)?\W*$"
    return has(givens, heading) and not has(words.SOLUTION, heading)


def introduces_step(text: str) -> bool:
    """Whether the board that goes with it may be only a step on the way to a solution."""
    return has(words.STEP, text) and not has(words.FINAL, text)


def may_show_board(text: str, n: int) -> bool:
    """Whether it could be a board, or a row, that is empty, unprinted or in unknown notation."""
    text = re.sub(r"(?:blocked|givens?|errors)[a-z ]{0,9}\W{0,4}\[\]", "", text)
    column = f"(?:none|null|{'|'.join(map(str, range(-1, min(n, 99) + 1)))})"
    run = rf"(?<![\w.]){column}(\W{{1,3}})(?:{column}\1){{{max(2, n - 2)}}}{column}(?![\d.])"
    if has(rf"{_NO_QUEENS}|{run}|{words.ORDINAL}(?:\W{{0,3}}[01] ?:|: \d{{{max(4, n)}}}$)", text):
        return True
    width = max(1, len(text) // max(1, n))
    starts = [] if has(r"\d|^(\W)\1*$", text) else range(0, len(text), width)  # no time or rule
    rows = [text[at : at + width] for at in starts], re.findall(r"[^][\s,;|':]+", text)
    return any(len(r) == n > 3 and (len({*r}) < 3 or {*r} <= {*ascii_lowercase[:n]}) for r in rows)


def hides_board(text: str, n: int) -> bool:
    """Whether it looks like a board with a flaw, which passing over it would lose."""
    text, column = CLOCK.sub(" ", text), rf"\d{{1,{len(str(n))}}}"
    if n > 3 and re.search(rf"(?:found|solution)\W+(?:{column}\b\W*){{{n}}}$", text):
        return True
    if len(_WORD.findall(text)) > 1 or has(words.MEASURE, text):
        return False
    queens = re.findall(rf"(?<![\w.])(?:{column}|[q♛♕])(?!\w|\.\d)", text)
    return len(queens) >= max(3, n - 1) or has(rf"(?=[._]*q)[q._]{{{max(3, n)}}}", text[:999])
