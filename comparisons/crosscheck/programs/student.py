"""A submission as a solver. It is built, and tried on two sizes to see how it takes n."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from nqsolve.board import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.inputs import refusal
from nqsolve.comparisons.crosscheck.programs.languages import LANGUAGES, Project, project_of
from nqsolve.comparisons.crosscheck.programs.placeholders import Placeholder, Word
from nqsolve.comparisons.crosscheck.programs.reading import Output
from nqsolve.comparisons.crosscheck.programs.running import Execution, execute, head, tail
from nqsolve.comparisons.crosscheck.programs.solver import ProgramSolver
from nqsolve.comparisons.crosscheck.runs import CheckedRun, checked, skipped
from nqsolve.comparisons.findings import Mistake
from nqsolve.comparisons.outputs.answer import Hints
from nqsolve.comparisons.results import Run, Settings
from nqsolve.errors import InputError, Setting
from nqsolve.outcome import Complete, Failed, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor, was_killed
from nqsolve.wording import listed, printable

_SMALL, _LARGE = 4, 5  # the sizes of a trial
_TRIAL_SECONDS = 5.0
_CONVINCING = 3  # boards that one mistake explains exactly
_BUILD_SECONDS = 120.0
_SYNTAX_ERROR = re.compile("(Syntax|Indentation|Tab)Error")  # where there is no compiler
_SILENT = False, False, True  # the promise of a file that only defines things
_SHOWN_LINES = 14
_ENTER = "\n" * 1_000  # for each "press Enter"
_USUAL = ("{n}\n" + _ENTER, "{n}\n")
# For a loop until 0, a number of cases, and two sides. Only a right answer shows that one is meant.
_UNUSUAL = ("{n}\n0\n", "1\n{n}\n", "{n}\n{n}\n" + _ENTER)
_NO_MORE_INPUT = re.compile(r"^EOFError|java\.util\.NoSuchElementException")  # it asked again
_READS_INPUT = re.compile(
    r"input\s*\(|stdin|scanf|\bcin\b|System\s*\.\s*(in|console)\b|\b(gets|getchar|readln)\s*\("
    r"|\b(open|read|readFileSync|readSync)\s*\(\s*0|readline|fileinput|prompt"
)
_READS_ARGUMENT = re.compile(
    r"\b(argv|args?)\s*\[\s*[\w-]|(sys|process)\.argv|\b(argparse|click|typer|getopt)\b"
    r"|import.*\bargv\b|:\s*args\b"
    r"|\bmain\s*\([^)]{0,80}?\b(?P<words>\w+)[\[\]\s]*\)[\s\S]{0,2000}?\b(?P=words)\s*\["
)
_DECLARED_SIZE = re.compile(
    r"(?i)(?:\b(?:n|\w*size|\w*queens?)\s*(?::\s*int\s*)?=\s*|#define\s+\w+\s+|"
    r"(?:queen|solve)\w*\s*\(\s*)(\d\d?)\b"
)
_DECLINES = re.compile(
    r"(?i)(least|minimum|than|between|must|[<>≥≤])\D{0,20}[34](?!\.?\d)|\b4\s*(or |and |to |-\s*\d)"
    r"|too small|invalid (input|size|board size|value|n\b)"
)
_TIMES = re.compile(r"(?im)(?<!\d)\d+\.\d+(e-?\d+)?|^.*(time|took|elapsed|seconds|\bms\b).*")


@dataclass
class _Way:
    """One way to give a program its size, and what it printed when it was tried."""

    program: Program
    runs: dict[int, Execution] = field(default_factory=dict)


class _Reading(NamedTuple):
    """An output, taken as an answer for some size."""

    boards: int = 0
    valid: int = 0
    total: int | None = None
    other_size: int | None = None  # that its boards solve instead


class _BuildError(Exception):
    """The compiler's output."""


class StudentSolver(ProgramSolver):
    def __init__(
        self, name: str, program: Program, supervisor: Supervisor, settings: Settings
    ) -> None:
        super().__init__(name, program, supervisor, settings)
        assert program.submission
        self.info = replace(self.info, submission=True)
        self._submission = program.submission
        confined = program.confinement
        # Whether its digest covers every file that it can read, apart from the system's.
        self.is_sealed = bool(confined and not confined.allowed and not program.command)
        self._project: Project | None = None
        self._problem = program.submission.problem
        if not (self._problem or program.command):
            self._project = project_of(program.submission)
            if not self._project:
                names = listed(language.name for language in LANGUAGES).replace(" and ", " or ")
                self._problem = f"it holds no program in {names}"
        self._way: _Way | None = None
        self._failure: Run | None = None  # of its build
        self._only: int | None = None  # its hard-coded size
        self._causes = Counter[str]()
        self._ended: dict[Board, Execution] = {}

    def run(self, board: Board, task: Task) -> CheckedRun:
        if reason := self._problem or refusal(self._program, board, self._unique):
            return skipped(self.info, reason)
        if not (self._way or self._failure):
            self._prepare()
        if self._failure:
            return CheckedRun(replace(self._failure), self.info.family)
        if self._only not in (None, board.n):
            return skipped(self.info, f"it solves only n = {self._only}")
        if board.n < _SMALL and self._declines:
            return skipped(self.info, f"it declines n < {_SMALL}")
        result = super().run(board, task)
        run = result.run
        if ended := self._ended.pop(board, None):
            is_unread = not run.finished and _spoke(self._program, ended)
            transcript = _transcript(self._program, board.n, ended)
            run = replace(run, transcript=transcript, unreadable=is_unread or None)
        return replace(result, run=run, mistakes=partial(self._diagnosis, result.mistakes))

    def _diagnosis(self, mistakes: Callable[[], tuple[Mistake, ...]]) -> tuple[Mistake, ...]:
        """It reads the output again, which is not worth the time once the cause is plain."""
        if max(self._causes.values(), default=0) >= _CONVINCING:
            return ()
        found = mistakes()
        self._causes.update(mistake.text for mistake in found if mistake.exact)
        return found

    def _execute(self, board: Board, folder: Path) -> Execution:
        """A trial that ran its course is not run again."""
        assert self._way
        ended = self._way.runs.get(board.n) if self._settings.repeat == 1 else None
        if ended is None or ended.cut_short:
            ended = self._launch(self._program, board, folder, self._settings)
        self._ended[board] = ended
        return ended

    def _launch(
        self, program: Program, board: Board, folder: Path, settings: Settings
    ) -> Execution:
        ended = execute(program, board, folder, self._supervisor, settings)
        try:
            shutil.rmtree(folder / "tmp", ignore_errors=True)
        except RecursionError:  # it made folders within folders
            subprocess.run(["rm", "-rf", folder / "tmp"], check=False)
        # As with `sys.exit(1)` after "No solution": a status with no complaint is no crash.
        is_quiet = self._project and not ended.last_words
        is_done = (is_quiet or _NO_MORE_INPUT.search(ended.last_words)) and tail(ended.output)
        return replace(ended, status=0) if is_done and not was_killed(ended.status) else ended

    def _prepare(self) -> None:
        try:
            self._way = self._chosen_way()
        except _BuildError as error:
            lines = str(error).splitlines()
            cause = next(
                (line for line in lines[1:] if re.search("error|Error:|undefined", line)), lines[-1]
            )
            failure = Failed(f"does not build: {printable(cause.strip(), 200)}")
            self._failure = Run(self.info.name, failure, transcript=str(error))
        else:
            self._program = self._way.program

    def _chosen_way(self) -> _Way:
        """The first way in which it solves the size that it is given, or else the likeliest."""
        tried: list[_Way] = []
        for way in map(_Way, self._programs(tried)):
            if way.program.sees_whole_board or Placeholder.DZN in way.program.placeholders:
                return way
            large = self._trial(way, _LARGE)
            is_right = _ended_well(way.program, large) and self._solves(large, _LARGE)
            if is_right and not self._solves(self._trial(way, _SMALL), _LARGE):
                return way
            if way.program.typed not in _UNUSUAL:
                tried.append(way)
        way = max(tried, key=self._promise)
        if self._project and _SYNTAX_ERROR.match((large := way.runs[_LARGE]).last_words):
            raise _BuildError(_transcript(way.program, _LARGE, large))
        if self._promise(way) == (False, False, False):
            self._require_working_tools()
        self._only = self._hard_coded_size(way)
        return way

    def _promise(self, way: _Way) -> tuple[bool, bool, bool]:
        """Whether it showed boards, gave any answer, and at least ended well."""
        program, ended = way.program, way.runs[_LARGE]
        return (
            self._read(ended, _LARGE).boards > 0,
            _spoke(program, ended),
            _ended_well(program, ended),
        )

    def _programs(self, tried: Sequence[_Way]) -> Iterator[Program]:
        """The ways that its source leaves open, each built only when its turn comes."""
        program = self._program
        if not self._project:
            program = replace(program, home=self._home({}) if program.is_copied else None)
            if program.stdin is None and program.placeholders <= {Placeholder.EACH}:
                yield from (replace(program, typed=typed) for typed in _USUAL)
            else:
                yield program if program.stdin else replace(program, typed=_ENTER)
            return
        failure, is_built = None, False
        recipes = list(self._project.recipes())
        if not self._is_deaf:  # it has a `main` that takes n, and that is part of the work
            recipes.sort(key=lambda recipe: bool(recipe.calls))
        for recipe in recipes:
            if recipe.calls and any(self._promise(way) != _SILENT for way in tried):
                break
            words: tuple[Word, ...] = tuple((word,) for word in recipe.run)
            try:
                home = self._built(self._home(recipe.files), recipe.build)
            except _BuildError as error:
                failure = error
                continue
            any_status, is_built = program.ignore_exit_status or recipe.any_status, True
            built = replace(program, words=words, home=home, ignore_exit_status=any_status)
            takes_argument = recipe.calls or _READS_ARGUMENT.search(self._source)
            if takes_argument:
                yield replace(built, words=(*words, (Placeholder.N,)), typed=_ENTER)
            if not recipe.calls:
                ways = _USUAL + _UNUSUAL if _READS_INPUT.search(self._source) else _USUAL[:1]
                yield from (replace(built, typed=typed) for typed in ways)
        if failure and not is_built:
            self._require_working_tools()
            raise failure

    def _home(self, added: Mapping[str, str]) -> Path:
        home = self._folder()
        files = {**self._submission.files, **{name: text.encode() for name, text in added.items()}}
        for name, data in files.items():
            try:
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(data)
                (home / name).chmod(0o700)
            except (FileExistsError, IsADirectoryError, NotADirectoryError, ValueError):
                continue  # a zip may hold names that no folder can
        return home

    def _built(self, home: Path, command: Sequence[str]) -> Path:
        if not command:
            return home
        ended = self._run_tool(command, home)
        if ended.cut_short or ended.status:
            text = "it took too long or too much memory" if ended.cut_short else head(ended.errors)
            raise _BuildError(f"$ {shlex.join(command)}\n{_excerpt(text)}")
        return ended.output.with_name("tmp")

    def _run_tool(self, command: Sequence[str], home: Path) -> Execution:
        confinement = self._program.confinement
        confinement = confinement and replace(confinement, is_compiler=True)
        words = tuple((word,) for word in command)
        tool = replace(self._program, words=words, home=home, confinement=confinement)
        limits = Settings(timeout=_BUILD_SECONDS)
        ended = execute(tool, Board(1), self._folder(), self._supervisor, limits)
        if getattr(ended.cut_short, "reason", None) is StopReason.DISK:
            raise InputError("the disk is full: set TMPDIR to a roomier folder")
        return ended

    def _require_working_tools(self) -> None:
        """A compiler that cannot even start is the marker's error, and must be nobody's zero."""
        for tool in self._project.language.tools if self._project else ():
            ended = self._run_tool(
                [tool, "-version" if tool.startswith("java") else "--version"], self._folder()
            )
            if ended.status:
                advice = "; if it lacks a folder, name that with ", Setting("allow")
                raise InputError(f"{tool} does not work: {ended.last_words}", *advice)

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._supervisor.folder))

    def _trial(self, way: _Way, n: int) -> Execution:
        if n not in way.runs:
            timeout = min(_TRIAL_SECONDS, self._settings.timeout or _TRIAL_SECONDS)
            limits = replace(self._settings, timeout=timeout)
            try:
                way.runs[n] = self._launch(way.program, Board(n), self._folder(), limits)
            except PermissionError as error:
                advice = "TMPDIR must name a folder whose programs may run"
                raise InputError(f"cannot start {error.filename}: {advice}") from None
        return way.runs[n]

    def _read(self, ended: Execution, n: int) -> _Reading:
        if ended.cut_short:
            return _Reading()
        board, hints = Board(n), Hints(ignore=self._program.ignore)
        output = Output(self._program, board, Task.ALL, replace(ended, status=0), hints, False)
        result = checked(Run("", Complete(0)), "", board, Task.ALL, output.read_into)
        result.close()
        if not (answer := output.answer) or answer.size:
            return _Reading(other_size=answer.size if answer else None)
        return _Reading(answer.boards, result.run.valid or 0, answer.count)

    def _solves(self, ended: Execution, n: int) -> bool:
        reading = self._read(ended, n)
        return reading.valid > 0 if reading.boards else reading.total == ALL_SOLUTIONS[n]

    def _hard_coded_size(self, way: _Way) -> int | None:
        """It shows solutions of one size whatever it is asked, or has no means of being asked."""
        runs = {n: self._trial(way, n) for n in (_SMALL, _LARGE)}
        is_deaf = self._is_deaf and Placeholder.N not in way.program.placeholders
        declared = [int(n) for n in _DECLARED_SIZE.findall(self._source) if int(n) >= _SMALL]
        if any(ended.cut_short for ended in runs.values()):  # it may need longer than a trial
            return declared[0] if is_deaf and declared else None
        texts = {_TIMES.sub("", head(ended.output, 1 << 16)) for ended in runs.values()}
        others = (self._read(ended, n).other_size for n, ended in runs.items())
        for n in dict.fromkeys([*filter(None, others), *declared, *runs]):
            is_chance = n in runs and len(texts) > 1 and not is_deaf  # four columns and a 0
            if not is_chance and all(self._read(ended, n).valid for ended in runs.values()):
                return n
        if len(texts) > 1 or not _ended_well(way.program, runs[_SMALL]):
            return None
        shown = next((n for n in declared if self._read(runs[_SMALL], n).boards), None)
        if shown or not is_deaf:
            return shown
        total = self._read(runs[_SMALL], 8).total
        counted = (n for n in declared or range(_SMALL, 17) if ALL_SOLUTIONS.get(n, -1) == total)
        return next(counted, declared[0] if declared else None)

    @cached_property
    def _source(self) -> str:
        if self._project:
            return self._project.code
        return b"\n".join(self._submission.files.values())[: 1 << 20].decode("latin-1")

    @cached_property
    def _is_deaf(self) -> bool:
        """Whether its source is known to have no means of being told n."""
        patterns = _READS_INPUT, _READS_ARGUMENT
        return bool(self._project) and not any(p.search(self._source) for p in patterns)

    @cached_property
    def _declines(self) -> bool:
        """Whether it answers n = 1 with a limit on n, where it has no such words for n = 5."""
        assert self._way
        if self._only or _LARGE not in self._way.runs:
            return False
        one, usual = self._trial(self._way, 1), self._way.runs[_LARGE]
        said = ""
        for text, other in (
            (head(one.output), head(usual.output)),
            (one.last_words, usual.last_words),
        ):
            said += text[len(os.path.commonprefix([text, other])) :] + "\n"  # noqa: RUF071
        return bool(_DECLINES.search(said)) and not self._read(one, 1).valid


def _ended_well(program: Program, ended: Execution) -> bool:
    crashed = was_killed(ended.status) if program.ignore_exit_status else ended.status
    return not (crashed or ended.cut_short)


def _spoke(program: Program, ended: Execution) -> bool:
    return _ended_well(program, ended) and bool(tail(ended.output))


def _transcript(program: Program, n: int, ended: Execution) -> str:
    """The command, and the start of what it printed. No path of the marker's is shown."""
    values = {Placeholder.N: str(n), Placeholder.EACH: program.each}
    words = [
        "".join(values.get(p, f"{{{p}}}") if isinstance(p, Placeholder) else p for p in word)
        for word in program.words
    ]
    command = shlex.join(Path(word).name if os.path.isabs(word) else word for word in words)  # noqa: PTH117
    if typed := (program.typed or "").format(n=n).split():
        command = "printf '" + "\\n".join(typed) + f"\\n' | {command}"
    errors = tail(ended.errors) if ended.status else ""
    text = "\n".join(filter(None, [f"$ {command}", _excerpt(head(ended.output)), _excerpt(errors)]))
    return text.replace(f"{ended.errors.with_name('tmp')}{os.sep}", "")


def _excerpt(text: str) -> str:
    lines = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text).expandtabs().rstrip().splitlines()
    shown = [printable(line, 200) for line in lines[:_SHOWN_LINES]]
    return "\n".join([*shown, "..."] if lines[_SHOWN_LINES:] else shown)
