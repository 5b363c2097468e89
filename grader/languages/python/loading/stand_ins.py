"""What code may count on in Jupyter or plain Python, but a confined worker does not have."""

import os
import types
from collections.abc import Callable, Set
from typing import Any, Self

MAX_THREADS = 4  # well under the sandbox's limit, however many cores the machine has


class _Inert:
    """Any object of IPython's. It can be called or asked for attributes, and does nothing."""

    def __call__(self, *arguments: object, **keywords: object) -> Self:
        return self

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self


def _display(*values: object, **options: object) -> _Inert:
    for value in values:
        if not isinstance(value, _Inert):
            print(repr(value))
    return _Inert()


# The names that Jupyter defines for every cell, and for every module that a cell imports.
BUILTINS = {"display": _display, "get_ipython": _Inert()}


class IPythonModule(types.ModuleType):
    """Stands for `IPython` and its submodules, so a mark never depends on their being installed."""

    __all__ = ("HTML", "Image", "Latex", "Markdown", "Math", "clear_output", "display")

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "display" and self.__name__ == "IPython":
            return IPythonModule("IPython.display")
        return BUILTINS.get(name, _Inert())


def prepare_libraries(words: Set[str]) -> None:
    """Let the libraries that these identifiers name work without processes or files of code."""
    if "numba" in words:
        # Numba's own switch: the code runs as Python, with the same results and no time to compile.
        os.environ["NUMBA_DISABLE_JIT"] = "1"
    if "multiprocessing" in words:
        _use_threads_for_pools()
    if "ProcessPoolExecutor" in words:
        _use_threads_for_executors()


def _use_threads_for_pools() -> None:
    """Even a ThreadPool takes a lock that processes share, and the sandbox allows none."""
    import multiprocessing.pool
    import multiprocessing.queues
    import threading

    process_pool = multiprocessing.pool.Pool

    class Context:
        Lock = staticmethod(threading.Lock)

        def SimpleQueue(self) -> Any:
            return multiprocessing.queues.SimpleQueue(ctx=self)

    class ThreadPool(multiprocessing.pool.ThreadPool):
        def __init__(
            self,
            processes: int | None = None,
            initializer: Callable[..., object] | None = None,
            initargs: Any = (),
            *unused: object,
            **unused_keywords: object,
        ) -> None:
            threads = min(processes or MAX_THREADS, MAX_THREADS)
            start_pool: Any = process_pool.__init__
            start_pool(self, threads, initializer, initargs, context=Context())

    vars(multiprocessing.pool).update(ThreadPool=ThreadPool, Pool=ThreadPool)


def _use_threads_for_executors() -> None:
    import concurrent.futures

    def executor(
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Any = None,
        initargs: Any = (),
        **unused: object,
    ) -> concurrent.futures.Executor:
        threads = min(max_workers or MAX_THREADS, MAX_THREADS)
        return concurrent.futures.ThreadPoolExecutor(threads, "", initializer, initargs)

    vars(concurrent.futures)["ProcessPoolExecutor"] = executor
