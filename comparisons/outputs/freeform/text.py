"""The text around the boards. Each number in it fills a slot, which the words beside it name.

The lists of words only ever explain: a word that they lack leaves its number in doubt.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from nqsolve.board import Board
from nqsolve.checking.published_counts import published_count
from nqsolve.comparisons.outputs.answer import SKIP_IT, Hints, Role, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.shapes import CLOCK, FRACTION, LETTER, marked, shapes_in
from nqsolve.errors import Setting
from nqsolve.wording import quoted

_SOLUTIONS = (
    r"(?:solution|soln|sol|way|arrangement|placement|configuration|layout|board|answer|result)"
)
_PLURAL = rf"{_SOLUTIONS}(?:s|\(s\))|possibilities|solu[cçz]\w+|l[oö]e?sungen|rozwi\w+|решений"
_TITLE = (
    r"n|x|nxn|queens?|problem|puzzle|solver|solving|welcome|program|chess|(?:chess)?board|size|the"
    rf"|an?|of|for|to|on|all|with|using|by|backtracking|{_SOLUTIONS}|{_PLURAL}"
)
_PLAIN = (
    rf"{_TITLE}|total|count|num(?:ber)?|no|found|got|output|ans|there|is|are|was|were|ha(?:s|ve)"
    r"|exists?|valid|distinct|different|possible|unique|fundamental|place[ds]?|placing|arranged?"
    r"|can|be|in|this|given|that|case|q|s|info|de|der|di|anzahl|n[uú]mero|nombre|encontradas"
)
_TOTAL = re.compile(rf"\b(?:{_PLURAL}|total|count|found|got|output|ans(?:wer)?|result|# solution)")
_MEASURES = (
    r"(?:\w*(?:time|calls)|elapsed|took|duration|seconds|ms|nodes?|steps|moves|iterations|attempts"
    r"|tries|checks|conflicts|backtracks|fails|branches|memory|seed|id|errors|version|threads|depth"
    r"|exit code|return value|expected)"
)
_EFFORT = re.compile(r"\b(?:tested|checked|examined|explored|visited|tried|candidates?)\b")
_MEASURE = re.compile(
    rf"\b{_MEASURES}(?: (?:\w+ed|taken|made|count|in \w+|\(\w+\)))?[\s:=]*#"
    rf"|# (?:\w+ )?{_MEASURES}\b"
)
_UNIT = re.compile(
    r"# ?(?:[mnuμ]?s|m?secs?|\w*seconds?|millis|min(?:ute)?s?|[kmg]i?b|%)(?![a-z])|# m(?= #)"
)
_COUNTED = re.compile(rf"(?:{_PLURAL}|solution) ?[:=]?#|# (?:{_PLURAL})")
_QUALIFIED = re.compile(
    r"[+/<?~]|(?<![-=])>|\bno\b(?!\.? of| solutions=)|found (?:solution|board)\W*#"
    r"|total placements"
)
_SIZE = re.compile(
    r"(?:\bn\)?|\bsize|\bfor|^q ?\(|^case)[\s:=]*#(?! ?[x×*] ?#)|#(?: ?[x×*] ?#|[- ]?queens?\b)"
    r"|^#(?=[ :|]+#$)"
)
_NONE = re.compile(
    rf"(?:\bno|n[o']t(?: find| have)? an?y?) (?:\w+ ){{0,2}}(?:{_SOLUTIONS}|state|combination)"
    r"|n[o']?t (?:be )?(?:exist|possible|solv|placed?|found|find)|impossible|unsolvable|infeasible"
    r"|\bunsat"
)
_NONE_WORDS = (
    rf"{_PLAIN}|not|(?:is|are|does|do|ca|could)(?:n[o']?t|nnot)?|any|it|we|find|solv\w+|sorry|state"
    r"|combination|status|impossible|unsolvable|infeasible|unsat\w*|because|attack|each"
    r"|other|unfortunately"
)
_NULL = re.compile(
    r"(?:(?:solutions?|result|answer)\W+)?(?:none|null|nil|nothing|no|false|fail)[^\w#]*"
)
_RANGE = r"\([^(),]{0,24}\)|\d+ ?(?:-|\.\.|to|and|<=? ?\w ?<=?) ?\d+|(?:[<>≥≤]=?|least|than) ?\d+"
PROMPT = re.compile(  # its only numbers are bounds, so that it cannot hide a total
    r"(?i)(?:(?:\D{0,80}?[.:!?>,-])?\W{0,9}(?:please |press )?(?:enter|input|type|choose"
    rf"|how many queens)\b(?:{_RANGE}|[^\d:?])*+[:?]?)+"
)
TROUBLE = re.compile(
    r"(?i)time[d\W_]*out|\blimit|g[ai]v\w+ up|unknown|interrupt|abort|killed|stopped|exceeded|\^c"
    r"|truncated|error(?!s\W+0)|exception|traceback|fatal|\bfault|panic|usage:|\bfailed(?! at)"
    r"|exit (?:code|status)\W+[1-9]|not (?:solved|implemented|converge)|todo|file not|too many"
    r"|(?:complete|finished)\W+false|reached max|invalid (?:input|size|arg|value|n)"
)
_GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{2})*(?:[,.' ][0-9]{3})++(?![0-9]|\.[0-9]| ?m?s\b| sec)"
_FRACTION = rf"{FRACTION}|(?<![\w.])\.[0-9]+"
_NUMBER = re.compile(rf"((?<![0-9.])(?:{_GROUPED})|{_FRACTION}|(?:(?<![\w-])-)?[0-9]+)")
_CLAUSE = re.compile(r"[,;\[\]{}|]|[.!] (?![: ]|of)|\((?=[^()]*#)(?<!q\()|(?<=[:=]#) (?=\w+ ?[:=])")
_EDGES = re.compile(r"^(?:[=,\[\]{} ]|-(?!\d))++|(?<![-=,\[\]{} ])[-=,\[\]{} ]++$")
_AFTER_PROMPT = "# after a prompt"
_MOST_SLOTS, _MOST_VALUES = 10_000, 100


class Line(NamedTuple):
    number: int
    text: str


class Number(NamedTuple):
    value: int | None  # None for a fraction
    line: int
    text: str
    boards_before: int
    leader: tuple[str, int | None]  # the slot and value of the first number, if its line has more


@dataclass
class Slot:
    role: Role
    numbers: dict[int | None, Number] = field(default_factory=dict)  # the first of each value
    filled: int = 0
    boards_before: int = -1
    one_a_board: bool = True
    leads: set[int] = field(default_factory=set)  # by how much it is ahead of the boards

    def is_in_block(self, boards: int) -> bool:
        """Whether it comes with each board and changes, as a running number or a time does."""
        running = self.leads in ({-1}, {0}, {1})
        repeats = self.one_a_board and boards - running <= self.filled <= boards
        if self.filled == 1:
            is_heading = self.role is Role.UNKNOWN and not any(
                n.leader[0] for n in self.numbers.values()
            )
            return running and boards == self.boards_before + 1 and is_heading
        fits = running or (self.role is not Role.TOTAL and len(self.numbers) > 1)
        return repeats and fits


def _plain(text: str) -> str:
    """A line without what can say nothing of the answer: case, quotes, padding and the date."""
    text = re.sub(rf"""{CLOCK}|["*#@$]|(?<![n\d])'|'(?![t\d])|^\[1\] """, "", text.lower())
    return _EDGES.sub("", " ".join(text.replace("_", " ").split()))


def _only(words: str, text: str) -> bool:
    return all(re.fullmatch(words, word) for word in re.findall(r"[^\W_]+(?:'t)?", text))


@lru_cache(1 << 12)
def _slots(skeleton: str) -> tuple[tuple[str, Role], ...]:
    """The name and the role of each # in a line."""
    found, clauses = [], _CLAUSE.split(re.sub(r" ?([:=]) ?", r"\1", skeleton))
    for clause in clauses:
        clause = re.sub(r"(?<=[a-z])(?=#)|(?<=#)(?=[a-z])", " ", clause.strip(" (.!"))
        # First the numbers that explain themselves: @ has a unit, and $ is a size.
        rest = _SIZE.sub(lambda size: size[0].replace("#", "$"), _UNIT.sub("@", clause))
        role = _role(re.sub(r"\btime(?: taken)?\W*@", "", rest), len(clauses) == 1)
        roles = [{"@": Role.OTHER, "$": Role.SIZE}.get(m, role) for m in re.findall("[#@$]", rest)]
        found += [(f"{clause} {index}", each) for index, each in enumerate(roles)]
    return tuple(found)


def _role(clause: str, is_whole_line: bool) -> Role:
    if _only(_PLAIN, clause) and not _QUALIFIED.search(clause):
        of_queens = re.search(r"(?<![$ -])queen|(?<!\$) queen|plac|backtrack", clause)
        if _TOTAL.search(clause) and (not of_queens or re.search(f"{_PLURAL}|solution", clause)):
            return Role.CLASSES if re.search("unique|fundamental", clause) else Role.TOTAL
        if is_whole_line and _only(
            "n|x|q|queens?|board|case|size" if "$" in clause else "", clause
        ):
            return Role.ALONE
        if re.search(r"(?:queens?|board|size)\b.*#", clause):
            return Role.SIZE
    is_measure = _EFFORT.search(clause) or (_MEASURE.search(clause) and not _COUNTED.search(clause))
    return Role.OTHER if is_measure and clause.count("#") == 1 else Role.UNKNOWN


@lru_cache(1 << 12)
def _meaning(skeleton: str) -> tuple[bool, bool, bool]:
    """Whether a line says that there is no solution, is a null value, or is only a title."""
    negatives = len(
        re.findall(r"\bno\b|(?<=no )other|n[o']t\b|\bcant|\bim|\bun(?!i)|\binf", skeleton)
    )
    says_none = _NONE.search(skeleton) and _only(_NONE_WORDS, skeleton) and "?" not in skeleton
    is_title = (skeleton != "#" and _only(_TITLE, skeleton)) or skeleton.endswith((":", "?", "="))
    is_null = any(_NULL.fullmatch(part.strip()) for part in skeleton.split(","))
    return bool(says_none) and negatives == 1, is_null, is_title


def may_be_answer(text: str, board: Board) -> bool:
    """Whether a line could hold a total or part of a board."""
    skeleton = "#".join(_NUMBER.split(_plain(text))[::2])
    has_total = any(role in (Role.TOTAL, Role.ALONE) for _, role in _slots(skeleton))
    return has_total or not LETTER.search(text) or any(shapes_in(marked(text, board), board))


class Text:
    def __init__(self, board: Board, hints: Hints) -> None:
        self.slots: dict[str, Slot] = {}
        self.lines: dict[str, Line] = {}  # the first with each skeleton
        self.times = Counter[str]()
        self.heading = ""  # the skeleton of the latest words
        self.trouble: Line | None = None
        self._board, self._hints, self._label = board, hints, ""

    def read(self, text: str, line: int, boards: int, before_board: bool = False) -> None:
        """Take a line, or the part of one that lies between boards."""
        trouble = None if self.trouble or not TROUBLE.search(text) else Line(line, text.strip())
        if prompt := None if boards else PROMPT.match(text):
            # What comes before a prompt is a title, unless it is an answer.
            self.lines = {key: at for key, at in self.lines.items() if any(_meaning(key)[:2])}
            text = text[prompt.end() :]
        parts = _NUMBER.split(_plain(text))
        row = len(parts) == 3 and re.fullmatch(r"(\d+) ([1-9][\d ]*)", parts[1])
        if row and (int(row[1]) == self._board.n or "# # 0" in self.slots):
            parts[1:2] = row[1], " ", row[2]  # a size and its count, and no group of thousands
        skeleton, label = "#".join(parts[::2]), self._label
        if trouble and skeleton not in self._hints.template.banners:
            self.trouble = trouble
        self._label = skeleton if skeleton.endswith(":") and not parts[1:] else ""
        if LETTER.search(skeleton):
            self.heading = skeleton
        if len(self.lines) < _MOST_SLOTS and (parts[1:] or LETTER.search(skeleton)):
            self.lines.setdefault(skeleton, Line(line, text.strip()))
            self.times[skeleton] += 1
        if not parts[1:]:
            return
        if skeleton == "#" and _MEASURE.search(label + "#"):
            skeleton = label + "#"
        values = [*map(_whole, parts[1::2])]
        slots = _slots(skeleton)
        if before_board and slots[-1][1] is Role.ALONE:
            slots = *slots[:-1], ("# before a board", Role.UNKNOWN)
        elif prompt and skeleton == "#":
            slots = ((_AFTER_PROMPT, Role.ALONE),)
        for (name, role), value in zip(slots, values, strict=True):
            if (slot := self.slots.get(name)) is None:
                if len(self.slots) >= _MOST_SLOTS:
                    raise UnreadableOutput(
                        line, "it has too many numbers outside solutions", *SKIP_IT
                    )
                slot = self.slots[name] = Slot(role)
            slot.one_a_board &= boards > slot.boards_before
            slot.filled, slot.boards_before = slot.filled + 1, boards
            if len(slot.numbers) < _MOST_VALUES and value not in slot.numbers:
                leader = (
                    slots[0][0] if slots[1:] and slots[0][1] is not Role.TOTAL else "",
                    values[0],
                )
                slot.numbers[value] = Number(value, line, text.strip(), boards, leader)
            if len(slot.leads) < 2:
                slot.leads.add(2 if value is None else value - boards)

    def denial(self, boards: int) -> Line | None:
        """A line which says that there is no solution. `None` after boards says no such thing."""
        lines = self.lines.items()
        return next((at for key, at in lines if any(_meaning(key)[: 1 if boards else 2])), None)

    def statements(self) -> list[Line]:
        """The lines that are more than a title."""
        banners = self._hints.template.banners if self._hints.template.lists else ()
        return [at for key, at in self.lines.items() if not (_meaning(key)[2] or key in banners)]

    def contradiction(self, null: Line | None) -> Line | None:
        """Words that may say that there is a solution. Beside a mere `None`, any words may."""
        is_weak = null and not self.denial(1) and not self.trouble
        said = {at for at in self.statements() if not null or at.number != null.number}
        for key, at in self.lines.items():
            if at in said and "#" not in key and not any(_meaning(key)):
                is_plain = _only(_PLAIN, key) and not re.search(rf"\bno\b|{_PLURAL}", key)
                if is_weak or (is_plain and re.search("found|exist", key)):
                    return at
        return None

    def total(self, boards: int) -> int | None:
        """The total that it states. Any other number that could be the total must equal it."""
        numbers = list(self._numbers(boards))
        roles = [Role.CLASSES, Role.TOTAL] if self._hints.unique else [Role.TOTAL, Role.CLASSES]
        ranked = [each for role in [*roles, Role.ALONE] for its, each in numbers if its is role]
        if self._hints.counting and not (boards or ranked) and len(numbers) == 1:
            ranked = [each for _, each in numbers if re.search(r"[:=]\s*[\d,]+$", each.text)]
        total = next((each.value for each in ranked if each.value is not None), None)
        answer = boards or None if total is None else total
        # The count that was not asked for is accounted for if it is the published one.
        other = roles[1], published_count(self._board, of_classes=not self._hints.unique)
        for role, (value, line, text, *_) in numbers:
            if value is None or role is Role.SIZE or (value != answer and (role, value) != other):
                number = "a number" if value is None else f"{value:,}"
                doubt = f"cannot tell whether {number} in {{}} is the total"
                if total is not None:
                    doubt = (
                        f"expected one total, but {number} here could be it as well as {total:,}"
                    )
                raise refusal(Line(line, text), doubt)
        return 0 if total == -1 else total

    def _numbers(self, boards: int) -> Iterator[tuple[Role, Number]]:
        """Those that their slots do not explain."""
        n, learnt = self._board.n, self._hints.template.roles
        totals = (slot for slot in self.slots.values() if slot.role in (Role.TOTAL, Role.ALONE))
        last = max((number.line for slot in totals for number in slot.numbers.values()), default=0)
        for name, slot in self.slots.items():
            role = learnt.get(name, slot.role)
            if role is Role.OTHER or slot.is_in_block(boards):
                continue
            for number in slot.numbers.values():
                first, size = number.leader
                if not boards and first and size != n and {n} < self.slots[first].numbers.keys():
                    continue  # a table's row for another size
                if role is Role.SIZE and number.value in (
                    1 if "case" in name else n,
                    self._board.width,
                ):
                    continue
                if role is Role.ALONE and n == boards == 1 and not number.boards_before:
                    continue  # the list of the board that is drawn next
                if role is Role.ALONE and number.value == n and not number.boards_before:
                    if (name == _AFTER_PROMPT) if boards else (number.line < last):
                        continue  # an echo of the input
                    yield Role.UNKNOWN if boards else role, number
                elif number.value is not None or role in (Role.TOTAL, Role.CLASSES):
                    yield role, number


def _whole(number: str) -> int | None:
    if re.fullmatch(_GROUPED, number):
        number = re.sub(r"\D", "", number)
    return int(number.partition(".")[0]) if re.fullmatch(r"-?\d{1,4000}(?:\.0+)?", number) else None


def refusal(line: Line, problem: str) -> UnreadableOutput:
    """`problem` may have {} for the line's text. It ends with the setting that would settle it."""
    words = re.search(r"[A-Za-z]{2,}", line.text)
    setting = Setting("ignore", words and words[0])
    advice = "; skip the line with " if words else SKIP_IT[0]
    return UnreadableOutput(line.number, problem.replace("{}", quoted(line.text)), advice, setting)
