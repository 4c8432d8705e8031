"""What to generate. All that can be refused without drawing a board is refused here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import SupportsIndex

from nqsolve.board import whole
from nqsolve.errors import InputError, Setting
from nqsolve.reading.sizes import as_range
from nqsolve.solvers.generating.models import KEPT_FREE
from nqsolve.wording import listed, plural, quoted

Amounts = SupportsIndex | str | Iterable[SupportsIndex | range | str]

MAX_GENERATED_SIZE = 1_000
MAX_PUZZLE_SIZE = 40
REGION_SIZES = {1: range(4, 17), 2: range(8, 13), 3: range(12, 15)}  # by the number of stars
MAX_GENERATED_BOARDS = 100_000
MAX_GENERATED_CELLS = 50_000_000


class InstanceKind(StrEnum):
    DIAGONALS = "diagonals"
    BLOCKED = "blocked"
    COMPLETION = "completion"
    PUZZLE = "puzzle"
    REGIONS = "regions"

    @property
    def is_puzzle(self) -> bool:
        """Whether each board has exactly one solution."""
        return self in ("puzzle", "regions")

    @property
    def noun(self) -> str:
        """What its amount counts."""
        return {"diagonals": "diagonal", "blocked": "blocked cell"}.get(self, "given")


@dataclass(frozen=True)
class GenerationPlan:
    """`count` boards for each of the amounts."""

    kind: InstanceKind
    n: int
    amounts: Sequence[int] | None  # ascending
    count: int
    seed: int
    stars: int = 1

    @property
    def total(self) -> int:
        return self.count * (len(self.amounts) if self.amounts else 1)


def checked_plan(
    kind: str,
    n: SupportsIndex,
    amount: Amounts | None,
    count: SupportsIndex,
    seed: SupportsIndex,
    stars: SupportsIndex = 1,
) -> GenerationPlan:
    if str(kind).lower() not in list(InstanceKind):
        raise InputError(f"{quoted(kind)} is not a kind: the kinds are {listed(InstanceKind)}")
    amounts = None if amount is None else _amounts(amount)
    numbers = whole(count, "the count"), whole(seed, "the seed"), whole(stars, "stars")
    plan = GenerationPlan(InstanceKind(kind.lower()), whole(n, "a board's size"), amounts, *numbers)
    if plan.kind is InstanceKind.REGIONS:
        _check_regions(plan)
    elif plan.stars != 1:
        raise InputError(Setting("stars"), " is for the kind 'regions'")
    else:
        _check_size(plan.kind, plan.n)
        _check_amounts(plan)
    if not 0 <= plan.seed < 10**18:
        raise InputError(Setting("seed"), " must be from 0, and have at most 18 digits")
    if plan.count < 1:
        raise InputError(Setting("count"), " must be at least 1")
    most = min(MAX_GENERATED_BOARDS, MAX_GENERATED_CELLS // plan.n**2)
    if plan.total > most:
        raise InputError(f"that is too many boards: the limit for n = {plan.n} is {most:,}")
    return plan


def _amounts(given: Amounts) -> tuple[int, ...]:
    """Numbers and ranges: several are a list in Python, and have commas between them as text."""
    what = Setting("amount")
    if isinstance(given, str):
        if re.fullmatch(r"\s*\d{1,3}(,0\d\d)+\s*", given):
            raise InputError(what, f" has commas only between numbers, and this is {quoted(given)}")
        given = given.split(",")
    parts = given if isinstance(given, Iterable) else [given]
    found: set[int] = set()
    for part in parts:
        found.update(as_range(part, what))
        if len(found) > MAX_GENERATED_BOARDS:
            raise InputError(what, f" has more than {MAX_GENERATED_BOARDS:,} numbers")
    if not found:
        raise InputError(what, " is empty")
    return tuple(sorted(found))


def _check_regions(plan: GenerationPlan) -> None:
    if plan.amounts is not None:
        raise InputError("the kind 'regions' has no givens, and so takes no ", Setting("amount"))
    if (sizes := REGION_SIZES.get(plan.stars)) is None:
        raise InputError(Setting("stars"), f" is from 1 to {max(REGION_SIZES)} here")
    if plan.n not in sizes:
        kind = f"region puzzles with {plural(plan.stars, 'star')}"
        raise InputError(f"{kind} take a size from {sizes[0]} to {sizes[-1]}")


def _check_size(kind: InstanceKind, n: int) -> None:
    largest = MAX_PUZZLE_SIZE if kind is InstanceKind.PUZZLE else MAX_GENERATED_SIZE
    if not 1 <= n <= largest:
        raise InputError(f"the kind {quoted(kind)} takes a size from 1 to {largest:,}")
    if kind is InstanceKind.PUZZLE and n in (2, 3):
        raise InputError(f"the {n}x{n} board has no solution, so it has no puzzle")


def _check_amounts(plan: GenerationPlan) -> None:
    kind, n, amounts = plan.kind, plan.n, plan.amounts
    kept = f"every row and column keeps {KEPT_FREE} free cells"
    most, why = {
        # The free cells of the top row alone lie on that many diagonals of each direction.
        InstanceKind.DIAGONALS: (4 * n - 2 - 2 * KEPT_FREE if n > KEPT_FREE else 0, kept),
        InstanceKind.BLOCKED: (max(0, n * (n - KEPT_FREE)), kept),
        InstanceKind.COMPLETION: (n - 1 if n in (2, 3) else n, "no two attack each other"),
        InstanceKind.PUZZLE: (n - 1, "none can be spared"),
    }[kind]
    if amounts is None:
        if kind in (InstanceKind.BLOCKED, InstanceKind.COMPLETION):
            hint = f": a number, a range or a list, from 0 to {most:,}"
            raise InputError(f"say how many {kind.noun}s with ", Setting("amount"), hint)
    elif amounts[-1] > most:
        asked = plural(amounts[-1], kind.noun)
        raise InputError(
            f"a board of size {n} cannot hold {asked}: the limit is {most:,}, as {why}"
        )
    elif kind is InstanceKind.PUZZLE and n > 1 and amounts[0] == 0:
        raise InputError("a puzzle needs at least one given")
