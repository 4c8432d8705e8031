"""`nqsolve solve`: list solutions."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.board import Board, Placement
from nqsolve.cli import options
from nqsolve.cli.console import Exit, look_of, tell
from nqsolve.cli.endings import noun_for, run_to_end, summarise
from nqsolve.cli.listing import ChessboardListing, Listing, TextListing
from nqsolve.errors import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.outcome import Complete, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.running.search import Search
from nqsolve.writing.formats import Format, writer_for
from nqsolve.writing.labels import Labels, labellings, merged_labellings
from nqsolve.writing.terminal import boards_per_line

EXAMPLES = options.examples(
    "nqsolve 8 --place b4,d5",
    "nqsolve 8 --unique --output boards.svg",
    "nqsolve 12 -b cpsat --format columns > solutions.txt",
    "nqsolve 1000000 --first",
    "nqsolve 6 --place a1 --explain",
)

SCREENFUL = 100
LARGEST_DEFAULT_GRID = 64
_FORMAT_OF_SUFFIX = {".json": Format.JSON, ".csv": Format.CSV}
_BULK_SEPARATORS = {Format.COLUMNS: " ", Format.CSV: ","}


def solve(
    source: options.BoardArgument,
    backend: options.Backends = None,
    first: Annotated[bool, typer.Option("--first", help="Find one solution.")] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="Stop after K solutions.")
    ] = None,
    unique: options.Unique = False,
    labelled: options.Labelled = False,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format", "-f", metavar="NAME", case_sensitive=False, help=", ".join(Format) + "."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Text, or a .svg, .png or .pdf."),
    ] = None,
    place: options.Place = None,
    block: options.Block = None,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    stats: options.Stats = False,
) -> Exit:
    """List the solutions of a board."""
    board = options.load_board(source, place, block, diagonals)
    if first and limit not in (None, 1):
        raise InputError("--first means one solution, so it cannot go with --limit")
    if output:
        check_output(output, [source])
        format = format or _FORMAT_OF_SUFFIX.get(output.suffix.lower())
    labelled = labelled or format is Format.PEPCODING
    limit = 1 if first else limit
    one = first or (limit == 1 and format is not Format.PEPCODING)
    search = Search(board, options.one_backend(backend), Task.FIRST if one else Task.ALL, jobs)
    cut_for_screen = limit is None and output is None and format is None and sys.stdout.isatty()
    if cut_for_screen:
        limit = SCREENFUL

    with ExitStack() as files:
        listing = _open_listing(board, format, labelled, output, files)

        def work() -> Outcome:
            if (
                limit is None
                and not unique
                and not labelled
                and _list_bulk(search, format, listing)
            ):
                return Complete(listing.shown)
            entries = _entries(search, one, unique, limit is not None, labelled, format)
            with closing_search(entries):
                for entry in entries:
                    listing.add(*entry)
                    if listing.shown == limit:
                        return Stopped(StopReason.LIMIT, listing.shown)
            return Complete(listing.shown)

        ending = run_to_end(work, lambda: listing.shown, timeout)
        if output is None or ending.status is Exit.OK:
            listing.finish(ending.outcome)
        summarise(search, ending, noun_for(unique, labelled), stats)
        if output and ending.status is not Exit.OK:
            tell(f"{output} was not written.")
            raise typer.Exit(ending.status)
    if cut_for_screen and ending.outcome == Stopped(StopReason.LIMIT, SCREENFUL):
        tell("For the rest, add --limit K, --format NAME or --output FILE; `count` counts them.")
    return ending.status


def _open_listing(
    board: Board, format: Format | None, labelled: bool, output: Path | None, files: ExitStack
) -> Listing:
    on_screen = output is None and sys.stdout.isatty()
    look = look_of(sys.stdout)
    if on_screen and format is None and boards_per_line(board.n, look):
        return ChessboardListing(board, look, sys.stdout)
    largest_grid = min(LARGEST_DEFAULT_GRID, look.width) if on_screen else LARGEST_DEFAULT_GRID
    format = format or (Format.GRID if board.n <= largest_grid else Format.COLUMNS)
    writer = writer_for(format, board, labelled)
    stream = files.enter_context(writing_whole(output)) if output else sys.stdout.buffer
    return TextListing(writer, stream)


def _list_bulk(search: Search, format: Format | None, listing: Listing) -> bool:
    """Write whole arrays of solutions, if both the backend and the format allow it."""
    if format not in _BULK_SEPARATORS or not isinstance(listing, TextListing):
        return False
    if (batches := search.batches()) is None:
        return False
    from nqsolve.writing.bulk import lines

    with closing_search(batches):
        for batch in batches:
            listing.add_text(lines(batch, _BULK_SEPARATORS[format]), len(batch))
    return True


def _entries(
    search: Search, one: bool, unique: bool, few: bool, labelled: bool, format: Format | None
) -> Iterator[tuple[Placement, Labels | None]]:
    if one:
        placement = search.first()
        placements = iter([] if placement is None else [placement])
    else:
        placements = search.placements(unique, few)
    with closing_search(placements):
        if format is Format.PEPCODING:
            yield from merged_labellings(placements)
        for placement in placements:
            yield from labellings(placement) if labelled else [(placement, None)]
