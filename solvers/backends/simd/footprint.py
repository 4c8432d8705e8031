"""How much memory a join takes, and how it shares out what one thread may use."""

from math import comb, factorial

from nqsolve.solvers.backends.simd.diagonals import HalfRows, Halves
from nqsolve.solvers.backends.simd.masks import Masks, union

# By a band's rows: the pieces on a set of columns, on average over the roomiest set of a half.
_PIECES = (1, 1, 2, 6, 16, 65, 310, 1600)
_PIECE_BYTES = 16
_CACHED_TABLES = 64 << 20  # more open columns share tables better, but only while these are small
_SMALL_ARRAYS = 4 << 20
_LISTED_BYTES = 24  # a top, a bottom, and room to divide either
SHORTEST_LIST = 1 << 16
_LONGEST_LIST = 1 << 24  # listing more at once would delay the answer to Ctrl-C


def table_bytes(masks: Masks, halves: Halves, open_columns: int = 0) -> int:
    """For all the column sets that differ in `open_columns` columns."""
    return _PIECE_BYTES * sum(_pieces(masks, half, open_columns) for half in halves)


def least_memory(masks: Masks, halves: Halves) -> int:
    """What one thread needs: tables for one column set, and a third as much again for lists.

    Shorter lists would be right, but going through the tables for each would take most of the time.
    """
    return table_bytes(masks, halves) * 4 // 3 + _SMALL_ARRAYS + _LISTED_BYTES * SHORTEST_LIST


def share_out(memory: int, masks: Masks, halves: Halves) -> tuple[int, int]:
    """The bytes for tables, and how many halves a list may hold."""
    tables = max(table_bytes(masks, halves), min(memory // 2, _CACHED_TABLES))
    typical = factorial(max(len(half.rows) for half in halves)) // 16
    room = min((memory - tables - _SMALL_ARRAYS) // _LISTED_BYTES, typical, _LONGEST_LIST)
    return tables, max(room, SHORTEST_LIST)


def _pieces(masks: Masks, half: HalfRows, open_columns: int) -> int:
    rows = len(half.rows)
    columns = rows + (open_columns + 1) // 2
    reach = union(masks[row] for row in half.rows).bit_count()

    def band(band_rows: list[int]) -> int:
        placements = float(factorial(len(band_rows)))
        for row in band_rows:
            placements *= masks[row].bit_count() / reach
        return int(comb(columns, len(band_rows)) * min(_PIECES[len(band_rows)], placements + 8))

    outer, inner = band(half.outer), band(half.inner)
    return outer + inner + max(outer, inner)  # both graded, and either one before grading
