"""What the words around the boards say. Each number gets a role from the words next to it."""

import re
from functools import lru_cache

from nqsolve.board import Cell
from nqsolve.comparisons.outputs.freeform.pieces import LAKHS, Count, Role


def _any_of(words: str) -> str:
    return rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])"


_SOLUTION = _any_of(
    r"solution\(s\) solutions? solns? sols? ways? arrangements? placements? configurations? "
    "layouts? boards? answers? results? models? possibilities"
)
_TOTAL = _any_of(
    r"solution\(s\) solutions solns sols ways arrangements placements configurations layouts "
    "boards models answers? results? possibilities total count cnt found got output ans computed"
)
_CLASSES = _any_of("unique fundamental classes inequivalent")
_EXPECTED = _any_of(r"expect\w* should known reference published oeis want(?:ed)? target correct")
_HOPED_FOR = _any_of(r"must goal theor\w* says according (?:look|search)ing\sfor missing remaining")
# A bound, or part of a larger number or of a sum, by what stands before it and after it.
_BOUND = re.compile(
    r"(?:\b(?:not(?: find| all| equal| to)*|than|over|about|maybe|up to|out of|at most|max\w* \w+:)"
    r"|[~≈<≤≥]|[!<>]=) ?$|^>$"
)
_SCALED = re.compile(r"[k+](?!\w)| ?[x×*+] ?$| ?(?:thousand|[a-z]+illion)")
_UNIT = _any_of(r"[mnuμ]?s m?secs? \w*seconds? millis mins? minutes? hours? [kmg]i?b bytes ticks")
# What a search looked at or threw away, as opposed to what it found.
_EXAMINED = _any_of(
    "tested examined explored evaluated considered checked tried attempted visited searched "
    "rejected pruned discarded skipped candidates? partial incomplete invalid illegal failed "
    "duplicates? (?:first|last)(?!.(?:count|total|result)) showing next"
)
_MEASURE = _any_of(
    r"\w*times? elapsed took duration [a-z]*seconds? ms nodes? calls? steps? moves "
    "iterations? attempts? tries checks states conflicts? branches fails failures memory seed "
    "version generations? threads? workers? process(?:es|ors)? cores propagations restarts? depth "
    r"fitness cost population comparisons operations swaps errors pid id index "
    r"backtrack(?!\s?[:=])s? (?:exit|status|error|return|with)\s?(?:code|value) "
    r"variables clauses constraints (?<!valid\s)(?:permutations|combinations)"
)
_METHOD = r"\b(?:by|using|with|via) (?:permutations|combinations)\b"
_CLOCK = r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}t?|[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?z?"
_CLOCK += rf"|[0-9]+m[0-9.,]+s|\b(?:in|took|time:?) [0-9]+,[0-9]+ ?{_UNIT}"

_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(
    r"(?<![a-z0-9_])(?<![0-9]\.)(?:(?<![\w)-])-)?"
    rf"(?:(?P<grouped>{LAKHS}|[1-9][0-9]{{0,2}}(?P<gap>[,._' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*)"
    r"(?![0-9]|\.[0-9])"
    r"|(?P<whole>[0-9]{1,400}+)(?:\.0+(?![0-9]))?+(?P<fraction>(?:\.[0-9]+)*+(?:e[-+]?[0-9]+)?))"
)
_NO_TOTAL = re.compile(rf"{_CLOCK}|{_METHOD}|\b0x[0-9a-f]+|\b(?:case|test) ?#?[0-9]+(?= ?:)")
_SIZE = re.compile(
    r"(?<![0-9])([0-9]{1,9}) ?(?:[x×*]|by) ?\1(?![0-9])|(?<![0-9])([0-9]{1,9})[- ]?queens?\b"
    r"|\b(?:q|\w*queens?)\(([0-9]{1,9})\)|\b(?:n|size) ?=+ ?([0-9]{1,9})\b(?![- ]?queen)"
    r"|\b(?:n|size|for|queens)(?: is| of| placed| count)? ?[=:]? ?(?P<vague>[0-9]{1,9})\b"
    r"(?! ?[x×*] ?[0-9]|[- ]?queen)"
)
_PROMPT = re.compile(r"\b(?:enter|input|type|give|how many queens)\b[^:?>=]{0,80}[:?>=]+|^n ?\?")
_NULL = r"(?:none|null|nil|false|no)\b"
_NONE = re.compile(
    rf"(?:\b(?:no|zero)|n[o']t (?:find |have )?(?:any|an?)) (?:[a-z]+ ){{0,2}}{_SOLUTION}"
    rf"|{_SOLUTION}.{{0,30}}n[o']?t (?:be )?(?:exist|found|possible)"
    rf"|(?:{_SOLUTION}|able) ?[:=] ?{_NULL}"
    r"|\bnot (?:possible|solvable)|\b(?:can ?not|can't|unable to) (?:be )?(?:place|solve)"
    r"|\b(?:unsat|unsatisfiable|impossible|infeasible|unsolvable)\b|^\W*no\W*$"
)
_NO_CLAIM = re.compile(  # it is about part of the search, or is a question, or is denied
    _any_of("more other further row col column branch here invalid")
    + r"|(?:\?|given)$|\bnot (?:un|im|in)[a-z]"
    + r"|\b(?:no solutions?|(?:un|im|in)\w+) ?[:=] ?(?:false|no)$"
)
_GAVE_UP = _any_of(
    r"time[-\s]?outs? timed[-\s_]?out out\sof\stime time\sis\sup limit gave\sup giving\sup unknown "
    r"indet\w* \w*interrupt\w* abort\w* cancel+ed killed terminated stopped exceeded so\sfar stuck "
    r"at\sleast approx\w* estimated? deadline budget local\s(?:min|opt)\w* "
    r"tle expired ran\sout cut\soff truncated unfinished (?:lower|upper)\sbound still\srunning "
    r"not\s(?:finished|completed?) (?:completed?|finished|exhaustive)\W+(?:false|no) \^c "
    r"(?:partial|incomplete)(?!\s(?!count|total|result|search)[a-z]) progress:\s[0-9]+\ssol\w* "
    r"gives?\sup halted too\smany try\sagain (?:not?|n.t)\sconverge\w* alarm\sclock "
    r"max(?:imum)?\s(?:number\sof\s)?(?:steps|iterations|attempts|tries|generations)"
)
_ERROR = _any_of(
    r"\w*error \w*exception traceback fatal panic\w* fault crash\w* overflow usage: "
    r"core\sdumped smashing bad_alloc terminate denied todo not\simplemented undefined errors: "
    r"oom exit\s(?:code|status)\W+[1-9][0-9]*"
)
# A search says these of its own dead ends too, so they count only in a line that names none.
_FAILED = re.compile(
    _any_of(
        r"fail(?:ed|ure)? wrong incorrect invalid [0-9]\sreached (?<!space\s)exhausted not\ssolved"
    )
    + r"(?!\W{1,4}0\b)(?<!\b0 failed)|[✗✘❌]|file not found|(?:cannot|n.t|unable to) (?:open|read)"
)
_DEAD_END = re.compile(r"\b(?:row|col|posit|place|attempt|move|node|branch|backtr|queen\b)")
# "In 10 seconds" is a limit, where "in 0.31 seconds" is a measurement.
_IN_TIME = re.compile(r"\bin (?:(?:the \w+ )?time\b(?!\W*[0-9])|[1-9][0-9]* ?(?:s\b|sec|min|hour))")
_ALARM = re.compile(
    rf"(?<!\bno )(?<!without )(?:({_GAVE_UP})|{_ERROR}|out of memory)"
    rf"(?!\W{{1,4}}(?:0|{_NULL})\W*(?:$|,))"
)
# "No solution" is a claim about the board only if it has no other words, such as "within".
_PLAIN = _any_of(
    "no not zero none null nil false there is are was were isn aren doesn don does do can cannot "
    r"could couldn be been has have it exists? found find any an the this that these given sorry "
    r"for of in on to with and so queens? problem puzzle chess chessboard size value input number "
    r"place\w* solve\w* unable \w*possible \w*solvable \w*satisfiable unsat \w*feasible valid safe "
    "available non attacking such status total count case enter backtracking using time taken "
    "oops unfortunately"
)
_END_OF_MEASURE = re.compile(rf"^ ?(?:{_UNIT}|{_MEASURE}(?<=s)(?= [a-z]))")  # "5 ms count: 3"
_THINGS = re.compile(r"total (?!equals|permut|combin|positions)[a-z]{3,}s\W*$")  # other than boards
_CLAUSE = re.compile(r"[,;|]|\. ")
_ORDINAL = re.compile(
    r"(?:#|\b(?:solution|board|sol|no|arrangement|configuration)(?: number)?\W*)$"
)
_STEP = re.compile(
    _any_of(r"initial start(?:ing)? random current step iteration generation trying placing state")
    + r"|\b(?:removing|backtracking from|invalid|not valid|partial|conflicts?\b(?!\W*0))"
)
_FINAL = re.compile(_any_of("final found solved result answer"))
_ONE_QUEEN = re.compile(
    r"\b(row|col|queen)(?:umn)?\W{0,3}([0-9]{1,9})\b\D{1,30}\b(?!\1)(row|col)(?:umn)?\W{0,3}"
    r"([0-9]{1,9})\W*$"
)


def has_words(text: str) -> bool:
    return any(word.strip("qxo") for word in _WORD.findall(text.lower()))


def is_prompt(text: str) -> bool:
    return bool(_PROMPT.search(text.lower()))


def needs_no_answer(text: str) -> bool:
    """Whether a program could print this, and then rightly print nothing more."""
    text = text.lower()
    if prompt := _PROMPT.search(text):  # with its input piped, what it prints next follows
        text = text[prompt.end() :].strip()
        if not has_words(text):
            return not alarm(prompt.string)[0]
    subject = re.search(r"\b(?:solutions|ways|arrangements|boards|queens|size|n)\b", text)
    is_heading = text.endswith((":", "?", ">", "=")) and not re.search(r"total|number|count", text)
    return bool(subject) and is_heading and not alarm(text)[0]


def alarm(text: str) -> tuple[bool, bool]:
    """Whether it says that something went wrong, and whether that was a limit."""
    text = text.lower()
    limit = any(match[1] for match in _ALARM.finditer(text))
    if says_no_solution(claim := _PROMPT.split(text)[-1]):
        limit |= has_words(re.sub(f"{_PLAIN}|{_SOLUTION}|{_UNIT}|{_CLOCK}", " ", claim))
        limit |= bool(_IN_TIME.search(claim))
    failed = _FAILED.search(text) and not _DEAD_END.search(text)
    return limit or bool(failed or _ALARM.search(text)), limit


def says_no_solution(text: str) -> bool:
    return bool(_NONE.search(text.lower())) and not _NO_CLAIM.search(text.lower())


def introduces_board(heading: str) -> bool:
    return not has_words(heading) or bool(re.search(rf"{_SOLUTION}|queen|posit", heading.lower()))


def introduces_total(heading: str) -> bool:
    return bool(re.search(_TOTAL, re.sub(r"answer|result|output|found a", "", heading.lower())))


def introduces_measure(heading: str) -> bool:
    label = re.split(rf"[0-9](?: ?{_UNIT})?", heading.lower())[-1]
    return bool(re.search(rf"{_MEASURE}(?:.*[:=])?\W*$", label)) and not re.search(_SOLUTION, label)


def introduces_expected(heading: str) -> bool:
    return bool(re.search(rf"(?<!as )(?!correct|known){_EXPECTED}[a-z ]*\W*$", heading.lower()))


def introduces_step(text: str) -> bool:
    """Whether the board that goes with it may be only a step on the way to a solution."""
    return bool(_STEP.search(text.lower())) and not _FINAL.search(text.lower())


def hides_board(text: str, n: int) -> bool:
    """Whether it looks like a board with a flaw, which passing over it would lose."""
    text = _NO_TOTAL.sub(" ", text.lower())
    parts = re.findall(r"(?<![\w.])(?:[0-9]+|[q♛♕])(?![\w]|\.[0-9])", text)
    small = sum(len(part) <= len(str(n)) for part in parts)
    words = [word for word in _WORD.findall(text) if word.strip("qxo")]
    if n > 3 and re.search(
        rf"(?:found|solution)\W+(?:[0-9]{{1,{len(str(n))}}}\b\W*){{{n}}}$", text
    ):
        return True
    if len(words) > 1 or any(re.match(_MEASURE, word) for word in words):
        return False
    return small >= max(3, n - 1) or bool(re.search(rf"(?=[._]*q)[q._]{{{max(3, n)}}}", text[:999]))


def one_queen(text: str) -> Cell | None:
    """The cell in "Row 0, column 1". A queen's number is her row or column, whichever is left."""
    if not (match := _ONE_QUEEN.search(text.lower())) or introduces_step(text):
        return None
    first, second = int(match[2]), int(match[4])
    return (first, second) if match[3] == "col" else (second, first)


def counts(text: str, n: int) -> list[Count]:
    """Every number in a line of text that could be a total. "No solution" is a total of 0."""
    text = _NO_TOTAL.sub(" ", " ".join(text.lower().split()))
    if prompt := _PROMPT.search(text):
        rest = text[prompt.end() :].strip()
        text = f"{text[: prompt.start()]}, {'' if rest == str(n) != '1' else rest}"
    if re.fullmatch(_NULL, text.strip(",. ")):  # also Prolog, when it has no more answers
        return [Count(0, Role.NOTHING)]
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
    found, role, matches = [], None, list(_NUMBER.finditer(text))
    ends = [0, *(match.end() for match in matches)]
    starts = [*(match.start() for match in matches), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    worded = has_words(text)
    for index, match in enumerate(matches):
        if not (index and re.fullmatch(r" ?[,/]? ?", gaps[index])):  # a run has one label
            before = _END_OF_MEASURE.sub("", gaps[index]) if index else gaps[0]
            role = _role(_CLAUSE.split(before)[-1], gaps[index + 1], match is matches[-1], worded)
        if role and not match["fraction"] and (match["gap"] != "." or worded):
            digits = re.sub(r"\D", "", match["grouped"] or match["whole"])
            found.append(Count(-int(digits) if match[0][0] == "-" else int(digits), role))
            if match["gap"] == " " and re.match(f"{n} [1-9]", match[0]):  # or n, and its count
                found.append(Count(int(digits[len(str(n)) :]), role))
    return found


@lru_cache(maxsize=256)
def _role(before: str, after: str, is_last: bool, worded: bool) -> Role | None:
    """None for a number that is certainly no total, such as a time."""
    if re.match(rf" ?(?:%|{_UNIT}(?! ?[:=] ?$))", after):
        return None
    if _BOUND.search(before) or _SCALED.match(after):
        return None if re.search(_MEASURE, before + after) else Role.EXPECTED
    labelled = re.search(r"(?:[:=]|solutions|count) ?$", before)
    if not is_last and (labelled or re.fullmatch(r"[a-z ]+[:=] ?", after)):
        after = ""  # it is the label of the next number
    after = re.split(r"[,;|(]|\. | (?:in|after|with|and|of|using|for) ", after)[0]
    total = Role.CLASSES if re.search(_CLASSES, before + after) else Role.TOTAL
    hoped = f"(?:{_EXPECTED}|{_HOPED_FOR})"
    if re.search(hoped, before) or re.match(rf" (?:\w+ )?(?<!as )(?!cor){hoped}", after):
        return Role.EXPECTED
    if re.search(rf"{_EXAMINED}(?: (?!and|found)[a-z]+)?\W*$", before):
        return None
    if re.match(rf"(?: [a-z-]+){{0,3}} ?(?:{_SOLUTION}|{_CLASSES})", after):
        return None if re.search(_EXAMINED, after) else total
    measured = re.match(rf"(?: [a-z]+)? (?:{_MEASURE}(?<=s)|{_EXAMINED})", after)
    names_solutions = re.search(_SOLUTION, before)
    if re.search(_MEASURE, before) or (measured and not (labelled and names_solutions)):
        return Role.LOOSE if names_solutions and not measured else None
    if _ORDINAL.search(before) and not re.search(r"total|count|number of", before):
        return Role.ORDINAL
    if not worded:
        return total if re.fullmatch(r"[\s.!]*", after) and is_last else Role.LOOSE
    named = re.search(rf"{_TOTAL}|{_CLASSES}|of solution", before) or re.match(f" {_TOTAL}", after)
    other = _THINGS.search(before) or _THINGS.match(f"total{after}")
    return total if named and (names_solutions or not other) else Role.LOOSE
