"""Limits what a reference may cost when it is run again for the sake of hints."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

MAX_CALLS = 4000  # of functions that are written in Python, also those of libraries
MAX_LINES = 20_000

T = TypeVar("T")


def is_slow(run: Callable[[], Any]) -> bool:
    """Calls are counted, and not seconds, so that every machine builds the same key."""
    calls = 0

    def count(*_: object) -> None:
        nonlocal calls
        calls += 1

    _traced(run, count)
    return calls > MAX_CALLS


def briefly(run: Callable[[], T]) -> T:
    """Raises TimeoutError after many lines: an input that no author drew may hang the code."""
    lines = 0

    def count(*_: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > MAX_LINES:
            raise TimeoutError
        return count

    return _traced(run, count)


def _traced(run: Callable[[], T], hook: Callable[..., Any]) -> T:
    previous = sys.gettrace()
    sys.settrace(hook)
    try:
        return run()
    finally:
        sys.settrace(previous)
