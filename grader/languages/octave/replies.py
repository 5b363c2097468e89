"""Reads what Octave sends back. It may have been forged, so nothing in it is trusted.

A reply is one line of base64 that holds doubles. A value in it is its kind, its number of
dimensions, their sizes, and its contents by columns. `encode` in the driver writes it.
"""

import base64
import math
from typing import IO, Any, NamedTuple

import numpy as np

from grader.model.kinds import Opaque

TEXT, LOGICAL, REAL, COMPLEX, CELL, STRUCT, OTHER = range(1, 8)

MAX_NUMBERS = 2**21 + 2**13  # the driver's limit for results, and room for messages
MAX_LINE = MAX_NUMBERS * 11  # base64 takes 32 characters for 3 doubles
MAX_VALUES = 2**17
MAX_DIMENSIONS = 32
MAX_DEPTH = 20


class Failure(NamedTuple):
    """An error, as Octave reports it."""

    identifier: str
    message: str
    frames: list[tuple[str, int]]  # the file and line of each running function, innermost first


class Reply(NamedTuple):
    """How one call ended, as the driver tells it."""

    printed: str
    warning: str
    failure: Failure | None
    results: list[Any]
    drawn: list[Any]  # the recorded calls of `plot` and the like
    noted: list[tuple[int, Any]]  # the traced expressions, each with a value that it had


def read_value(stream: IO[bytes]) -> Any:
    """The next value. Raises EOFError at the end, and ValueError for anything but a value."""
    line = stream.readline(MAX_LINE)
    if not line:
        raise EOFError
    if not line.endswith(b"\n"):
        raise ValueError("the reply is cut short")
    data = base64.b64decode(line.rstrip(b"\r\n"), validate=True)
    reader = _Reader(np.frombuffer(data, float))
    value = reader.value(0)
    if reader.position != len(reader.numbers):
        raise ValueError("there is more after the value")
    return value


def read_reply(stream: IO[bytes]) -> Reply:
    """How one call ended. Raises what `read_value` raises."""
    match read_value(stream):
        case [str(printed), str(warning), list(failure), list(results), list(drawn), list(noted)]:
            return Reply(printed, warning, _failure(failure), results, drawn, _noted(noted))
    raise ValueError("not the reply to a call")


def _noted(pair: list[Any]) -> list[tuple[int, Any]]:
    match pair:
        case []:
            return []
        case [list(positions), list(values)]:
            if all(isinstance(each, float) and 0 <= each < MAX_VALUES for each in positions):
                return list(zip(map(int, positions), values, strict=True))
    raise ValueError("not a trace")


def _failure(description: list[Any]) -> Failure | None:
    match description:
        case []:
            return None
        case [str(identifier), str(message), list(files), float() | np.ndarray() as lines]:
            frames = []
            for file, line in zip(files, np.ravel(lines).tolist(), strict=True):
                if not isinstance(file, str) or not isinstance(line, float):
                    raise ValueError("not a file and a line")
                frames.append((file, int(line) if 0 < line < 1e9 else 0))
            return Failure(identifier, message, frames)
    raise ValueError("not an error")


class _Reader:
    def __init__(self, numbers: np.ndarray) -> None:
        self.numbers = numbers
        self.position = 0
        self._values = 0

    def value(self, depth: int) -> Any:
        self._values += 1
        if depth > 2 * MAX_DEPTH or self._values > MAX_VALUES:
            raise ValueError("too many values")
        kind = self._whole_number(OTHER)
        shape = []
        for _ in range(self._whole_number(MAX_DIMENSIONS)):
            shape.append(self._whole_number(MAX_NUMBERS))
        if len(shape) < 2:
            raise ValueError("every value has two dimensions or more")

        if kind == TEXT:
            return self._text(shape)
        if kind == LOGICAL:
            return _number_or_array(self._array(shape) != 0)
        if kind == REAL:
            return _number_or_array(self._array(shape))
        if kind == COMPLEX:
            both = self._array(shape).astype(complex)
            both.imag = self._array(shape)
            return _number_or_array(both)
        if kind == CELL:
            return self._cell(shape, depth)
        if kind == STRUCT:
            return self._struct(depth)
        if kind == OTHER:
            return self._other(depth)
        raise ValueError("no such kind of value")

    def _take(self, count: int) -> np.ndarray:
        if count > len(self.numbers) - self.position:
            raise ValueError("the value is cut short")
        self.position += count
        return self.numbers[self.position - count : self.position]

    def _whole_number(self, most: int) -> int:
        number = float(self._take(1)[0])
        if not (0 <= number <= most and number.is_integer()):
            raise ValueError("not a size")
        return int(number)

    def _array(self, shape: list[int]) -> np.ndarray:
        if math.prod(size or 1 for size in shape) > MAX_NUMBERS:
            raise ValueError("too large, even if it is empty")
        return self._take(math.prod(shape)).reshape(shape, order="F")

    def _text(self, shape: list[int]) -> str | list[str]:
        """A matrix of characters gives one text for each row."""
        codes = self._array(shape)
        if not ((codes >= 0) & (codes < 256)).all():
            raise ValueError("not characters")
        if not codes.size:
            return ""
        self._values += len(codes)
        if self._values > MAX_VALUES:
            raise ValueError("too many values")
        rows = [row.tobytes().decode(errors="replace") for row in codes.astype(np.uint8)]
        return rows[0] if len(rows) == 1 else rows

    def _cell(self, shape: list[int], depth: int) -> list[Any]:
        """A table of cells gives a list of its rows."""
        items = [self.value(depth + 1) for _ in range(math.prod(shape))]
        if len(shape) > 2 or min(shape) <= 1:
            return items
        return [items[row :: shape[0]] for row in range(shape[0])]

    def _struct(self, depth: int) -> dict[str, Any]:
        names, values = self.value(depth + 1), self.value(depth + 1)
        if not isinstance(names, list) or not isinstance(values, list):
            raise ValueError("not a struct")
        if not all(isinstance(name, str) for name in names):
            raise ValueError("not the names of fields")
        return dict(zip(names, values, strict=True))

    def _other(self, depth: int) -> Opaque:
        name = self.value(depth + 1)
        if not isinstance(name, str):
            raise ValueError("not the name of a class")
        return Opaque(name[:100])


def _number_or_array(array: np.ndarray) -> Any:
    """To Octave, a number is a matrix with one entry."""
    return array.item() if array.size == 1 else array
