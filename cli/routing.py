"""Which command a line means: `solve` unless it names another, with options on either side."""

from collections.abc import Iterable
from itertools import islice
from os.path import lexists
from typing import Any

from typer.core import TyperGroup, TyperOption

from nqsolve.errors import InputError
from nqsolve.wording import quoted

_DEFAULT = "solve"
_ROOT_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


class SolveByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            args = ["--help"]
        elif args and args[0] not in _ROOT_OPTIONS:
            args = self._command_first(args, completing=ctx.resilient_parsing)
            args = self._wildcards_expanded(args)
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        items = super().shell_complete(ctx, incomplete)
        if incomplete.startswith("-"):
            solve = self.commands[_DEFAULT]
            inner = solve.make_context(_DEFAULT, [], parent=ctx, resilient_parsing=True)
            items += solve.shell_complete(inner, incomplete)
        return list({item.value: item for item in items}.values())

    def _command_first(self, args: list[str], completing: bool) -> list[str]:
        at = self._first_word(args)
        if at is None:
            return [_DEFAULT, *args]
        word, rest = args[at], [*args[:at], *args[at + 1 :]]
        if word in self.commands:
            return [word, *rest]
        if word == "help" and not lexists(word):
            return [*(name for name in rest[:1] if name in self.commands), "--help"]
        if word.isalpha() and len(word) < 20 and not completing and not lexists(word):
            self._refuse(word, after_options=at > 0)
        return [_DEFAULT, *args]

    def _wildcards_expanded(self, args: list[str]) -> list[str]:
        """Windows shells leave this to the program. An option's value, as --match's, is kept."""
        if args[0] not in self.commands:
            return args
        valued, words = _valued_options([self.commands[args[0]]]), iter(args)
        expanded = []
        for word in words:
            if word in valued:
                expanded += [word, *islice(words, 1)]
            else:
                expanded += _files_matching(word) or [word]
        return expanded

    def _first_word(self, args: list[str]) -> int | None:
        """Where the first argument is that is neither an option nor an option's value."""
        valued = _valued_options(self.commands.values())
        at = 0
        while at < len(args) and args[at].startswith("-"):
            if args[at] in ("-", "--"):
                return None
            at += 2 if args[at] in valued else 1
        return at if at < len(args) else None

    def _refuse(self, word: str, after_options: bool) -> None:
        from difflib import get_close_matches

        close = get_close_matches(word.lower(), self.commands, 1)
        if close or not after_options:  # or else it may be the value of a misspelt option
            hint = f"did you mean {close[0]}?" if close else "see nqsolve --help"
            raise InputError(f"{quoted(word)} is not a command, a size or a file: {hint}")


def _valued_options(commands: Iterable[Any]) -> set[str]:
    return {
        name
        for command in commands
        for option in command.params
        if isinstance(option, TyperOption) and not option.is_flag
        for name in option.opts
    }


def _files_matching(word: str) -> list[str]:
    if word.startswith("-") or not ("*" in word or "?" in word) or lexists(word):
        return []
    from glob import glob

    names = sorted(glob(word.replace("[", "[[]")))  # noqa: PTH207 (the pattern may be absolute)
    # A file's name must not be taken for an option or a size.
    return [f"./{name}" if name.startswith("-") or name.isdigit() else name for name in names]
