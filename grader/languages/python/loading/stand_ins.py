"""What code may count on in Jupyter or plain Python, but a confined worker does not have."""

import functools
import importlib
import os
import types
from collections.abc import Callable, Set
from typing import Any, Self

MAX_THREADS = 4  # well under the sandbox's limit, however many cores the machine has

_NUMBA_UFUNCS = ("vectorize", "guvectorize")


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
    if "numba" in words and not words.isdisjoint(_NUMBA_UFUNCS):
        _drop_cache_of_ufuncs()
    if "set_trace" in words:  # the worker decides what `breakpoint()` does
        vars(importlib.import_module("pdb"))["set_trace"] = breakpoint
    if "multiprocessing" in words:
        _use_threads_for_pools()
    if "ProcessPoolExecutor" in words:
        _use_threads_for_executors()


def _drop_cache_of_ufuncs() -> None:
    """These are compiled all the same, and Numba can cache only what it finds in a file."""
    try:
        numba = importlib.import_module("numba")
    except ImportError:
        return  # the student's own import will report it

    def without_cache(decorator: Any, /, *arguments: Any, **options: Any) -> Any:
        return decorator(*arguments, **(options | {"cache": False}))

    for name in _NUMBA_UFUNCS:
        setattr(numba, name, functools.partial(without_cache, getattr(numba, name)))


def _use_threads_for_pools() -> None:
    """Even a ThreadPool takes a lock that processes share, and the sandbox allows none."""
    import multiprocessing.pool
    import multiprocessing.queues
    import threading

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
            context: Any = Context()
            multiprocessing.pool.Pool.__init__(self, threads, initializer, initargs, None, context)

    vars(multiprocessing.pool)["ThreadPool"] = ThreadPool
    vars(multiprocessing)["Pool"] = ThreadPool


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
