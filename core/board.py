"""The problem statement that every backend receives."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, SupportsIndex

from nqsolve.errors import InputError, Setting
from nqsolve.wording import plural, quoted

Cell = tuple[int, int]
"""A row and a column, from 0, with row 0 on top."""

Placement = tuple[int, ...]
"""The column of each row's queen. If the rules let a row have none or several, the sorted numbers
of the queens' cells instead, each row * width + column. `Board.cells_of` reads either."""

Region = int | str

MAX_SIZE = 20_000_000
MAX_PUZZLE_SIZE = 200  # rows and columns, under any rules but the classic ones
MAX_WEIGHT = 1_000_000
ATTACKS = "lines", "touch", "torus", "knight"
VARIATIONS = {
    "rectangle": "rectangles",
    "regions": "regions",
    "stars": "stars",
    "walls": "walls",
    "queens": "another number of queens",
    "weights": "weights",
} | {attack: f"the {attack} attack" for attack in ATTACKS[1:]}
"""How rules can differ from the classic ones, and in words. A backend names those that it takes."""


@dataclass(frozen=True, repr=False)
class Rules:
    """What counts as a solution. `Rules()` is classic N-Queens."""

    width: int | None = None  # the columns of a rectangle
    attack: str = ""  # one of ATTACKS: by default "touch" with regions or stars, and else "lines"
    stars: int = 1  # the most queens in a row, a column or a region
    regions: Sequence[Sequence[Region]] | None = None  # the name of each cell's region
    walls: bool = False  # blocked cells stop attacks
    queens: int | Literal["max"] | None = None  # by default, as many as the shorter side takes
    weights: Sequence[Sequence[int]] | None = None  # a solution is a heaviest placement
    at_least: int | None = None  # or else any placement that weighs this much

    def __post_init__(self) -> None:
        stars = _at_least(1, self.stars, "stars")
        attack = self.attack or ("lines" if self.regions is None and stars == 1 else "touch")
        checked = {"stars": stars, "attack": str(attack).lower(), "walls": bool(self.walls)}
        checked["_names_attack"] = bool(self.attack)  # "lines" may then replace a board's "touch"
        if self.width is not None:
            checked["width"] = _at_least(1, self.width, "width")
        if self.queens not in (None, "max"):
            checked["queens"] = _at_least(0, self.queens, "queens")
        if self.at_least is not None:
            checked["at_least"] = whole(self.at_least, "at_least")
        if self.regions is not None:
            checked["regions"] = tuple(
                tuple(map(_region, r)) for r in _rows(self.regions, "regions")
            )
        if self.weights is not None:
            checked["weights"] = tuple(
                tuple(map(_weight, r)) for r in _rows(self.weights, "weights")
            )
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._refuse_nonsense()

    def _refuse_nonsense(self) -> None:
        attack = Setting("attack", self.attack)
        if self.attack not in ATTACKS:
            choices = f" must be one of {', '.join(ATTACKS)}, not {quoted(self.attack)}"
            raise InputError(Setting("attack"), choices)
        if self.stars > 1 and self.attack != "touch":
            why = " puts several queens in a row, where they attack each other under "
            raise InputError(Setting("stars"), why, attack)
        if self.walls and self.attack in ("touch", "torus"):
            why = " cut a line of attack from edge to edge, and there is none under "
            raise InputError(Setting("walls"), why, attack)
        if self.queens == "max" and self.weights is not None:
            why = " are two different things to maximise: give a number of queens"
            raise InputError(Setting("queens", "max"), " and ", Setting("weights"), why)
        if self.at_least is not None and self.weights is None:
            raise InputError(Setting("at_least"), " is a total of ", Setting("weights"))

    @cached_property
    def variations(self) -> frozenset[str]:
        """Which of VARIATIONS these rules use."""
        used = {
            "rectangle": self.width is not None,
            self.attack: self.attack != "lines",
            "stars": self.stars > 1,
            "regions": self.regions is not None,
            "walls": self.walls,
            "queens": self.queens is not None,
            "weights": self.weights is not None,
        }
        return frozenset(name for name in used if used[name])

    def stated(self) -> dict[str, Any]:
        """The fields that make these rules again, as JSON holds them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        stated = {key: value for key, value in values.items() if value != getattr(CLASSIC, key)}
        return stated | ({} if self.regions is None else {"attack": self.attack})

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{key}={value!r}' for key, value in self.stated().items())})"


@dataclass(frozen=True, init=False)
class Board:
    """A board of n rows, with given queens, blocked cells and its rules.

    A blocked cell holds no queen, and stops no attack unless the rules have walls. Givens that
    attack each other make a board with no solution, not an error.
    """

    n: int
    queens: frozenset[Cell]
    blocked: frozenset[Cell]
    rules: Rules

    def __init__(
        self,
        n: int,
        queens: Iterable[Cell] = (),
        blocked: Iterable[Cell] = (),
        rules: Rules | None = None,
    ) -> None:
        n = whole(n, "a board's size")
        if n < 0:
            raise InputError(f"a board's size cannot be negative, and this is {n}")
        if n > MAX_SIZE:
            raise InputError(f"that board is too large: the limit is n = {MAX_SIZE:,}")
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "rules", CLASSIC if rules is None else _fitted(rules, n))
        object.__setattr__(self, "queens", _cells(n, self.width, queens, "queens"))
        object.__setattr__(self, "blocked", _cells(n, self.width, blocked, "blocked"))

    @property
    def width(self) -> int:
        return self.rules.width or self.n

    @property
    def is_classic(self) -> bool:
        """Whether its rules are the classic ones. It may have givens and blocked cells."""
        return not self.rules.variations

    @property
    def is_empty(self) -> bool:
        """Whether this is the classic problem, with no givens and no blocked cells."""
        return not self.queens and not self.blocked and self.is_classic

    @property
    def total(self) -> int | None:
        """How many queens a solution has, or None if it has as many as can be placed."""
        if (queens := self.rules.queens) is None:
            return self.rules.stars * min(self.n, self.width)
        return None if queens == "max" else queens

    @cached_property
    def by_rows(self) -> bool:
        """Whether each row has exactly one queen, so that a placement is a list of columns."""
        return self.total == self.n and self.rules.stars == 1 and not self.rules.walls

    @property
    def optimises(self) -> bool:
        """Whether a solution is a best placement: one with the most queens, or the most weight."""
        rules = self.rules
        return rules.queens == "max" or (rules.weights is not None and rules.at_least is None)

    def cells_of(self, placement: Sequence[int]) -> list[Cell]:
        if self.by_rows:
            return list(enumerate(placement))
        return [divmod(number, self.width) for number in placement]

    def placement_of(self, cells: Iterable[Cell]) -> Placement:
        """The reverse of `cells_of`, for cells on the board. If `by_rows`, one from each row."""
        if self.by_rows:
            return tuple([column for _, column in sorted(cells)])
        return tuple(sorted(row * self.width + column for row, column in cells))

    def value_of(self, placement: Sequence[int]) -> int:
        """The total weight of a placement, or with no weights its number of queens."""
        if (weights := self.rules.weights) is None:
            return len(placement)
        return sum(weights[row][column] for row, column in self.cells_of(placement))

    def worth(self, value: int) -> str:
        """A value in words."""
        return plural(value, "queen") if self.rules.weights is None else f"a weight of {value:,}"

    def reaching(self, value: int) -> "Board":
        """For a board that optimises: the board whose solutions are the placements of this value.

        With weights, heavier placements are solutions too.
        """
        if self.rules.weights is None:
            return self.under(replace(self.rules, queens=value))
        return self.under(replace(self.rules, at_least=value))

    def under(self, rules: Rules) -> "Board":
        """A copy with other rules."""
        return Board(self.n, self.queens, self.blocked, rules)

    def stating(self, rules: Rules) -> "Board":
        """A copy with what these rules state added to its own."""
        added = rules.stated()
        if vars(rules)["_names_attack"]:
            added["attack"] = rules.attack
        return self.under(Rules(**self.rules.stated() | added)) if added else self

    def replacing(
        self, queens: Iterable[Cell] | None = None, blocked: Iterable[Cell] | None = None
    ) -> "Board":
        """A copy with other givens, other blocked cells, or both."""
        queens = self.queens if queens is None else queens
        return Board(self.n, queens, self.blocked if blocked is None else blocked, self.rules)

    def adding(self, queens: Iterable[Cell] = (), blocked: Iterable[Cell] = ()) -> "Board":
        """A copy with more givens and blocked cells."""
        return self.replacing([*self.queens, *queens], [*self.blocked, *blocked])

    def __repr__(self) -> str:
        parts = [str(self.n)]
        if self.queens:
            parts.append(f"queens={sorted(self.queens)}")
        if self.blocked:
            parts.append(f"blocked={sorted(self.blocked)}")
        if not self.is_classic:
            parts.append(f"rules={self.rules!r}")
        return f"Board({', '.join(parts)})"

    def _repr_svg_(self) -> str | None:
        from nqsolve.writing.pictures.sheets import notebook_svg

        return notebook_svg(self)


def as_board(board: Board | int) -> Board:
    return board if isinstance(board, Board) else Board(board)


def whole(value: object, what: str) -> int:
    if type(value) is int:  # far quicker than the protocol check
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise InputError(f"{what} must be a whole number, not {quoted(value)}")
    return operator.index(value)


def _at_least(least: int, value: object, name: str) -> int:
    if (number := whole(value, name)) < least:
        raise InputError(Setting(name), f" must be at least {least}, not {number}")
    return number


def _rows(grid: object, name: str) -> list[Iterable[object]]:
    rows: list[Any] = (
        list(grid) if isinstance(grid, Iterable) and not isinstance(grid, str) else [None]
    )
    if not all(isinstance(row, Iterable) for row in rows):
        raise InputError(f"{name} must be a list of rows, not {quoted(grid)}")
    return rows


def _region(name: object) -> Region:
    return name if isinstance(name, str) else whole(name, "a region's name, unless it is text,")


def _weight(value: object) -> int:
    if abs(weight := whole(value, "a weight")) > MAX_WEIGHT:
        raise InputError(f"weights go from -{MAX_WEIGHT:,} to {MAX_WEIGHT:,}, not {quoted(weight)}")
    return weight


def _fitted(rules: Rules, n: int) -> Rules:
    """The rules, checked against a board of n rows, and without what only repeats a default."""
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be a Rules, not {quoted(rules)}")
    width = rules.width or n
    if rules.width == n:
        rules = replace(rules, width=None)
    if rules.queens == rules.stars * min(n, width):
        rules = replace(rules, queens=None)
    if not rules.variations:
        return CLASSIC
    if n < 1 or max(n, width) > MAX_PUZZLE_SIZE:
        limit = f"1 to {MAX_PUZZLE_SIZE} rows and columns"
        raise InputError(f"with rules other than the classic ones, a board has {limit}")
    if rules.attack == "torus" and width != n:
        raise InputError(Setting("attack", "torus"), f" needs a square board, not {n}x{width}")
    for name, grid in ("regions", rules.regions), ("weights", rules.weights):
        if grid is not None and (len(grid) != n or any(len(row) != width for row in grid)):
            shape = f"{len(grid)}x{next((len(row) for row in grid if len(row) != width), width)}"
            raise InputError(f"the {name} are {shape}, but the board is {n}x{width}")
    if rules.regions and (found := len(set().union(*rules.regions))) != min(n, width):
        needed = plural(min(n, width), "region")
        raise InputError(f"a {n}x{width} board needs {needed}, and this one has {found}")
    return rules


def _cells(n: int, width: int, cells: Iterable[Cell], what: str) -> frozenset[Cell]:
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"{what} must be a list of (row, column) pairs, not {quoted(cells)}")
    return frozenset(_on_board(n, width, cell) for cell in cells)


def _on_board(n: int, width: int, cell: Cell) -> Cell:
    try:
        if isinstance(cell, str):  # "b4" would unpack
            raise TypeError
        row, column = cell
    except (TypeError, ValueError):
        raise InputError(f"a cell is a (row, column) pair, not {quoted(cell)}") from None
    if type(row) is not int or type(column) is not int:
        row, column = whole(row, "a row"), whole(column, "a column")
    if not (0 <= row < n and 0 <= column < width):
        raise InputError(f"cell {row}:{column} is off the {n}x{width} board (both count from 0)")
    return row, column


CLASSIC = Rules()
