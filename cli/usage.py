"""Which command a line means, and its help and usage errors, worded from typer's fields."""

from collections.abc import Iterable
from itertools import islice
from os.path import lexists
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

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


_DEMANDS = {  # by the type of pydantic's error, and filled in from its context
    "int_parsing": "must be one whole number",
    "float_parsing": "must be a number",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
}


class PlainCommand(TyperCommand):
    allow_extra_args = True  # so that they reach parse_args

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if (extra := super().parse_args(ctx, args)) and not ctx.resilient_parsing:
            raise InputError(f"too many arguments: {quoted(' '.join(extra))} is left over")
        return extra

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = ["[OPTIONS]"]
        for argument in self.params:
            if isinstance(argument, TyperArgument):
                name = f"{argument.metavar}{'' if argument.nargs == 1 else '...'}"
                pieces.append(name if argument.required else f"[{name}]")
        return pieces

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {
            title: [] for title in ("Arguments", "Options", "Results")
        }
        parameter: Any
        for parameter in self.get_params(ctx):
            text, default = parameter.help, parameter.default
            if default and parameter.show_default and not callable(default):
                text += f"  [default: {default}]"
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((str(parameter.metavar), text))
            elif record := parameter.get_help_record(ctx):
                sections.setdefault(
                    getattr(parameter, "rich_help_panel", None) or "Options", []
                ).append((record[0], text))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


class GroupedByTask(SolveByDefault):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        tasks: dict[str, list[tuple[str, str]]] = {}
        width = max(map(len, self.commands))
        command: Any
        for name, command in self.commands.items():
            row = name.ljust(width), command.get_short_help_str(limit=200)
            tasks.setdefault(command.rich_help_panel, []).append(row)
        for task, rows in tasks.items():
            with formatter.section(task):
                formatter.write_dl(rows)


def usage_message(error: typer.TyperException, arguments: list[str]) -> str:
    option, parameter = getattr(error, "option_name", ""), getattr(error, "param", None)
    if len(option) == 2 and option[1] in "0123456789.":
        typed = next((word for word in arguments if word.startswith(option)), option)
        return f"a board's size cannot be negative, and this is {typed}"
    if parameter and (faults := getattr(error.__cause__, "errors", None)):
        name = parameter.metavar if isinstance(parameter, TyperArgument) else parameter.opts[0]
        fault = faults()[0]
        context = fault.get("ctx", {})
        if demand := _DEMANDS.get(fault["type"]):
            return f"{name} {demand.format(**context)}"
        return f"{name}: {context.get('error', fault['msg'])}"
    if parameter and parameter.metavar == "BOARD":
        return "name a board: a size such as 8, a file, or -"
    return " ".join(getattr(error, "format_message", error.__str__)().split())
