"""A command's help, without typer's notation for types and ranges."""

import re
from typing import Any

from typer.core import TyperArgument, TyperCommand

_NOISE = re.compile(r"\s*\[(?:required|[\d<=>x]+)\]|; [\d<=>x]+(?=\])")


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [re.sub("[{}]", "", piece) for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                is_argument = isinstance(parameter, TyperArgument)
                row = record[0].split()[0] if is_argument else record[0], _NOISE.sub("", record[1])
                sections.setdefault("Arguments" if is_argument else "Options", []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)
