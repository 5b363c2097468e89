"""Plain data read as an array of numbers, whatever container it came in."""

import math
from typing import Any

import numpy as np

from grader.model.kinds import Sparse, Table, Tensor
from grader.model.values import MAX_BYTES, MAX_DEPTH

SEQUENCES = (list, tuple, range)
_ARRAYS_AND_SCALARS = (np.ndarray, float, np.generic, complex)
MAX_DENSE = MAX_BYTES // 4  # entries of a sparse matrix, zeros included


def numbers(value: Any) -> np.ndarray | None:
    """The value as an array of floats or of complex numbers, or None if it is anything else."""
    if isinstance(value, _ARRAYS_AND_SCALARS):
        array = np.asarray(value)
        if array.dtype.kind not in "biufc":
            return None
        return array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    if isinstance(value, int):
        return np.array(float(value)) if value.bit_length() < 1000 else None
    if isinstance(value, SEQUENCES):
        return _stacked(value)
    if isinstance(value, Tensor):
        return numbers(value.array)
    if isinstance(value, Table):
        columns = numbers([column.values for column in value.columns])
        if columns is None:
            return None
        return columns[0] if value.is_series else columns.T
    if isinstance(value, Sparse) and math.prod(max(1, n) for n in value.shape) <= MAX_DENSE:
        dense = np.zeros(value.shape, np.result_type(value.entries, float))
        np.add.at(dense, tuple(value.coordinates), value.entries)
        return dense
    return None


def shaped(value: Any, like: np.ndarray) -> np.ndarray | None:
    """The value in the answer's shape, if only axes of length 1 differ. Nothing is broadcast."""
    array = numbers(value)
    if array is None or array.shape == like.shape:
        return array
    if like.shape == (0,) and not array.size:  # an empty vector comes in many shapes
        return array.reshape(0)
    if array.squeeze().shape != like.squeeze().shape or array.ndim == like.ndim:
        return None
    return array.reshape(like.shape)


def nearest_rows(rows: np.ndarray, wanted: np.ndarray) -> list[int]:
    """The order of `rows` that is closest to `wanted`. Both are matrices of one shape."""
    if not rows.size:
        return list(range(len(rows)))
    if rows.shape[1] == 1 and not np.iscomplexobj(rows) and not np.iscomplexobj(wanted):
        return [int(row) for row in rows[:, 0].argsort()[wanted[:, 0].argsort().argsort()]]
    far = 1e300 / rows.shape[1]  # stands for a gap, so that a gap is near only to a gap
    rows, wanted = (np.nan_to_num(each, True, far, far, -far) for each in (rows, wanted))
    taken = np.zeros(len(rows), bool)
    order = []
    for row in wanted:
        distances = np.where(taken, np.inf, np.abs(rows - row).sum(axis=1))
        order.append(int(distances.argmin()))
        taken[order[-1]] = True
    return order


def _stacked(items: Any) -> np.ndarray | None:
    if set(map(type, items)) <= {float, bool}:
        return np.array(items, float)
    arrays = []
    size = 0
    for item in items:
        array = numbers(item)
        if array is None:
            return None
        size += array.size
        if size > MAX_DENSE:  # many small sparse matrices could fill the memory
            return None
        arrays.append(array)
    if len({array.shape for array in arrays}) > 1:
        arrays = [array.squeeze() for array in arrays]
    if len({array.shape for array in arrays}) > 1 or arrays[0].ndim >= MAX_DEPTH:
        return None
    return np.array(arrays)
