"""What the words around the boards say: a total, "no solution", or nothing that matters."""

import re

from nqsolve.comparisons.outputs.freeform.pieces import Cells, Count, Record

_NUMBER = r"(?<![\w.])(-?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,400}))(?![\w+]|[.,][0-9])"
_NOUN = r"(?:solutions?|solution\(s\)|ways?|arrangements?|placements?|configurations?|boards)"
_PLURAL = r"(?:solutions|solution\(s\)|ways|arrangements|placements|configurations|boards|models)"

_WORD = re.compile(r"[^\W\d_]{2,}")
_DIGITS = re.compile(r"(?<![\w.:/-])[0-9]++(?![.:/-][0-9])")  # but no date or time
_ANY_NUMBER = re.compile(_NUMBER)
_SIZE_OR_TIME = re.compile(
    r"\b(?:n|size|for)\s?[=:]?\s?[0-9]+\b(?!\s?[x×*]|[- ]?queen)|\bq\([0-9]+\)"
    r"|\b[0-9]+\s?[x×*]\s?[0-9]+\b"
    r"|\b[0-9]+[- ]?queens?\b|\b[0-9.]{1,30}\s?(?:[mnuμ]?s|secs?|(?:milli|micro|nano)?seconds?)\b"
)
_PROMPT = re.compile(r"\b(?:enter|input|type|give|how many queens)\b[^:?>=]{0,80}[:?>=]+|^n ?[=:?]")
_OTHER_MEASURE = re.compile(
    r"time|elapsed|took|second|node|call|step|backtrack|iteration|attempt|tried|tries|check|state"
    r"|conflict|branch|fail|memory|seed|version|generation|thread|propagation|restart|visited"
)
# What a search looked at or threw away, as opposed to what it found.
_EXAMINED = (
    r"(?:tested|examined|explored|evaluated|considered|checked|tried|attempted|visited|searched"
    r"|rejected|pruned|discarded|skipped)"
)
_NOT_SOLVED = rf"\b(?:{_EXAMINED}|candidates?|partial|incomplete|invalid|illegal|failed|duplicate)"
_STATISTIC = re.compile(rf"{_NOT_SOLVED}\b|(?<!\bvalid )\b(?:permutation|combination)s\b")
_STATISTIC_BEFORE = re.compile(rf"{_NOT_SOLVED} (?:(?!and|found)[a-z]+ )?$")
_STATISTIC_AFTER = re.compile(rf" (?:were |was )?{_EXAMINED}\b(?! ?[:=]? ?[0-9])")
_TOTAL = re.compile(rf"\b(?:{_PLURAL}|total|count|answer|result|found|output|ans)(?!\w)")
_NOT_A_TOTAL = re.compile(
    r"\b(?:first|last|showing|next)\b|\b(?:solution(?: ?:)?|board)\s?(?:#|no\.?|number)?\s?[0-9]"
    rf"|\bboard ?: ?[0-9]+ ?(?:of|/)|^(?!.*\b(?:{_PLURAL}|total|count)).*\bboard ?: ?[0-9]"
    r"|\bqueens? count|\b(?:total|of) queens\s?[:=]"
)
_BEFORE_NOUN = re.compile(
    rf"{_NUMBER} (?:(?:distinct|different|possible|valid|total|unique|fundamental|labell?ed) )*"
    rf"{_NOUN}(?!\w)"
)
_AFTER_NOUN = re.compile(
    rf"\b(?:{_PLURAL}|solution count)(?: found)?\s*(?:[:=]|is|are)\s*{_NUMBER}"
)
_AT_THE_END = re.compile(rf"(?:[:=>]|\bis|\bare)\s*{_NUMBER}\W*$")
_NOTHING = ("none", "null", "false", "no")
_NONE = re.compile(
    r"\bno (?:(?:possible|valid|feasible) )?(?:solution|way|arrangement|placement)"
    r"|\bsolutions? (?:\w+ )?(?:not|doesn.?t) (?:exist|found|possible)|\bnot possible\b"
    r"|\b(?:unsatisfiable|impossible|infeasible|unsolvable)\b|^\W*(?:no|unsat)\W*$"
)
_NO_FOR_NUMBER = re.compile(rf"\bno {_PLURAL} ?[:=] ?{_NUMBER}\W*$")
_METHOD = re.compile(
    r"\b(?:by|using|with|via) (?:backtracking|permutations)\b|\((?:backtracking|permutations)\)"
)
_UNFINISHED = re.compile(r"^(?:=====(?:unknown|error)=====|unknown|indet|interrupted)$")
_ONE_QUEEN = re.compile(r"\brow\W{0,3}([0-9]{1,9})\b\D{1,30}\bcol(?:umn)?\W{0,3}([0-9]{1,9})\W*$")
_INTRODUCES_BOARD = re.compile(r"solution|board|answer|placement|arrangement|^[\W\d]*$")
_LACKS_BOARD = re.compile(r"^<.*>$|\bsolution #?[0-9]+\W*$|^traceback ")  # <generator object …>
_RUN_OF_DATA = re.compile(r"(?:(?<![\w.])(?:[0-9]+|[q♛♕._-])(?![\w.])[\s,;|]*+){3,}+|[q._]{4,}+")


def has_words(text: str) -> bool:
    return any(word.strip("qxo") for word in _WORD.findall(text.lower()))


def needs_no_answer(text: str) -> bool:
    """Whether a program could print this, and then rightly print nothing more."""
    text = text.lower()
    if prompt := _PROMPT.search(text):  # with its input piped, what it prints next follows
        text = text[prompt.end() :].strip()
        if not has_words(text):
            return True
    return _is_question(text) and not _LACKS_BOARD.search(text)


def _is_question(text: str) -> bool:
    return text.rstrip().endswith((":", "?", ">", "="))


def says_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text.lower()))


def says_no_solution(key: str, value: str) -> bool:
    value = value.lower()
    if value in _NOTHING:
        return key in ("solution", "solvable", "satisfiable")
    return bool(_NONE.search(value))


def introduces_board(heading: str) -> bool:
    return bool(_INTRODUCES_BOARD.search(heading.lower()))


def measures_something_else(heading: str) -> bool:
    text = heading.lower()
    return bool(_OTHER_MEASURE.search(text)) and not _INTRODUCES_BOARD.search(text)


def is_statistic(heading: str) -> bool:
    return bool(_STATISTIC.search(heading.lower()))


def is_prompt(heading: str) -> bool:
    return bool(_PROMPT.search(heading.lower()))


def hides_board(text: str, n: int) -> bool:
    """Whether passing over this text might lose a board."""
    text = text.lower()
    for run in _RUN_OF_DATA.findall(text):
        if len(re.findall(r"[0-9]+|[^\s,;|]", run)) >= n and run.strip(" ._-"):
            return True
    return len(_WORD.findall(text)) == 1 and len(_DIGITS.findall(text)) >= max(3, n - 1)


def statement(text: str, n: int) -> Record | None:
    """The total, or the one queen, that a line of words gives."""
    text = " ".join(text.lower().split())
    if len(text) > 1_000:
        return None
    if queen := _ONE_QUEEN.search(text):
        return Cells([(int(queen[1]), int(queen[2]))])
    if text.removesuffix(".") in _NOTHING:  # Prolog has no more answers
        return Count(0, secondary=True)
    if _NONE.search(text) and not _NO_FOR_NUMBER.search(text):
        return Count(0)
    # With its input piped, a program's answer follows its prompt on the same line.
    if prompt := _PROMPT.search(text):
        rest = text[prompt.end() :].strip()
        if _ANY_NUMBER.fullmatch(rest):
            return None if rest == str(n) and n != 1 else Count(int(rest.replace(",", "")))
        text = text if prompt[0].startswith("n") else rest
    number = _total(_SIZE_OR_TIME.sub(" ", _METHOD.sub(" ", text)))
    if number is None:
        return None
    return Count(int(number.replace(",", "")), "unique" in text or "fundamental" in text)


def _total(text: str) -> str | None:
    if _NOT_A_TOTAL.search(text):
        return None
    for match in *_AFTER_NOUN.finditer(text), *_BEFORE_NOUN.finditer(text):
        before = _STATISTIC_BEFORE.search(text, 0, match.start())
        if not before and not _STATISTIC_AFTER.match(text, match.end()):
            return match[1]
    if _OTHER_MEASURE.search(text) or _STATISTIC.search(text):
        return None
    numbers: list[str] = _ANY_NUMBER.findall(text)
    if _TOTAL.search(text) or (len(numbers) == 1 and not has_words(text)):
        if last := _AT_THE_END.search(text):
            return last[1]
        if len(numbers) == 1 and has_words(text) and not _is_question(text):
            return numbers[0]
    return None
