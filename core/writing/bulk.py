"""Compiled formatting of whole arrays of placements, for backends that outrun `str.join`."""

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled


def lines(placements: NDArray[np.uint8], separator: str) -> memoryview:
    """One line for each row of `placements`, whose columns are below 100."""
    text = np.empty(3 * placements.size + len(placements), np.uint8)
    return text.data[: _spell(placements, ord(separator), text)]


@compiled
def _spell(placements: NDArray[np.uint8], separator: int, text: NDArray[np.uint8]) -> int:
    tens = np.arange(256).astype(np.uint8) // np.uint8(10) + np.uint8(48)
    units = np.arange(256).astype(np.uint8) % np.uint8(10) + np.uint8(48)
    one, end = np.uint64(1), np.uint64(0)  # unsigned, so that indexing checks no sign
    for line in range(placements.shape[0]):
        for row in range(placements.shape[1]):
            column = placements[line, row]
            text[end] = tens[column]
            end += np.uint64(column >= 10)
            text[end] = units[column]
            text[end + one] = separator
            end += one + one
        end += np.uint64(placements.shape[1] == 0)
        text[end - one] = 10
    return int(end)
