"""Objects of pandas, SciPy and torch, to and from the plain kinds that stand for them."""

import importlib
import sys
from typing import Any

import numpy as np

from grader.model.kinds import SPARSE_CLASSES, Column, Sparse, Table, Tensor


def describe(value: Any) -> Table | Sparse | Tensor | None:
    """None if the value is of none of these libraries. Nothing is imported to find that out."""
    pandas, torch = sys.modules.get("pandas"), sys.modules.get("torch")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        return _table(value)
    if torch and isinstance(value, torch.Tensor):
        return _tensor(value, torch)
    if type(value).__name__ in SPARSE_CLASSES and hasattr(value, "tocoo"):
        stored = value.tocoo()
        coordinates = np.array(stored.coords, np.int64)
        order = np.lexsort(coordinates[::-1])  # SciPy sorts entries in place when it likes
        shape = [int(length) for length in value.shape]
        return Sparse(type(value).__name__, shape, coordinates[:, order], stored.data[order])
    return None


def rebuild(value: Table | Sparse | Tensor) -> Any:
    """The library's own object."""
    if isinstance(value, Table):
        return _frame(value)
    if isinstance(value, Sparse):
        sparse = importlib.import_module("scipy.sparse")
        stored = sparse.coo_array((value.entries, tuple(value.coordinates)), tuple(value.shape))
        return getattr(sparse, value.kind)(stored, copy=True)
    torch = importlib.import_module("torch")
    dtype = getattr(torch, value.dtype)
    return torch.tensor(value.array, dtype=dtype, requires_grad=value.requires_grad)


def _tensor(tensor: Any, torch: Any) -> Tensor:
    numbers = tensor.detach().to_dense()
    if tensor.dtype == torch.bfloat16:
        numbers = numbers.float()
    dtype = str(tensor.dtype).removeprefix("torch.")
    return Tensor(numbers.numpy(force=True), dtype, tensor.requires_grad)


def _table(frame: Any) -> Table:
    index = []
    for level, name in enumerate(frame.index.names):
        index.append(_column(name, frame.index.get_level_values(level)))
    if frame.ndim == 1:
        return Table(index, [_column(frame.name, frame)], [], is_series=True)
    columns = [_column(_label(name), column) for name, column in frame.items()]
    return Table(index, columns, list(frame.columns.names))


def _column(name: Any, source: Any) -> Column:
    dtype = source.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return Column(name, str(dtype), source.to_numpy())
    if getattr(dtype, "tz", None):  # stored as UTC
        return Column(name, str(dtype), source.to_numpy(f"datetime64[{dtype.unit}]"))
    if isinstance(dtype, np.dtype):
        gaps = (sys.modules["pandas"].NA, sys.modules["pandas"].NaT)
        items = []
        for item in source.tolist():
            items.append(None if any(item is gap for gap in gaps) else item)
        return Column(name, "object", items)
    values = []
    for item, missing in zip(source.tolist(), source.isna(), strict=True):
        values.append(None if missing else _label(item))
    if str(dtype) == "category":
        categories = [_label(item) for item in dtype.categories]
        return Column(name, "category", values, categories, bool(dtype.ordered))
    return Column(name, str(dtype), values)


def _label(item: Any) -> Any:
    """The bins of `pd.cut` and the months of `to_period` travel as their text."""
    pandas = sys.modules["pandas"]
    return str(item) if isinstance(item, pandas.Interval | pandas.Period) else item


def _frame(table: Table) -> Any:
    pandas = importlib.import_module("pandas")
    levels = [pandas.Index(_series(level, pandas), tupleize_cols=False) for level in table.index]
    columns = [_series(column, pandas) for column in table.columns]
    if table.is_series:
        frame = columns[0]
    else:
        rows = range(len(table.index[0].values))
        frame = pandas.DataFrame(dict(enumerate(columns)), index=rows)
        names = [column.name for column in table.columns]
        frame.columns = pandas.Index(names).set_names(table.column_levels)
    frame.index = levels[0] if len(levels) == 1 else pandas.MultiIndex.from_arrays(levels)
    return frame


def _series(column: Column, pandas: Any) -> Any:
    if column.categories is not None:
        dtype = pandas.CategoricalDtype(column.categories, column.ordered)
    else:
        dtype = pandas.api.types.pandas_dtype(column.dtype)
    if getattr(dtype, "tz", None):
        utc = pandas.Series(column.values, name=column.name).dt.tz_localize("UTC")
        return utc.dt.tz_convert(dtype.tz)
    return pandas.Series(column.values, dtype=dtype, name=column.name, copy=True)
