"""From what the user typed to programs. Whatever can be refused is refused here."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import mslex

from nqsolve.comparisons.crosscheck.digests import digest_note
from nqsolve.comparisons.crosscheck.programs import engines
from nqsolve.comparisons.crosscheck.programs.confinement import (
    Confinement,
    readable_for,
    require_confinement,
)
from nqsolve.comparisons.crosscheck.programs.languages import project_of
from nqsolve.comparisons.crosscheck.programs.placeholders import (
    Parameters,
    Placeholder,
    Word,
    is_code,
    parameters_of,
    parsed,
)
from nqsolve.comparisons.crosscheck.programs.submissions import (
    Pattern,
    Submission,
    paired,
    paths_of,
    submissions_of,
)
from nqsolve.comparisons.outputs.answer import patterns_of
from nqsolve.errors import InputError, Setting
from nqsolve.wording import plural, printable, quoted

_CLASS_TIMEOUT = 60.0
_EXTERNAL = Setting("external")
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"}
_NAMED = re.compile(r"\s*(\w[\w.+:@#-]*(?: \w[\w.-]*)*)=(.*)", re.DOTALL)
_INTERPRETER = re.compile(r"(?:python|pypy|py|node|ruby|perl|php|lua|julia|java|(?:ba)?sh)[0-9.]*")
_SCRIPT = re.compile(r"(?!-)[^{}]+\.(?:py|m?js|rb|pl|php|lua|jl|java|sh)")
_SAFE_IN_CODE = re.compile(r"[\w./\\:+@,=-]+")
_NOT_INPUT = {Placeholder.OUTFILE, Placeholder.EACH}
_NOT_A_BOARD = {Placeholder.N, Placeholder.DZN, *_NOT_INPUT}


@dataclass(frozen=True)
class Program:
    """Plain data, so that it can be sent to another process."""

    name: str
    command: str  # as it was typed; empty for a submission that is run as its language needs
    words: tuple[Word, ...]
    stdin: Placeholder | None  # what `<` feeds it
    source: Path  # its script, or else its executable
    engine: str | None = None  # the family of a well-known solver
    file: str | None = None  # where its submission lies
    submission: Submission | None = None
    confinement: Confinement | None = None
    home: Path | None = None  # each run works in a copy of this folder, if there is one
    typed: str | None = None  # its standard input, with {n} for the size
    parameters: Parameters = Parameters()  # noqa: RUF009 (immutable)
    lists: bool = False  # its user says that it lists solutions, so its silence means none
    ignore_exit_status: bool = False
    ignore: tuple[re.Pattern[str], ...] = ()  # lines of its output to skip
    word_setting: Callable[[Setting], str] = str  # as its user would type one

    @property
    def placeholders(self) -> set[Placeholder]:
        pieces = [self.stdin, *(piece for word in self.words for piece in word)]
        return {piece for piece in pieces if isinstance(piece, Placeholder)}

    @property
    def sees_whole_board(self) -> bool:
        return bool(self.placeholders - _NOT_A_BOARD)

    @property
    def is_copied(self) -> bool:
        """Whether it runs from a copy of its submission, and not from where it lies."""
        own = self.submission
        return own is not None and (bool(self.confinement) or own.zipped or not self.command)

    @property
    def files(self) -> list[str]:
        """Its submission and all that it may read there, which no output may replace."""
        if not (self.file and self.submission):
            return []
        path, allowed = Path(self.file), self.confinement.allowed if self.confinement else ()
        own = self.submission.own if path.is_dir() else ()
        places = ((path if name in own else path.parent) / name for name in self.submission.files)
        return [self.file, *map(str, (*allowed, *places))]

    @property
    def each(self) -> str:
        """What {each} stands for."""
        if self.submission and self.submission.own and self.is_copied:
            return f".{os.sep}{self.submission.own[0]}"
        return self.file or ""

    @property
    def description(self) -> str:
        own = self.submission
        digest = f" (SHA-256 {own.digest})" if own and self.is_copied else digest_note(self.source)
        how = "run with its exit status ignored, as" if self.ignore_exit_status else "run as"
        command = self.command.replace("{each}", self.each) if self.file else self.command
        ignored = "".join(f", skipping lines that match {quoted(p.pattern)}" for p in self.ignore)
        if not self.command:
            return f"A submission{digest}{ignored}, run as its language needs."
        return f"An external program{digest}{ignored}, {how}: {printable(command)}"


def programs_of(
    external: str | Iterable[str],
    each: Pattern | Iterable[Pattern] = (),
    ignore_exit_status: bool = False,
    ignore: str | Iterable[str] = (),
    word_setting: Callable[[Setting], str] = str,
    *,
    allow: Pattern | Iterable[Pattern] = (),
    trust: bool = False,
    lists: bool = False,
) -> list[Program]:
    """A program for each command, or for each submission if the command has {each}.

    With no command, each submission is built and run as its language needs.
    """
    typed = [external] if isinstance(external, str) else list(dict.fromkeys(external))
    allowed, patterns = _allowed(allow), patterns_of(ignore)
    groups = submissions_of(each, not typed, allowed, trust)
    if (allowed or trust) and not groups:
        raise InputError(Setting("trust" if trust else "allow"), " goes with ", Setting("each"))
    if groups and not trust:
        require_confinement()
    commands: list[tuple[Program, str | None, list[str]]] = []
    for command in typed:
        if not isinstance(command, str):
            raise InputError(_EXTERNAL, f" takes commands as text, not {quoted(command)}")
        name, rest = _named(command)
        words = _split(rest)
        commands.append((_program(name, command, words, bool(groups)), name, words))
    names = Counter(name for _, name, _ in commands if name)
    if twice := next((name for name in names if names[name] > 1), None):
        raise InputError(_EXTERNAL, f": two programs are named {quoted(twice)}")
    with_each = sum(Placeholder.EACH in program.placeholders for program, _, _ in commands)
    if groups and typed and not with_each:
        example = Setting("external", "'python {each} {n}'")
        raise InputError(Setting("each"), " needs a command with {each}, as in ", example)
    classes, programs = iter(paired(with_each or 1, groups)), list[Program]()
    private = [Path.cwd(), *(Path(each.path) for group in groups for each in group)]

    def confinement(tools: Iterable[str], named: Iterable[Path] = ()) -> Confinement | None:
        if trust:
            return None
        return Confinement(
            readable_for(tools, named, private), tuple(allowed), may_link=bool(typed)
        )

    if not typed and groups:
        submissions = next(classes)
        confined = confinement(_tools_for(submissions))
        for each_one in submissions:
            name, path = printable(each_one.name), each_one.path
            programs.append(Program(name, "", (), None, Path(path), None, path, each_one, confined))
    for program, name, words in commands:
        if Placeholder.EACH in program.placeholders:
            program, named = (program, []) if trust else _with_full_paths(program)
            confined = confinement(re.findall(r"[\w./+-]+", " ".join(words)), named)
            program = replace(program, confinement=confined)
            programs += (_for_submission(program, name, words, one) for one in next(classes))
        else:
            programs.append(program)
    read = partial(replace, ignore=patterns, word_setting=word_setting, lists=lists)
    return [read(p, ignore_exit_status=ignore_exit_status) for p in programs]


def timeout_for(programs: Sequence[Program], timeout: float | None) -> float | None:
    """In a class, one endless loop must not hold up the rest."""
    return _CLASS_TIMEOUT if timeout is None and any(p.file for p in programs) else timeout


def skip_after_for(programs: Sequence[Program], skip_after: int | None) -> int | None:
    """A learner's program may hang where there is no solution, and be right on larger boards."""
    return 0 if skip_after is None and any(p.file for p in programs) else skip_after


def split_words(command: str, windows: bool = os.name == "nt") -> list[str]:
    """As the user's shell would split it. Raises ValueError where that would refuse it."""
    return mslex.split(command, like_cmd=False) if windows else shlex.split(command)


def _allowed(allow: Pattern | Iterable[Pattern]) -> list[Path]:
    paths = [Path(p).expanduser() for p in paths_of(allow)]
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InputError(Setting("allow"), f": {quoted(path)} does not exist")
    return [path.resolve() for path in paths]


def _tools_for(submissions: Iterable[Submission]) -> list[str]:
    """A compiler that is missing is the marker's error, and must be nobody's zero."""
    needed = Counter(p.language for p in map(project_of, submissions) if p)
    for language, count in needed.items():
        if missing := next((tool for tool in language.tools if not shutil.which(tool)), None):
            whose = plural(count, f"{language.name} submission")
            raise InputError(f"cannot mark {whose}: {missing} is not installed, or not on the PATH")
    return [tool for language in needed for tool in language.tools]


def _with_full_paths(program: Program) -> tuple[Program, list[Path]]:
    """A confined program starts in another folder. It may read the files that its command names."""
    words, named = list(program.words), []
    for index, word in enumerate(program.words):
        text = word[0]
        is_path = word == (text,) and (index > 0 or os.sep in text) and text not in (".", "..")
        if is_path and os.path.exists(text):  # noqa: PTH110
            named.append(Path(text).absolute())
            words[index] = (str(named[-1]),)
    return replace(program, words=tuple(words)), named


def _named(command: str) -> tuple[str | None, str]:
    """In `queens n=8` and `./a=b`, the sign belongs to the command."""
    if not (match := _NAMED.fullmatch(command)) or _is_found(command):
        return None, command
    name, rest = match.groups()
    if " " in name and not _is_found(rest):
        return None, command
    if name.isupper() and not _is_found(rest) and _is_found(rest.partition(" ")[2]):
        raise InputError(_EXTERNAL, f" runs with no shell: put env in front to set {name}")
    return name, rest


def _is_found(command: str) -> bool:
    with suppress(ValueError, IndexError):
        return shutil.which(split_words(command)[0]) is not None
    return False


def _split(command: str) -> list[str]:
    try:
        words = split_words(command)
    except ValueError as error:
        raise InputError("cannot split ", _EXTERNAL, f" {quoted(command)}: {error}") from None
    if not words or "\0" in command:
        raise InputError(_EXTERNAL, " needs a command, such as 'python queens.py {n}'")
    return words


def _program(name: str | None, command: str, words: list[str], has_each: bool) -> Program:
    words, stdin = _without_redirection(words)
    if operator := next((word for word in words if word in _SHELL_WORDS), None):
        raise InputError(_EXTERNAL, f" runs with no shell, so {quoted(operator)} needs a script")
    words = engines.with_json_stream(words)
    if "{lp}" in words:
        words = engines.with_solution_file(words)
    pieces = tuple(parsed(words, has_each))
    if not any(piece is Placeholder.EACH for piece in pieces[0]):
        _require_found(words)
    files = (word for word in words[1:] if os.path.isfile(word))  # noqa: PTH113 (never raises)
    source = Path(next(files, None) or shutil.which(words[0]) or words[0])
    name = name or f"external:{printable(source.name, 40)}"
    program = Program(name, command, pieces, stdin, source, engines.family_of(words))
    return _with_parameters(program, words)


def _without_redirection(words: list[str]) -> tuple[list[str], Placeholder | None]:
    for index, word in enumerate(words[1:], 1):
        if word == "<" or re.fullmatch(r"<\{\w+\}", word):
            end = index + (2 if word == "<" else 1)
            target = "".join(words[index:end])[1:]
            fed = [piece for piece in parsed([target], has_each=True)[0] if piece]
            if len(fed) == 1 and isinstance(fed[0], Placeholder) and fed[0] not in _NOT_INPUT:
                return [*words[:index], *words[end:]], fed[0]
            advice = "use it only for the board, as in `< {file}`"
            raise InputError(_EXTERNAL, f" runs with no shell, so '<' needs a script: {advice}")
    return words, None


def _require_found(words: Sequence[str]) -> None:
    if shutil.which(words[0]) is None:
        cause = "is not a program that can be found"
        if os.path.isfile(words[0]):  # noqa: PTH113
            cause = "cannot be run by that name: put ./ or its interpreter in front, or chmod +x it"
        raise InputError(_EXTERNAL, f": {quoted(words[0])} {cause}")
    if _INTERPRETER.fullmatch(Path(words[0]).name.lower().removesuffix(".exe")):
        script = next((word for word in words[1:] if not re.fullmatch("-[BEIOSsu]+", word)), "")
        if _SCRIPT.fullmatch(script) and not os.path.exists(script):  # noqa: PTH110
            raise InputError(_EXTERNAL, f": the script {quoted(script)} cannot be found")


def _for_submission(
    program: Program, prefix: str | None, words: Sequence[str], submission: Submission
) -> Program:
    name, path = f"{prefix}:{submission.name}" if prefix else submission.name, submission.path
    program = replace(
        program, name=printable(name), file=path, source=Path(path), submission=submission
    )
    in_code = any("{each}" in word and is_code(words, i) for i, word in enumerate(words))
    if in_code and not _SAFE_IN_CODE.fullmatch(program.each):
        advice = "rename the file, or pass {each} to the script as an argument"
        raise InputError(f"the name {quoted(program.each)} would be read as code: {advice}")
    return _with_parameters(program, [*words, path])


def _with_parameters(program: Program, words: Sequence[str]) -> Program:
    if Placeholder.DZN not in program.placeholders:
        return program
    return replace(program, parameters=parameters_of(words))
