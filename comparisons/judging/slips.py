"""What a backtracking search prints after one common slip. Each is run, on a small empty board."""

from collections.abc import Callable, Iterator

from nqsolve.board import Cell

LARGEST = 10
Queens = frozenset[Cell]


def transposed(queens: Queens) -> Queens:
    return frozenset((column, row) for row, column in queens)


def mirrored(queens: Queens, n: int) -> Queens:
    return frozenset((row, n - 1 - column) for row, column in queens)


def right(n: int) -> list[Queens]:
    return list(_search(n, lambda row, column: row - column))


def with_absolute_keys(n: int) -> list[Queens]:
    return list(_search(n, lambda row, column: abs(row - column)))


def never_lifted(n: int) -> Iterator[list[Queens]]:
    """Queens stay on the grid, which is either only drawn, or also scanned for attacks."""
    drawn: set[Cell] = set()
    yield [frozenset(drawn) for _ in _search(n, lambda r, c: r - c, drawn.add)]
    grid: set[Cell] = set()

    def scan(row: int) -> Iterator[Queens]:
        if row == n:
            yield frozenset(grid)
        for column in range(n) if row < n else ():
            if not any(r < row and abs(c - column) in (0, row - r) for r, c in grid):
                grid.add((row, column))
                yield from scan(row + 1)

    yield list(scan(0))


def halves(
    solutions: list[Queens], n: int, image: Callable[[Queens], Queens]
) -> list[list[Queens]]:
    """The left half and its images. An odd board's middle column is doubled too, or added once."""
    left = [queens for queens in solutions if min(queens)[1] < n // 2]
    middle = [queens for queens in solutions if 2 * min(queens)[1] == n - 1]
    once = [*left, *map(image, left), *middle]
    return [[*once, *map(image, middle)], once]


def _search(
    n: int, falling: Callable[[int, int], int], on_place: Callable[[Cell], None] | None = None
) -> Iterator[Queens]:
    def extend(queens: tuple[Cell, ...], taken: frozenset[tuple[int, int]]) -> Iterator[Queens]:
        if (row := len(queens)) == n:
            yield frozenset(queens)
            return
        for column in range(n):
            lines = (0, column), (1, row + column), (2, falling(row, column))
            if taken.isdisjoint(lines):
                if on_place:
                    on_place((row, column))
                yield from extend((*queens, (row, column)), taken.union(lines))

    return extend((), frozenset())
