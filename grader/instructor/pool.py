"""Executors that spread work over this machine or a Dask cluster, and leave nothing behind."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from multiprocessing.sharedctypes import Synchronized

from grader import __version__
from grader.errors import GradeError, UsageError


@contextlib.contextmanager
def local(jobs: int | None = None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many tasks it runs at once."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    jobs = jobs or len(cores) or os.cpu_count() or 1
    own_cores = cores if jobs == len(cores) else []
    started = multiprocessing.Value("i", 0)
    with ProcessPoolExecutor(jobs, initializer=_settle, initargs=(own_cores, started)) as pool:
        try:
            yield pool, jobs
        except BrokenExecutor:
            raise GradeError("A process was killed, perhaps for memory. Run this again.") from None
        except BaseException:
            for process in multiprocessing.active_children():
                process.kill()
            raise


def _settle(cores: list[int], started: "Synchronized[int]") -> None:
    """A judge and its workers take turns, so they are fastest on one core, undisturbed."""
    _follow_parent()
    if cores:
        with started.get_lock(), contextlib.suppress(OSError):
            started.value += 1
            os.sched_setaffinity(0, [cores[started.value - 1]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _follow_parent() -> None:
    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


@contextlib.contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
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
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (CancelledError, KilledWorker):
            raise GradeError("The Dask cluster lost some work. Run this again.") from None


def _version() -> str:
    return __version__
