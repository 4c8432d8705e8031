"""Reading the values of a backend's KEY=VALUE options."""

from collections.abc import Collection, Mapping

from nqsolve.errors import InputError
from nqsolve.wording import quoted


def whole_option(options: Mapping[str, str], key: str) -> int:
    """A number such as a seed, or 0 if the option is absent."""
    text = options.get(key, "0")
    if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) < 2**32):
        raise InputError(f"{key} must be a whole number below 2^32, not {quoted(text)}")
    return int(text)


def named_option(options: Mapping[str, str], key: str, names: Collection[str]) -> str:
    """One of `names`, in any case. The first of them is the default."""
    text = options.get(key, next(iter(names)))
    if text.lower() not in names:
        raise InputError(f"{key} must be one of {', '.join(names)}, not {quoted(text)}")
    return text.lower()
