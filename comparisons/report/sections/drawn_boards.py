"""The sections that draw boards: disagreements, and a small board's solutions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from nqsolve.board import Board
from nqsolve.comparisons.findings import Witness, sentences_on
from nqsolve.comparisons.report.analysis.marks import hints
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.document import (
    Block,
    Bullets,
    Heading,
    Paragraph,
    Picture,
    Pictures,
    Section,
    as_typed,
    board_name,
    counted,
    name,
    names,
)
from nqsolve.comparisons.results import BoardResult, Status
from nqsolve.outcome import Failed
from nqsolve.wording import plural, printable
from nqsolve.writing.formats import placement_text
from nqsolve.writing.pictures.sheets import board_svg

MOST_BOARDS = 8  # with a disagreement shown in full
MOST_FINDINGS = 6  # on each
MOST_WITNESSES = 5  # of each finding
MOST_DISTINCT = 48
LARGEST_DRAWN = 64
MOST_MARKS = 10_000  # queens and blocked cells in all the disagreements: about a megabyte


def disagreements(study: Study) -> Section | None:
    results = [board.result for board in study.boards]
    disputed = [result for result in results if result.verdict.status is Status.DISAGREE]
    blocks: list[Block] = [*map(Paragraph, islice(hints(study.results, as_typed), MOST_BOARDS))]
    shown = disputed[:MOST_BOARDS]
    for number, result in enumerate(shown, 1):
        blocks += _dispute(result, f"dispute-{number}", MOST_MARKS // len(shown))
    if (more := len(disputed) - MOST_BOARDS) > 0:
        blocks.append(Paragraph(f"The table of results lists {plural(more, 'more such board')}."))
    crashes = Counter(
        (run.backend, run.reason)
        for result in results
        for run in result.runs
        if isinstance(run.outcome, Failed)
    )
    if crashes:
        lines = [
            f"{name(backend)}, in {plural(count, 'run')}: {printable(error, 300)}"
            for (backend, error), count in crashes.items()
        ]
        blocks += [Heading("Crashes"), _first_few(lines)]
    if unsure := [result for result in results if result.verdict.status is Status.INCONCLUSIVE]:
        lines = [f"{board_name(result)}: {result.verdict.message}" for result in unsure]
        blocks += [Heading("Boards left unconfirmed"), _first_few(lines)]
    title = "Disagreements" if disputed else "Loose ends"
    return Section("disagreements", title, blocks) if blocks else None


def _first_few(lines: list[str]) -> Bullets:
    more = len(lines) - MOST_BOARDS
    return Bullets([*lines[:MOST_BOARDS], f"And {more:,} more."] if more > 0 else lines)


def _dispute(result: BoardResult, id: str, marks: int) -> Iterator[Block]:
    yield Heading(board_name(result))
    if between := result.verdict.between:
        count = result.verdict.count
        answer = "there is a solution" if count is None else counted(count, result.verdict)
        best = (
            "" if (value := result.verdict.value) is None else f", with {result.board.worth(value)}"
        )
        yield Paragraph(f"The confirmed answer, from {names(between)}: {answer}{best}.")
    findings, room = result.verdict.findings, 0
    if result.n <= LARGEST_DRAWN:
        room = max(1, marks // max(1, result.n + len(result.board.blocked)))
    for number, finding in enumerate(findings[:MOST_FINDINGS], 1):
        witnesses = finding.witnesses[: min(MOST_WITNESSES, room)]
        room -= len(witnesses)
        some = f" Drawn: {len(witnesses)} of them." if 0 < len(witnesses) < finding.total else ""
        yield Paragraph(f"{name(finding.backend)} {finding.message.rstrip('.')}.{some}")
        if causes := sentences_on(finding.mistakes, as_typed):
            yield Paragraph(" ".join(causes))
        if not witnesses:
            notes = (witness.note for witness in finding.witnesses[:MOST_WITNESSES])
            yield from (Paragraph(printable(note, 300), "quiet") for note in notes if note)
        else:
            yield witness_pictures(f"{id}-{number}", result.board, witnesses)
    if (more := len(findings) - MOST_FINDINGS) > 0:
        yield Paragraph(f"The record has {plural(more, 'more finding')} on this board.", "quiet")


def _columns(board: Board, placement: Sequence[int]) -> str:
    return printable(" ".join(placement_text(board, placement)), 200)


def solutions(study: Study) -> Section | None:
    """Of the board nearest to the classic 8×8 that has any."""
    candidates = [
        (board.result, gallery)
        for board in study.boards
        if (gallery := board.result.gallery) and gallery.distinct
        if 0 < board.result.n <= LARGEST_DRAWN
    ]
    if not candidates:
        return None
    result, gallery = min(candidates, key=lambda pair: abs(pair[0].n - 8))
    shown, board = gallery.distinct[:MOST_DISTINCT], result.board
    text = (
        f"The board {board_name(result)} has {plural(sum(gallery.heat[0]), 'solution')}, in "
        f"{plural(gallery.classes, 'class', 'classes')} under the rotations and reflections that "
        "leave the board as it is. Here is one of each"
        + ("" if len(shown) >= gallery.classes else f" of the first {len(shown)}")
        + ", with the column of each row from the top."
        + (" Given queens are on blue." if board.queens else "")
        + (" Blocked cells are crossed out." if board.blocked else "")
    )
    pictures = [
        Picture(board_svg(board, placement), _columns(board, placement)) for placement in shown
    ]
    heat = Picture(_heat_svg(gallery.heat), "How many solutions have a queen on each cell.")
    blocks: list[Block] = [
        Paragraph(text),
        Pictures("solution", pictures),
        Pictures("heat", [heat], 340),
    ]
    return Section("solutions", "Solutions", blocks)


def _heat_svg(heat: Sequence[Sequence[int]]) -> str:
    side, hottest = 40 * len(heat), max(1, *map(max, heat))
    cells = []
    for row, counts in enumerate(heat):
        for column, count in enumerate(counts):
            share = max(count, 0) / hottest
            ramp = zip((247, 251, 255), (8, 69, 148), strict=True)
            colour = bytes(round(cold + share * (hot - cold)) for cold, hot in ramp).hex()
            x, y, ink = 40 * column, 40 * row, "#fff" if share > 0.6 else "#000"
            cells.append(
                f'<rect x="{x}" y="{y}" width="39" height="39" fill="#{colour}"/>'
                f'<text x="{x + 19.5}" y="{y + 24}" fill="{ink}">{count}</text>'
            )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" role="img"'
        f' aria-label="Heat map of the queens" font-family="sans-serif" text-anchor="middle"'
        f' font-size="{min(14, 60 // len(str(hottest)))}">{"".join(cells)}</svg>'
    )


def witness_pictures(id: str, board: Board, witnesses: Sequence[Witness]) -> Pictures:
    pictures = []
    for each in witnesses:
        columns = f"({_columns(board, each.placement)}) " if each.placement else ""
        pictures.append(Picture(board_svg(board, each.placement, each.marked), columns + each.note))
    return Pictures(id, pictures, 100 if board.n < 4 else 165 if board.n <= 16 else 340)
