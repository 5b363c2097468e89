"""One call of a student's function, turned into plain data."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

from grader.languages.python.worker import figure
from grader.languages.python.worker.capture import Console
from grader.languages.python.worker.tracebacks import Locator
from grader.model import codec, values
from grader.model.calls import MAX_TEXT, Outcome
from grader.model.kinds import Code


def call(
    function: Callable[..., Any],
    stored: list[Any],
    record_figure: bool,
    console: Console,
    locator: Locator,
) -> Outcome:
    try:
        arguments = [values.from_plain(argument) for argument in stored]
    except ModuleNotFoundError as error:  # such as pandas, for a DataFrame
        return Outcome(problem=locator.explain(error))
    console.take()
    reseed()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            if record_figure:
                outcome = Outcome(figure=figure.drawn_by(function, arguments))
            else:
                outcome = Outcome(function(*arguments))
            outcome.changed = changed_positions(stored, arguments)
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


def changed_positions(before: list[Any], after: list[Any]) -> list[int]:
    """The positions of the arguments that no longer hold what they were given."""
    positions = []
    for position, (old, new) in enumerate(zip(before, after, strict=True)):
        if isinstance(old, int | float | str) or any(type(v) is Code for v in values.inside(old)):
            continue
        if codec.pack(old) != codec.pack(values.to_plain(new)):
            positions.append(position)
    return positions
