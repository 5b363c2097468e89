"""For a function with many right results: what is judged is worked out from its result."""

from typing import Any

import numpy as np

from grader.languages.backend import Backend
from grader.model import values
from grader.model.key import Function
from grader.model.kinds import Code
from grader.model.numeric import SEQUENCES, numbers
from grader.scoring.route import Result, returned_values


def add(
    function: Function, cases: list[list[Any]], results: list[Result], backend: Backend
) -> None:
    """Put the properties among what was observed. One that cannot be worked out is None."""
    properties = function.properties
    assert properties
    asked, inputs = [], []
    for arguments, result in zip(cases, results, strict=True):
        if result.observed is None or result.outcome.problem:
            continue
        # The author's worker would run any `Code` that a student's function returned.
        if not values.holds(result.observed, Code):
            named = function.by_name(arguments)
            for name, value in result.observed.items():
                named[name] = _as_array(value, properties.dimensions.get(name))
            inputs.append([named[name] for name in properties.parameters])
            asked.append(result.observed)
    outcomes = backend.properties(function.name, inputs) if inputs else []
    for observed, outcome in zip(asked, outcomes, strict=True):
        found = [] if outcome.problem else returned_values(outcome.value, len(properties.gives))
        observed.update(zip(properties.gives, found, strict=False))


def _as_array(value: Any, dimensions: int | None) -> Any:
    """If the reference gives an array, so does the student: the container does not matter."""
    array = numbers(value)
    if array is None or dimensions is None:
        return value
    if isinstance(value, np.ndarray) or all(type(item) is int for item in _items(value)):
        array = np.asarray(value)  # whole numbers stay whole, so that they can be an index
    if array.ndim > dimensions:
        return np.atleast_1d(array.squeeze()) if dimensions else array.squeeze()
    return array


def _items(value: Any) -> Any:
    return value if isinstance(value, SEQUENCES) else [value]
