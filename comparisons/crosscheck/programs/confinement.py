"""Confining a program with no privileges: Landlock guards the files, and seccomp the rest."""

import ctypes
import errno
import os
import re
import select
import shutil
import site
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nqsolve.errors import InputError, Setting

# Not the whole of a prefix or of /etc: /usr/src/app and /etc/shadow are the marker's.
_INSTALLED = ("bin", "sbin", "lib*", "include", "share", "conf", "*-linux-*", "pyvenv.cfg")
_SETTINGS = (
    *("ld.so.*", "ld-musl-*", "localtime", "timezone", "passwd", "group", "nsswitch.conf"),
    *("os-release", "ssl/openssl.cnf", "java*", "python*", "perl", "php", "R", "fonts"),
)
_SYSTEM = (
    *("/nix/store", "/dev/zero", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
)
_REFUSED = """
    socket connect bind io_uring_setup  setsid setpgid unshare setns
    chown fchown lchown fchownat utime utimes futimesat utimensat truncate
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    chown32 fchown32 lchown32 truncate64 utimensat_time64
    ptrace process_vm_readv process_vm_writev pidfd_getfd pidfd_send_signal
    setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink
    add_key request_key keyctl bpf perf_event_open userfaultfd syslog
    inotify_add_watch fanotify_init
"""
_NEWER_CALLS = range(451, 512)  # such as fchmodat2. These numbers are alike on every CPU
_SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_SIGNAL_OWNER = {"fcntl": (8, 15), "ioctl": (0x8901, 0x8902)}  # F_SETOWN, FIOSETOWN and their kin
_FILE_FLAGS = (0x4008_6602, 0x401C_5820)  # FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR
_CHMOD = {"chmod": 1, "fchmod": 1, "fchmodat": 2}  # and which argument is the mode
_RECEIVE, _REPLY = 0xC050_2100, 0xC018_2101  # SECCOMP_IOCTL_NOTIF_RECV and _SEND
_INT = 0xFFFF_FFFF  # the kernel ignores the upper half of an int argument, and so must a rule
_SCOPED_ABI = 6  # Linux 6.12, whose Landlock keeps signals within the program


@dataclass(frozen=True)
class Confinement:
    """What a program may read, besides the folders of its own run."""

    readable: tuple[Path, ...]
    allowed: tuple[Path, ...] = ()  # by the user. Each also appears in its folder
    may_link: bool = False  # whether its command may run a linker, which must chmod its output
    is_compiler: bool = False  # so it runs no code of the student's, and may chmod to 700

    @contextmanager
    def applied(
        self, scratch: Path, reads: Iterable[Path], writes: Iterable[Path], largest_file: int
    ) -> Iterator[dict[str, Any]]:
        """Options for `Popen`. The files in `writes` can be filled, but not swapped for links."""
        import resource

        from landlockpy import AccessFS, Ruleset, Scope

        read = AccessFS.READ_FILE | AccessFS.EXECUTE
        write = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        for path in self.allowed:
            with suppress(FileExistsError):
                (scratch / path.name).symlink_to(path)
        with (
            Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules,
            _chmod_within(scratch) if self.may_link else nullcontext(lambda: False) as hand_over,
        ):
            for path in *self.readable, *self.allowed, *reads:
                with suppress(FileNotFoundError, PermissionError):
                    rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
            for path in Path(os.devnull), *writes:
                rules.allow_path(path, write)
            rules.allow_path(scratch, rules.handled_fs & ~AccessFS.MAKE_CHAR & ~AccessFS.MAKE_BLOCK)
            filters, libc = [_filter(False), _filter(True)], ctypes.CDLL(None)

            def enter() -> None:
                """Runs in the child, which by now leads a process group that it cannot leave."""
                os.umask(0o077)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                with suppress(ValueError):  # it is lower already
                    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
                with suppress(FileNotFoundError):
                    rules.allow_path("/proc/self", read | AccessFS.READ_DIR)
                rules.restrict()
                _drop_capabilities(libc)
                calls = filters[self.is_compiler or hand_over()]
                if rules.abi_version < _SCOPED_ABI:
                    _signal_only_itself(calls)
                calls.load()

            yield {"cwd": scratch, "env": _environment(scratch), "preexec_fn": enter}


@contextmanager
def _chmod_within(scratch: Path) -> Iterator[Callable[[], bool]]:
    """Landlock does not guard modes. A child calls this to have its chmods sent to us."""
    import pyseccomp as seccomp

    calls, library = seccomp.SyscallFilter(seccomp.ALLOW), ctypes.CDLL("libseccomp.so.2")
    ours, theirs = socket.socketpair()

    def hand_over() -> bool:
        with suppress(OSError):  # as under a container that listens itself: then chmod fails
            for call in _CHMOD:
                calls.add_rule(seccomp.NOTIFY, call)
            calls.load()
            listener = library.seccomp_notify_fd(ctypes.c_void_p(calls._filter))
            return bool(socket.send_fds(theirs, [b"."], [listener]))
        return False

    with ours:
        with theirs:
            yield hand_over
        for listener in socket.recv_fds(ours, 1, 1)[1]:
            threading.Thread(target=_answer_chmods, args=(listener, scratch), daemon=True).start()


def _answer_chmods(listener: int, scratch: Path) -> None:
    """Whichever file it names, those in its own folder become executable, and no others."""
    import fcntl

    waiting = select.poll()
    waiting.register(listener)
    while waiting.poll()[0][1] & select.POLLIN:  # until all its processes have ended
        with suppress(OSError):
            request = fcntl.ioctl(listener, _RECEIVE, bytes(80))
            for _, _, names, folder in os.fwalk(scratch):
                for name in names:
                    with suppress(OSError, ValueError, NotImplementedError):  # such as a link
                        os.chmod(name, 0o700, dir_fd=folder, follow_symlinks=False)
            fcntl.ioctl(listener, _REPLY, request[:8] + bytes(16))  # its id, and success
    os.close(listener)


def require_confinement() -> None:
    reason = None
    if sys.platform != "linux":
        reason = "that takes Linux"
    else:
        import landlockpy

        try:
            landlockpy.Ruleset().close()
            _filter(may_link=False)
        except OSError:
            reason = "it offers no Landlock, which came with Linux 5.13"
        except RuntimeError:
            reason = "libseccomp is not installed"
    if reason:
        advice = " runs them with all your rights"
        problem = f"this system cannot confine the programs, since {reason}: "
        raise InputError(problem, Setting("trust"), advice)


def readable_for(
    tools: Iterable[str], named: Iterable[Path], private: Iterable[Path]
) -> tuple[Path, ...]:
    """The system's files, those of the tools and the `named` ones, less any that are `private`."""
    prefixes = {Path(p) for p in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)}
    paths = {*named, *map(Path, _SYSTEM), Path(site.getuserbase(), "lib")}
    for found in filter(None, map(shutil.which, tools)):
        for path in Path(found).absolute(), Path(found).resolve():
            paths.add(path)
            prefixes.update(_prefixes(path))
    paths.update(path for name in _SETTINGS for path in Path("/etc").glob(name))
    for prefix in prefixes:
        names = ("bin", "lib") if prefix in (Path.home(), Path.home() / ".local") else _INSTALLED
        paths.update(path for name in names for path in prefix.glob(name))
        if (prefix / "shims").is_dir():
            paths.update(prefix / n for n in ("shims", "version", "versions", "installs"))
            paths.update(prefix / n for n in ("plugins", "pyenv.d", "rbenv.d"))
    return _without(paths, private)


def _without(paths: Iterable[Path], private: Iterable[Path]) -> tuple[Path, ...]:
    """Landlock can only allow, so a folder that holds something private is allowed in pieces."""
    hidden = {path.resolve() for path in (*private, Path(tempfile.gettempdir()))}
    above = {parent for path in hidden for parent in path.parents}

    def pieces(path: Path) -> Iterator[Path]:
        if path in above:
            yield from (p for c in path.iterdir() if not c.is_symlink() for p in pieces(c))
        elif path not in hidden:
            yield path

    real = {path.resolve() for path in paths if os.path.exists(path)}  # noqa: PTH110
    return tuple(sorted(p for path in real if real.isdisjoint(path.parents) for p in pieces(path)))


def _prefixes(tool: Path) -> Iterator[Path]:
    """Where it is installed, and for a virtual environment, where its Python is."""
    if tool.parent.name in ("bin", "shims"):
        yield tool.parent.parent
    with suppress(OSError, ValueError):
        settings = (tool.parent.parent / "pyvenv.cfg").read_text()
        yield from (Path(home).parent for home in re.findall("(?m)^home = (.*)", settings))


def _environment(scratch: Path) -> dict[str, str]:
    folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(scratch))
    path = os.pathsep.join(map(os.path.abspath, os.get_exec_path()))
    return folders | {"PATH": path, "LANG": "C.UTF-8", "PYTHONUSERBASE": site.getuserbase()}


@cache
def _filter(may_link: bool) -> Any:
    """What Landlock leaves open: sockets, other processes, and a file's mode, owner and times."""
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)

    def refuse(call: str, *conditions: Sequence[int]) -> None:
        arguments = (seccomp.Arg(*condition) for condition in conditions)
        calls.add_rule(seccomp.ERRNO(errno.EPERM), call, *arguments)

    for call in _REFUSED.split():
        refuse(call)
    for unknown in "openat2", *_NEWER_CALLS:  # the C library falls back on an older one
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), unknown)
    for call, mode in _CHMOD.items():
        refuse(call, *([(mode, seccomp.NE, 0o700)] if may_link else []))
    for call, flags in ("open", 1), ("openat", 2):  # before Linux 6.2, reading may truncate
        for access in os.O_RDONLY, os.O_ACCMODE:
            refuse(call, (flags, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, access | os.O_TRUNC))
    for call in "prlimit64", "sched_setaffinity":
        refuse(call, (0, seccomp.NE, 0))
    for request in _FILE_FLAGS:
        refuse("ioctl", (1, seccomp.MASKED_EQ, _INT, request))
    for call, requests in _SIGNAL_OWNER.items():
        for request in requests:
            refuse(call, (1, seccomp.MASKED_EQ, _INT, request))
    refuse("socketpair", (1, seccomp.MASKED_EQ, 0xE, 2))  # a datagram can go to any named socket
    return calls


def _signal_only_itself(calls: Any) -> None:
    import pyseccomp as seccomp

    for call in _SIGNALLING:
        calls.add_rule(seccomp.ERRNO(errno.EPERM), call, seccomp.Arg(0, seccomp.NE, os.getpid()))


def _drop_capabilities(libc: ctypes.CDLL) -> None:
    """Root keeps only its right to open files of any owner, where Landlock allows it."""
    header, sets = (ctypes.c_uint32 * 2)(0x2008_0522, 0), (ctypes.c_uint32 * 6)()
    failed = libc.capget(header, sets)
    kept = sets[1] & 0b10  # CAP_DAC_OVERRIDE, if it is in the permitted set
    if failed or libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise PermissionError("cannot drop capabilities")
