"""The two ways in which a request ends without an answer, and how to word one safely."""


class InputError(ValueError):
    """The request cannot be run as given. The message is one line that names the cause."""


class GaveUp(RuntimeError):
    """A search ended without an answer, which says nothing about whether there is one."""


def printable(text: str, width: int | None = None) -> str:
    """Users' text as one line that cannot control a terminal, cut to `width` characters."""
    if width is not None and len(text) > width:
        text = text[: width - 3] + "..."
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Users' text, short and in quotes, for use inside a message."""
    return f"'{printable(str(text), 60)}'"


def describe_error(error: BaseException) -> str:
    """An unexpected exception as one line."""
    message = printable(" ".join(str(error).split()), 300)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
