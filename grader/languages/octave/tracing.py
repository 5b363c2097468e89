"""Turns the values that the probes noted into traces, and substitutions into values for them."""

from typing import Any

import numpy as np

from grader.model import traces
from grader.model.traces import MAX_NUMBERS, Recorded, Trace

MAX_RECORDED = 1000  # values in one call
MAX_EVALUATIONS = 20_000  # in a call with substitutions

Noted = list[tuple[int, Any]]  # positions of expressions, with their values, in order


def settings(record: bool, substitutions: bytes, returned: list[int]) -> dict[str, Any]:
    """The start of `grade_trace__`, which grade_probe__.m works with."""
    given = traces.unpack(substitutions)
    values = []
    for recorded in given.values():
        stack = recorded.stack() != 0 if recorded.kind == "bool" else recorded.stack()
        values.append([np.asarray(value) for value in stack])
    return {
        "record": record,
        "count": 0,
        "most": MAX_RECORDED if record else MAX_EVALUATIONS,
        "given_at": list(given),
        "given": values,
        "repeats": [recorded.count == 1 for recorded in given.values()],
        "returned": returned,
        "positions": [],  # these two get what is noted
        "values": [],
    }


def packed(calls: list[Noted]) -> list[bytes]:
    """A trace for each call. A value is a plain number only if it is 1 x 1 in all of them."""
    matrices: set[int] = set()
    for noted in calls:
        matrices.update(position for position, value in noted if isinstance(value, np.ndarray))

    found = []
    for noted in calls:
        by_position: dict[int, list[Any]] = {}
        for position, value in noted:
            by_position.setdefault(position, []).append(value)
        trace: Trace = {}
        for position, values in by_position.items():
            trace[position] = _recorded(values, position in matrices)
        found.append(traces.pack(trace))
    return found


def _recorded(values: list[Any], is_matrix: bool) -> Recorded:
    if not all(isinstance(value, float | bool | np.ndarray) for value in values):
        return Recorded(len(values))
    arrays = [np.atleast_2d(value) if is_matrix else np.asarray(value) for value in values]
    first = arrays[0]
    if any(each.shape != first.shape or np.iscomplexobj(each) for each in arrays):
        return Recorded(len(values))
    if first.ndim > 8 or len(arrays) * max([first.size, *first.shape]) > MAX_NUMBERS:
        return Recorded(len(values))
    return Recorded.of(np.array(arrays))
