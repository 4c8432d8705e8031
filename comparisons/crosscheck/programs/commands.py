"""From what the user typed to programs. Whatever can be refused is refused here."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nqsolve.comparisons.crosscheck.digests import digest_note
from nqsolve.comparisons.crosscheck.programs import engines
from nqsolve.comparisons.crosscheck.programs.dzn import Parameters, parameters_of
from nqsolve.comparisons.crosscheck.programs.each import Pattern, files_by_name, files_for
from nqsolve.comparisons.crosscheck.programs.placeholders import Placeholder, Word, is_code, parsed
from nqsolve.comparisons.crosscheck.programs.words import split_words
from nqsolve.comparisons.outputs.answer import patterns_of
from nqsolve.errors import InputError, Setting
from nqsolve.wording import printable, quoted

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
    command: str  # as it was typed
    words: tuple[Word, ...]
    stdin: Placeholder | None  # what `<` feeds it
    source: Path  # its script, or else its executable
    engine: str | None = None  # the family of a well-known solver
    file: str | None = None  # what {each} stands for
    parameters: Parameters = Parameters()  # noqa: RUF009 (immutable)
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
    def description(self) -> str:
        digest = digest_note(self.source)
        how = "run with its exit status ignored, as" if self.ignore_exit_status else "run as"
        command = self.command.replace("{each}", self.file) if self.file else self.command
        ignored = "".join(f", skipping lines that match {quoted(p.pattern)}" for p in self.ignore)
        return f"An external program{digest}{ignored}, {how}: {printable(command)}"


def programs_of(
    external: str | Iterable[str],
    each: Pattern | Iterable[Pattern] = (),
    ignore_exit_status: bool = False,
    ignore: str | Iterable[str] = (),
    word_setting: Callable[[Setting], str] = str,
) -> list[Program]:
    """A program for each command, or for each file if the command has {each}."""
    groups, patterns = files_by_name(each), patterns_of(ignore)
    commands: list[tuple[Program, str | None, list[str]]] = []
    for command in [external] if isinstance(external, str) else dict.fromkeys(external):
        if not isinstance(command, str):
            raise InputError(_EXTERNAL, f" takes commands as text, not {quoted(command)}")
        name, rest = _named(command)
        words = _split(rest)
        program = _program(name, command, words, bool(groups))
        program = replace(
            program,
            ignore_exit_status=ignore_exit_status,
            ignore=patterns,
            word_setting=word_setting,
        )
        commands.append((program, name, words))
    names = Counter(name for _, name, _ in commands if name)
    if twice := next((name for name in names if names[name] > 1), None):
        raise InputError(_EXTERNAL, f": two programs are named {quoted(twice)}")
    with_each = sum(Placeholder.EACH in program.placeholders for program, _, _ in commands)
    if groups and not with_each:
        example = Setting("external", "'python {each} {n}'")
        raise InputError(Setting("each"), " needs a command with {each}, as in ", example)
    files, programs = iter(files_for(with_each, groups)), list[Program]()
    for program, name, words in commands:
        if Placeholder.EACH in program.placeholders:
            programs += (_for_file(program, name, words, *file) for file in next(files).items())
        else:
            programs.append(program)
    return programs


def timeout_for(programs: Sequence[Program], timeout: float | None) -> float | None:
    """In a class, one endless loop must not hold up the rest."""
    return _CLASS_TIMEOUT if timeout is None and any(p.file for p in programs) else timeout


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


def _for_file(
    program: Program, prefix: str | None, words: Sequence[str], name: str, path: str
) -> Program:
    in_code = any("{each}" in word and is_code(words, i) for i, word in enumerate(words))
    if in_code and not _SAFE_IN_CODE.fullmatch(path):
        advice = "rename the file, or pass {each} to the script as an argument"
        raise InputError(f"the name {quoted(path)} would be read as code: {advice}")
    name = printable(f"{prefix}:{name}" if prefix else name)
    program = replace(program, name=name, file=path, source=Path(path))
    return _with_parameters(program, [*words, path])


def _with_parameters(program: Program, words: Sequence[str]) -> Program:
    if Placeholder.DZN not in program.placeholders:
        return program
    return replace(program, parameters=parameters_of(words))
