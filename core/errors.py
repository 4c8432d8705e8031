"""The two ways in which a request ends without an answer."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A parameter that a message names. The command line words it as its flag."""

    name: str
    value: str | None = None

    def as_flag(self) -> str:
        """As it is typed on the command line."""
        flag = "solve " * (self.name == "first") + "--" + self.name.replace("_", "-")
        return flag if self.value is None else f"{flag} {self.value}"

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={str(self.value)!r}`"


class WordedError(Exception):
    """Its arguments are the pieces of the message: text, settings, and other such errors."""

    def worded(self, setting: Callable[[Setting], str]) -> str:
        def word(piece: object) -> str:
            if isinstance(piece, WordedError):
                return piece.worded(setting)
            return setting(piece) if isinstance(piece, Setting) else str(piece)

        return "".join(map(word, self.args))

    def __str__(self) -> str:
        return self.worded(str)


class InputError(WordedError, ValueError):
    """The request cannot be run as given. The message is one line that names the cause."""


class GaveUp(RuntimeError):
    """A search ended without an answer, which says nothing about whether there is one."""
