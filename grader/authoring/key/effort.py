"""Tells a reference that is too slow to be run again for the sake of hints."""

import sys
from collections.abc import Callable
from typing import Any

MAX_CALLS = 4000  # of functions that are written in Python, also those of libraries


def is_slow(run: Callable[[], Any]) -> bool:
    """Calls are counted, and not seconds, so that every machine builds the same key."""
    calls = 0

    def count(*_: object) -> None:
        nonlocal calls
        calls += 1

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        run()
    finally:
        sys.settrace(previous)
    return calls > MAX_CALLS
