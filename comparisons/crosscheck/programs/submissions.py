"""A class as it was handed in: files, students' folders, and the zips of course sites.

Each submission is read into memory, and runs from a copy. So it holds all that it may read.
"""

import glob
import hashlib
import io
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from pathlib import Path, PurePosixPath

from natsort import natsorted

from nqsolve.errors import InputError, Setting
from nqsolve.wording import megabytes, quoted

MAX_PROGRAMS = 1_000
MAX_FILES = 2_000  # in one submission
MAX_BYTES = 100_000_000  # of one submission
MAX_CLASS_BYTES = 2_000_000_000

Pattern = str | os.PathLike[str]
Files = Mapping[str, bytes]  # by path, with forward slashes
_Entry = Path | zipfile.Path

_EACH = Setting("each")
_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|node_modules|venv|.*~")
# Beside the submissions, these are the marker's: marks, reports, records and the course's zip.
_MARKERS = re.compile(
    r"(?i).*\.(csv|tsv|xlsx?|ods|html?|md|tex|xml|jsonl|gz|zip|db)|results\.json"
    r"|(.*[^a-z])?(grades?|gradebook|marks)([^a-z].*)?"
)
_SUPPORT = re.compile(r"(?i).*\.(h|hpp|txt|json|ya?ml|toml|dat|in|out|log|o|class)|readme|makefile")
# What a program has and a helper lacks: a start, a way to be told n, or LeetCode's methods.
_PROGRAM = re.compile(
    rb"__main__|\bmain\s*\(|\binput\s*\(|\b(argv|ARGV|stdin|gets|(solve|total)NQueens)\b"
)
_NEVER_RUN = re.compile(r"(?i).*\.(pdf|docx?|pptx?|png|jpe?g|gif|mp4|mov|exe|o|class)")
# What a course site puts in front of each file's own name. The first group is the student.
_SITES = (
    re.compile(r"([^_]+_(?:LATE_)?\d+)_\d+_(.+?)(?:-\d+)?(\.\w+)", re.IGNORECASE),  # Canvas
    re.compile(r".+_([^_]+)_attempt_[\d-]+_(.+)(\.\w+)"),  # Blackboard
    re.compile(r"(.+_\d+)_assignsubmission_file_(.+)(\.\w+)"),  # Moodle, without folders
)
_DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Submission:
    name: str
    path: str  # its file or folder, or the class's zip
    files: Files = field(default_factory=dict, repr=False)  # its own, and its helpers
    own: tuple[str, ...] = ()
    problem: str | None = None  # why it cannot be run
    zipped: bool = False

    @property
    def digest(self) -> str:
        parts = sorted((name, hashlib.sha256(data).digest()) for name, data in self.files.items())
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class _Unusable(Exception):
    pass


def paths_of(given: Pattern | Iterable[Pattern]) -> list[str]:
    return [os.fspath(p) for p in ([given] if isinstance(given, str | os.PathLike) else given)]


def submissions_of(
    each: Pattern | Iterable[Pattern], whole: bool, allowed: Sequence[Path], trust: bool
) -> list[list[Submission]]:
    """Those of each pattern. Only if `whole` may one be a folder or a zip, and not just a file.

    An `allowed` file is a helper, and no submission. Without `trust`, a link is followed only into
    what is allowed, since it could lead to a classmate's file.
    """
    patterns = [os.path.expanduser(pattern) for pattern in paths_of(each)]  # noqa: PTH111
    groups = [_matches(pattern, whole) for pattern in patterns]
    groups = [{p: m for p, m in group.items() if p not in allowed} or group for group in groups]
    paths = {path for group in groups for path in group}
    _require_few(paths)
    parents = [path.parent.parts for path in paths]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*parents, strict=False))))
    reader = _Reader(paths, whole, [Path(Path.cwd().anchor)] if trust else allowed)
    found = []
    for pattern, group in zip(patterns, groups, strict=True):
        students: dict[str, tuple[str, dict[str, _Entry]]] = {}
        for path, match in group.items():
            name = Path(*path.parts[shared:]).as_posix()
            is_class = pattern.lower().endswith(".zip") and os.path.isfile(pattern)  # noqa: PTH113
            entries: Sequence[_Entry] = _members(path, whole) if is_class else [path]
            for entry in entries:
                student, file = entry.name if is_class else name, entry.name
                parts = next(filter(None, (site.fullmatch(file) for site in _SITES)), None)
                if whole and parts:
                    student, file = parts[1], parts[2] + parts[3]
                student = student.partition("_assignsubmission_")[0]
                students.setdefault(student, (match, {}))[1][file] = entry
        _require_few(students)
        found.append([reader.submission(name, *students[name]) for name in natsorted(students)])
    return found


def paired(commands: int, groups: Sequence[list[Submission]]) -> list[list[Submission]]:
    """The submissions of each command. Several patterns and commands pair off in order."""
    if commands < 2 or len(groups) < 2:
        return [list({s.name: s for group in groups for s in group}.values())] * commands
    if commands != len(groups):
        problem = f" has {len(groups):,} patterns for {commands:,} commands with {{each}}"
        raise InputError(_EACH, f"{problem}: give one for each command, in order")
    return list(groups)


def named_in(data: bytes, files: Iterable[str]) -> list[str]:
    """The files that this one may import, include or open."""
    return [file for file in files if _mention(PurePosixPath(file).stem).search(data)]


@cache
def _mention(stem: str) -> re.Pattern[bytes]:
    return re.compile(rb"(?<![\w-])%b(?![\w-])" % re.escape(os.fsencode(stem)))


def _matches(given: str, whole: bool) -> dict[Path, str]:
    """Each once, though `**` may reach it in several ways: its full path, and its match."""
    matches: Iterable[str] = [given]
    if os.path.isdir(given):  # noqa: PTH112 (never raises)
        matches = map(str, _students(Path(given), whole))
    elif not os.path.isfile(given):  # noqa: PTH113
        matches = glob.iglob(given, recursive=True) if "\0" not in given else ()  # noqa: PTH207
        folders = whole and not given.endswith("**")  # or each file would be there twice
        matches = (m for m in matches if os.path.isfile(m) or (folders and os.path.isdir(m)))  # noqa: PTH112, PTH113
        matches = (m for m in matches if not whole or _may_be_student(Path(m)))
    found: dict[Path, str] = {}
    for match in matches:
        # With ./ in front, a file is never taken for an option or looked for on the PATH.
        is_bare = match.startswith("-") or match == Path(match).name
        found[Path(os.path.abspath(match))] = f".{os.sep}{match}" if is_bare else match  # noqa: PTH100
        _require_few(found)
    if not found:
        raise InputError(_EACH, f": no file matches {quoted(given)}")
    return found


def _students(folder: _Entry, whole: bool) -> list[_Entry]:
    entries: list[_Entry] = [e for e in folder.iterdir() if not e.name.startswith(".")]
    return [entry for entry in entries if (_may_be_student(entry) if whole else entry.is_file())]


def _may_be_student(entry: _Entry) -> bool:
    """A file in no known language is a submission too, so that its student is not overlooked."""
    name = entry.name
    if entry.is_dir() or name.lower().endswith(".zip") or any(s.fullmatch(name) for s in _SITES):
        return not _CLUTTER.fullmatch(name) and name != "feedback"
    kind = (
        f"x{PurePosixPath(name).suffix}" if "." in name else name
    )  # a student may be called Marks
    return not (_CLUTTER.fullmatch(name) or _SUPPORT.fullmatch(kind) or _MARKERS.fullmatch(kind))


def _members(path: Path, whole: bool) -> list[_Entry]:
    """The submissions in a class's zip, which may wrap them in one folder."""
    try:
        root = zipfile.Path(path)
        top = _students(root, whole=True)
        students = _students(top[0] if len(top) == 1 and top[0].is_dir() else root, whole)
    except _DAMAGED as error:
        raise InputError(_EACH, f": cannot open {quoted(path.name)}: {error}") from None
    if not students:
        raise InputError(_EACH, f": {quoted(path.name)} holds no submission")
    return students


def _require_few(files: Sized) -> None:
    if len(files) > MAX_PROGRAMS:
        raise InputError(_EACH, f" takes up to {MAX_PROGRAMS:,} files")


class _Reader:
    def __init__(self, paths: Collection[Path], whole: bool, allowed: Sequence[Path]) -> None:
        self._whole, self._allowed = whole, allowed
        self._taken = Counter(part for path in paths for part in (path, *path.parents))
        self._shared = {
            Path.cwd(),
            Path.home(),
            *(p for p, held in self._taken.items() if held > 1 or len(paths) == 1),
        }
        self._stems = {(path.parent, path.name.partition(".")[0]): path for path in paths}
        self._beside: dict[Path, dict[str, Path]] = {}
        self._total = self._size = 0

    def submission(self, name: str, match: str, entries: Mapping[str, _Entry]) -> Submission:
        first, self._size = next(iter(entries.values())), 0
        submission = Submission(name, match, zipped=not isinstance(first, Path))
        files: dict[str, bytes] = {}
        try:
            if self._is_stray_link(first):
                raise _Unusable("it is a link, and links are not followed")
            for file, entry in entries.items():
                self._add(files, "" if entry.is_dir() else file, entry, unzip=self._whole)
            own = tuple(files)
            if isinstance(first, Path):
                self._add_helpers(files, first.parent)
        except _Unusable as error:
            return replace(submission, problem=str(error))
        except _DAMAGED as error:
            reason = getattr(error, "strerror", None) or error
            return replace(submission, problem=f"it cannot be read: {reason}")
        self._total += self._size
        if self._total > MAX_CLASS_BYTES:
            raise InputError(_EACH, f" takes up to {megabytes(MAX_CLASS_BYTES)} of files")
        return replace(submission, files=files, own=own)

    def _add_helpers(self, files: dict[str, bytes], folder: Path) -> None:
        """The files beside it that it names, and those that they name."""
        if folder not in self._beside:
            self._beside[folder] = {p.name: p for p in folder.iterdir() if self._may_help(p)}
        left = {name: path for name, path in self._beside[folder].items() if name not in files}
        read: set[str] = set()
        while left and (unread := files.keys() - read):
            read |= unread
            for name in named_in(b"\n".join(files[file] for file in unread), left):
                self._add(files, name, left.pop(name), unzip=False)

    def _may_help(self, path: Path) -> bool:
        if path in self._taken or _CLUTTER.fullmatch(path.name):
            return False
        if path.parent not in self._shared:  # the student's own folder, as with work/*/queens.py
            return True
        if _MARKERS.fullmatch(path.name):
            return False
        if path.is_dir():  # any other folder may be the marker's, or a student's who is left out
            return (path / "__init__.py").exists() or path.name in ("lib", "include")
        namesake = (path.parent, path.name.partition(".")[0]) in self._stems  # as is bob.py.bak
        if namesake or _SUPPORT.fullmatch(path.name):
            return not namesake or path.suffix in (".h", ".hpp")
        with suppress(OSError):  # a program is a classmate's, though the pattern leaves it out
            is_small = path.is_file() and path.stat().st_size <= MAX_BYTES
            return is_small and not _PROGRAM.search(path.read_bytes())
        return False

    def _add(self, files: dict[str, bytes], name: str, entry: _Entry, unzip: bool) -> None:
        if self._is_stray_link(entry):
            return
        if entry.is_dir():
            for child in _contents(entry):
                self._add(files, f"{name}/{child.name}".lstrip("/"), child, unzip)
        elif entry.is_file() and not (self._whole and _NEVER_RUN.fullmatch(name)):
            with entry.open("rb") as stream:
                data = stream.read(MAX_BYTES - self._size + 1)
            self._size += len(data)
            if self._size > MAX_BYTES or len(files) >= MAX_FILES:
                raise _Unusable(f"it has over {megabytes(MAX_BYTES)} or {MAX_FILES:,} files")
            if unzip and name.lower().endswith(".zip"):
                self._add(files, name.rpartition("/")[0], zipfile.Path(io.BytesIO(data)), False)
            else:
                files[name] = data

    def _is_stray_link(self, entry: _Entry) -> bool:
        if not (isinstance(entry, Path) and entry.is_symlink()):
            return False
        return not any(map(entry.resolve().is_relative_to, self._allowed))


def _contents(folder: _Entry) -> Iterator[_Entry]:
    """Hidden names are left out, and with them any `..` in a zip."""
    children: Iterable[_Entry] = folder.iterdir()
    return (c for c in children if c.name and not _CLUTTER.fullmatch(c.name) and "\\" not in c.name)
