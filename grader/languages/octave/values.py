"""Writes plain values as Octave expressions: for the driver, and for a student to paste."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grader.model.numeric import numbers

MAX_SHOWN = 12  # entries of a vector
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


class NoOctaveValue(Exception):
    """A value that Octave has no form for."""

    def __init__(self, value: Any) -> None:
        self.value = value


def literal(value: Any) -> str:
    """Code that gives the value exactly."""
    return expression(value, _written_out)


def brief(value: Any, digits: int) -> str | None:
    """An array on one line, with long rows and columns cut. None for anything else."""
    array = numbers(value) if isinstance(value, list | np.ndarray) else None
    if array is None or array.ndim > 2:
        return None
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    most_rows = MAX_SHOWN if array.shape[1] == 1 else 4
    most_columns = MAX_SHOWN if len(array) == 1 else 4
    rows = []
    for row in array[:most_rows, :most_columns].tolist() if array.size else []:
        entries = [_rounded(number, digits) for number in row]
        rows.append(" ".join([*entries, "..."] if array.shape[1] > most_columns else entries))
    text = f"[{'; '.join([*rows, '...'] if len(array) > most_rows else rows)}]"
    if "..." in text or not array.size:
        return f"{text} ({array.shape[0]} x {array.shape[1]})"
    return text


def _rounded(number: complex, digits: int) -> str:
    text = f"{number:.{digits}g}"
    return text.replace("nan", "NaN").replace("inf", "Inf").replace("j", "i")


def expression(value: Any, write_matrix: Callable[[np.ndarray], str]) -> str:
    """Every number becomes a double, a vector a column, and any other list a row of cells.

    `write_matrix` gets arrays of floats with two dimensions or more.
    """
    if value is None:
        return "[]"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return _number(value)
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, Mapping):
        return _struct(value, write_matrix)
    if isinstance(value, range):
        value = list(value)
    if isinstance(value, list | tuple):
        if not _is_matrix(value):
            return "{" + ", ".join(expression(item, write_matrix) for item in value) + "}"
    elif not isinstance(value, np.ndarray | np.generic | complex):
        raise NoOctaveValue(value)
    return _array(np.asarray(value), write_matrix)


def quoted(text: str) -> str:
    """A string in double quotes. Only ASCII stands for itself, so that no encoding matters."""

    def escape(match: re.Match[str]) -> str:
        if match[0] in _ESCAPES:
            return _ESCAPES[match[0]]
        return "".join(f"\\{byte:03o}" for byte in match[0].encode(errors="surrogateescape"))

    return '"' + re.sub(r'[^ -~]|["\\]', escape, text) + '"'


def _is_matrix(items: list[Any] | tuple[Any, ...]) -> bool:
    """A list of numbers, or of equally long lists of numbers."""
    if _all_numbers(items):
        return True
    for row in items:
        if not isinstance(row, list | tuple) or not row or len(row) != len(items[0]):
            return False
    return all(map(_all_numbers, items))


def _all_numbers(items: list[Any] | tuple[Any, ...]) -> bool:
    return all(isinstance(item, int | float | complex | np.number) for item in items)


def _struct(fields: Mapping[Any, Any], write_matrix: Callable[[np.ndarray], str]) -> str:
    pairs = []
    for name, value in fields.items():
        if not isinstance(name, str):
            raise NoOctaveValue(fields)
        written = expression(value, write_matrix)
        if written.startswith("{"):  # or `struct` would make one struct for each cell
            written = "{" + written + "}"
        pairs.append(f"{quoted(name)}, {written}")
    return f"struct({', '.join(pairs)})"


def _array(array: np.ndarray, write_matrix: Callable[[np.ndarray], str]) -> str:
    if array.dtype.kind == "U":
        return expression(array.tolist(), write_matrix)
    if array.dtype.kind not in "biufcO":
        raise NoOctaveValue(array.dtype)
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.dtype.kind == "c":
        return f"complex({write_matrix(array.real)}, {write_matrix(array.imag)})"
    written = write_matrix(array.astype(float))
    return f"logical({written})" if array.dtype.kind == "b" else written


def _written_out(array: np.ndarray) -> str:
    sizes = ", ".join(map(str, array.shape))
    if not array.size:
        return f"zeros({sizes})"
    if array.ndim > 2:
        return f"reshape({_written_out(array.reshape(1, -1, order='F'))}, {sizes})"
    rows = [" ".join(map(_number, row)) for row in array.tolist()]
    return rows[0] if array.size == 1 else f"[{'; '.join(rows)}]"


def _number(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    return repr(float(number)).removesuffix(".0")
