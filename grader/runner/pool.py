"""Executors that spread work over this machine or a Dask cluster, and leave nothing behind."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor

from grader.errors import UsageError


@contextlib.contextmanager
def local(jobs: int | None = None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many tasks it runs at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    jobs = jobs or cores or 1
    with ProcessPoolExecutor(jobs, initializer=_follow_parent) as pool:
        try:
            yield pool, jobs
        except BaseException:
            for process in multiprocessing.active_children():
                process.kill()
            raise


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
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask: install grade with its `dask` extra.") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise UsageError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
