"""Where the kernel cannot confine a worker, an audit hook refuses what the kernel would have.

It sees only what goes through Python's own functions. So it stops accidents and simple attempts,
but not code that sets out to get around it, such as with `ctypes`.
"""

import errno
import os
import sys
from pathlib import Path
from typing import Any

from grader.sandbox.readable import Readable

FORBIDDEN_EVENTS = """
    socket.__new__ socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo
    subprocess.Popen os.system os.exec os.spawn os.posix_spawn os.fork os.forkpty os.startfile
    os.kill os.killpg resource.setrlimit resource.prlimit
    os.link os.symlink os.chmod os.chown os.chflags os.utime os.setxattr os.removexattr
    _winapi.CreateProcess _winapi.OpenProcess _winapi.TerminateProcess _winapi.CreateFile
    _winapi.CreateNamedPipe _winapi.CreateJunction _winapi.CopyFile2
    winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue winreg.LoadKey
    winreg.SaveKey winreg.ConnectRegistry
"""
# For each event that changes files, how many of its first arguments are paths.
WRITING_EVENTS = {
    "os.mkdir": 1,
    "os.rmdir": 1,
    "os.remove": 1,
    "os.truncate": 1,
    "os.rename": 2,
    "sqlite3.connect": 1,
}
LISTING_EVENTS = ("os.listdir", "os.scandir")
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
WRITING_FLAGS |= getattr(os, "O_TEMPORARY", 0)  # on Windows, this deletes the file


def install(files: Readable, scratch: str) -> None:
    """Guard this process from now on. An audit hook cannot be removed."""
    sys.addaudithook(_Guard(files, scratch).check)


class _Guard:
    def __init__(self, files: Readable, scratch: str) -> None:
        self._forbidden = frozenset(FORBIDDEN_EVENTS.split())
        self._roots = {_real(path) for path in files.roots}
        self._secrets = {_real(path) for path in files.secrets}
        self._scratch = _real(scratch)
        self._null = _real(os.devnull)

    def check(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            self._check_path(path, writing=bool(flags & WRITING_FLAGS))
        elif event in LISTING_EVENTS:
            self._check_path(arguments[0] or ".", writing=False)
        elif event in WRITING_EVENTS:
            for path in arguments[: WRITING_EVENTS[event]]:
                self._check_path(path, writing=True)
        elif event in self._forbidden:
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    def _check_path(self, path: Any, writing: bool) -> None:
        if isinstance(path, int):  # a file that is already open
            return
        real = _real(path)
        if real == self._null or real.is_relative_to(self._scratch):
            return
        if not writing and self._may_read(real):
            return
        if not writing and not os.path.exists(path):  # noqa: PTH110 (it may be bytes)
            return  # it fails anyway, with the error that it would get on Linux
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))

    def _may_read(self, real: Path) -> bool:
        for place in (real, *real.parents):
            if place in self._secrets:
                return False
            if place in self._roots:
                return True
        return False


def _real(path: Any) -> Path:
    """One spelling for each file. macOS and Windows ignore case."""
    real = os.path.realpath(os.fsdecode(path))
    return Path(real if sys.platform == "linux" else real.casefold())
