"""A command's help and its usage errors, worded from typer's fields rather than its sentences."""

from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand

from nqsolve.cli.routing import SolveByDefault
from nqsolve.errors import InputError
from nqsolve.wording import quoted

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
