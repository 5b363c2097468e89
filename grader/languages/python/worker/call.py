"""One call of a student's function, turned into plain data."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.languages.python.worker import figure
from grader.languages.python.worker.capture import Console
from grader.languages.python.worker.tracebacks import Locator
from grader.model import codec, values
from grader.model.calls import MAX_TEXT, Calls, Outcome
from grader.model.kinds import Code, Opaque


def call(
    function: Callable[..., Any],
    stored: list[Any],
    calls: Calls,
    console: Console,
    locator: Locator,
) -> Outcome:
    """`stored` are the arguments of one of the `calls`."""
    try:
        arguments = [values.from_plain(argument) for argument in stored]
    except ModuleNotFoundError as error:  # such as pandas, for a DataFrame
        return Outcome(problem=locator.explain(error))
    function = taking_keywords(function, calls.keywords)
    console.take()
    reseed()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            if calls.record_figure:
                outcome = Outcome(figure=figure.drawn_by(function, arguments))
            else:
                value = _without_excess(function(*arguments), calls.unjudged)
                outcome = Outcome(value, arguments=[arguments[n] for n in calls.read_back])
            outcome.changed = changed_positions(stored, arguments, calls.may_change)
        except BaseException as error:
            outcome = Outcome(problem=locator.explain(error))
    outcome.printed = console.take()
    numeric = (str(w.message) for w in caught if issubclass(w.category, RuntimeWarning))
    outcome.warning = next(numeric, "")[:MAX_TEXT]
    return outcome


def reseed(seed: int = 0) -> None:
    """Start the global generators alike for the reference and the student, so runs repeat."""
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(seed)


def taking_keywords(function: Callable[..., Any], keywords: dict[str, int]) -> Callable[..., Any]:
    """The function, to be called by position. It gets the arguments at these positions by name."""
    if not keywords:
        return function

    def by_position(*arguments: Any) -> Any:
        named = {}
        for name, position in keywords.items():
            # An `Opaque` stands for a default that is not data.
            if position < len(arguments) and not isinstance(arguments[position], Opaque):
                named[name] = arguments[position]
        return function(*arguments[: min(keywords.values())], **named)

    return by_position


def changed_positions(before: list[Any], after: list[Any], free: list[int]) -> list[int]:
    """The positions of the arguments that no longer hold what they were given, but for `free`."""
    positions = []
    for position, (old, new) in enumerate(zip(before, after, strict=True)):
        if position in free or isinstance(old, int | float | str) or _is_same_array(old, new):
            continue
        if values.holds(old, Code):
            continue
        now = codec.pack(values.to_plain(new))
        # A library may store the same object in another way than the key does.
        if now != codec.pack(old) and now != codec.pack(values.to_plain(values.from_plain(old))):
            positions.append(position)
    return positions


def _is_same_array(old: Any, new: Any) -> bool:
    """A quick answer for the commonest argument."""
    if type(old) is not np.ndarray or type(new) is not np.ndarray:
        return False
    return (old.dtype, old.shape) == (new.dtype, new.shape) and old.tobytes() == new.tobytes()


def _without_excess(value: Any, unjudged: list[int]) -> Any:
    """Returned values that are not judged may be anything, so they must not spoil the others."""
    if not unjudged or type(value) not in (tuple, list):
        return value
    items = list(value)
    for position in unjudged:
        if position < len(items):
            try:
                items[position] = values.to_plain(items[position])
            except Exception:  # too large, or the student's own `__array__` fails
                items[position] = Opaque(type(items[position]).__name__[:100])
    return type(value)(items)
