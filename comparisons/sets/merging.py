"""Set operations on streams of keys. A stream is sorted arrays in order, with no key twice."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from nqsolve.checking.array_keys import Keys

Stream = Iterator[Keys]


def sorted_distinct(parts: Sequence[Keys]) -> tuple[Keys, Keys]:
    """The keys of `parts` once each, in order, and the further copies that were dropped."""
    keys = np.concatenate(parts)
    # Strings often arrive in sorted stretches, which only the stable sort exploits.
    keys.sort(kind="stable" if keys.dtype.kind == "S" else None)
    again = np.flatnonzero(keys[1:] == keys[:-1])
    return np.delete(keys, again) if len(again) else keys, keys[again]


def in_step(streams: Iterable[Stream]) -> Iterator[list[Keys]]:
    """Cut streams at common bounds, so that all copies of a key come in the same step.

    Each step has one array for each stream. Every stream must yield at least one, even if empty.
    """
    cursors = [_Cursor(stream) for stream in streams]
    while ends := [cursor.keys[-1:] for cursor in cursors if cursor.top_up()]:
        bound = np.sort(np.concatenate(ends))[:1]
        yield [cursor.take_through(bound) for cursor in cursors]


def absent(own: Stream, others: Iterable[Stream]) -> Stream:
    """The keys that any of `others` has and `own` lacks."""
    for mine, *theirs in in_step([own, *others]):
        if differing := [keys for keys in theirs if not np.array_equal(keys, mine)]:
            keys, _ = sorted_distinct(differing)
            yield (
                keys[mine.take(mine.searchsorted(keys), mode="clip") != keys] if len(mine) else keys
            )


class _Cursor:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.keys = next(stream)
        self._low = len(self.keys) // 2

    def top_up(self) -> bool:
        """Whether keys are left. Reading on at half empty keeps the steps long."""
        while len(self.keys) <= self._low and (more := next(self._stream, None)) is not None:
            self.keys, self._low = np.concatenate([self.keys, more]), len(more) // 2
        return len(self.keys) > 0

    def take_through(self, bound: Keys) -> Keys:
        cut = self.keys.searchsorted(bound, side="right")[0]
        taken, self.keys = self.keys[:cut], self.keys[cut:]
        return taken
