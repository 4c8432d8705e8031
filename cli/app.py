"""The `nqsolve` program: which command runs, and how every error ends."""

import os
import re
import signal
import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

import nqsolve
from nqsolve.cli import backends, count, export, solve
from nqsolve.cli.console import Exit, complain
from nqsolve.cli.options import examples
from nqsolve.errors import GaveUp, InputError, quoted

_ROOT_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


class _SolveByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            args = ["--help"]
        elif args and args[0] not in self.commands and args[0] not in _ROOT_OPTIONS:
            self._refuse_misspelt_command(args[0])
            args = ["solve", *args]
        return super().parse_args(ctx, args)

    def _refuse_misspelt_command(self, word: str) -> None:
        if word.isalpha() and len(word) < 20 and not Path(word).exists():
            from difflib import get_close_matches

            close = get_close_matches(word.lower(), self.commands, 1)
            hint = f"did you mean {close[0]}?" if close else "see nqsolve --help"
            raise InputError(f"{quoted(word)} is not a command, a size or a file: {hint}")


app = typer.Typer(
    cls=_SolveByDefault,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nqsolve {nqsolve.__version__}")
        raise typer.Exit


@app.callback(
    epilog=examples(
        "nqsolve 8", "nqsolve --backend cpsat 8", "nqsolve count 18", "nqsolve compare 4..10"
    )
)
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Solve N-Queens with independent engines, and prove that they agree.

    With no command, `nqsolve BOARD` means `nqsolve solve BOARD`.
    """


app.command(epilog=solve.EXAMPLES)(solve.solve)
app.command(epilog=count.EXAMPLES)(count.count)
app.command(epilog=export.EXAMPLES)(export.export)
app.command(epilog=backends.EXAMPLES)(backends.backends)


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    command = typer.main.get_command(app)
    try:
        try:
            status = command.main(arguments, prog_name="nqsolve", standalone_mode=False)
        except SystemExit as ending:
            if not isinstance(ending.__context__, BrokenPipeError):  # how typer reports one
                raise
            raise ending.__context__ from None
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has all that it wants
        _discard_output()
        return Exit.OK
    except InputError as error:
        return complain(str(error), Exit.BAD_INPUT)
    except typer.TyperException as error:
        return complain(_usage_message(error, arguments), Exit.BAD_INPUT)
    except GaveUp as error:
        return complain(str(error), Exit.NO_ANSWER)
    except MemoryError:
        return complain("out of memory", Exit.NO_ANSWER)
    except OSError as error:
        _discard_output()
        where = f"{error.filename}: " if error.filename else ""
        return complain(f"{where}{error.strerror or error}", Exit.NO_ANSWER)
    except (KeyboardInterrupt, typer.Abort):
        return Exit.INTERRUPTED
    return int(status or Exit.OK)


def main() -> NoReturn:
    # A polite kill cleans up as Ctrl-C does: workers stop, and temporary files go.
    for name in "SIGTERM", "SIGHUP":
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    background = sys.modules.get("nqsolve.solvers.running.background")
    if background and background.any_running():  # native code that would not stop
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def _usage_message(error: typer.TyperException, arguments: list[str]) -> str:
    option = getattr(error, "option_name", "")
    if re.fullmatch(r"-[0-9.]", option):
        typed = next((word for word in arguments if word.startswith(option)), option)
        return f"a board's size cannot be negative, and this is {typed}"
    return " ".join(getattr(error, "format_message", error.__str__)().split())


def _discard_output() -> None:
    """Keep the interpreter from failing again when it flushes standard output at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
