"""From a search to a listing: which solutions, in which order, and how many."""

from collections.abc import Iterator
from dataclasses import dataclass

from nqsolve.board import Placement
from nqsolve.cli.output.solutions import Listing, TextListing
from nqsolve.outcome import Complete, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.running.search import Search
from nqsolve.writing.labels import Labels, labellings, merged_labellings


@dataclass(frozen=True)
class Selection:
    task: Task
    limit: int | None
    unique: bool
    labelled: bool
    merged: bool  # the labellings of all the solutions in one order, as Pepcoding has them


def feed(listing: Listing, search: Search, selection: Selection) -> Outcome:
    if selection.limit or selection.unique or selection.labelled or not _in_bulk(listing, search):
        with closing_search(_entries(search, selection)) as entries:
            for entry in entries:
                listing.add(*entry)
                if listing.added == selection.limit:
                    break
    listing.drain()
    if listing.added == selection.limit:
        return Stopped(StopReason.LIMIT, listing.added)
    return Complete(listing.added)


def _in_bulk(listing: Listing, search: Search) -> bool:
    """Write whole arrays of solutions, if both the backend and the format allow it."""
    if not isinstance(listing, TextListing) or (separator := listing.writer.separator) is None:
        return False
    if (batches := search.batches()) is None:
        return False
    from nqsolve.writing.bulk import lines

    with closing_search(batches):
        for batch in batches:
            listing.add_lines(lines(batch, separator), len(batch))
    return True


def _entries(search: Search, selection: Selection) -> Iterator[tuple[Placement, Labels | None]]:
    if selection.task is Task.FIRST:
        placement = search.first()
        placements = iter([] if placement is None else [placement])
    else:
        # Remembering classes gives the first ones sooner, at the cost of memory for each.
        few = selection.limit is not None and selection.limit <= 100_000
        placements = search.placements(selection.unique, few)
    with closing_search(placements):
        if selection.merged:
            yield from merged_labellings(placements)
        else:
            for placement in placements:
                yield from labellings(placement) if selection.labelled else [(placement, None)]
