"""Reading many lines at once, when they differ from a line already read only in their numbers."""

import re

import numpy as np
from numpy.typing import NDArray

_WHOLE_LIST = re.compile(rb"[ \t]*+([\[({]*+)[0-9,;| \t]++([\])}]*+)[,; \t]*+\n")
_NUMBER = 128  # added to a number's value, to set it apart from punctuation
_SPACE, _ZERO = b" 0"


def lines_like(model: bytes, block: bytes) -> NDArray[np.uint8] | None:
    """The numbers of each line of `block`, if every line has the punctuation of `model`.

    Spaces may vary. A number with more than two digits makes it decline.
    """
    whole = _WHOLE_LIST.fullmatch(model)
    if not whole or len(whole[1]) != len(whole[2]) or not block.isascii():
        return None
    shape, symbols = _symbols(model), _symbols(block)
    if shape is None or symbols is None or len(symbols) % len(shape):
        return None
    lines = symbols.reshape(-1, len(shape))
    ceiling = np.uint8(_NUMBER)
    if not (np.minimum(lines, ceiling) == np.minimum(shape, ceiling)).all():
        return None
    return lines.take(np.flatnonzero(shape >= _NUMBER), axis=1) - ceiling


def _symbols(text: bytes) -> NDArray[np.uint8] | None:
    """Lines without their spaces, and with each number as one byte."""
    characters = np.frombuffer(text, np.uint8)
    digits = characters - np.uint8(_ZERO)
    is_digit = digits < 10
    is_tens = is_digit[:-1] & is_digit[1:]
    if (is_tens[:-1] & is_tens[1:]).any():
        return None
    symbols: NDArray[np.uint8] = characters + is_digit * np.uint8(_NUMBER - _ZERO)
    symbols[1:] += is_tens * digits[:-1] * np.uint8(10)
    kept = characters != _SPACE
    kept[:-1] &= ~is_tens
    return symbols.take(np.flatnonzero(kept))
