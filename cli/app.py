"""The `nqsolve` program: which command runs, and how every error ends."""

import errno
import gc
import os
import signal
import sys
from contextlib import suppress
from types import ModuleType
from typing import Annotated, NoReturn

import typer

import nqsolve
from nqsolve.cli import options
from nqsolve.cli.commands import (
    backends,
    compare,
    count,
    export,
    fuzz,
    generate,
    judge,
    prove,
    report,
    solve,
    trace,
    verify,
    worker,
)
from nqsolve.cli.output.console import Exit, as_flag, discard_failed_output, prepare_streams, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.usage import GroupedByTask, PlainCommand, usage_message
from nqsolve.errors import GaveUp, InputError
from nqsolve.progress import FIRST_RUN

app = typer.Typer(
    cls=GroupedByTask,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nqsolve {nqsolve.__version__}")
        raise typer.Exit


@app.callback(
    epilog=options.examples(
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


def _add_commands(task: str, *modules: ModuleType) -> None:
    """Each module has its EXAMPLES, and a function that is named as the module is."""
    for module in modules:
        command = getattr(module, module.__name__.rpartition(".")[2])
        app.command(cls=PlainCommand, epilog=module.EXAMPLES, rich_help_panel=task)(
            options.with_additions(command)
        )


_add_commands("Solve and count", solve, count, worker)
_add_commands("Learn and teach", trace, generate)
_add_commands("Check a program", judge, fuzz)
_add_commands("Compare solvers", compare, report, export, backends)
_add_commands("Prove an answer", prove, verify)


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
        return Exit.OK
    except InputError as error:
        return _fail(error.worded(as_flag), Exit.BAD_INPUT)
    except typer.TyperException as error:
        return _fail(usage_message(error, arguments), Exit.BAD_INPUT)
    except GaveUp as error:
        return _fail(str(error), Exit.NO_ANSWER)
    except MemoryError:
        return _fail("out of memory", Exit.NO_ANSWER)
    except OSError as error:
        return _fail(_system_message(error), Exit.NO_ANSWER)
    except (KeyboardInterrupt, typer.Abort):
        return Exit.INTERRUPTED
    return int(status or Exit.OK)


def main() -> NoReturn:
    # A polite kill cleans up as Ctrl-C does: workers stop, and temporary files go.
    for name in "SIGTERM", "SIGHUP":
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    prepare_streams()
    if sys.stderr.isatty():
        FIRST_RUN.progress = ProgressBar()
    gc.set_threshold(50_000)  # importing a solver library makes many objects, and no garbage
    status = run(sys.argv[1:])
    discard_failed_output()
    background = sys.modules.get("nqsolve.solvers.running.background")
    if background and background.any_running():  # native code that would not stop
        os._exit(status)
    gc.freeze()  # a last collection, over a solver library's objects, would only delay the exit
    sys.exit(status)


def _fail(message: str, status: Exit) -> Exit:
    with suppress(OSError):  # the status still tells, when standard error cannot
        tell(f"nqsolve: {message}")
    return status


def _system_message(error: OSError) -> str:
    cause = (error.strerror or str(error)).lower()
    if error.filename:
        return f"{error.filename}: {cause}"
    if error.errno == errno.EBADF:
        return "cannot write the output: standard output is closed"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write the output: {cause}"
    return cause
