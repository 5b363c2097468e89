"""Other ways to write the same function. A convention maps inputs in, and outputs back."""

from typing import Any, Literal

import numpy as np
from msgspec import Struct

from grader.model.key import Function
from grader.model.numeric import SEQUENCES, numbers

# How a vector is passed: shape (k,), (k, 1) or (1, k).
Form = Literal["flat", "column", "row"]
_SHAPES = {"flat": (-1,), "column": (-1, 1), "row": (1, -1)}


class Convention(Struct, frozen=True):
    """How a student's function differs from the handout's. With its defaults, it does not."""

    order: tuple[int, ...] | None = None  # the handout's position of each of its parameters
    forms: tuple[tuple[str, Form], ...] = ()  # for the parameters whose form differs
    matrices: bool = False  # arrays are `np.matrix`
    floats: bool = False  # whole numbers are floats
    from_one: bool = False  # what the author declared as indices counts from 1
    by_columns: bool = False  # what the author declared as unrolled runs column by column
    masks: bool = False  # what the author declared as masks is true and false
    diagonals: bool = False  # what the author declared as diagonals is a whole matrix
    own_scale: bool = False  # it chooses the value of the parameter that was declared as the scale
    # Where each of the handout's returned values is among its own. None means that it is not there.
    results: tuple[int | None, ...] | None = None

    def inputs(self, function: Function, arguments: list[Any]) -> list[Any]:
        """A case's arguments as the student's function takes them."""
        if self == HANDOUT:
            return arguments
        named = function.by_name(arguments)
        forms = dict(self.forms)
        passed = []
        for position in self.positions(function, arguments):
            name = function.parameters[position]
            value = self.written(function, arguments, name, named[name])
            if name in forms and isinstance(value, np.ndarray):
                value = value.reshape(_SHAPES[forms[name]]) if value.size else value
            if self.floats:
                value = _as_floats(value)
            if self.matrices and isinstance(value, np.ndarray) and value.ndim == 2:
                value = value.view(np.matrix)
            passed.append(value)
        return passed

    def positions(self, function: Function, arguments: list[Any]) -> list[int]:
        """The handout's position of each argument that is passed."""
        return list(range(len(arguments)) if self.order is None else self.order)

    def written(self, function: Function, arguments: list[Any], name: str, value: Any) -> Any:
        """An argument or a result of the handout's, as this convention writes it."""
        if self.from_one and name in function.indices:
            value = _shifted(value, 1)
        if self.by_columns and name in function.unrolled:
            value = _reordered(value, _column_order(function, arguments))
        if self.masks and name in function.masks:
            value = np.asarray(value) != 0
        if self.diagonals and name in function.diagonals:
            vector = numbers(value)
            value = np.diag(vector) if vector is not None and vector.ndim == 1 else value
        return value

    def read(self, function: Function, arguments: list[Any], name: str, value: Any) -> Any:
        """A result of the student's, as the handout writes it. It undoes `written`."""
        if self.from_one and name in function.indices:
            value = _shifted(value, -1)
        if self.by_columns and name in function.unrolled:
            value = _reordered(value, np.argsort(_column_order(function, arguments)))
        if self.diagonals and name in function.diagonals:
            value = _diagonal(value)
        if self.own_scale:
            value = _scaled(value, function.by_name(arguments)[function.scale])
        return value


HANDOUT = Convention()


def _as_floats(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu":
        return value.astype(float)
    return float(value) if type(value) is int else value


def _shifted(value: Any, step: int) -> Any:
    if isinstance(value, SEQUENCES):
        return [_shifted(item, step) for item in value]
    if type(value) in (int, float):
        return value + step
    array = numbers(value)
    if array is None:
        return value
    is_whole = isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biu"
    return (array.astype(int) if is_whole else array) + step


def _diagonal(value: Any) -> Any:
    """The diagonal of a square matrix that has nothing but rounding error beside it."""
    array = numbers(value)
    if array is None or array.ndim != 2 or not array.size or len(array) != len(array.T):
        return value
    beside = array - np.diag(np.diag(array))
    return np.diag(array) if np.abs(beside).max() <= 1e-9 * np.abs(array).max() else value


def _scaled(value: Any, largest: float) -> Any:
    array = numbers(value)
    if array is None or not array.any():
        return value
    return array * (largest / np.abs(array).max())


def _column_order(function: Function, arguments: list[Any]) -> np.ndarray:
    """For each entry of the vector that is unrolled by columns, its position by rows."""
    named = function.by_name(arguments)
    pieces, start = [], 0
    for shape in function.unrolled_shapes:
        rows, columns = (length_of(formula, named) for formula in shape)
        pieces.append(start + np.arange(rows * columns).reshape(rows, columns).ravel("F"))
        start += rows * columns
    return np.concatenate(pieces)


def length_of(formula: str, named: dict[str, Any]) -> int:
    """The value of a sum of parameters and whole numbers, such as "inputs + 1"."""
    terms = [term.strip() for term in formula.split("+")]
    return sum(int(term if term.isdigit() else named[term]) for term in terms)


def _reordered(value: Any, order: np.ndarray) -> Any:
    array = numbers(value)
    if array is None or array.size != len(order) or array.squeeze().ndim > 1:
        return value
    return array.ravel()[order].reshape(array.shape)
