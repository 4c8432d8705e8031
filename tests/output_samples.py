"""Boards as learners and solvers print them."""

import json
import pprint
from functools import partial

import numpy as np

from nqsolve import Board, solutions

# Lopsided, so that a reader which transposes or mirrors is caught.
LOPSIDED = Board(7, blocked=[(0, 1), (2, 3), (2, 4)])
BOARDS = list(solutions(LOPSIDED, "backtrack"))


def joined(p, gap=" ", base=0):
    return gap.join(str(column + base) for column in p)


def rows(p, queen="Q", empty="."):
    return [[queen if c == column else empty for c in range(len(p))] for column in p]


def grid(p, queen="Q", empty=".", gap=" ", start="", end="\n"):
    return "".join(start + gap.join(row) + end for row in rows(p, queen, empty))


def chequered(p, dark, light, queen):
    squares = (
        (queen if c == column else (dark, light)[(r + c) % 2] for c in range(len(p)))
        for r, column in enumerate(p)
    )
    return "".join("".join(row) + "\n" for row in squares)


RULE = "+---" * 7 + "+\n"


def layouts(boards, total):
    """The boards of n = 7 in each layout. Those that state a total state `total`."""
    return {name: layout(name, boards, total) for name in _layouts(BOARDS[:1], 1)}


def layout(name, boards, total):
    parts = _layouts(boards, total)[name]
    return parts if isinstance(parts, str) else parts.text()


class Each:
    """The text of every board. It is written only when it is needed."""

    def __init__(self, boards, write, head="", tail=""):
        self.boards, self.write, self.head, self.tail = boards, write, head, tail

    def __add__(self, tail):
        return Each(self.boards, self.write, self.head, self.tail + tail)

    def __radd__(self, head):
        return Each(self.boards, self.write, head + self.head, self.tail)

    def text(self):
        blocks = (self.write(p, k) for k, p in enumerate(self.boards, 1))
        return self.head + "".join(blocks) + self.tail


def _layouts(boards, total):
    each = partial(Each, boards)
    return {
        "a sentence a queen": each(lambda p, k: "".join(f"Weiter: {c + 1}\n" for c in p) + "==\n"),
        "numbered cells": each(
            lambda p, k: "".join(f"Queen {r + 1}: ({r}, {c})\n" for r, c in enumerate(p))
        ),
        "braced cells in a row": each(
            lambda p, k: "".join(f"{{{r}-{c + 1}}} " for r, c in enumerate(p, 1)) + " "
        )
        + f"\n{total}",
        "tuples a line": each(lambda p, k: "".join(f"{cell}\n" for cell in enumerate(p))),
        "walled digits": each(lambda p, k: grid(p, "|1|", "|0|", "")),
        "uneven marks": each(lambda p, k: grid(p, "Q", "_ ", "") + "\n\n")
        + f"allcalls : 552\nall solutions: {total}\n",
        "blanks under a ruler": each(lambda p, k: "0 1 2 3 4 5 6\n" + grid(p, empty=" ") + "\n"),
        "list and open boxes": each(
            lambda p, k: f"{joined(p)}\n" + grid(p, "Q", " ", "\t|", "-" * 40 + "\n|", "\t| \t\n")
        ),
        "cells and a framed drawing": each(
            lambda p, k: (
                f"__Solution {k}__\nAt: {''.join(f'({r},{c + 1})' for r, c in enumerate(p, 1))}\n"
                + "|  1 2 3 4 5 6 7 |\n"
                + "".join(f"|{r} {' '.join(w)} |\n" for r, w in enumerate(rows(p, "Q", "-"), 1))
            )
        ),
        "a whole array": each(lambda p, k: joined(p, base=1) + " 0" * (20 - len(p)) + "\n"),
        "letters": each(lambda p, k: grid(p, "V", gap="")),
        "C++ loop": each(lambda p, k: joined(p) + " \n"),
        "from 1": each(lambda p, k: joined(p, base=1) + "\n"),
        "padded": each(lambda p, k: "".join(f"{c:3}" for c in p) + "\n"),
        "commas": each(lambda p, k: joined(p, ",") + ",\n"),
        "semicolons": each(lambda p, k: joined(p, ";") + "\n"),
        "quoted csv": each(lambda p, k: '"' + joined(p, '","') + '"\n'),
        "csv in another order": " row6 , row5 , row4 , row3 , row2 , row1 , row0\n"
        + each(lambda p, k: joined(p[::-1], ",") + "\n"),
        "markdown": f"```json\n{json.dumps(boards)}\n```\n",
        "our json in another order": json.dumps(
            {
                "solutions": boards,
                "queens": [],
                "outcome": {"status": "complete"},
                "blocked": sorted(LOPSIDED.blocked),
                "format": "nqsolve-solutions",
            }
        ),
        "json pairs": each(lambda p, k: json.dumps({"queens": list(enumerate(p))}) + "\n"),
        "python-constraint": each(
            lambda p, k: str({f"Q{r + 1}": p[r] + 1 for r in reversed(range(len(p)))}) + "\n"
        ),
        "cell objects": json.dumps(
            [[{"col": c, "row": r} for r, c in enumerate(p)] for p in boards], indent=1
        ),
        "a cell object a line": each(
            lambda p, k: "".join(
                json.dumps({"row": r, "column": c}) + "\n" for r, c in enumerate(p)
            )
        ),
        "nested cell objects": json.dumps(
            {
                "stats": {"nodes": 5, "fails": 2},
                "solutions": [
                    {"id": 1, "queens": [{"row": r, "col": c} for r, c in enumerate(p)]}
                    for p in boards
                ],
            }
        ),
        "json statistics": each(lambda p, k: f"{p}\n") + '{"seconds": 1, "nodes": 5}',
        "arrows": each(lambda p, k: joined(p, " -> ") + "\n"),
        "prolog": each(lambda p, k: f"Qs = [{joined(p, ',', 1)}] ;\n") + "false.\n",
        "gnu prolog": each(lambda p, k: f"Qs = [{joined(p, ',', 1)}]\n") + "no\n",
        "board headings": each(lambda p, k: f"Found board: {k + 100}\n{grid(p)}"),
        "a stray None": each(lambda p, k: f"{p}\n") + "None\n",
        "fen": each(
            lambda p, k: "/".join(f"{c or ''}Q{len(p) - 1 - c or ''}" for c in p) + " w - - 0 1\n"
        ),
        "words after": each(lambda p, k: f"{joined(p)} is a solution\n"),
        "a time after": each(lambda p, k: f"{list(p)} (found in {k} ms)\n"),
        "a log prefix": each(lambda p, k: f"2026-01-05 12:00:{k:02} [INFO] {list(p)}\n"),
        "a clock in brackets": each(lambda p, k: f"[12:00:{k:02}] {joined(p)}\n"),
        "log lines between": each(lambda p, k: f"DEBUG depth 7, nodes {k * 31}\n{grid(p)}"),
        "all on one line": each(lambda p, k: f"Solution {k}: {list(p)} "),
        "list in a heading": each(lambda p, k: f"Board {k} ({joined(p, base=1)}):\n\n{grid(p)}\n"),
        "flat grids": each(lambda p, k: grid(p, "1", "0", end=" ") + "\n"),
        "flat marks": each(lambda p, k: grid(p, gap="", end="") + "\n"),
        "chequered": each(lambda p, k: chequered(p, ".", " ", "Q") + "\n"),
        "chequered and padded": each(lambda p, k: chequered(p, ".", " ", "Q").replace("\n", " \n")),
        "widely chequered": each(lambda p, k: chequered(p, "###", "   ", " Q ") + "\n"),
        "ruler": "NO.   FILE\n #  1 2 3 4 5 6 7\n"
        + each(lambda p, k: f"{k}  {joined(p, base=1)}\n"),
        "rulers round ones": each(
            lambda p, k: (
                "  0 1 2 3 4 5 6\n"
                + "".join(f"{r} {' '.join(row)}\n" for r, row in enumerate(rows(p, "1", "0")))
            )
        ),
        "ranks on both sides": each(
            lambda p, k: "".join(
                f"{7 - r} |{' '.join(w)}| {7 - r}\n" for r, w in enumerate(rows(p))
            )
        ),
        "a ruler with a corner": each(lambda p, k: "* 0 1 2 3 4 5 6\n" + grid(p)),
        "spaces for empty": each(lambda p, k: grid(p, empty=" ") + "\n"),
        "ones for empty": each(lambda p, k: grid(p, "*", "1", "") + "\n"),
        "joined to a word": each(lambda p, k: f"debug{joined(p, ',')}\n"),
        "a bare time after": each(lambda p, k: f"{joined(p)} 0.0{k}1\n"),
        "prolog pairs": each(lambda p, k: f"[{', '.join(f'{r}/{c}' for r, c in enumerate(p))}]\n"),
        "r and c": each(lambda p, k: "".join(f"R{r} C{c}\n" for r, c in enumerate(p))),
        "dashes after each": each(lambda p, k: joined(p, "-") + "-\n"),
        "numbered rules": each(lambda p, k: f"{k}{'-' * 30}\n{grid(p, 'X', '-', '')}"),
        "console.table": each(
            lambda p, k: (
                "| (index) | 0 | 1 | 2 | 3 | 4 | 5 | 6 |\n"
                + "".join(
                    f"| {r} | {' | '.join(w)} |\n" for r, w in enumerate(rows(p, "'Q'", "' '"))
                )
            )
        ),
        "circles": each(lambda p, k: grid(p, "●", "○", "")),
        "print_r": each(
            lambda p, k: "Array\n(\n" + "".join(f" [{r}] => {c}\n" for r, c in enumerate(p)) + ")\n"
        ),
        "var_dump": each(
            lambda p, k: (
                "array(7) {\n" + "".join(f"[{r}]=>\nint({c})\n" for r, c in enumerate(p)) + "}\n"
            )
        ),
        "haskell": each(lambda p, k: f"[{','.join(f'Point {r} {c}' for r, c in enumerate(p))}]\n"),
        "two lines a queen": each(
            lambda p, k: "".join(f"Row: {r}\nColumn: {c}\n" for r, c in enumerate(p))
        ),
        "a square a line": each(
            lambda p, k: "".join(f"{'abcdefgh'[c]}{len(p) - r}\n" for r, c in enumerate(p))
        ),
        "any two marks": each(lambda p, k: grid(p, "D", "~") + "\n"),
        "a pair a line": each(lambda p, k: "".join(f"{r} {c}\n" for r, c in enumerate(p)) + "\n"),
        "z3 model": each(
            lambda p, k: (
                "[" + ",\n ".join(f"Q_{r + 1} = {p[r] + 1}" for r in range(len(p))[::-1]) + "]\n"
            )
        ),
        "smt-lib": each(
            lambda p, k: "sat\n(" + "\n ".join(f"(q_{r} {c})" for r, c in enumerate(p)) + ")\n"
        ),
        "a name a line": each(lambda p, k: "".join(f"q[{r}] = {c}\n" for r, c in enumerate(p))),
        "a queen a line": each(
            lambda p, k: "".join(f"Queen {r + 1} is in column {c + 1}\n" for r, c in enumerate(p))
        ),
        "columns first": each(
            lambda p, k: "".join(f"Column {c}, row {r}\n" for r, c in enumerate(p))
        ),
        "tabs": each(lambda p, k: joined(p, "\t") + "\t\n"),
        "lists": each(lambda p, k: f"{list(p)}\n"),
        "tuples": each(lambda p, k: f"{p}\n"),
        "braces": each(lambda p, k: "{" + joined(p, ", ") + "}\n"),
        "one list": str(boards),
        "one set": "{" + str(boards)[1:-1] + "}",
        "brackets in a row": each(lambda p, k: f"[{joined(p, base=1)} ] "),
        "pprint": pprint.pformat([list(p) for p in boards]),
        "indented json": json.dumps(boards, indent=2),
        "json object": json.dumps({"n": 7, "count": total, "solutions": boards}),
        "numpy": str(np.array(boards)) if len({*map(len, boards)}) == 1 else str(boards),
        "numpy repr": each(lambda p, k: repr(np.array(p, np.int8)) + "\n"),
        "numpy scalars": each(lambda p, k: f"{list(np.array(p))}\n"),
        "digits": each(lambda p, k: joined(p, "") + "\n"),
        "digits from 1": each(lambda p, k: f"Solution {k}: {joined(p, '', 1)}\n"),
        "digit strings": str([joined(p, "") for p in boards]),
        "headings": each(lambda p, k: f"Solution {k}: {joined(p)}\n"),
        "heading and list": each(lambda p, k: f"Solution #{k} {list(p)}\n"),
        "heading with no colon": each(lambda p, k: f"Solution {k} {joined(p)}\n"),
        "found": each(lambda p, k: f"Found a solution: {p}\n"),
        "numbered": each(lambda p, k: f"{k}. {joined(p)}\n"),
        "numbered with colon": each(lambda p, k: f"{k}: {joined(p)}\n"),
        "numbered in brackets": each(lambda p, k: f"[{k}] {joined(p)}\n"),
        "numbered list": each(lambda p, k: f"{k} {list(p)}\n"),
        "index column": each(lambda p, k: f"{k} {joined(p)}\n"),
        "unused slot": each(lambda p, k: f"[0, {joined(p, ', ', 1)}]\n"),
        "number above": each(lambda p, k: f"{k}\n{grid(p)}"),
        "running count": each(lambda p, k: f"{grid(p)}count = {k}\n"),
        "prompt": "Enter the number of queens: " + each(lambda p, k: grid(p) + "\n"),
        "prompt and echo": "Enter n: 7\n" + each(lambda p, k: f"{list(p)}\n"),
        "footer": each(lambda p, k: f"{p}\n") + f"Total: {total}\nTime: 0.02 s\nNodes: 1234567\n",
        "count first": f"{total}\n" + each(lambda p, k: joined(p) + "\n"),
        "grids": each(lambda p, k: f"Solution {k}:\n{grid(p)}\n"),
        "grids with no gap": each(lambda p, k: grid(p, gap="")),
        "double spaced": each(lambda p, k: grid(p, end="\n\n") + "\n"),
        "banners": each(lambda p, k: f"=== Solution {k} of {total} ===\n{grid(p)}"),
        "dashes": each(lambda p, k: grid(p, empty="-", gap="") + "-------\n"),
        "stars": each(lambda p, k: grid(p) + "*******\n"),
        "ones": each(lambda p, k: grid(p, "1", "0") + "\n"),
        "ones together": each(lambda p, k: grid(p, "1", "0", "") + "\n"),
        "queen and zeros": each(lambda p, k: grid(p, "Q", "0") + "\n"),
        "symbols": each(lambda p, k: grid(p, "♛", "·") + "\n"),
        "x for a queen": each(lambda p, k: grid(p, "X", "_") + "\n"),
        "x for empty": each(lambda p, k: grid(p, "Q", "x") + "\n"),
        "star for a queen": each(lambda p, k: grid(p, "*", "-") + "\n"),
        "colour": each(lambda p, k: grid(p, "\x1b[1;31mQ\x1b[0m") + "\n"),
        "boxed": each(lambda p, k: RULE + grid(p, "Q", " ", " | ", "| ", " |\n" + RULE) + "\n"),
        "boxes": each(lambda p, k: grid(p, "[Q]", "[ ]", "") + "\n"),
        "spreadsheet": each(lambda p, k: grid(p, "Q", "", ",") + ",,,,,,\n"),
        "ranks and files": each(
            lambda p, k: (
                "".join(f"{7 - r} {' '.join(row)}\n" for r, row in enumerate(rows(p)))
                + "  a b c d e f g\n"
            )
        ),
        "axes": each(
            lambda p, k: (
                "  0 1 2 3 4 5 6\n"
                + "".join(f"{r} {' '.join(row)}\n" for r, row in enumerate(rows(p)))
            )
        ),
        "rows as lists": each(lambda p, k: "".join(f"{row}\n" for row in rows(p, 1, 0)) + "\n"),
        "rows as characters": each(lambda p, k: "".join(f"{row}\n" for row in rows(p)) + "\n"),
        "booleans": str([rows(p, True, False) for p in boards]),
        "numpy grids": each(lambda p, k: f"{np.array(rows(p, 1.0, 0.0))}\n\n"),
        "leetcode": json.dumps([["".join(row) for row in rows(p)] for p in boards]),
        "leetcode in python": str([["".join(row) for row in rows(p)] for p in boards]),
        "leetcode in java": "["
        + each(lambda p, k: f"[{', '.join(map(''.join, rows(p)))}], ")
        + "]",
        "list and drawing": each(lambda p, k: f"Solution {k}: {list(p)}\n{grid(p)}\n"),
        "pairs": each(lambda p, k: f"{list(enumerate(p))}\n"),
        "pairs from 1": each(
            lambda p, k: " ".join(f"({r},{c + 1})" for r, c in enumerate(p, 1)) + "\n"
        ),
        "dicts": each(lambda p, k: f"{dict(reversed(list(enumerate(p))))}\n"),
        "pepcoding cells": each(
            lambda p, k: "".join(f"{r}-{c}, " for r, c in enumerate(p)) + ".\n"
        ),
        "sentences": each(lambda p, k: "".join(f"Row {r}, column {c}\n" for r, c in enumerate(p))),
        "table of cells": each(
            lambda p, k: "Row\tColumn\n" + "".join(f"{r}\t{c + 1}\n" for r, c in enumerate(p, 1))
        ),
        "clingo": each(
            lambda p, k: (
                f"Answer: {k} (Time: 0.004s)\n"
                + " ".join(f"queen({r},{c + 1})" for r, c in enumerate(p, 1))
                + "\n"
            )
        )
        + f"SATISFIABLE\n\nModels       : {total}\nCalls        : 1\n",
        "minizinc arrays": each(lambda p, k: f"q = [{joined(p, ', ', 1)}];\n----------\n")
        + "==========\n",
        "flatzinc": each(lambda p, k: f"q = array1d(1..7, [{joined(p, ', ', 1)}]);\n----------\n")
        + "==========\n%%%mzn-stat: nodes=12\n",
        "minizinc json": each(lambda p, k: f'{{\n  "q" : [{joined(p, ", ", 1)}]\n}}\n----------\n')
        + "==========\n",
        "minizinc grids": each(lambda p, k: f"7 queens, CP version:\n{grid(p)}----------\n")
        + "==========\n",
    }


def without_prose(value):
    """JSON whose sentences are blanked, since a format fixes its fields and not their wording."""
    if isinstance(value, list):
        return list(map(without_prose, value))
    if not isinstance(value, dict):
        return value
    prose = "message", "note", "reading", "model", "text"
    return {key: "" if key in prose else without_prose(each) for key, each in value.items()}
