"""The textbook local searches as backends: their options, seeds, budgets and restarts."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.backends.local import methods
from nqsolve.solvers.backends.local.methods import Landscape, State
from nqsolve.solvers.interface import named_option, whole_option
from nqsolve.solvers.tracing.interface import LocalBackend, Visit
from nqsolve.wording import plural, quoted

# Each method, and its defaults. A try takes at most `steps` times n² steps, unless the user says.
_METHODS: dict[str, tuple[Callable[..., Iterator[State]], dict[str, Any]]] = {
    "hill": (methods.hill, {"steps": 16, "restarts": 200, "move": "", "sideways": 0}),
    "anneal": (
        methods.anneal,
        {"steps": 50, "restarts": 5, "temperature": 0.5, "cooling": 0.9995},
    ),
    "beam": (methods.beam, {"steps": 1, "restarts": 5, "width": 10}),
    "genetic": (
        methods.genetic,
        {"steps": 2, "restarts": 5, "population": 50, "mutation": 0.8, "elite": 0.5},
    ),
    "conflicts": (methods.conflicts, {"steps": 8, "restarts": 10}),
}
_RANGES = {
    "steps": (1, 2**32 - 1),
    "width": (1, 10_000),
    "population": (2, 10_000),
    "temperature": (1e-6, 1_000_000),
    **dict.fromkeys(("cooling", "mutation"), (0, 1)),
    "elite": (0, 0.99),
}


class LocalSearch(LocalBackend):
    def __init__(
        self, options: Mapping[str, str] | None = None, jobs: int = 1, method: str = "hill"
    ) -> None:
        self._method, defaults = _METHODS[method]
        self.option_names = ("seed", "start", *defaults)
        super().__init__(options, jobs)
        self.has_population = method in ("beam", "genetic")
        self._seed = whole_option(self.options, "seed")
        self._greedy = named_option(self.options, "start", ("random", "greedy")) == "greedy"
        self._own = {key: self._option(key, default) for key, default in defaults.items()}
        self._steps, self._restarts = self._own.pop("steps"), self._own.pop("restarts")

    def solutions(self, board: Board) -> Iterator[Placement]:
        for visit in self.walk(board):
            if not visit.conflicts:
                yield visit.columns
        raise GaveUp("local search finds one solution only")

    def walk(self, board: Board) -> Iterator[Visit]:
        counts = self.statistics = dict.fromkeys(("steps", "restarts", "evaluations"), 0)
        land = Landscape(board, self._seed)
        if not all(land.domains) or any(
            r == s or c == d or abs(r - s) == abs(c - d)
            for (r, c), (s, d) in combinations(board.queens, 2)
        ):
            raise GaveUp("the givens clash, or a row has no open cell, and no move can mend that")
        fewest = math.inf
        for counts["restarts"] in range(self._restarts + 1):
            for step, state in enumerate(self._try(land)):
                counts["steps"] += step > 0
                counts["evaluations"] = land.evaluations
                fewest = min(fewest, state.conflicts)
                yield Visit(state.columns, state.conflicts, is_start=step == 0)
                if not state.conflicts:
                    return
            counts["evaluations"] = land.evaluations
        tries = plural(self._restarts + 1, "try", "tries")
        raise GaveUp(f"in {tries}, its best state had {plural(int(fewest), 'conflict')}")

    def _try(self, land: Landscape) -> Iterator[State]:
        yield (start := land.greedy_state() if self._greedy else land.random_state())
        if land.movable:
            steps = self._steps * (1 if "steps" in self.options else land.n**2)
            yield from islice(self._method(land, start, **self._own), steps)

    def _option(self, key: str, default: float) -> Any:
        if key == "move":
            return named_option(self.options, key, methods.HILL_MOVES)
        if (text := self.options.get(key)) is None:
            return default
        value = math.nan
        if isinstance(default, int):
            value = whole_option(self.options, key)
        else:
            with suppress(ValueError):
                value = float(text)
        least, most = _RANGES.get(key, (0, math.inf))
        if not least <= value <= most:
            raise InputError(f"{key} must be from {least:g} to {most:,}, not {quoted(text)}")
        return value
