"""FEN, as chess programs write a position: `1Q2/3Q/Q3/2Q1 w - - 0 1`, one board to a line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from nqsolve.board import Board, Cell
from nqsolve.reading.formats.captions import check_captions, is_row
from nqsolve.reading.puzzle import check_board_count, check_cell_count
from nqsolve.reading.text import Malformed
from nqsolve.wording import plural, quoted

_LABEL = r"""[\s",;]*+(?:\[?fen\b[\s:="]*+)?"""
_STATE = r"\s++[wb](?:\s++[-a-hkq]{1,4}\s++(?:-|[a-z][0-9]++)(?![^\s\";,])|[\s\",;]*+$)"
_POSITION = re.compile(rf"(?i){_LABEL}([^\s\",;]++)({_STATE})?")
_MOVE_COUNTS = re.compile(r"^\s++[0-9]++\s++[0-9]++\b")
_RANKS = re.compile(r"(?i)[0-9a-z*]*+(?:/[0-9a-z*]*+)++")
_DATE = re.compile(r"[0-9]{1,4}/[0-9]{1,2}/[0-9]{1,4}")
_WORD = re.compile(r"(?i)[^0-9kqrbnpx*]{2}")  # letters that are no chess pieces
_SQUARES = re.compile(r"([0-9]{1,9})|(.)")


def has_fen(text: str) -> bool:
    return any(map(_ranks, text.split("\n")))


def parse_fen(text: str) -> list[Board]:
    boards: list[Board] = []
    captions = defaultdict[int, list[tuple[int, str]]](list)  # by how many boards come before
    marks = 0
    for number, line in enumerate(text.split("\n"), 1):
        if ranks := _ranks(line):
            check_cell_count(marks := marks + sum(map(line.count, "Qq*xX")))
            check_board_count(len(boards) + 1)
            boards.append(_board(ranks, number))
            _check_rest_of_line(line, number, boards[-1])
        elif line.strip():
            captions[len(boards)].append((number, line))
    for before, lines in captions.items():
        near = boards[max(before - 1, 0) : before + 1]  # the boards above and below these lines
        check_captions(lines, near)
        for number, line in lines:
            slashed = re.search(r"(?i)[0-9q]/[0-9q]", _DATE.sub("", line))
            if slashed or any(is_row(line, board.n) for board in near):
                cause = f"{quoted(line.strip())} is not FEN, as the other boards are"
                raise Malformed(cause, number)
    return boards


def _check_rest_of_line(line: str, number: int, board: Board) -> None:
    rest = _MOVE_COUNTS.sub("", _POSITION.sub("", line, count=1))
    if any(_ranks(word[0]) for word in re.finditer(r'[^\s",;]+', rest)):
        raise Malformed("this line has two positions: put each on a line of its own", number)
    if rest:
        check_captions([(number, rest)], [board])


def _ranks(line: str) -> list[str] | None:
    """The ranks of a line that was meant as FEN, rightly written or not."""
    if not (match := _POSITION.match(line)):
        return None
    ranks = match[1].split("/")
    if match[2] and (len(ranks) > 1 or ranks[0] in ("1", "Q", "q")):
        return ranks
    if not _RANKS.fullmatch(match[1]) or (_DATE.fullmatch(match[1]) and ranks != ["3"] * 3):
        return None
    # Without the side to move, a path or "and/or" must not pass for a position.
    if any(map(_WORD.search, ranks)):
        return None
    plain = sum(re.fullmatch(r"(?i)[0-9q*x]+", rank) is not None for rank in ranks)
    if len(ranks) == 2:
        exact = all(re.fullmatch(r"(?i)2|[1q]q|q1", rank) for rank in ranks)
        return ranks if exact and ranks != ["2", "2"] else None  # which may be a page number
    return ranks if 2 * plain >= len(ranks) else None


def _board(ranks: list[str], line: int) -> Board:
    pieces = [piece for row in range(len(ranks)) for piece in _pieces(ranks, row, line)]
    queens = [cell for cell, letter in pieces if letter in "Qq"]
    return Board(len(ranks), queens, [cell for cell, letter in pieces if letter not in "Qq"])


def _pieces(ranks: list[str], row: int, line: int) -> Iterator[tuple[Cell, str]]:
    column = 0
    for run, letter in _SQUARES.findall(ranks[row]):
        if letter and letter not in "Qq*xX":
            legend = "FEN here holds only Q or q, numbers of free cells, and * for blocked"
            raise Malformed(f"{quoted(letter)} is not a queen: {legend}", line)
        if letter:
            yield (row, column), letter
        column += int(run or 1)
    if column != len(ranks):
        shape = f"has {plural(column, 'cell')}, and the board has {plural(len(ranks), 'rank')}"
        raise Malformed(f"the FEN rank {quoted(ranks[row])} {shape}", line)
