"""Plain data as Python that gives it back exactly."""

import cmath
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from grader.model.kinds import Column, Sparse, Table, Tensor

_DEFAULT_DTYPES = ("float64", "int64", "bool", "complex128")


def call(name: str, arguments: Mapping[str, Any], keywords: Mapping[str, Any]) -> str:
    """A line that sets each argument, and then the call."""
    lines = [f"{each} = {literal(value)}" for each, value in {**arguments, **keywords}.items()]
    passed = list(arguments) + [f"{each}={each}" for each in keywords]
    return "\n".join([*lines, f"{name}({', '.join(passed)})"])


def literal(value: Any) -> str:
    """It may use the names `np`, `pd`, `scipy` and `torch`."""
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, complex) and not cmath.isfinite(value):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, np.generic):
        return f"{_array(np.asarray(value))}[()]"
    if isinstance(value, list):
        return f"[{_joined(value)}]"
    if isinstance(value, tuple):
        return f"({_joined(value)},)" if len(value) == 1 else f"({_joined(value)})"
    if isinstance(value, dict):
        pairs = [f"{literal(key)}: {literal(item)}" for key, item in value.items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, set) and value:
        return f"{{{_joined(sorted(value, key=repr))}}}"
    if isinstance(value, frozenset):
        return f"frozenset([{_joined(sorted(value, key=repr))}])"
    if isinstance(value, Table):
        return _table(value)
    if isinstance(value, Sparse):
        stored = f"({_array(value.entries)}, {tuple(value.coordinates.tolist())})"
        matrix = f"scipy.sparse.coo_array({stored}, shape={tuple(value.shape)})"
        return f"scipy.sparse.{value.kind}({matrix})"
    if isinstance(value, Tensor):
        gradient = ", requires_grad=True" if value.requires_grad else ""
        options = f"dtype=torch.{value.dtype}{gradient}"
        if not value.array.size:
            return f"torch.zeros({value.array.shape}, {options})"
        return f"torch.tensor({literal(_entries(value.array))}, {options})"
    return repr(value)


def _joined(items: Any) -> str:
    return ", ".join(literal(item) for item in items)


def _array(array: np.ndarray) -> str:
    dtype = "" if array.dtype.name in _DEFAULT_DTYPES else f", dtype={array.dtype.str[1:]!r}"
    if not array.size:
        return f"np.zeros({array.shape}, dtype={array.dtype.str[1:]!r})"
    maker = "np.matrix" if isinstance(array, np.matrix) else "np.array"
    return f"{maker}({literal(_entries(array))}{dtype})"


def _entries(array: np.ndarray) -> Any:
    """As nested lists. A float32 has only the digits that it needs, and a time is text."""
    if array.dtype == np.float32:
        return array.astype(str).astype(float).tolist()
    return array.astype({"M": str, "m": int}.get(array.dtype.kind, array.dtype)).tolist()


def _table(table: Table) -> str:
    if table.is_series:
        text = _labels("pd.Series", table.columns[0])
    elif _has_distinct_names(table):
        pairs = [f"{column.name!r}: {_column(column)}" for column in table.columns]
        text = f"pd.DataFrame({{{', '.join(pairs)}}})"
    else:
        text = f"pd.concat([{', '.join(_labels('pd.Series', c) for c in table.columns)}], axis=1)"
    first = table.index[0]
    rows = np.arange(len(first.values))
    if len(table.index) == 1 and first.name is None and np.array_equal(first.values, rows):
        return text
    levels = ", ".join(_labels("pd.Index", level) for level in table.index)
    index = levels if len(table.index) == 1 else f"pd.MultiIndex.from_arrays([{levels}])"
    return f"{text}.set_axis({index})"


def _has_distinct_names(table: Table) -> bool:
    names = [column.name for column in table.columns]
    return all(isinstance(name, str) for name in names) and len(set(names)) == len(names)


def _column(column: Column) -> str:
    """A plain list, if pandas gives that the right dtype."""
    is_text = column.dtype == "str" and any(column.values)
    if len(column.values) and (is_text or column.dtype in _DEFAULT_DTYPES):
        return literal(_listed(column))
    return _labels("pd.Series", column)


def _listed(column: Column) -> list[Any]:
    values = column.values
    if isinstance(values, np.ndarray):
        if values.dtype.kind == "M":
            has_zone = "," in column.dtype  # such times are stored as UTC
            texts = np.datetime_as_string(values, None if has_zone else "auto")
            zone = "Z" if has_zone else ""
            return [None if text == "NaT" else f"{text}{zone}" for text in texts]
        values = (values.astype(int) if values.dtype.kind == "m" else values).tolist()
    return list(values)


def _labels(maker: str, column: Column) -> str:
    values = _listed(column)
    dtype = repr(column.dtype)
    if column.categories is not None:
        dtype = f"pd.CategoricalDtype({literal(column.categories)}, {column.ordered})"
    return f"{maker}({literal(values)}, name={literal(column.name)}, dtype={dtype})"
