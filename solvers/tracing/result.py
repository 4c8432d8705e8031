"""What `nqsolve.trace` returns."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.files import writing_whole
from nqsolve.solvers.tracing.formats import events, text
from nqsolve.solvers.tracing.formats.picture import picture_of
from nqsolve.solvers.tracing.sentences import summary
from nqsolve.solvers.tracing.steps import SearchTrace, TraceStatus
from nqsolve.wording import quoted
from nqsolve.writing.pictures.canvas import write_pages
from nqsolve.writing.terminal import Look

_SUFFIXES = (".html", ".svg", ".pdf", ".png", ".json", ".txt")


def suffix_of(path: Path) -> str:
    """The extension, if a trace can be written in that format."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a trace's file ends in {', '.join(_SUFFIXES)}: not {quoted(path.name)}")
    return path.suffix.lower()


@dataclass(frozen=True)
class Trace:
    """The searches of one board, in the order in which their backends were named."""

    board: Board
    first: bool
    searches: tuple[SearchTrace, ...]

    @property
    def status(self) -> TraceStatus:
        """That of the least complete search."""
        return max((search.status for search in self.searches), key=list(TraceStatus).index)

    def to_json(self) -> str:
        return events.as_json(self.board, self.first, self.status, self.searches)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the format that the extension names, whole or not at all."""
        suffix = suffix_of(Path(path))
        with writing_whole(Path(path)) as stream:
            if suffix in (".png", ".pdf"):
                write_pages(stream, [picture_of(self.board, self.searches)], suffix)
            else:
                stream.write(self._document(suffix).encode())

    def _document(self, suffix: str) -> str:
        if suffix == ".html":
            from nqsolve.solvers.tracing.formats.page import as_page

            return as_page(self.board, self.searches)
        if suffix == ".txt":
            return "".join(
                line for search in self.searches for line in text.lines(self.board, search, Look())
            )
        return self.to_json() if suffix == ".json" else self._repr_svg_()

    def __str__(self) -> str:
        return "\n".join(map(summary, self.searches))

    def _repr_svg_(self) -> str:
        return picture_of(self.board, self.searches).svg()
