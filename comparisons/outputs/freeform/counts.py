"""The numbers in a line of text. Each gets a role from the words next to it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from nqsolve.comparisons.outputs.freeform import vocabulary as words
from nqsolve.comparisons.outputs.freeform.prose import (
    CLOCK,
    PROMPT,
    asks,
    has,
    has_words,
    says_no_solution,
)

GROUPED = (
    r"[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d{0,2}(?:"
    + "|".join(  # 3,65,596 and 365,596
        rf"(?:[{gap}]\d{{3}})+" for gap in ",._' "
    )
    + ")"
)
_NUMBER = re.compile(
    r"(?<!\w)(?<!\d\.)((?:(?<![)-])-)?"
    rf"(?:(?:{GROUPED})(?!\.?\d)|\d{{1,400}}+(?:\.\d+)*+(?:e[-+]?\d+)?))"
)
_NO_TOTAL = re.compile(
    rf"{CLOCK.pattern}|\b(?:in|took|time:?) \d+,\d+ ?{words.UNIT}|\b0x[0-9a-f]+"
    r"|\b(?:case|test) ?#?\d+(?= ?:)|<[a-z]\w*(?: [^<>]*)?>|\^\d|^\[1\] "  # R numbers each line
)
_RANGE = re.compile(r"\d+ ?(?:<=?|- ?\d+)|(?:[<>]=?|least|than|between|from|to|and|max) ?\d+")
_SIZE = re.compile(
    rf"(?<!\d)(\d{{1,9}}) ?(?:[x×*]|by) ?\1(?!\d)|(?<!\d)(\d{{1,9}})[- ]?{words.QUEENS}"
    r"|\b(?:q|\w*queens?)\((\d{1,9})\)|\b(?:n|size) ?=+ ?(\d{1,9})\b(?![- ]?queen)"
    r"|\b(?:n|size|for|queens)(?: is| of| placed| count)? ?[=:]? ?(?P<vague>\d{1,9})(?:\.0)?\b"
    r"(?! ?[x×*] ?\d|[- ]?queen)"
)
# A bound, or part of a larger number or of a sum, by what stands before it and after it.
_BOUND = rf"(?:{words.BOUND}|\bmax\w* \w+:|[~≈<≤≥]|[!<>]=) ?$|^>$"
_SCALED = r"^(?:[k+](?!\w)| ?[x×*+] ?$| ?(?:thousand|[a-z]+illion))"
_ONLY_A_MEASURE = (  # "time taken", unlike "total with threads" and "threads version"
    rf"^(?!.*(?:total|count) (?!of)(?:\(|{words.LINK})).*{words.MEASURE}"
    rf"(?:\W+(?:{words.FILLER}|{words.UNIT}))*(?:\W*$| ?[(\[]| {words.LINK})"
)
# What belongs to the number before: its unit, and its noun unless it had a label.
_ITS_UNIT = re.compile(rf"^ ?(?:{words.UNIT}|{words.MEASURE}(?<=s)(?= [a-z]))")
_ITS_NOUN = re.compile(rf"^ ?{words.MEASURE}(?<=s)")
_THINGS = r"total (?!equals|permut|combin|positions)[a-z]{3,}s\W*$"  # other than boards


class Role(Enum):
    TOTAL = auto()
    CLASSES = auto()  # "12 unique solutions"
    NOTHING = auto()  # None, or Prolog's false
    ORDINAL = auto()  # "Solution 3"
    EXPECTED = auto()  # "expected: 92", or anything else that is never the answer
    OTHER_SIZE = auto()  # it is about another n
    LOOSE = auto()  # no known word explains it


class Count(NamedTuple):
    value: float
    role: Role = Role.TOTAL
    names_size: bool = False


def counts_in(text: str, n: int) -> list[Count]:
    """Every number that could be a total. "No solution" is a total of 0, and so is a bare -1."""
    text = _NO_TOTAL.sub(" ", " ".join(text.split()))
    text = _RANGE.sub(" ", text) if asks(text) else text
    if prompt := PROMPT.search(text):
        rest = text[prompt.end() :].strip()
        text = f"{text[: prompt.start()]}, {'' if rest == str(n) != '1' else rest}"
    if re.fullmatch(f"{words.NULL}|(-1)", text.strip(",. ")):
        return [Count(0, Role.TOTAL if "-1" in text else Role.NOTHING)]
    sizes: list[int] = []

    def without_size(match: re.Match[str]) -> str:
        size = int(next(filter(None, match.groups())))
        if match["vague"] and size != n:
            return match[0]
        sizes.append(size)
        return " "

    text = _SIZE.sub(without_size, text)
    found = _numbers(text, n)
    if says_no_solution(text) and not any(count.role is Role.TOTAL for count in found):
        found.append(Count(0))
    if sizes and n not in sizes:
        return [Count(value, Role.OTHER_SIZE) for value in [c.value for c in found] or sizes]
    return [Count(c.value, c.role, bool(sizes) and c.role is Role.TOTAL) for c in found]


def _numbers(text: str, n: int) -> list[Count]:
    found, role, worded, parts = [], None, has_words(text), _NUMBER.split(text)
    for at in range(1, len(parts), 2):
        before, number, after = parts[at - 1 : at + 2]
        if at == 1 or not re.fullmatch(" ?[,/]? ?", before):  # a run of numbers has one label
            before = _ITS_UNIT.sub("", before) if at > 1 else before
            if at > 1 and not has(r"(?:[:=]|s) ?$", parts[at - 3]):
                before = _ITS_NOUN.sub("", before)
            role = _role(before, after, at + 2 == len(parts), worded)
        is_grouped = re.fullmatch(f"-?(?:{GROUPED})", number) and (worded or "." not in number)
        digits = re.sub(r"[^-\d]" if is_grouped else r"\.0+$", "", number)
        if role and digits.lstrip("-").isdigit():
            found.append(Count(int(digits), role))
            if re.match(f"{n} [1-9]", number):  # or else n, and its count
                found.append(Count(int(digits[len(str(n)) :]), role))
        elif role is Role.TOTAL and worded and number.count(".") < 2:
            found.append(Count(float(number), Role.EXPECTED))
    return found


@lru_cache(maxsize=256)
def _role(before: str, after: str, is_last: bool, worded: bool) -> Role | None:
    """None for a number that is certainly no total, such as a time."""
    before = re.split(r"[,;|{]|\. | and ", before)[-1]
    if has(rf"^ ?(?:%|{words.UNIT}(?! ?[:=] ?$))", after):
        return None
    if has(_BOUND, before) or has(_SCALED, after):
        return None if has(words.MEASURE, before + after) else Role.EXPECTED
    labelled = has(r"(?:[:=]|solutions|count) ?$", before)
    if not is_last and (labelled or has(r"^[a-z ]+[:=] ?$", after)):
        after = ""  # it is the label of the next number
    after = re.split(r"[,;|(]|\. | (?:in|after|with|and|of|using|for) ", after)[0]
    total = Role.CLASSES if has(words.CLASSES, before + after) else Role.TOTAL
    if has(words.HOPED_FOR, before) or has(
        rf"^ (?:\w+ )?(?<!as )(?!cor)(?:{words.HOPED_FOR})", after
    ):
        return Role.EXPECTED
    if has(rf"{words.EXAMINED}(?: (?!found)[a-z]+)?\W*$", before):
        return None
    if has(rf"^(?: [a-z-]+){{0,3}} ?(?:{words.SOLUTION}|{words.CLASSES})", after):
        return None if has(words.EXAMINED, after) else total
    of_solutions = has(words.SOLUTION, before)
    measured = has(rf"^(?: [a-z]+)? (?:{words.MEASURE}(?<=s)|{words.EXAMINED})", after)
    if measured and not (labelled and of_solutions):
        return None
    if has(words.MEASURE, before):
        return (
            None if measured or (has(_ONLY_A_MEASURE, before) and not of_solutions) else Role.LOOSE
        )
    if has(rf"^(?!.*(?:total|count|number of)).*(?:#|{words.ORDINAL}(?: number)?\W*)$", before):
        return Role.ORDINAL
    if not worded:
        return total if is_last and not after.strip(" .!") else Role.LOOSE
    named = has(f"{words.TOTAL}|{words.CLASSES}", before) or has(f"^ {words.TOTAL}", after)
    other = has(_THINGS, before) or has(f"^{_THINGS}", f"total{after}")
    return total if named and (of_solutions or not other) else Role.LOOSE
