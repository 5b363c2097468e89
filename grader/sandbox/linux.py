"""Confinement on Linux: Landlock for files, seccomp for all else, and resource limits.

The rules are built once, in the warm process; each fork only has to apply them.
"""

import ctypes
import errno
import fcntl
import os
import pwd
import resource
import signal
import sys
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import landlock
from landlock import FSAccess

from grader.sandbox.settings import MAX_MEMORY, Settings

SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom"),
)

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
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 1, 22, 38, 2

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("program", ctypes.c_char_p))


class Confinement:
    """As much confinement as this system allows; `missing` says what it does not."""

    def __init__(self, settings: Settings) -> None:
        self.missing = ""
        self._files = self._filter = None
        self._user = pwd.getpwnam(settings.user) if settings.user else None
        if self._user:
            os.chown(settings.scratch, self._user.pw_uid, self._user.pw_gid)
        try:
            self._files = _file_rules(settings)
        except (landlock.LandlockError, ValueError):  # the latter if the kernel is like "5.15.0+"
            self.missing = "this kernel does not offer Landlock"
        try:
            self._filter = _system_call_filter()
        except (RuntimeError, OSError) as error:
            self.missing = f"seccomp is not available ({error})"

    def apply(self) -> None:
        mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, mapped + MAX_MEMORY)
        _limit(resource.RLIMIT_FSIZE, 16 * 2**20)
        _limit(resource.RLIMIT_NOFILE, 64)
        _limit(resource.RLIMIT_CORE, 0)
        if self._user:
            os.setgroups([])
            os.setgid(self._user.pw_gid)
            os.setuid(self._user.pw_uid)
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
        if self._files:
            ctypes.set_errno(0)  # the binding judges success by errno alone
            self._files.apply()
        if self._filter:
            _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _file_rules(settings: Settings) -> Any:
    libraries = {Path(entry).resolve() for entry in sys.path}
    secrets = {Path(path) for path in settings.secrets}
    secrets |= {folder / "grader" for folder in libraries}  # it holds the bundled course
    roots = libraries | {Path(p).resolve() for p in (*SYSTEM_FILES, f"{sys.base_prefix}/lib")}

    ctypes.set_errno(0)
    rules = landlock.Ruleset()
    for root in roots - secrets:
        if root.is_dir():
            rules.allow(root, rules=FSAccess.READ_DIR)
        rules.allow(*_around(root, secrets), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_SYM
    rules.allow(settings.scratch, rules=FSAccess.all() & ~(special | FSAccess.EXECUTE))
    return rules


def _around(path: Path, secrets: set[Path]) -> Iterator[Path]:
    """Paths that cover `path` but no secret inside it: Landlock can only allow."""
    inside = {secret for secret in secrets if secret.is_relative_to(path) and secret.exists()}
    if not inside:
        if path.exists():
            yield path
    elif path not in inside:
        for child in path.iterdir():
            if any(str(secret).startswith(str(child)) for secret in inside):
                yield from _around(child, inside)
            elif not child.is_symlink():
                yield child


def _system_call_filter() -> _Filter:
    import pyseccomp as seccomp  # raises RuntimeError without libseccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *condition: int) -> None:
        rules.add_rule(seccomp.ALLOW, name, *([seccomp.Arg(*condition)] if condition else []))

    for name in SYSTEM_CALLS.split():
        allow(name)
    allow("clone", 0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back on clone
    allow("prlimit64", 2, seccomp.EQ, 0)  # read limits, never set them
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", 1, seccomp.EQ, command)
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", 1, seccomp.EQ, request)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate the file.
        allow(name, flags, seccomp.MASKED_EQ, os.O_TRUNC, 0)
        allow(name, flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_WRONLY)
        allow(name, flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_RDWR)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read()
    return _Filter(len(program) // 8, program)
