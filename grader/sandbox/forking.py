"""Gets each worker as a fork of a warm process, which has already imported the libraries.

The grader and the warm process (`server.py`) take turns on a socket:

    the libraries, with two pipes  ->  the pid of a new worker, which may be wanted only later
    b"wait SECONDS"                ->  its exit code, or b"running"
    b"kill"                        ->  no answer
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

from grader.errors import GradeError
from grader.sandbox import environment
from grader.sandbox.process import Process, WorkerKilled
from grader.sandbox.settings import Settings
from grader.sandbox.system import system


class _Order(NamedTuple):
    """A worker that the warm process has been asked for, and our ends of its pipes."""

    libraries: list[str]
    requests: int
    replies: int

    def close(self) -> None:
        os.close(self.requests)
        os.close(self.replies)


class Forker:
    """The grader's side of the warm process."""

    def __init__(self, module: str, settings: Settings) -> None:
        self._module = module
        self._settings = settings
        self._current: Process | None = None
        self._ahead: _Order | None = None
        self._start_warm_process()

    def _start_warm_process(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._warm = system.Child(
                environment.python_command(self._module, self._settings),
                environment.variables(self._settings),
                self._settings.scratch,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
            )

    def close(self) -> None:
        """End the warm process."""
        self._warm.end()  # its worker dies with it
        self._warm.wait()
        self._control.close()
        if self._ahead:
            self._ahead.close()
            self._ahead = None

    def start_ahead(self, libraries: list[str]) -> None:
        """Ask for the next worker, and do not wait for it."""
        if not self._ahead:
            self._ahead = self._order(libraries, has_time=True)

    def start(self, libraries: list[str]) -> Process:
        """A new worker with these libraries imported. The previous one is killed."""
        ahead, self._ahead = self._ahead, None
        if ahead:
            process = self._receive(ahead)
            if process and ahead.libraries == libraries and self._warm.poll() is None:
                return process
            if process:
                process.requests.close()
                process.replies.close()
        process = self._receive(self._order(libraries, has_time=False))
        if process:
            return process
        if system.was_killed(self._warm.wait()):
            raise WorkerKilled
        raise GradeError("The process that starts workers has failed. No student code had run.")

    def _order(self, libraries: list[str], has_time: bool) -> _Order:
        if self._current:
            self._current.kill()
        if self._warm.poll() is not None:
            self._control.close()
            self._start_warm_process()

        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        self.tell(json.dumps([libraries, has_time]).encode(), [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        return _Order(libraries, requests, replies)

    def _receive(self, order: _Order) -> Process | None:
        """None if the warm process has died."""
        pid = self.answer()
        if not pid:
            order.close()
            return None
        folder = Path(self._settings.scratch)
        self._current = _Fork(self, int(pid), folder, order.requests, order.replies)
        return self._current

    def tell(self, request: bytes, pipes: list[int]) -> None:
        """Send a request, and do not wait for an answer."""
        with contextlib.suppress(OSError):  # the next answer will be missing
            socket.send_fds(self._control, [request], pipes)

    def answer(self) -> bytes:
        """The warm process's next answer. It is empty if that process has died."""
        try:
            return self._control.recv(32)
        except OSError:
            return b""


class _Fork(Process):
    def __init__(self, forker: Forker, pid: int, folder: Path, requests: int, replies: int) -> None:
        self.pid = pid
        self.folder = folder
        self.requests = os.fdopen(requests, "wb")
        self.replies = os.fdopen(replies, "rb")
        self._forker = forker
        self._killed = False

    def wait(self, seconds: float) -> int | None:
        if self._killed:
            raise GradeError("A worker was used after the next one had started.")
        self._forker.tell(b"wait %f" % seconds, [])
        answer = self._forker.answer()
        if answer == b"running":
            return None
        if not answer:  # the warm process was killed, and its worker with it
            return -signal.SIGKILL
        return int(answer)

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            self._forker.tell(b"kill", [])
