"""Compiled formatting of whole arrays of placements, for backends that outrun `str.join`."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled


def lines(placements: NDArray[np.uint8], separator: str) -> memoryview:
    """One line for each row of `placements`, whose columns are below 100."""
    text = np.empty(3 * placements.size + len(placements) + 4, np.uint8)
    # A view with a word at every byte, so that a number and its separator take one store.
    words: NDArray[np.uint32] = np.ndarray(len(text) - 3, np.uint32, text.data, strides=1)
    return text.data[: _spell(placements, _spellings(separator), words, text)]


@cache
def _spellings(separator: str) -> NDArray[np.uint32]:
    return np.array([f"{number}{separator}" for number in range(256)], "S4").view(np.uint32)


@compiled
def _spell(
    placements: NDArray[np.uint8],
    spellings: NDArray[np.uint32],
    words: NDArray[np.uint32],
    text: NDArray[np.uint8],
) -> int:
    end = np.uint64(0)  # unsigned, so that indexing checks no sign
    for line in range(placements.shape[0]):
        for row in range(placements.shape[1]):
            column = placements[line, row]
            words[end] = spellings[column]
            end += np.uint64(2 + (column >= 10))
        end += np.uint64(placements.shape[1] == 0)
        text[end - np.uint64(1)] = ord("\n")
    return int(end)
