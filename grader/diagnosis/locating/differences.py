"""How the shape of a student's value differs from that of the value which fixes the function."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.diagnosis.locating.versions import long_axes
from grader.model.comparisons import Close
from grader.model.finding import Finding

# Pairs of the student's values and the needed ones. The first axis counts the passes of a loop.
Pairs = list[tuple[np.ndarray, np.ndarray]]


def of_shape(pairs: Pairs) -> Finding | None:
    """The same numbers in another shape, or with one row, column or entry more or less.

    The first pair decides what is looked for, so its sizes should all differ.
    """
    yours, needed = pairs[0]
    if yours.shape[1:] == needed.shape[1:]:
        return None
    if yours.ndim == needed.ndim:
        for finding in _one_more_or_less(pairs):
            return finding
    if yours.ndim == 3 and all(_same(a.swapaxes(1, 2), b) for a, b in pairs if a.ndim == 3):
        return Finding("step-transposed")
    is_vector = len(long_axes(yours.shape[1:])) == 1
    if is_vector and all(_same(_flat(a), _flat(b)) for a, b in pairs):
        return Finding("step-vector-form")
    return None


def _one_more_or_less(pairs: Pairs) -> Iterator[Finding]:
    example = pairs[0][0]
    for axis in range(1, example.ndim):
        gap = example.shape[axis] - pairs[0][1].shape[axis]
        if abs(gap) != 1 or any(a.ndim != example.ndim or b.ndim != a.ndim for a, b in pairs):
            continue
        ordered = pairs if gap > 0 else [(needed, yours) for yours, needed in pairs]
        for end, index in (("first", 0), ("last", -1)):
            if all(_is_without(long, index, axis, short) for long, short in ordered):
                ones = all((long.take(index, axis) == 1).all() for long, _ in ordered)
                piece = _piece(ordered[0][0].shape[1:], axis)
                facts: dict[str, Any] = {"end": end, "piece": piece, "ones": ones}
                yield Finding("step-too-long" if gap > 0 else "step-too-short", facts)


def _is_without(long: np.ndarray, index: int, axis: int, short: np.ndarray) -> bool:
    return long.shape[axis] > 0 and _same(np.delete(long, index, axis), short)


def _piece(shape: tuple[int, ...], axis: int) -> str:
    if len(long_axes(shape)) <= 1:
        return "entry"
    return "row" if axis == 1 else "column"


def _flat(stack: np.ndarray) -> np.ndarray:
    return stack.reshape(len(stack), stack[0].size)


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    """On as many passes as both have. A single value stands for every pass."""
    if first.shape[1:] != second.shape[1:]:
        return False
    passes = min(len(first), len(second))
    return not first.size or Close().agree(first[:passes], second[:passes])
