"""What to call a backend among others, which `SHORT=NAME` can change."""

from collections.abc import Sequence

from nqsolve.solvers.registry import AUTO, Choice


def shown_name(choice: Choice | None, choices: Sequence[Choice | None]) -> str:
    """A short name that a sweep shares is followed by the options that vary. None is `auto`."""
    if choice is None or choice.short_name is None:
        return choice.name if choice else AUTO
    namesakes = [other for other in choices if other and other.short_name == choice.short_name]
    varying = (pair for pair in choice.options if any(pair not in c.options for c in namesakes))
    return ":".join([choice.short_name, *map("=".join, varying)])
