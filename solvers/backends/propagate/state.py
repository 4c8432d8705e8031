"""Variables, and the trail that undoes their changes when the search backs up."""

from collections.abc import Iterable


class Variable:
    """A domain: the values that are still possible, in ascending order."""

    def __init__(self, index: int, values: Iterable[int]) -> None:
        self.index = index
        self.values = tuple(sorted(values))
        self.assigned = False  # a variable can be down to one value before the search gets to it
        self.weight = 1  # one more for each failure; backing up does not undo it


Assignment = tuple[Variable, int]


class Trail:
    """A stack of old domains. A node costs only as much as it changes."""

    def __init__(self) -> None:
        self._old: list[tuple[Variable, tuple[int, ...], bool]] = []
        self._marks: list[int] = []

    def change(self, variable: Variable, values: tuple[int, ...], assigned: bool) -> None:
        self._old.append((variable, variable.values, variable.assigned))
        variable.values, variable.assigned = values, assigned

    def save(self) -> None:
        self._marks.append(len(self._old))

    def restore(self) -> None:
        """Undo every change since the latest `save`."""
        mark = self._marks.pop()
        while len(self._old) > mark:
            variable, values, assigned = self._old.pop()
            variable.values, variable.assigned = values, assigned
