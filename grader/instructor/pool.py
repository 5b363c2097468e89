"""Spreads work over this machine or a Dask cluster, and leaves no process behind."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from multiprocessing.sharedctypes import Synchronized
from typing import Any, TypeVar

from grader import __version__
from grader.errors import GradeError, UsageError

MAX_JOBS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more
SECONDS_WITHOUT_WORKERS = 15  # long enough for Dask to restart one

Task = TypeVar("Task")
Result = TypeVar("Result")


class Pool(ABC):
    """Runs batches of tasks. A task that kills its process costs only its own result."""

    executor: Executor
    width: int  # how many batches run at once
    death: type[Exception]  # what a future raises when its process has died

    def run(
        self, function: Callable[[list[Task]], list[Result]], batches: Iterable[list[Task]]
    ) -> Iterator[tuple[Task, Result | None]]:
        """Each task with its result, as they finish. It is None if the task kills its process."""
        running: dict[Future[list[Result]], list[Task]] = {}
        for batch in batches:
            running[self._submit(function, batch)] = batch
            while len(running) > 2 * self.width:  # only a few batches are ever in memory
                yield from self._collect(function, running)
        while running:
            yield from self._collect(function, running)

    def _collect(
        self,
        function: Callable[[list[Task]], list[Result]],
        running: dict[Future[list[Result]], list[Task]],
    ) -> Iterator[tuple[Task, Result | None]]:
        """Take at least one batch out of `running`."""
        suspects: list[Task] = []
        while running:
            for future in self._wait(running):
                batch = running.pop(future)
                try:
                    yield from zip(batch, future.result(), strict=True)
                except self.death:
                    suspects += batch
            if not suspects:
                return

        # Nothing else runs now, so a task that dies again is the cause.
        self._recover()
        for task in suspects:
            future = self._submit(function, [task])
            self._wait([future])
            try:
                yield task, future.result()[0]
            except self.death:
                self._recover()
                yield task, None

    def _submit(
        self, function: Callable[[list[Task]], list[Result]], batch: list[Task]
    ) -> Future[list[Result]]:
        try:
            return self.executor.submit(function, batch)
        except self.death as error:
            failed: Future[list[Result]] = Future()
            failed.set_exception(error)
            return failed

    def result(self, future: Future[Result]) -> Result:
        """Wait for work that was given to `executor` directly."""
        self._wait([future])
        return future.result()

    def _wait(self, futures: Iterable[Future[Result]]) -> set[Future[Result]]:
        return wait(futures, return_when=FIRST_COMPLETED).done

    @abstractmethod
    def _recover(self) -> None:
        """Get ready for more work after a process has died."""


class _Processes(Pool):
    death = BrokenExecutor

    def __init__(self, jobs: int | None) -> None:
        cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
        self.width = jobs or len(cores) or os.cpu_count() or 1
        if sys.platform == "win32":
            self.width = min(self.width, MAX_JOBS_ON_WINDOWS)
        self._cores = cores if self.width == len(cores) else []
        self._start()

    def _start(self) -> None:
        started = multiprocessing.Value("i", 0)
        self.executor = ProcessPoolExecutor(
            self.width, initializer=_set_up_process, initargs=(self._cores, started)
        )

    def _recover(self) -> None:
        self.executor.shutdown()
        self._start()


@contextlib.contextmanager
def processes(jobs: int | None = None) -> Iterator[Pool]:
    """A pool on this machine. By default it has one process for each core."""
    pool = _Processes(jobs)
    try:
        yield pool
    except BrokenExecutor:
        raise GradeError("A process was killed, perhaps for memory. Run this again.") from None
    except BaseException:
        for process in multiprocessing.active_children():
            process.kill()
        raise
    finally:
        pool.executor.shutdown()


def _set_up_process(cores: list[int], started: "Synchronized[int]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # This process and the workers that it starts take turns, so they are fastest on one core.
    if sys.platform == "linux" and cores:
        with started.get_lock(), contextlib.suppress(OSError):
            started.value += 1
            os.sched_setaffinity(0, [cores[started.value - 1]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


class _Cluster(Pool):
    def __init__(self, client: Any, death: type[Exception]) -> None:
        self._client = client
        self.death = death
        self.executor = client.get_executor(pure=False)
        self.width = sum(client.nthreads().values())

    def _wait(self, futures: Iterable[Future[Result]]) -> set[Future[Result]]:
        """Dask itself would wait for ever for new workers."""
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < SECONDS_WITHOUT_WORKERS:
            done = wait(futures, timeout=1, return_when=FIRST_COMPLETED).done
            if done:
                return done
            if self._client.status == "running" and self._client.nthreads():
                last_seen = time.monotonic()
        raise GradeError(
            f"The Dask cluster has had no workers for {SECONDS_WITHOUT_WORKERS} seconds. "
            "Start some, and run this again: it goes on where it stopped."
        )

    def _recover(self) -> None:
        """Dask restarts its own workers."""


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Pool]:
    """A pool on the workers of a Dask scheduler."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask: install grade with its `dask` extra.") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise UsageError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        try:
            versions = client.run(_version)
        except ImportError:
            raise UsageError(f"Install grade {__version__} on every Dask worker.") from None
        if not versions:
            raise UsageError(f"The Dask scheduler at {address} has no workers.")
        for worker, version in versions.items():
            if version != __version__:
                raise UsageError(f"Dask worker {worker} has grade {version}, not {__version__}.")
        try:
            yield _Cluster(client, KilledWorker)
        except (CancelledError, KilledWorker):
            raise GradeError("The Dask cluster lost some work. Run this again.") from None


def _version() -> str:
    return __version__
