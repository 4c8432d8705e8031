"""Findings and judgements on a terminal: what is wrong, and the solutions that show it."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TextIO

from nqsolve.board import Board
from nqsolve.cli.output.console import as_flag, look_of, printing_verdict
from nqsolve.comparisons.findings import Finding, Witness, sentences_on
from nqsolve.comparisons.judging.judgement import Judgement, judgement_to_json
from nqsolve.wording import printable
from nqsolve.writing.formats import placement_text
from nqsolve.writing.terminal import boards_per_line, draw, side_by_side

_INDENT = "  "
_COLUMNS_SHOWN = 40


def print_findings(board: Board, findings: Iterable[Finding], stream: TextIO | None = None) -> None:
    """Each finding as "BACKEND MESSAGE", then its witnesses. The default is standard output."""
    stream = stream or sys.stdout
    for finding in findings:
        shown = len(finding.witnesses)
        ending = "." if not shown else ", such as:" if shown < finding.total else ":"
        print_wrapped(f"{finding.backend} {finding.message}{ending}", stream)
        print_witnesses(board, finding.witnesses, stream)
        for line in sentences_on(finding.mistakes, as_flag):
            print_wrapped(_INDENT + line, stream)


def print_witnesses(board: Board, witnesses: Sequence[Witness], stream: TextIO) -> None:
    """A line for each witness, then their boards side by side if the screen is wide enough."""
    look = look_of(stream)
    look = replace(look, width=look.width - len(_INDENT))
    drawings = []
    for number, witness in enumerate(witnesses, 1):
        facts = filter(None, (_columns(board, witness), witness.note))
        print_wrapped(f"{_INDENT}#{number} {' '.join(facts)}", stream)
        if boards_per_line(board, look) and (witness.placement or witness.marked):
            queens = [*board.cells_of(witness.placement), *witness.marked]
            drawings.append(draw(board, queens, look, f"#{number}", witness.marked))
    step = max(1, boards_per_line(board, look))
    for start in range(0, len(drawings), step):
        row = side_by_side(drawings[start : start + step])
        print("\n" + textwrap.indent(row, _INDENT), end="", file=stream)
    if drawings:
        print(file=stream)


def print_wrapped(text: str, stream: TextIO) -> None:
    """Users' text stays text. Only a terminal gets line breaks, so that a pipe can be searched."""
    text = printable(text)
    if stream.isatty():
        indent = " " * (len(text) - len(text.lstrip()) + 2)
        text = textwrap.fill(text, max(20, look_of(stream).width), subsequent_indent=indent)
    print(text, file=stream)


def _columns(board: Board, witness: Witness) -> str:
    columns = [
        printable(each, 24) for each in placement_text(board, witness.placement[:_COLUMNS_SHOWN])
    ]
    if len(witness.placement) > _COLUMNS_SHOWN:
        columns.append("...")
    return f"({' '.join(columns)})" if columns else ""


def print_judgement(judgement: Judgement, as_json: bool) -> None:
    with printing_verdict():
        if as_json:
            print(json.dumps(judgement_to_json(judgement, as_flag), indent=2))
        else:
            for line in judgement.opening(as_flag):
                print_wrapped(line, sys.stdout)
            print_findings(judgement.assignment.board, judgement.findings)
            for line in judgement.closing(as_flag):
                print_wrapped(line, sys.stdout)
