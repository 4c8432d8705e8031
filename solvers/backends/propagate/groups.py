"""The same four levels under any other rules, as a search over the model's groups.

A group that still needs a queen plays the part of a variable, and its live cells are its domain.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations
from random import Random

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.backends.propagate.propagators import hall_set
from nqsolve.solvers.model import QUOTAS, Group, model_of
from nqsolve.solvers.tracing.interface import BoardLine, Deduction, Observer, Why

_HALL_RULES = {"row": Deduction.ROWS, "column": Deduction.COLUMNS, "region": Deduction.REGIONS}


class _Failure(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class GroupSearch:
    """Groups are known by their numbers. Each node has its own set of live cells."""

    def __init__(
        self,
        board: Board,
        level: str,
        observer: Observer,
        order: str,
        value: str,
        seed: int,
        only_rows: bool,
    ) -> None:
        self.board, self.level, self.observer = board, level, observer
        self.order, self.value, self.only_rows = order, value, only_rows
        self.random, self.model = Random(seed).random, model_of(board)
        self.groups = [g for g in self.model.groups if g.kind not in ("given", "blocked")]
        self.lines = list(map(_line, self.groups))
        self.homes: dict[Cell, list[int]] = defaultdict(list)
        for g, group in enumerate(self.groups):
            for cell in group.cells:
                self.homes[cell].append(g)
        self.rivals = cache(self._rivals)
        self.queens = sorted(board.queens)
        self.held = Counter(g for cell in self.queens for g in self.homes[cell])
        self.failures: Counter[BoardLine] = Counter()
        self.statistics: dict[str, int | float] = dict.fromkeys(
            ("nodes", "failures", "prunings"), 0
        )

    def solutions(self) -> Iterator[Placement]:
        board = self.board
        clashes = [(cell,) for cell in sorted(board.queens & board.blocked)]
        crowded = [g for g, held in self.held.items() if held > self.groups[g].most]
        if not (clashes or crowded or self.model.impossible):
            yield from self.visit(set(self.model.cells) - board.blocked - board.queens, self.queens)
            return
        self.statistics["nodes"] += 1
        if clashes:
            self.fail(Why(Deduction.CLASH, (), clashes[0]))
        elif crowded:
            lines = () if self.is_attack(crowded[0]) else (self.lines[crowded[0]],)
            self.fail(Why(Deduction.CLASH, lines, self.queens_in(crowded[0])))
        else:
            self.fail(Why(Deduction.NO_ROOM, (), ()))

    def visit(self, live: set[Cell], newest: list[Cell]) -> Iterator[Placement]:
        self.statistics["nodes"] += 1
        try:
            if self.level != "none":
                self.propagate(live, newest)
        except _Failure as failure:
            self.fail(failure.why)
            return
        if not (needy := self.needy()):
            yield self.board.placement_of(self.queens)
            return
        g = self.pick(needy, live)
        cells, need, tried = self.ordered(g, live), self.need(g), list[Cell]()
        forced = self.why(Deduction.LAST_CELL, g, live) if len(cells) == need else None
        # A group's queens are placed in the order of its cells, so each solution is met once.
        choices = cells[: max(len(cells) - need + 1, 0)]
        for cell in choices:
            if full := [h for h in self.homes[cell] if self.is_full(h)]:
                self.observer.reject(cell, self.why_full(full[0]))
                continue
            self.observer.place(cell, cell == choices[-1], forced)
            rest = live - {cell}
            self.prune(rest, tried if need > 1 else [], Why(Deduction.TRIED, (), ()))
            self.queens.append(cell)
            self.held.update(self.homes[cell])
            yield from self.visit(rest, [cell])
            self.held.subtract(self.homes[self.queens.pop()])
            self.observer.backtrack()
            tried.append(cell)
        if not tried:
            self.fail(self.why(Deduction.DEAD_END if need == 1 else Deduction.TOO_FEW, g, live))

    def propagate(self, live: set[Cell], newest: list[Cell]) -> None:
        """After any removal the simplest rule has the next turn, so that reasons stay simple."""
        for g in (g for cell in newest for g in self.homes[cell] if self.is_full(g)):
            self.prune(live, self.domain(g, live), self.why_full(g))
        while True:
            needy = sorted(self.needy(), key=lambda g: len(self.domain(g, live)) - self.need(g))
            for g in needy[:1]:
                if len(cells := self.domain(g, live)) < self.need(g):
                    rule = Deduction.TOO_FEW if cells else Deduction.EMPTY
                    raise _Failure(self.why(rule, g, live))
            if self.level == "forward":
                return
            if any(self.revise(g, live) for g in needy):
                continue
            if self.level == "arc" or not self.reserve(needy, live):
                return

    def revise(self, g: int, live: set[Cell]) -> bool:
        """Remove each cell where a queen would leave the group too few cells."""
        own, need = set(self.domain(g, live)), self.need(g)
        useless = sorted(c for c in live if len(own - self.rivals(c)) < need)
        rule = Deduction.SUPPORT if need == 1 else Deduction.TOO_FEW
        self.prune(live, useless, self.why(rule, g, live))
        return bool(useless)

    def reserve(self, needy: list[int], live: set[Cell]) -> bool:
        """Apply the smallest Hall set, such as two regions that need the whole of two rows."""
        found = []
        for kind, other in permutations(QUOTAS, 2):
            domains: dict[tuple[int, int], list[tuple[int, int]]] = {}
            for g in (g for g in needy if self.groups[g].kind == kind):
                homes = {h for cell in self.domain(g, live) for h in self.homes[cell]}
                room = [
                    (h, k)
                    for h in sorted(homes)
                    if self.groups[h].kind == other
                    for k in range(self.groups[h].most - self.held[h])
                ]
                domains |= {(g, k): room for k in range(self.need(g))}
            if any(domains.values()) and (hall := hall_set(domains)):
                found.append((len(hall[0]), other, hall))
        if not found:
            return False
        size, other, (keys, values) = min(found, key=lambda each: each[0])
        own, taken = sorted({g for g, _ in keys}), sorted({h for h, _ in values})
        cells = sorted(cell for g in own for cell in self.domain(g, live))
        lines, shared = (tuple(self.lines[g] for g in each) for each in (own, taken))
        why = Why(_HALL_RULES[other], lines, tuple(cells), shared)
        if len(values) < size:
            raise _Failure(why)
        self.prune(live, [c for h in taken for c in self.domain(h, live) if c not in cells], why)
        return True

    def pick(self, needy: list[int], live: set[Cell]) -> int:
        def slack(g: int) -> int:
            legal = (c for c in self.domain(g, live) if not any(map(self.is_full, self.homes[c])))
            return sum(1 for _ in legal) - self.need(g) + 1

        keys: dict[str, Callable[[int], float]] = {
            "rows": lambda g: g,
            "smallest": slack,
            "centre": lambda g: self.off_centre(*self.groups[g].cells),
            "weighted": lambda g: slack(g) / (1 + self.failures[self.lines[g]]),
        }
        rows = [g for g in needy if self.only_rows and self.groups[g].kind == "row"]
        return min(rows or needy, key=keys[self.order])

    def ordered(self, g: int, live: set[Cell]) -> list[Cell]:
        keys: dict[str, Callable[[Cell], float]] = {
            "left": lambda cell: 0,
            "centre": self.off_centre,
            "least-constraining": lambda cell: len(self.rivals(cell) & live),
            "random": lambda cell: self.random(),
        }
        return sorted(self.domain(g, live), key=keys[self.value])

    def off_centre(self, *cells: Cell) -> float:
        down, across = (sum(each) / len(cells) for each in zip(*cells, strict=True))
        return abs(down - (self.board.n - 1) / 2) + abs(across - (self.board.width - 1) / 2)

    def needy(self) -> list[int]:
        return [g for g, group in enumerate(self.groups) if group.least > self.held[g]]

    def need(self, g: int) -> int:
        return self.groups[g].least - self.held[g]

    def is_full(self, g: int) -> bool:
        return self.held[g] >= self.groups[g].most

    def domain(self, g: int, live: set[Cell]) -> list[Cell]:
        return [cell for cell in self.groups[g].cells if cell in live]

    def queens_in(self, g: int) -> tuple[Cell, ...]:
        return tuple(sorted(cell for cell in self.queens if g in self.homes[cell]))

    def _rivals(self, cell: Cell) -> set[Cell]:
        """The cells that can never hold a queen if this one does."""
        single = (self.groups[g] for g in self.homes[cell] if self.groups[g].most == 1)
        return {other for group in single for other in group.cells} - {cell}

    def is_attack(self, g: int) -> bool:
        """Whether two queens in the group attack each other, and do not merely overfill it."""
        kind, touch = self.groups[g].kind, self.board.rules.attack == "touch"
        return kind not in ("region", "total") and not (touch and kind in QUOTAS)

    def why(self, rule: Deduction, g: int, live: set[Cell]) -> Why:
        return Why(rule, (self.lines[g],), tuple(self.domain(g, live)))

    def why_full(self, g: int) -> Why:
        if self.is_attack(g):
            return Why(Deduction.ATTACK, (), self.queens_in(g))
        return Why(Deduction.FULL, (self.lines[g],), self.queens_in(g))

    def prune(self, live: set[Cell], cells: list[Cell], why: Why) -> None:
        for cell in cells:
            self.statistics["prunings"] += 1
            self.observer.prune(cell, why)
            live.remove(cell)

    def fail(self, why: Why) -> None:
        self.statistics["failures"] += 1
        self.failures.update(why.lines)
        self.observer.fail(why)


def _line(group: Group) -> BoardLine:
    """A stretch between walls goes by the number of its whole line."""
    name = group.name[0] if isinstance(group.name, tuple) else group.name
    return BoardLine(group.kind, name if isinstance(name, int | str) else 0, group.cells)
