"""One living worker, as the judge sees it."""

import contextlib
import signal
from typing import Any

from msgspec import Struct

from grader.errors import GradeError
from grader.model import plain
from grader.model.calls import Outcome, Problem
from grader.sandbox import channel
from grader.sandbox.launcher import Launcher
from grader.sandbox.watchdog import Watchdog

START_SECONDS = 120


class WorkerDied(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Worker:
    def __init__(self, launcher: Launcher) -> None:
        self._process = launcher.start()
        self._code: int | None = None
        self.watchdog = Watchdog(self._process.pid, launcher.scratch)
        try:
            self.unconfined: str = self.receive(channel.Ready, START_SECONDS).unconfined
        except WorkerDied:
            raise GradeError("A worker could not start. No student code had run.") from None

    def send(self, message: Struct) -> None:
        self.watchdog.allow(10)
        with contextlib.suppress(OSError):  # if it has died, the next reply says how
            channel.send(self._process.requests, message)

    def receive(self, kind: Any, seconds: float) -> Any:
        """The next reply, which must be a `kind`. Raises WorkerDied with what happened instead."""
        self.watchdog.allow(seconds)
        try:
            reply = channel.receive(self._process.replies, kind | Outcome, 2 * plain.MAX_BYTES)
        except (EOFError, ValueError, OSError):
            reply = None
        self.watchdog.allow(float("inf"))
        stuck = isinstance(reply, Outcome) and reply.problem and reply.problem.kind == "timeout"
        if isinstance(reply, kind) and not stuck and not self.watchdog.verdict:
            return reply
        code = self.close()
        raise WorkerDied(reply if stuck else Outcome(problem=self.watchdog.verdict or _death(code)))

    def close(self) -> int:
        if self._code is None:
            self.watchdog.stop()
            self._code = self._process.end()
            for pipe in (self._process.requests, self._process.replies):
                with contextlib.suppress(OSError):
                    pipe.close()
        return self._code


def _death(code: int) -> Problem:
    if code >= 0:
        return Problem("exit", str(code))
    return Problem("crash", signal.strsignal(-code) or f"signal {-code}")
