"""Plain data: all that may cross between processes or stand in a key.

Plain data is None; a bool, number, string, bytes or range; a NumPy array or scalar of numbers, text
or times; a list, tuple, set or dict of plain data; or one of the kinds in `kinds.py`. A value keeps
its type on the way. NumPy's default scalars become Python's own int, float, bool, complex and str.
"""

import datetime
import numbers
from collections import deque
from collections.abc import Iterator, Mapping, Set
from typing import Any

import numpy as np
from msgspec import Struct, structs

from grader.model import library_objects
from grader.model.kinds import Code, Column, Drawing, Marks, Opaque, Raised, Sparse, Table, Tensor

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 16
ARRAY_KINDS = "biufcUSMm"  # NumPy's letters for numbers, text and times

_ITEM_BYTES = 64  # what any value counts for, however small
_CONTAINERS = (list, tuple, set, frozenset)
_KINDS = (Code, Opaque, Raised, Column, Table, Sparse, Tensor, Marks, Drawing)
_DEFAULT_SCALARS = (np.float64, np.int64, np.bool_, np.complex128, np.str_)


class TooLargeError(Exception):
    """A value is past MAX_BYTES or MAX_DEPTH."""


def to_plain(value: object, exact: bool = False) -> Any:
    """A copy of any value as plain data. What cannot be data becomes `Opaque`.

    A value that is only like plain data, such as a Counter, a named tuple or a Fraction, becomes
    the nearest plain kind. With `exact` it becomes `Opaque` too, since it would not come back.
    """
    return _Converter(exact).convert(value, 0)


def from_plain(value: Any) -> Any:
    """A fresh copy of what `to_plain` was given. It runs `Code`, so never use it on a reply."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in _CONTAINERS:
        return type(value)(from_plain(item) for item in value)
    if isinstance(value, dict):
        return {key: from_plain(item) for key, item in value.items()}
    if isinstance(value, Code):
        return eval(value.source, {"np": np})
    if isinstance(value, Table | Sparse | Tensor):
        return library_objects.rebuild(value)
    return value


def inside(value: Any) -> Iterator[Any]:
    """A plain value, and every value in it at any depth."""
    yield value
    if isinstance(value, dict):
        children = [*value.keys(), *value.values()]
    elif isinstance(value, _CONTAINERS):
        children = list(value)
    elif isinstance(value, Struct):
        children = list(structs.astuple(value))
    else:
        children = []
    for child in children:
        yield from inside(child)


def holds(value: Any, kind: type) -> bool:
    """Whether a plain value is of this kind, or has one inside it."""
    return any(isinstance(each, kind) for each in inside(value))


class _Converter:
    def __init__(self, exact: bool) -> None:
        self._exact = exact
        self._bytes_left = MAX_BYTES

    def convert(self, value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooLargeError("depth")
        self._spend(_ITEM_BYTES)
        kind = type(value)  # a subclass may lie about its value, so it does not count as its base
        if kind in (np.ndarray, np.matrix) and value.dtype.kind in ARRAY_KINDS:
            self._spend(value.nbytes)
            return value.copy("C")
        if value is None or kind in (float, bool, complex):
            return value
        if kind is int:
            self._spend(value.bit_length() // 8)
            return value
        if kind in _DEFAULT_SCALARS:
            return self.convert(value.item(), depth)
        if kind in _CONTAINERS:
            return kind([self.convert(item, depth + 1) for item in value])
        if kind is dict:
            return {self.convert(k, depth + 1): self.convert(value[k], depth + 1) for k in value}
        if kind in (str, bytes):
            self._spend(len(value))
            return value.encode(errors="replace").decode() if kind is str else value
        if kind is range:
            self._spend(_ITEM_BYTES * len(value[:MAX_BYTES]))
            return value
        if isinstance(value, np.generic) and value.dtype.kind in ARRAY_KINDS:
            return np.asarray(value)[()]
        if kind in _KINDS:
            return kind(*[self.convert(field, depth + 1) for field in structs.astuple(value)])
        described = library_objects.describe(value)
        if described is not None:
            return self.convert(described, depth)
        if self._exact:
            return Opaque(kind.__name__)
        return self.convert(_nearest(value), depth + 1)

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise TooLargeError("size")


def _nearest(value: Any) -> Any:
    """The plain kind that is most like a value of some other type."""
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple):
        return tuple(value)
    if isinstance(value, list | deque):
        return list(value)
    if isinstance(value, Set):
        return frozenset(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, complex):
        return complex(value)
    if isinstance(value, datetime.date):
        return np.datetime64(value)
    if isinstance(value, datetime.timedelta):
        return np.timedelta64(value)
    if hasattr(value, "__array__") and not isinstance(value, type):
        array = np.asarray(value)
        return array if array.dtype.kind in ARRAY_KINDS else array.tolist()
    if hasattr(type(value), "__float__"):
        return float(value)
    return Opaque(type(value).__name__[:100])
