"""Stops a worker that is out of time or takes too much of the machine."""

import contextlib
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from grader.model.calls import Problem
from grader.sandbox import scratch
from grader.sandbox.settings import MAX_MEMORY, MAX_THREADS

TICK = 0.05
GRACE = 5  # ticks between the warning and the kill


class Watchdog:
    """Charges a worker for computing and for sleeping, but not for waiting its turn on a core."""

    def __init__(self, pid: int, folder: Path) -> None:
        self.spent = 0.0
        self.verdict: Problem | None = None
        self._pid, self._folder = pid, folder
        self._deadline = float("inf")
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def allow(self, seconds: float) -> None:
        self._deadline = self.spent + seconds

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        if self._done.wait(TICK):
            return
        import psutil  # few workers live this long

        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._pid)
            used = sum(process.cpu_times()[:2])
            while not self.verdict:
                if self._done.wait(TICK):
                    return
                with process.oneshot():
                    before, used = used, sum(process.cpu_times()[:2])
                    queued = sys.platform == "linux" and process.status() in (
                        psutil.STATUS_RUNNING,
                        psutil.STATUS_DISK_SLEEP,
                    )
                    self.spent += max(used - before, TICK / 100 if queued else TICK)
                    self.verdict = self._excess(process)
            if self.verdict.kind == "timeout" and sys.platform != "win32":
                process.send_signal(signal.SIGUSR1)  # it answers with the line that it is on
                if self._done.wait(GRACE * TICK):
                    return
            for member in [*process.children(recursive=True), process]:
                member.kill()

    def _excess(self, process: Any) -> Problem | None:
        if self.spent > self._deadline:
            return Problem("timeout")
        if process.memory_info().rss > 2 * MAX_MEMORY:  # where no resource limit stops it first
            return Problem("exception", type="MemoryError")
        if process.num_threads() > MAX_THREADS:
            return Problem("too-large", f"more than {MAX_THREADS} threads")
        if scratch.overfull(self._folder):
            limits = f"{scratch.MAX_FILES} files or {scratch.MAX_BYTES >> 20} MB"
            return Problem("too-large", f"more than {limits} on disk")
        return None
