"""A right value in the form that one of the student's expressions needs.

The student's matrix may be the transpose of the reference's, a vector may be a column, and a loop
may work out row by row what the reference has all at once.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from grader.model.comparisons import Close
from grader.model.traces import Recorded

MAX_AXES = 3  # of a value whose axes are tried in every order

ByCase = dict[int, Recorded]  # by case. A case is missing if there was no value on it.


@dataclass(eq=False)
class RightValue:
    """A step of the reference, an argument or an answer."""

    name: str
    arrays: dict[int, np.ndarray]  # by case. The passes of a loop are along a first axis.
    is_given: bool = False  # an argument or a size
    repeats: bool = False  # the reference has it in a loop

    @classmethod
    def from_series(cls, name: str, series: ByCase) -> "RightValue":
        """From the values that the key recorded for a step."""
        repeated = any(value.count > 1 for value in series.values())
        arrays = {}
        for case, value in series.items():
            stack = value.stack().astype(value.kind, copy=False)
            arrays[case] = stack if repeated else stack[0, ...]
        return cls(name, arrays, repeats=repeated)

    @cached_property
    def content(self) -> object:
        """Equal, nearly always, for two ways to work out the same value."""
        rounded = []
        for case in sorted(self.arrays):
            array = self.arrays[case]
            rounded.append((array.shape, (array.astype(np.float32) + 0.0).tobytes()))
        return tuple(rounded)


@dataclass(eq=False)
class OwnValue:
    """What one of the student's expressions gave."""

    position: int
    series: ByCase
    example: Recorded  # on the case that is tried first
    repeats: bool  # it is in a loop, or its function is called from one

    @property
    def lengths(self) -> tuple[int, ...]:
        """Its shape on the first case, without axes of length 1."""
        return long_axes(self.example.shape or ())


@dataclass(eq=False)
class Version:
    """One way to put a right value in place of an expression."""

    own: OwnValue
    right: RightValue
    axes: tuple[int, ...]
    keeps_shape: bool  # the expression's own shape is taken to be right
    negated: bool = False
    is_cut: bool = False  # the right value has a first axis for the passes already

    def on(self, case: int) -> Recorded | None:
        """The value to substitute on a case, if it is known there."""
        array = self.right.arrays.get(case)
        if array is not None and self.is_cut:
            return Recorded.of(array)
        if array is None:
            return None
        if array.ndim == len(self.axes):  # cases may mix numbers, vectors and matrices
            array = array.transpose(self.axes)
        if self.negated:
            array = -1 * array
        own = self.own.series.get(case)
        if self.keeps_shape and own and own.shape is not None and own.size == array.size:
            return Recorded.of(array.reshape(own.count, *own.shape))
        has_lower_rank = self.right.repeats and 0 < array.ndim <= len(self.own.lengths)
        stack = array if self.own.repeats and has_lower_rank else _cut(array, self.own)
        return Recorded.of(stack) if len(stack) else None


def versions(own: OwnValue, right: RightValue, case: int) -> Iterator[Version]:
    """The right value with its axes in each order. `case` is that of the example."""
    array = right.arrays[case]
    orders = [tuple(range(array.ndim))]
    if len(long_axes(array.shape)) > 1 and array.ndim <= MAX_AXES:
        orders = list(permutations(range(array.ndim)))
    for axes in orders:
        shape = tuple(array.shape[axis] for axis in axes)
        yield Version(own, right, axes, _has_shape(own, shape))


def equal(own: Recorded | None, other: Recorded | None) -> bool:
    """Whether the values agree, as far as both loops went. One value stands for every pass."""
    if not own or not other or own.shape is None or other.shape is None:
        return False
    if own.data == other.data:
        return own.shape == other.shape or long_axes(own.shape) == long_axes(other.shape)
    if long_axes(own.shape) != long_axes(other.shape) or not own.size:
        return False
    mine = np.frombuffer(own.data).reshape(own.count, -1)
    theirs = np.frombuffer(other.data).reshape(other.count, -1)
    if other.count > 1 and own.count > other.count:
        return False
    return Close().agree(mine, theirs[: own.count])


def magnitude(array: np.ndarray) -> float:
    """The same for a value in any shape, order or sign."""
    return float(np.abs(array, dtype=float).sum() / max(array.size, 1))


def long_axes(shape: tuple[int, ...]) -> tuple[int, ...]:
    """A shape without its axes of length 1."""
    return tuple(length for length in shape if length != 1)


def _has_shape(own: OwnValue, shape: tuple[int, ...]) -> bool:
    """Whether an array of this shape holds what the expression gives, once or pass by pass."""
    lengths, mine = long_axes(shape), own.lengths
    if lengths == mine:
        return True
    if own.repeats:
        return len(lengths) > len(mine) and lengths[len(lengths) - len(mine) :] == mine
    return mine == (math.prod(shape),)  # a matrix that is unrolled


def _cut(array: np.ndarray, own: OwnValue) -> np.ndarray:
    """An array as the values of successive passes, each a row or a column like the student's."""
    rank = len(own.lengths)
    stack = array[None]
    if own.repeats and array.ndim > rank and array.size:
        stack = array.reshape(-1, *array.shape[array.ndim - rank :])
    shape = own.example.shape or ()
    if stack.ndim == 2 and len(shape) == 2 and shape[1] == 1:
        return stack[:, :, None]
    if stack.ndim == 2 and len(shape) == 2 and shape[0] == 1:
        return stack[:, None, :]
    return stack
