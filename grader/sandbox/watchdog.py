"""Stops a worker that is out of time or takes too much of the machine."""

import contextlib
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from grader.model.calls import Problem
from grader.sandbox import scratch
from grader.sandbox.settings import MAX_MEMORY, MAX_THREADS
from grader.sandbox.system import system

if TYPE_CHECKING:
    import psutil

TICK = 0.05  # seconds between two looks at the worker
GRACE = 0.5  # seconds between the warning and the kill


class Watchdog:
    """Charges a worker for computing and for sleeping, but not for waiting its turn on a core."""

    def __init__(self, pid: int, folder: Path) -> None:
        self.spent = 0.0
        self.verdict: Problem | None = None  # why the worker was stopped
        self._pid = pid
        self._folder = folder
        self._deadline = float("inf")
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def allow(self, seconds: float) -> None:
        """Give the worker this much time from now."""
        self._deadline = self.spent + seconds

    def stop(self) -> None:
        """Stop watching. The worker is left as it is."""
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        if self._stopped.wait(TICK):
            return
        import psutil  # few workers live this long

        with contextlib.suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has ended
            process = psutil.Process(self._pid)
            self._watch(process)
            if self.verdict:
                self._end(process, self.verdict)

    def _watch(self, process: "psutil.Process") -> None:
        """Return when there is a verdict, or when told to stop."""
        computed = _cpu_seconds(process)
        while not self.verdict and not self._stopped.wait(TICK):
            with process.oneshot():
                before, computed = computed, _cpu_seconds(process)
                least = TICK / 100 if _waits_for_the_machine(process) else TICK
                self.spent += max(computed - before, least)
                self.verdict = self._excess(process)

    def _excess(self, process: "psutil.Process") -> Problem | None:
        if self.spent > self._deadline:
            return Problem("timeout")
        if process.memory_info().rss > 2 * MAX_MEMORY:  # where no resource limit stops it first
            return Problem("exception", type="MemoryError")
        if process.num_threads() > MAX_THREADS:
            return Problem("too-large", type="threads")
        if scratch.overfull(self._folder, self._pid):
            return Problem("too-large", type="disk")
        return None

    def _end(self, process: "psutil.Process", verdict: Problem) -> None:
        if verdict.kind == "timeout":
            system.warn_of_timeout(self._pid)  # it answers with the line that it is on
            if self._stopped.wait(GRACE):
                return
        children = process.children(recursive=True)
        process.kill()
        for child in children:  # they could keep its pipes open
            child.kill()


def _cpu_seconds(process: "psutil.Process") -> float:
    times = process.cpu_times()
    return times.user + times.system


def _waits_for_the_machine(process: "psutil.Process") -> bool:
    """Whether it would compute if a core and the disk were free. Only Linux says so."""
    return sys.platform == "linux" and process.status() in ("running", "disk-sleep")
