"""Plain data: all that may cross between processes or stand in a key. Nothing is pickled.

Plain data is None, a bool, number or string, an array of numbers, and lists and dicts of those.
"""

import numbers
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import msgpack

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 16

T = TypeVar("T")


class TooLargeError(Exception):
    """A value is past MAX_BYTES or MAX_DEPTH."""


class Code:
    """An argument that is not data, as a Python expression in which `np` is NumPy.

    `Code("lambda x: np.sin(3 * x)")` passes a function, and `Code("np.random.default_rng(7)")` a
    random generator. It is evaluated anew for every call.
    """

    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return self.source


class Opaque:
    """Stands for an object that is not plain data. It matches no answer."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


_KEPT = (bool, Code, Opaque)


@dataclass
class _Flattener:
    budget: int = MAX_BYTES

    def spend(self, size: int) -> None:
        self.budget -= size
        if self.budget < 0:
            raise TooLargeError(f"more than {MAX_BYTES >> 20} MB of data")

    def flatten(self, value: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooLargeError(f"containers nested more than {MAX_DEPTH} deep")
        self.spend(64)
        if type(value) is np.ndarray:  # the commonest kinds come first
            return self.array(value, depth)
        if value is None or isinstance(value, _KEPT):
            return value
        if isinstance(value, float):
            return float(value)
        if isinstance(value, str):
            self.spend(len(value))
            return value.encode(errors="replace").decode()
        if isinstance(value, Mapping):
            return {str(key): self.flatten(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range | deque):
            return [self.flatten(item, depth + 1) for item in value]
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, complex):
            return np.array(value)
        if hasattr(value, "toarray"):  # a sparse matrix
            return self.flatten(value.toarray(), depth + 1)
        if hasattr(value, "__array__") and not isinstance(value, type):
            return self.array(np.asarray(value), depth)
        if hasattr(type(value), "__float__"):
            return float(value)
        return Opaque(type(value).__name__)

    def array(self, array: np.ndarray, depth: int) -> Any:
        self.spend(array.nbytes)
        if (kind := array.dtype.kind) not in "biufc":
            return self.flatten(array.tolist(), depth + 1)
        array = array.astype(float if kind == "f" else array.dtype, order="C")
        return array if array.ndim or kind == "c" else array.item()


def flatten(value: object) -> Any:
    """A copy of any value as plain data, whatever container or subclass it came in."""
    return _Flattener().flatten(value, 0)


def revive(argument: Any) -> Any:
    """A fresh copy of a stored argument, ready to be passed to a function."""
    if isinstance(argument, Code):
        return eval(argument.source, {"np": np})
    return flatten(argument)


_ARRAY, _CODE, _OPAQUE = range(3)


def _encode(value: Any) -> msgpack.Ext:
    if isinstance(value, Code):
        return msgpack.Ext(_CODE, value.source.encode())
    if isinstance(value, Opaque):
        return msgpack.Ext(_OPAQUE, value.kind.encode())
    return msgpack.Ext(_ARRAY, msgpack.encode((value.dtype.str, value.shape, value.tobytes())))


def _decode(code: int, data: memoryview) -> Any:
    if code != _ARRAY:
        return (Code if code == _CODE else Opaque)(bytes(data).decode())
    kind, shape, raw = msgpack.decode(data, type=tuple[str, list[int], bytes])
    if kind[1:2] not in tuple("biufc") or not kind[2:].isdigit() or max([0, *shape]) > MAX_BYTES:
        raise ValueError("not an array of numbers")
    return np.frombuffer(raw, kind).reshape(shape)


def pack(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=_encode)


def unpack(data: bytes, kind: type[T]) -> T:
    """Decode and validate bytes from anywhere. Raises ValueError unless they hold a `kind`."""
    try:
        return msgpack.decode(data, type=kind, ext_hook=_decode)
    except (msgspec.DecodeError, RecursionError, TypeError) as error:
        raise ValueError(str(error)) from error
