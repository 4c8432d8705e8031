"""Random numbers that are the same on every machine, in every release.

Python's `random` promises that only of `random()`, and not of `shuffle` or `randrange`. Any change
here changes every generated file, so a test pins the stream.
"""

import struct
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count
from typing import TypeVar

_Item = TypeVar("_Item")


class Chance:
    """The SHA-256 digests of "LABEL 0", "LABEL 1" and so on, as big-endian 32-bit words."""

    def __init__(self, label: str) -> None:
        digests = (sha256(f"{label} {block}".encode()).digest() for block in count())
        self._words: Iterator[int] = (w for digest in digests for w in struct.unpack(">8I", digest))

    def below(self, bound: int) -> int:
        """Each of 0 to bound - 1 is equally likely, because the words left over are skipped."""
        fair = (1 << 32) - (1 << 32) % bound
        while (word := next(self._words)) >= fair:
            pass
        return word % bound

    def take(self, items: list[_Item]) -> _Item:
        """Remove any one item. The last one takes its place."""
        index = self.below(len(items))
        items[index], items[-1] = items[-1], items[index]
        return items.pop()

    def shuffled(self, items: Iterable[_Item]) -> Iterator[_Item]:
        left = list(items)
        while left:
            yield self.take(left)
