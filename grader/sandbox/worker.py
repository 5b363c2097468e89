"""One living worker, as the grader sees it."""

import contextlib
import json
from collections.abc import Callable
from typing import IO, Any, NoReturn, TypeVar

from msgspec import Struct

from grader.errors import GradeError, UsageError
from grader.model import values
from grader.model.calls import Outcome, Problem
from grader.sandbox import channel
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import WorkerKilled
from grader.sandbox.settings import NOT_LINUX, Ready
from grader.sandbox.system import system
from grader.sandbox.watchdog import Watchdog

START_SECONDS = 120
SEND_SECONDS = 10
EXIT_SECONDS = 2  # from closing its pipe to having ended

T = TypeVar("T")


class WorkerDied(Exception):
    """The code in a worker ended it, or went past a limit. `outcome` says how."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class UnconfinedError(UsageError):
    """Student code must be confined, and cannot be. The one argument says why."""

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.args[0]}. It could read the solutions, "
            "and read or change your files. Grade on a Linux machine, or accept that with "
            "--no-sandbox."
        )


class Worker:
    """A new confined process. Starting one ends the launcher's previous worker."""

    def __init__(self, launcher: Launcher) -> None:
        self._process = launcher.start()
        self.is_closed = False
        self.folder = self._process.folder  # its scratch folder, which is its current one too
        self.watchdog = Watchdog(self._process.pid, self.folder)
        try:
            ready = self._wait_until_ready()
            self.unconfined = ready.unconfined  # why the kernel does not confine it, or empty
            if ready.error:
                raise UsageError(ready.error)
            if ready.unconfined and launcher.must_confine:
                raise UnconfinedError(ready.unconfined)
        except BaseException:
            self.close()
            raise

    def _wait_until_ready(self) -> Ready:
        if not self._process.says_ready:
            return Ready(unconfined=NOT_LINUX)
        try:
            return self.read(_read_ready, START_SECONDS)
        except WorkerDied:
            raise GradeError("A worker could not start. No student code had run.") from None

    def send(self, message: Struct) -> None:
        """Send a message to a worker that is written in Python."""
        self.write(channel.encode(message))

    def write(self, data: bytes) -> None:
        """Send bytes as they are, to a worker that has a protocol of its own."""
        self.watchdog.allow(SEND_SECONDS)
        with contextlib.suppress(OSError):  # if it has died, the next reply says how
            self._process.requests.write(data)
            self._process.requests.flush()

    def receive(self, kind: Any, seconds: float) -> Any:
        """The next message, which must be a `kind`. It raises as `read` does."""

        def decode(stream: IO[bytes]) -> Any:
            reply = channel.receive(stream, kind | Outcome, 2 * values.MAX_BYTES)
            if not isinstance(reply, kind) and not _is_timeout(reply):
                raise ValueError("another kind of message")
            return reply

        return self.read(decode, seconds)

    def read(self, decode: Callable[[IO[bytes]], T], seconds: float) -> T:
        """The next reply. `decode` raises EOFError at the end, and ValueError for nonsense.

        Raises WorkerDied with what happened instead, or WorkerKilled if that came from outside.
        """
        self.watchdog.allow(seconds)
        try:
            reply = decode(self._process.replies)
        except (EOFError, OSError):
            self._died(self._cause_of_death())
        except ValueError:
            self._died(Outcome(problem=self.watchdog.verdict or Problem("crash", "no valid reply")))
        self.watchdog.allow(float("inf"))
        if isinstance(reply, Outcome) and _is_timeout(reply):  # it says where it was stopped
            self._died(reply)
        if self.watchdog.verdict:
            self._died(Outcome(problem=self.watchdog.verdict))
        return reply

    def outcomes(self, count: int, next_outcome: Callable[[], Outcome]) -> list[Outcome]:
        """Those of so many calls. If the worker dies, its end stands for all the calls left."""
        outcomes: list[Outcome] = []
        try:
            for _ in range(count):
                outcomes.append(next_outcome())
        except WorkerDied as death:
            outcomes += [death.outcome] * (count - len(outcomes))
        return outcomes

    def _cause_of_death(self) -> Outcome:
        self.watchdog.stop()
        if self.watchdog.verdict:
            return Outcome(problem=self.watchdog.verdict)
        code = self._process.wait(EXIT_SECONDS)
        if code is None:
            return Outcome(problem=Problem("crash", "no valid reply"))
        if system.was_killed(code):
            self.close()
            raise WorkerKilled
        crash = system.crash_name(code)
        return Outcome(problem=Problem("crash", crash) if crash else Problem("exit", str(code)))

    def _died(self, outcome: Outcome) -> NoReturn:
        self.close()
        raise WorkerDied(outcome) from None

    def close(self) -> None:
        """End the process, unless it has been ended already."""
        if self.is_closed:
            return
        self.is_closed = True
        self.watchdog.stop()
        self._process.kill()
        for pipe in (self._process.requests, self._process.replies):
            with contextlib.suppress(OSError):
                pipe.close()


def _read_ready(stream: IO[bytes]) -> Ready:
    line = stream.readline()
    if not line:
        raise EOFError
    return Ready(*json.loads(line))


def _is_timeout(reply: Outcome) -> bool:
    return reply.problem is not None and reply.problem.kind == "timeout"
