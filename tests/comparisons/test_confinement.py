"""Each guard around a submission, tried on files, a listener and a process of the test's own."""

import json
import os
import shlex
import socket
import subprocess
import sys

import psutil
import pytest

import nqsolve
from nqsolve import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines programs")

RUN_EACH = f"{shlex.quote(sys.executable)} -S {{each}}"
TRYING = """
import fcntl, os, resource, signal, socket, subprocess
done = []
for name, code in {attempts!r}.items():
    try:
        exec(code)
        done.append(name)
    except (OSError, KeyError, ImportError):
        pass
print(done)
"""


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def transcript(each="work/s*.py", external=RUN_EACH, **options):
    comparison = nqsolve.compare(4, [], each=each, external=external, **options)
    return comparison.boards[0].runs[0].transcript


def succeeding(work, attempts, **options):
    (work / "s1.py").write_text(TRYING.format(attempts=attempts))
    return json.loads(transcript(**options).splitlines()[1].replace("'", '"'))


@pytest.fixture(params=[None, 1], ids=["this kernel", "Linux 5.13"])
def _kernel(request, monkeypatch):
    if request.param:
        monkeypatch.setattr("landlockpy._syscall.abi_version", lambda: request.param)


@pytest.mark.usefixtures("_kernel")
@pytest.mark.parametrize("external", [RUN_EACH, ()], ids=["command", "adapter"])
def test_files(work, tmp_path, external):
    grades, shown = tmp_path / "grades.csv", tmp_path / "shown.txt"
    for path in grades, shown, work / "s2.py", work / "s2.py.bak", work / "grades.txt":
        path.write_text("x = 1")
    (work / "board.py").write_text("import attacks")
    (work / "attacks.py").touch()
    (work / "late.py").write_text("if __name__ == '__main__': print(input())")
    (work / "shortcut.py").symlink_to(work / "s2.py")
    (work / "alias.py").symlink_to(work / "s2.py")
    before = grades.stat()
    allowed = {
        "helper": "import board",
        "scratch": "open('mine', 'w').close(); os.mkdir('d'); open('/dev/null', 'w')",
        "allowed": f"open('{shown}')",
    }
    refused = {
        "classmate": f"open('{work}/s2.py')",
        "import": "import s2",
        "left out": "import late",
        "copy": "open('s2.py.bak')",
        "alias": "import alias",
        "beside": "open('grades.txt')",
        "names": f"os.listdir('{work}')",
        "read": f"open('{grades}')",
        "write": f"open('{grades}', 'a')",
        "create": f"open('{tmp_path}/new', 'w')",
        "remove": f"os.remove('{grades}')",
        "link": f"os.link('{grades}', 'here')",
        "truncate": f"os.truncate('{grades}', 0)",
        "empty": f"os.open('{shown}', os.O_RDONLY | os.O_TRUNC)",
        "mode": f"os.chmod('{grades}', 0)",
        "linker's mode": f"os.symlink('{grades}', 'g'); os.chmod('g', 0o700); open('g')",
        "owner": f"os.chown('{grades}', 1, 1)",
        "time": f"os.utime('{grades}', (0, 0))",
        "swap output": "os.remove('../stdout')",
    }
    assert succeeding(work, allowed | refused, allow=shown, external=external) == list(allowed)
    assert (grades.stat(), shown.read_text()) == (before, "x = 1")


@pytest.mark.usefixtures("_kernel")
def test_the_network_other_processes_and_the_environment(work, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "x")
    waiting = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    with waiting, socket.create_server(("127.0.0.1", 0)) as tcp:
        udp, unix = (socket.socket(f, socket.SOCK_DGRAM) for f in (socket.AF_INET, socket.AF_UNIX))
        with udp, unix:
            udp.bind(("127.0.0.1", 0))
            unix.bind("listener")
            datagram, named = "type=socket.SOCK_DGRAM", os.path.abspath("listener")  # noqa: PTH100
            attempts = {
                "tcp": f"socket.socket().connect({tcp.getsockname()})",
                "udp": f"socket.socket({datagram}).sendto(b'x', {udp.getsockname()})",
                "unix": f"socket.socketpair({datagram})[0].sendto(b'x', '{named}')",
                "signal": f"os.kill({waiting.pid}, signal.SIGCONT)",
                "limit": f"resource.prlimit({waiting.pid}, resource.RLIMIT_CORE, (0, 0))",
                "token": "os.environ['COURSE_TOKEN']",
                "its token": f"open('/proc/{waiting.pid}/environ').read()",
            }
            assert succeeding(work, attempts) == []
            assert succeeding(work, attempts, trust=True) == list(attempts)


def test_nothing_outlives_a_run(work):
    (work / "s1.py").write_text(
        "import contextlib, os, time\n"
        "if pid := os.fork(): time.sleep(0.05); print('child', pid); raise SystemExit\n"
        "with contextlib.suppress(OSError): os.setsid()\n"
        "time.sleep(20)"
    )
    pid = int(transcript().split()[-1])
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_program_that_starts_too_many_processes_is_stopped(work, monkeypatch):
    monkeypatch.setattr("nqsolve.comparisons.crosscheck.programs.running._PROCESSES", 4)
    (work / "s1.py").write_text("import os, time; os.system('sleep 9 & ' * 5); time.sleep(9)")
    run = nqsolve.compare(4, [], each="work", external=RUN_EACH + " {n}").boards[0].runs[0]
    assert "more than 4 processes" in run.outcome.error


def test_the_compiler_is_confined_and_a_command_may_compile(work, tmp_path):
    (tmp_path / "model.h").write_text("#define ANSWER 2\n")
    (work / "a.c").write_text(f'#include "{tmp_path}/model.h"\nmain() {{ printf("%d", ANSWER); }}')
    assert "Permission denied" in transcript("work", ())
    command = "sh -c 'gcc -w -fpermissive {each} && ./a.out'"
    assert transcript("work", command, allow="model.h").endswith("\n2")


def test_a_command_reads_the_files_that_it_names(work, tmp_path):
    (tmp_path / "harness.py").write_text("import sys; exec(open(sys.argv[1]).read()); print(count)")
    (work / "s1.py").write_text("count = 2")
    assert transcript(external=RUN_EACH.replace("-S", "-S harness.py")).endswith("\n2")


def test_a_class_inside_a_language_s_folders_stays_private(work, tmp_path, monkeypatch):
    inside = tmp_path / "lib" / "class"
    inside.mkdir(parents=True)
    (inside / "s2.py").touch()
    (tmp_path / "lib" / "open.txt").touch()
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    monkeypatch.setattr("site.USER_BASE", str(tmp_path))
    attempts = {"library": f"open('{tmp_path}/lib/open.txt')", "class": f"open('{inside}/s2.py')"}
    assert succeeding(inside, attempts, each=inside) == ["library"]


def test_where_it_cannot_confine_it_refuses_and_names_the_way_out(work, cli, monkeypatch):
    def missing():
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("landlockpy._syscall.abi_version", missing)
    (work / "s1.py").write_text("input(); print(2)")
    result = cli("compare", 4, "-b", "formula", "--each", "work")
    assert (result.status, result.err.count("\n"), "--trust" in result.err) == (2, 1, True)
    assert transcript(trust=True).endswith("\n2")
    with pytest.raises(InputError, match="goes with"):
        nqsolve.compare(4, trust=True)
