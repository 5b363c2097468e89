"""Tells a reference that is too slow to be run again for the sake of hints."""

import sys
from collections.abc import Callable
from typing import Any

MAX_CALLS = 40_000  # of any function, Python's and NumPy's included


def is_slow(run: Callable[[], Any]) -> bool:
    """Calls are counted, and not seconds, so that every machine builds the same key."""
    calls = 0

    def count(_frame: object, event: str, _argument: object) -> None:
        nonlocal calls
        calls += event in ("call", "c_call")
        if calls > MAX_CALLS:
            sys.setprofile(previous)

    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        run()
    finally:
        sys.setprofile(previous)
    return calls > MAX_CALLS
