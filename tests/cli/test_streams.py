"""`solve` as a real process: on a terminal, in pipes, and cut short."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from subprocess import PIPE

import pytest

from nqsolve import Board
from nqsolve.checking.rules import violation

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")

NQSOLVE = [sys.executable, "-m", "nqsolve"]
UNSET = ("PYTHONUNBUFFERED", "NO_COLOR", "COLUMNS", "PYTHONIOENCODING")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in UNSET} | {"TERM": "xterm"}
ENDLESS = "14 -b backtrack --labelled"


@contextmanager
def started(line, environment=(), **streams):
    streams = {"stdout": PIPE, "stderr": PIPE} | streams
    with subprocess.Popen(
        NQSOLVE + line.split(),
        env=ENVIRONMENT | dict(environment),
        bufsize=0,
        # A test runner in the background may have inherited an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        **streams,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def on_terminal(line, width=80, **environment):
    import termios

    screen, device = os.openpty()
    termios.tcsetwinsize(device, (24, width))
    with started(line, {"PYTHONIOENCODING": "utf-8"} | environment, stdout=device) as process:
        os.close(device)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
            while piece := stream.read(65536):
                shown += piece
        assert process.wait() == 0
        return shown.decode().replace("\r\n", "\n"), process.stderr.read().decode()


def in_shell(script):
    command = ["bash", "-o", "pipefail", "-c", script, "bash", *NQSOLVE]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=60)


def reported(summary):
    return int(re.search(rb"after ([0-9,]+) ", summary)[1].replace(b",", b""))


def test_a_terminal_gets_coloured_boards_side_by_side():
    shown, summary = on_terminal("8")
    assert re.match(r" +#1 +#2\n", shown) and shown.count("♛") == 92 * 8 and "\x1b[" in shown
    assert summary.startswith("92 solutions") and "--limit" not in summary


@pytest.mark.parametrize("format", ["", "-f json"])
def test_a_terminal_stops_at_100_with_a_hint(format):
    shown, summary = on_terminal(f"9 {format}")
    assert (len(json.loads(shown)["solutions"]) if format else shown.count("#")) == 100
    assert "--limit K" in summary and "nqsolve count" in summary and "352" not in summary


def test_a_limit_lifts_the_terminals_stop():
    assert len(on_terminal("9 -f columns --limit 999")[0].splitlines()) == 352


def test_no_colour_and_no_unicode():
    shown, _ = on_terminal("4", NO_COLOR="1", PYTHONIOENCODING="ascii")
    assert "\x1b" not in shown and shown.isascii() and shown.count("Q") == 8


@pytest.mark.parametrize(("width", "first_line"), [(12, ".Q...."), (5, "1 3 5 0 2 4")])
def test_a_narrow_terminal_gets_a_smaller_format(width, first_line):
    assert on_terminal("6 --first", width)[0].splitlines()[0] == first_line


def test_an_explanation_is_drawn_on_a_terminal():
    assert "1 [♛] .  ." in on_terminal("6 --place a1 --explain", NO_COLOR="1")[0]


@pytest.mark.parametrize("redirection", ["", "2>&1"])
def test_head_is_quiet(redirection):
    result = in_shell(f'"$@" {ENDLESS} -f chess {redirection} | head -n 1')
    assert (result.returncode, result.stdout.count("\n"), result.stderr) == (0, 1, "")


@pytest.mark.parametrize("command", ["solve", "count"])
@pytest.mark.parametrize(("redirection", "cause"), [(">&-", "closed"), (">/dev/full", "no space")])
def test_failing_output_gets_one_line(command, redirection, cause):
    if "full" in redirection and sys.platform != "linux":
        pytest.skip("needs /dev/full")
    result = in_shell(f'"$@" {command} 4 {redirection}')
    assert (result.returncode, result.stderr.count("\n")) == (3, 1) and cause in result.stderr


def test_messages_never_land_in_the_results():
    result = in_shell('echo 4 | "$@" - -f columns 2>&-')
    assert (result.returncode, result.stdout) == (0, "1 3 0 2\n2 0 3 1\n")


@pytest.mark.parametrize("command", ["solve", "export --to lp", "prove"])
def test_redirected_input_is_not_overwritten(tmp_path, command):
    board = tmp_path / "b.txt"
    board.write_text(".")
    with board.open() as stream, started(f"{command} - -o {board}", stdin=stream) as process:
        assert (process.wait(), board.read_text()) == (2, ".")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_mid_write_leaves_valid_json_with_the_right_number(number):
    with started(f"{ENDLESS} -f json") as process:
        start = b"".join(process.stdout.readline() for _ in range(50))
        process.send_signal(number)
        rest, summary = process.communicate(timeout=60)
    document = json.loads(start + rest)
    seen = len(document["solutions"])
    assert document["outcome"] == {"status": "stopped", "reason": "interrupted", "seen": str(seen)}
    assert (process.returncode, reported(summary)) == (130, seen)


def test_a_timeout_mid_write_leaves_valid_json_with_the_right_number():
    with started(f"{ENDLESS} -f json --timeout 0.3") as process:
        text, summary = process.communicate(timeout=60)
    document = json.loads(text)
    assert (process.returncode, document["outcome"]["reason"]) == (3, "time")
    assert reported(summary) == len(document["solutions"]) == int(document["outcome"]["seen"])


@pytest.mark.parametrize(("n", "backend"), [(13, "backtrack"), (17, "simd")])
def test_a_reader_that_has_stalled_gets_what_is_reported_and_holds_nothing_up(n, backend):
    with started(f"{n} -b {backend} -f columns") as process:
        assert select.select([process.stdout], [], [], 120)[0]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        text, summary = process.communicate()
    *whole, rest = text.split(b"\n")
    assert not any(violation(Board(n), tuple(map(int, line.split()))) for line in whole)
    assert reported(summary) <= len(whole)
    if backend != "simd":  # which writes more at once than a pipe holds
        assert (rest, reported(summary)) == (b"", len(whole))


def test_a_timeout_ends_a_wait_on_a_full_pipe():
    with started(f"{ENDLESS} -f chess --timeout 0.5") as process:
        assert process.wait(60) == 3
        text, summary = process.communicate()
    assert reported(summary) == text.count(b"\n") == text.count(b"q14=")


def test_a_timeout_ends_the_wait_for_standard_input():
    with started("- --timeout 0.1", stdin=PIPE) as process:
        assert process.wait(60) == 3
        assert process.stderr.read() == b"Timed out while waiting for the board.\n"
