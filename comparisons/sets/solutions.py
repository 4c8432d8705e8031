"""What one run gave: every placement checked, and the valid ones kept for exact comparison."""

import hashlib
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from typing import Self

import numpy as np

from nqsolve.board import Board, Placement
from nqsolve.checking.arrays import (
    Placements,
    Restrictions,
    as_tuples,
    column_type,
    on_board,
    peaceful,
    representatives,
    unpack,
)
from nqsolve.checking.rules import violation
from nqsolve.checking.symmetry import SYMMETRIES, representative, symmetries_of
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.sets.store import MEMORY, WITNESSES, Store, absent
from nqsolve.wording import plural

Batch = Placements | Iterable[Sequence[int]] | Witness
"""Placements in an array or as sequences; or one invalid grid that is no placement at all, such
as a grid with two queens in a row."""

_PIECE = 1 << 17  # queens checked at a time, so that the work stays in the processor's cache
_HANDFUL = 64  # so few queens are checked sooner one by one


class SolutionSet:
    """Feed it with `add`, read it at any time, and close it. Any use may raise `DiskError`.

    A set that stays within `memory` bytes never touches the disk. If `rejects` is given, it
    receives the invalid placements that have n queens on the board. With `of_classes`, it keeps
    the least member of each solution's symmetry class. On a board that optimises, it keeps
    only the placements of the highest `value` that it has met, and any others are invalid.
    """

    def __init__(
        self,
        board: Board,
        memory: int = MEMORY,
        rejects: Store | None = None,
        of_classes: bool = False,
    ) -> None:
        self.board = board
        self._symmetries = symmetries_of(board) if of_classes else None
        self._forgiven = 0
        self.invalid = 0
        self.value: int | None = None
        self._memory = memory
        self._valid = self._store(board.total or 0)
        self._rejects = rejects
        self._witnesses: list[Witness] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._valid.close()

    def add(self, batch: Batch) -> None:
        """Check and keep a batch. A wrong length or a column off the board is merely invalid."""
        piece = max(1, _PIECE // max(1, self.board.n))
        if isinstance(batch, Witness):
            self._reject(batch)
        elif not self.board.is_classic:
            self._add_by_geometry(batch.tolist() if isinstance(batch, np.ndarray) else batch)
        elif isinstance(batch, np.ndarray) and batch.dtype.kind in "iu":
            for start in range(0, len(batch), piece):
                self._add_array(batch[start : start + piece])
        else:
            for _, alike in groupby(batch, len):
                while placements := list(islice(alike, piece)):
                    self._add_sequences(placements)

    @property
    def seen(self) -> int:
        """How many boards it was given, invalid and repeated ones included."""
        return self._valid.added - self._forgiven + self.invalid

    @property
    def distinct(self) -> int:
        """How many different solutions it holds."""
        return self._valid.distinct

    @property
    def repeats(self) -> int:
        """How many times a solution came again."""
        return self._valid.added - self._forgiven - self.distinct

    def forgive_repeats(self) -> None:
        """From now on, it is as if each solution so far had come once."""
        self._forgiven = self._valid.added - self.distinct

    def fingerprint(self) -> str:
        """The first 32 hex digits of the SHA-256 of a line "N COUNT" and the sorted solutions.

        A column takes one byte up to n = 256, two up to 65,536 and then four, big-endian.
        """
        digest = hashlib.sha256(b"%d %d\n" % (self.board.n, self.distinct))
        for placements in self.arrays():
            digest.update(placements.astype(column_type(self._valid.limit), copy=False).tobytes())
        return digest.hexdigest()[:32]

    def arrays(self) -> Iterator[Placements]:
        """Each solution once, in lexicographic order."""
        return (unpack(keys, self._valid.n, self._valid.limit) for keys in self._valid.stream())

    def least(self, count: int = WITNESSES) -> list[Placement]:
        """The first few solutions in lexicographic order."""
        rows = (row for placements in self.arrays() for row in placements)
        return [tuple(row.tolist()) for row in islice(rows, count)]

    def invalid_boards(self, backend: str) -> list[Finding]:
        """The one finding, or none, that refutes even a run that is allowed to repeat itself."""
        message = f"gave {plural(self.invalid, 'invalid solution')}"
        finding = Finding(Fault.INVALID, backend, self.invalid, message, tuple(self._witnesses))
        return [finding] if self.invalid else []

    def findings(self, backend: str) -> list[Finding]:
        """The faults that need no other set to show them: invalid solutions, and repeats."""
        found = self.invalid_boards(backend)
        if repeats := self.repeats:
            message = f"gave {plural(repeats, 'repeated solution')}"
            note = "given more than once"
            if self._symmetries:
                message = (
                    f"gave {plural(repeats, 'solution')} from symmetry classes that it already has"
                )
                note = "its class is given more than once"
            witnesses = tuple(Witness(p, note) for p in self._valid.repeated())
            found.append(Finding(Fault.REPEATED, backend, repeats, message, witnesses))
        return found

    def miscount(self, backend: str, stated: int) -> list[Finding]:
        """The one finding, or none, on a total that came with these boards."""
        message = f"states a total of {stated:,}, but gave {plural(self.seen, 'solution')}"
        gap = abs(stated - self.seen)
        return [Finding(Fault.COUNT, backend, gap, message)] if gap else []

    def missing(self, backend: str, others: Iterable["SolutionSet"]) -> Finding | None:
        """The solutions that any of `others` holds and this set lacks, if there are any."""
        total, shown = 0, list[Placement]()
        others = [other for other in others if other.value == self.value]  # see Fault.VALUE
        for keys in absent(self._valid.stream(), [other._valid.stream() for other in others]):
            total += len(keys)
            shown += as_tuples(keys[: WITNESSES - len(shown)], self._valid.n, self._valid.limit)
        note, message = "valid, but missing", f"lacks {plural(total, 'solution')}"
        if self._symmetries:
            note = "valid, but no member of its class is given"
            message = f"lacks {plural(total, 'symmetry class', 'symmetry classes')}"
        witnesses = tuple(Witness(placement, note) for placement in shown)
        return Finding(Fault.MISSING, backend, total, message, witnesses) if total else None

    def _store(self, length: int) -> Store:
        board = self.board
        return Store(length, self._memory, board.width * (1 if board.by_rows else board.n))

    def _add_by_geometry(self, placements: Iterable[Sequence[int]]) -> None:
        board, kept = self.board, list[Placement]()

        def flush() -> None:
            self._valid.add(np.array(kept, int).reshape(len(kept), self._valid.n))
            kept.clear()

        for given in placements:
            if violation(board, placement := tuple(map(operator.index, given))):
                flush()
                self._reject(self._witness(placement))
                continue
            if board.optimises and (value := board.value_of(placement)) != self.value:
                flush()
                if self.value is not None and value < self.value:
                    self._reject(Witness(placement, self._worse(value, self.value)))
                    continue
                self._outdo(value, len(placement))
            symmetries = self._symmetries or SYMMETRIES[:1]
            placement = placement if board.by_rows else tuple(sorted(placement))
            kept.append(
                representative(placement, symmetries, board) if symmetries[1:] else placement
            )
            if len(kept) * board.n >= _PIECE:
                flush()
        flush()

    def _outdo(self, value: int, length: int) -> None:
        """A better placement has come, so those before it were no solutions."""
        if self.value is not None:
            self._keep(Witness(self.least(1)[0], self._worse(self.value, value)), self.seen)
            self.invalid += self._valid.added
        self._valid.close()
        self.value, self._valid = value, self._store(length)

    def _worse(self, value: int, best: int) -> str:
        return f"it has {self.board.worth(value)}, and another has {self.board.worth(best)}"

    def _add_valid(self, solutions: Placements) -> None:
        if self._symmetries and solutions.size:
            solutions = representatives(solutions, self._symmetries)
        self._valid.add(solutions)

    def _add_sequences(self, placements: Sequence[Sequence[int]]) -> None:
        try:
            array = np.array(placements, None if len(placements[0]) else int)
        except ValueError:  # some hold sequences themselves
            array = np.empty(0)
        if array.ndim == 2 and array.dtype.kind in "iu":
            return self._add_array(array)
        for placement in placements:  # numbers beyond 64 bits, or things that are not numbers
            try:
                columns = tuple(map(operator.index, placement))
            except TypeError:
                self._reject(Witness((), "its columns are not all whole numbers"))
                continue
            if len(columns) == self.board.n and all(0 <= c < len(columns) for c in columns):
                self._add_array(np.array([columns], int))
            else:
                self._reject(self._witness(columns))
        return None

    @cached_property
    def _restrictions(self) -> Restrictions:
        return Restrictions(self.board)

    def _add_array(self, placements: Placements) -> None:
        few = 0 < placements.size <= _HANDFUL
        if few and not any(violation(self.board, row) for row in placements.tolist()):
            return self._add_valid(placements)
        valid = np.zeros(len(placements), bool)
        kept = placements[:0]
        if placements.shape[1] == self.board.n:
            valid = on_board(placements)
            inside = placements if valid.all() else placements[valid]
            lawful = peaceful(inside) & self._restrictions.respected(inside)
            if lawful.all() and inside is placements:
                return self._add_valid(placements)
            valid[valid.copy()] = lawful
            kept = inside[lawful]
            if self._rejects:
                self._rejects.add(inside[~lawful])
        for index in np.flatnonzero(~valid)[: WITNESSES - len(self._witnesses)]:
            self._keep(self._witness(tuple(placements[index].tolist())), self.seen + index + 1)
        self.invalid += len(placements) - len(kept)
        return self._add_valid(kept)

    def _witness(self, placement: Placement) -> Witness:
        fault = violation(self.board, placement)
        assert fault, "the array checker and the naive one differ"
        return Witness(placement, fault.message, fault.cells)

    def _reject(self, witness: Witness) -> None:
        self.invalid += 1
        self._keep(witness, self.seen)

    def _keep(self, witness: Witness, position: int) -> None:
        if len(self._witnesses) < WITNESSES:
            self._witnesses.append(replace(witness, note=f"solution {position:,}: {witness.note}"))
