"""The values that expressions take during a call: the student's own, and the reference's."""

import math
import zlib
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta, Struct, msgpack

MAX_NUMBERS = 4000  # that are kept of one expression in one call
MAX_CASE_SIZE = 300  # numbers in the arguments of a case that is traced

Size = Annotated[int, Meta(ge=0, le=MAX_NUMBERS)]
Shape = Annotated[tuple[Size, ...], Meta(max_length=8)]


class Recorded(Struct, array_like=True, frozen=True):
    """All the values that one expression took in one call. In a loop it takes several.

    `shape` is that of one value. It is None, and there is no data, if the values are not numbers,
    differ in shape or are too many.
    """

    count: Annotated[int, Meta(ge=1)]
    shape: Shape | None = None
    kind: Literal["bool", "int", "float"] = "float"
    data: bytes = b""  # doubles: value after value, each row by row

    def __post_init__(self) -> None:
        size = 0 if self.shape is None else self.count * math.prod(self.shape)
        if len(self.data) != 8 * size:
            raise ValueError("the data does not fit the shape")

    @classmethod
    def of(cls, stack: np.ndarray) -> Self:
        """From an array of real numbers whose first axis counts the values."""
        kind: Literal["bool", "int", "float"] = "float"
        if stack.dtype.kind == "b":
            kind = "bool"
        elif stack.dtype.kind in "iu":
            kind = "int"
        return cls(len(stack), stack.shape[1:], kind, stack.astype(float, copy=False).tobytes())

    @property
    def size(self) -> int:
        """How many numbers it holds in all."""
        return len(self.data) // 8

    def stack(self) -> np.ndarray:
        """The values as floats, along a first axis. There must be a shape."""
        assert self.shape is not None
        return np.frombuffer(self.data).reshape(self.count, *self.shape)


# By the position of each expression, in the order in which they first got a value.
Trace = dict[int, Recorded]


class Step(Struct, array_like=True):
    """A value on the way to the right result. It holds numbers only, and nothing of the code."""

    name: str  # what the author calls it in hints, if anything
    values: list[Recorded | None]  # for each of the function's cases


def is_small(arguments: list[Any]) -> bool:
    """Whether a case is small enough to be traced."""
    return sum(getattr(argument, "size", 1) for argument in arguments) <= MAX_CASE_SIZE


def pack(trace: Trace) -> bytes:
    """A trace travels as bytes, which is far quicker than as plain data."""
    return msgpack.encode(trace)


def unpack(data: bytes) -> Trace:
    """Raises ValueError unless the bytes hold a trace."""
    return msgpack.decode(data, type=Trace) if data else {}


def pack_steps(steps: list[Step]) -> bytes:
    """A key holds them as bytes, so that a submission which passes never waits for them."""
    return zlib.compress(msgpack.encode(steps))


def unpack_steps(data: bytes) -> list[Step]:
    """The steps that `pack_steps` was given. An older key has none."""
    return msgpack.decode(zlib.decompress(data), type=list[Step]) if data else []
