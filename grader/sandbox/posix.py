"""What Linux and macOS share: processes, signals, accounts and resource limits."""

import contextlib
import os
import pwd
import resource
import signal
import subprocess
from collections.abc import Callable
from types import FrameType
from typing import Any

from grader.errors import UsageError
from grader.sandbox.settings import MAX_FILE_BYTES, MAX_OPEN_FILES, Settings

# In the grader's process


class Child(subprocess.Popen[bytes]):
    """A process in a session of its own. Ctrl-C reaches only the grader, which then cleans up."""

    def __init__(
        self, command: list[str], environment: dict[str, str], folder: str, **streams: Any
    ) -> None:
        super().__init__(command, env=environment, cwd=folder, start_new_session=True, **streams)

    def end(self) -> None:
        """Kill it, and whatever it has started."""
        with contextlib.suppress(ProcessLookupError, PermissionError):  # if it has ended
            os.killpg(self.pid, signal.SIGKILL)


def check_user(name: str) -> None:
    """Raises UsageError unless a worker can switch to the account with this name."""
    try:
        pwd.getpwnam(name)
    except KeyError:
        raise UsageError(f"GRADE_USER is {name!r}, but there is no such account.") from None
    if os.geteuid() != 0:
        raise UsageError(f"GRADE_USER is {name!r}, but only root can switch to another account.")


def warn_of_timeout(pid: int) -> None:
    """Make the worker call the handler that it gave to `on_timeout`."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGUSR1)


def was_killed(exit_code: int) -> bool:
    """Whether the signal that ended a process was one that other processes send."""
    return -exit_code in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


def crash_name(exit_code: int) -> str:
    """What ended a process. Empty if it called `exit`."""
    if exit_code >= 0:
        return ""
    return signal.strsignal(-exit_code) or f"signal {-exit_code}"


# In the worker's process


def on_timeout(handler: Callable[[FrameType | None], object]) -> None:
    """When time is up, call `handler` with the running frame. The worker is killed soon after."""
    signal.signal(signal.SIGUSR1, lambda _, frame: handler(frame))


def lower_limit(kind: int, value: int) -> None:
    """Set a resource limit for good, unless it is lower already."""
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))


def limit_files() -> None:
    """Limit the size of files and how many are open, and write no core dump."""
    lower_limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    lower_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    lower_limit(resource.RLIMIT_CORE, 0)


def switch_user(settings: Settings) -> None:
    """Become the account that GRADE_USER names, if it names one."""
    if settings.user:
        account = pwd.getpwnam(settings.user)
        os.chown(settings.scratch, account.pw_uid, account.pw_gid)
        os.setgroups([])
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
