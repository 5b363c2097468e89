"""Finds the line on which a function changes one of its arguments."""

import contextlib
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from grader.languages.python.worker.call import changed_positions, taking_keywords
from grader.languages.python.worker.tracebacks import Locator
from grader.model import values
from grader.model.calls import Calls, Place

MAX_LINES = 2000


class _Stop(BaseException):
    """Not an Exception, so that the student's `except` cannot swallow it."""


def first_change(
    function: Callable[..., Any], stored: list[Any], calls: Calls, locator: Locator
) -> Place | None:
    """Run the function line by line, until an argument differs from what it was."""
    arguments = [values.from_plain(argument) for argument in stored]
    lines: list[Place] = []
    culprit = None

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal culprit
        cell = locator.cells.get(frame.f_code.co_filename)
        if not cell:
            return None
        if lines and changed_positions(stored, arguments, calls.may_change):
            culprit = lines[-1]
        if culprit or len(lines) > MAX_LINES:
            raise _Stop
        if event == "line":
            lines.append(cell.place(frame.f_lineno))
        return watch

    sys.settrace(watch)
    with contextlib.suppress(BaseException):
        taking_keywords(function, calls.keywords)(*arguments)
    sys.settrace(None)
    return culprit
