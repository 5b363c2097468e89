"""Windows: a job object limits a worker and ends it with the grader. `guard` does the rest."""

import ctypes
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from ctypes import wintypes
from types import FrameType
from typing import Any

from grader.errors import UsageError
from grader.sandbox.settings import MAX_MEMORY, NOT_LINUX, Settings

assert sys.platform == "win32"

JOB_OBJECT_LIMIT_ACTIVE_PROCESS = 0x8
JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x100
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # and show no dialog
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
PROCESS_TERMINATE = 0x1
PROCESS_SET_QUOTA = 0x100
EVENT_MODIFY_STATE = 0x2
SEM_FAILCRITICALERRORS = 0x1
SEM_NOGPFAULTERRORBOX = 0x2
INFINITE = 0xFFFFFFFF

# An exit code with both top bits set is the exception that ended the process.
FIRST_CRASH_CODE = 0xC0000000
CRASH_NAMES = {
    0xC0000005: "Access violation",
    0xC000001D: "Illegal instruction",
    0xC0000094: "Integer division by zero",
    0xC00000FD: "Stack overflow",
    0xC0000374: "Heap corruption",
    0xC0000409: "Aborted",
}

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_kernel.OpenProcess.restype = wintypes.HANDLE
_kernel.CreateEventW.restype = wintypes.HANDLE
_kernel.OpenEventW.restype = wintypes.HANDLE


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("PerProcessUserTimeLimit", wintypes.LARGE_INTEGER),
        ("PerJobUserTimeLimit", wintypes.LARGE_INTEGER),
        ("LimitFlags", wintypes.DWORD),
        ("MinimumWorkingSetSize", ctypes.c_size_t),
        ("MaximumWorkingSetSize", ctypes.c_size_t),
        ("ActiveProcessLimit", wintypes.DWORD),
        ("Affinity", ctypes.c_size_t),
        ("PriorityClass", wintypes.DWORD),
        ("SchedulingClass", wintypes.DWORD),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("BasicLimitInformation", _BasicLimits),
        ("IoInfo", ctypes.c_ulonglong * 6),
        ("ProcessMemoryLimit", ctypes.c_size_t),
        ("JobMemoryLimit", ctypes.c_size_t),
        ("PeakProcessMemoryUsed", ctypes.c_size_t),
        ("PeakJobMemoryUsed", ctypes.c_size_t),
    )


def _checked(result: int | None) -> wintypes.HANDLE:
    """A call's result as a handle. Raises OSError if the call failed."""
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return wintypes.HANDLE(result)


def _timeout_event(pid: int) -> str:
    return f"grade-timeout-{pid}"


# In the grader's process


class Child(subprocess.Popen[bytes]):
    """A process in a job of its own. Ctrl-C reaches only the grader, which then cleans up."""

    def __init__(
        self, command: list[str], environment: dict[str, str], folder: str, **streams: Any
    ) -> None:
        if command[0] == sys.executable and sys.prefix != sys.base_prefix:
            # The python.exe of a virtual environment only starts the real one, which is the process
            # to watch. So start the real one directly, as `multiprocessing` does.
            command = [getattr(sys, "_base_executable"), *command[1:]]  # noqa: B009
            environment = environment | {"__PYVENV_LAUNCHER__": sys.executable}
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        super().__init__(command, env=environment, cwd=folder, creationflags=flags, **streams)
        self._job = _new_job()
        process = _checked(_kernel.OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, 0, self.pid))
        # This fails if the process has ended, or a job that it is already in forbids another.
        # The watchdog's limits still hold then.
        _kernel.AssignProcessToJobObject(self._job, process)
        _kernel.CloseHandle(process)

    def end(self) -> None:
        """Kill it, and whatever it has started. Call this once."""
        self.kill()
        _kernel.CloseHandle(self._job)


def _new_job() -> wintypes.HANDLE:
    limits = _ExtendedLimits()
    limits.ProcessMemoryLimit = 2 * MAX_MEMORY  # with room for the libraries
    limits.BasicLimitInformation.ActiveProcessLimit = 4  # imports may run a command such as `ver`
    limits.BasicLimitInformation.LimitFlags = (
        JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_PROCESS_MEMORY
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    )
    job = _checked(_kernel.CreateJobObjectW(None, None))
    _checked(
        _kernel.SetInformationJobObject(
            job, JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
    )
    return job


def check_user(name: str) -> None:
    """Raises UsageError, because a worker cannot switch accounts here."""
    raise UsageError(f"GRADE_USER is {name!r}, but it does not work on Windows. Remove it.")


def warn_of_timeout(pid: int) -> None:
    """Make the worker call the handler that it gave to `on_timeout`, if it gave one."""
    event = wintypes.HANDLE(_kernel.OpenEventW(EVENT_MODIFY_STATE, 0, _timeout_event(pid)))
    if event:
        _kernel.SetEvent(event)
        _kernel.CloseHandle(event)


def was_killed(exit_code: int) -> bool:
    """Windows does not say: whoever kills a process chooses its exit code."""
    return False


def crash_name(exit_code: int) -> str:
    """What ended a process. Empty if it called `exit`."""
    if not FIRST_CRASH_CODE <= exit_code < FIRST_CRASH_CODE + 2**28:
        return ""
    return CRASH_NAMES.get(exit_code, f"exception {exit_code:#x}")


# In the worker's process


def on_timeout(handler: Callable[[FrameType | None], object]) -> None:
    """When time is up, call `handler` with the running frame. The worker is killed soon after."""
    event = _checked(_kernel.CreateEventW(None, 0, 0, _timeout_event(os.getpid())))
    running_thread = threading.get_ident()

    def wait() -> None:
        _kernel.WaitForSingleObject(event, wintypes.DWORD(INFINITE))
        handler(sys._current_frames().get(running_thread))

    threading.Thread(target=wait, daemon=True).start()


class Confinement:
    """It has the same members as the class for Linux."""

    missing = NOT_LINUX

    def __init__(self, settings: Settings) -> None:
        self.system_files = [os.environ["SYSTEMROOT"], sys.prefix, sys.base_prefix]

    def apply(self) -> None:
        """The limits are those of the job that the grader has put this process in."""
        _kernel.SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX)  # a crash just ends it
