"""Confinement on Linux: Landlock for files, seccomp for all else, and resource limits.

The rules are built once, in the warm process; each fork only has to apply them.
"""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import landlock
from landlock import FSAccess

from grader.sandbox import posix
from grader.sandbox.readable import Readable, readable
from grader.sandbox.settings import MAX_MEMORY, Settings

SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache
    /usr/share/fonts /usr/share/zoneinfo /etc/localtime /dev/urandom
"""

# Enough to compute, import, start threads and use files. Absent on purpose: processes, sockets,
# signals to anyone, file modes, owners and times (Landlock does not cover them), shared memory.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise mbind membarrier
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
"""
# What an `Executable` needs besides. It replaces the worker, so there is still only one process.
PROGRAM_SYSTEM_CALLS = "execve arch_prctl set_tid_address rt_sigtimedwait"

CLONE_FILES = 0x400
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("program", ctypes.c_char_p))


class Confinement:
    """As much confinement as this system allows; `missing` says what it does not."""

    def __init__(self, settings: Settings) -> None:
        self.missing = ""
        self.system_files = SYSTEM_FILES.split()
        self._settings = settings
        self._file_rules = None
        self._filter = None
        try:
            self._file_rules = _file_rules(settings, readable(settings, self.system_files))
        except (landlock.LandlockError, ValueError):  # the latter if the kernel is like "5.15.0+"
            self.missing = "this kernel does not offer Landlock"
        if self._file_rules and not settings.program and not self._libraries_stay_readable():
            self._file_rules = None
            self.missing = (
                "Landlock does not work on the drive that holds Python's packages, as with "
                "/mnt/c in WSL"
            )
        try:
            self._filter = _system_call_filter(settings)
        except (RuntimeError, OSError) as error:
            self.missing = f"seccomp is not available ({error})"

    def apply(self) -> None:
        """Confine this process. It cannot be undone."""
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        posix.lower_limit(resource.RLIMIT_AS, pages * resource.getpagesize() + MAX_MEMORY)
        posix.limit_files()
        posix.switch_user(self._settings)
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
        self._apply_file_rules()
        if self._filter:
            _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))

    def _apply_file_rules(self) -> None:
        if self._file_rules:
            ctypes.set_errno(0)  # the binding judges success by errno alone
            self._file_rules.apply()

    def _libraries_stay_readable(self) -> bool:
        """Try the rules in a fork. On some network drives they deny even what they allow."""
        pid = os.fork()
        if pid == 0:
            try:
                self._apply_file_rules()
                for module in (tempfile, landlock):  # one of Python's own, and one installed
                    os.close(os.open(str(module.__file__), os.O_RDONLY))
            except PermissionError:
                os._exit(errno.EACCES)
            finally:
                os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) != errno.EACCES


def _prctl(option: int, first: int, second: int = 0) -> None:
    zero = ctypes.c_ulong(0)
    if _libc.prctl(option, ctypes.c_ulong(first), ctypes.c_ulong(second), zero, zero):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _file_rules(settings: Settings, files: Readable) -> Any:
    reading = FSAccess.READ_FILE
    if settings.program:
        reading |= FSAccess.EXECUTE
    ctypes.set_errno(0)
    rules = landlock.Ruleset()
    for root in files.roots:
        if root.is_dir():
            rules.allow(root, rules=FSAccess.READ_DIR)
        rules.allow(*_around(root, files.secrets), rules=reading)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_SYM
    rules.allow(settings.scratch, rules=FSAccess.all() & ~(special | FSAccess.EXECUTE))
    return rules


def _around(path: Path, secrets: set[Path]) -> Iterator[Path]:
    """Paths that cover `path` but no secret inside it: Landlock can only allow."""
    if path in secrets or not path.exists():
        return
    inside = {secret for secret in secrets if secret.is_relative_to(path) and secret.exists()}
    if not inside:
        yield path
        return
    on_the_way = {secret.relative_to(path).parts[0] for secret in inside}
    for child in path.iterdir():
        if child.name in on_the_way:
            yield from _around(child, inside)
        elif not child.is_symlink():
            yield child


def _system_call_filter(settings: Settings) -> _Filter:
    import pyseccomp as seccomp  # raises RuntimeError without libseccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow_if(name: str, argument: int, *condition: int) -> None:
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(argument, *condition))

    names = SYSTEM_CALLS.split()
    if settings.program:
        names += PROGRAM_SYSTEM_CALLS.split()
    for name in names:
        rules.add_rule(seccomp.ALLOW, name)

    thread = CLONE_THREAD | CLONE_FILES  # so that the watchdog sees every open file
    allow_if("clone", 0, seccomp.MASKED_EQ, thread, thread)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back on clone
    allow_if("prlimit64", 2, seccomp.EQ, 0)  # read limits, never set them
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_DUPFD", "F_DUPFD_CLOEXEC"):
        allow_if("fcntl", 1, seccomp.EQ, getattr(fcntl, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow_if("ioctl", 1, seccomp.EQ, request)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate the file.
        allow_if(name, flags, seccomp.MASKED_EQ, os.O_TRUNC, 0)
        allow_if(name, flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_WRONLY)
        allow_if(name, flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_RDWR)

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read()
    return _Filter(len(program) // 8, program)
