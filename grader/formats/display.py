"""Values and students' text, as people read them."""

import re
from typing import Any

import numpy as np

from grader.model.kinds import Drawing, Sparse, Table, Tensor
from grader.model.numeric import numbers

MAX_CHARACTERS = 300  # of a value that is not a sequence

_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def harmless(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def brief(value: Any, digits: int = 6, most: int = 12) -> str:
    """A value on one line, to so many significant digits, with long sequences cut."""
    if isinstance(value, np.ndarray):
        return _array(np.asarray(value), digits, most)
    if isinstance(value, float | complex | np.inexact):
        return f"{value:.{digits}g}"
    inner = max(1, most // 2)
    if isinstance(value, list | tuple | set | frozenset):
        entries = sorted(value, key=hash) if isinstance(value, set | frozenset) else value
        items = [brief(item, digits, inner) for item in entries[:most]]
        brackets = {list: "[]", tuple: "()"}.get(type(value), "{}")
        return _enclosed(items, len(value), brackets)
    if isinstance(value, dict):
        pairs = list(value.items())[:most]
        items = [f"{brief(key, digits, inner)}: {brief(v, digits, inner)}" for key, v in pairs]
        return _enclosed(items, len(value), "{}")
    if isinstance(value, Table):
        columns = {column.name: column.values for column in value.columns}
        rows = {level.name or "index": level.values for level in value.index}
        return brief(rows | columns, digits, most)
    if isinstance(value, Tensor | Sparse):
        return brief(numbers(value), digits, most)
    if isinstance(value, Drawing):
        return f"<{sum(len(marks.points) for marks in value.series)} points>"
    if isinstance(value, int) and value.bit_length() > 3 * MAX_CHARACTERS:
        return f"<{value.bit_length()} bits>"  # Python refuses to print a very long number
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    if isinstance(value, np.generic):
        return str(value) if value.dtype.kind in "biuMm" else brief(value.item())
    text = repr(value)
    return text if len(text) < MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}..."


def in_prose(value: Any) -> Any:
    """How a template shows a value."""
    return brief(value) if isinstance(value, float | np.ndarray | Table | Tensor) else value


def _array(array: np.ndarray, digits: int, most: int) -> str:
    if not array.ndim:
        return brief(array[()], digits)
    if array.ndim == 1:
        return _enclosed([brief(item, digits) for item in array[:most]], len(array), "[]")
    inner = max(3, most // max(1, len(array)))
    rows = array[:4] if array.ndim < 5 else array[:1]
    return _enclosed([_array(row, digits, inner) for row in rows], len(array), "[]")


def _enclosed(items: list[str], count: int, brackets: str) -> str:
    if count > len(items):
        items = [*items, "..."]
    comma = "," if brackets == "()" and count == 1 else ""
    return f"{brackets[0]}{', '.join(items)}{comma}{brackets[1]}"
