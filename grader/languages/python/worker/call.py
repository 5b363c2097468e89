"""One call of a student's function, turned into plain data."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.languages.python.worker import figure
from grader.languages.python.worker.capture import Console
from grader.languages.python.worker.tracebacks import Locator
from grader.model import plain
from grader.model.calls import MAX_TEXT, Outcome


def call(
    function: Callable[..., Any], stored: list[Any], draws: bool, console: Console, locator: Locator
) -> Outcome:
    arguments = [plain.revive(argument) for argument in stored]
    console.take()
    reseed()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            value = figure.drawn_by(function, arguments) if draws else function(*arguments)
            outcome = Outcome(value, changed=_changed(stored, arguments))
        except BaseException as error:
            outcome = Outcome(problem=locator.explain(error))
    outcome.printed = console.take()
    numeric = (str(w.message) for w in caught if issubclass(w.category, RuntimeWarning))
    outcome.warning = next(numeric, "")[:MAX_TEXT]
    return outcome


def reseed() -> None:
    """Start the global generators alike for the reference and the student, so runs repeat."""
    for name in ("random", "numpy.random"):
        if module := sys.modules.get(name):
            module.seed(0)


def _changed(before: list[Any], after: list[Any]) -> list[int]:
    return [
        position
        for position, (old, new) in enumerate(zip(before, after, strict=True))
        if isinstance(old, np.ndarray | list | dict)
        if plain.pack(old) != plain.pack(plain.flatten(new))
    ]
