"""Narrows the default tolerance where it would accept the wrong whole number."""

from typing import Any

import numpy as np

from grader.model import values
from grader.model.comparisons import AnyComparison, Close, Exact

WIDEST_GAP = 0.25  # between a right result, perhaps computed with floats, and the whole number
LARGEST_WITH_ROUNDING = 10**14  # above this, a float's rounding error can be wider than that gap


def comparison_for(declared: AnyComparison, answers: list[Any]) -> AnyComparison:
    """The comparison for an observation that has these right answers, one for each case."""
    if declared != Close():
        return declared
    largest = _largest_whole_number(answers)
    if largest is None or largest * Close().rtol <= WIDEST_GAP:
        return declared
    if largest > LARGEST_WITH_ROUNDING:
        return Exact()
    return Close(rtol=WIDEST_GAP / largest)


def _largest_whole_number(answers: list[Any]) -> int | None:
    """None if the answers also hold numbers that are not of an integer type."""
    largest = 0
    for value in values.inside(answers):
        if isinstance(value, int):
            largest = max(largest, abs(value))
        elif isinstance(value, float | complex):
            return None
        elif isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iufc":
            if value.dtype.kind in "fc":
                return None
            largest = max(largest, int(np.abs(value).max(initial=0)))
    return largest
