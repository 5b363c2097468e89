"""Starts workers, one at a time. It imports nothing heavy, so that it can start first."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from grader.errors import GradeError
from grader.sandbox import scratch
from grader.sandbox.settings import Settings

# All that a worker inherits: what Python and its libraries need in order to start.
INHERITED = (
    *("HOME", "USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "XDG_CACHE_HOME", "PATH"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "MPLCONFIGDIR"),
    *("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


class Process(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]  # kills it and returns its exit code


class Launcher:
    """On Linux it forks workers from a warm process; elsewhere each is a new interpreter."""

    def __init__(
        self, program: str, secrets: Iterable[Path], libraries: Iterable[str] = ()
    ) -> None:
        """`program` is the module to run. It must call `grader.sandbox.server.run`."""
        self._program = program
        self.libraries = set(libraries)
        self.scratch = Path(tempfile.mkdtemp(prefix="grade-")).resolve()
        self._secrets = [str(path.resolve()) for path in (*secrets, Path.home())]
        self._warm_process, self._used = None, False
        if sys.platform == "linux" and os.environ.get("GRADE_START_METHOD") != "spawn":
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._warm_process = self._python(
                    fork=True, stdin=theirs, stdout=subprocess.DEVNULL
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._warm_process:
            self._warm_process.kill()  # its worker dies with it
            self._warm_process.wait()
            self._control.close()
        with contextlib.suppress(FileNotFoundError):
            scratch.empty(self.scratch)
            self.scratch.rmdir()

    def start(self) -> Process:
        if self._used:  # until then, the warm process may be starting, with files of its own there
            scratch.empty(self.scratch)
        self._used = True
        return self._fork() if self._warm_process else self._spawn()

    def _fork(self) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        pid = self._ask(json.dumps(sorted(self.libraries)), [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Process(pid, *pipes, end=lambda: self._ask("!", []))

    def _ask(self, request: str, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [request.encode()], descriptors)
            return int(self._control.recv(32))
        except (OSError, ValueError):
            raise GradeError("The process that starts workers has died.") from None

    def _spawn(self) -> Process:
        child = self._python(fork=False, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            return child.wait()

        return Process(child.pid, child.stdin, child.stdout, end)

    def _python(self, fork: bool, **streams: Any) -> "subprocess.Popen[bytes]":
        user = os.environ.get("GRADE_USER", "")
        settings = Settings(fork, str(self.scratch), self._secrets, user, sorted(self.libraries))
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= dict.fromkeys(ONE_THREAD, "1")
        environment |= dict.fromkeys(("TMPDIR", "TEMP"), str(self.scratch))
        environment |= {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", self._program, json.dumps(settings)],
            env=environment,
            cwd=self.scratch,
            start_new_session=True,  # Ctrl-C is for the judge, which then cleans up
            **streams,
        )
