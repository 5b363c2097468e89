"""Reads the labels and cells of a `Table` whatever their dtypes, and lines two tables up."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.model.kinds import Column, Table
from grader.model.numeric import nearest_rows


def cells(column: Column) -> list[Any]:
    """Python's own values. Every kind of missing value is None, and a time is text in ISO form."""
    return [_cell(value) for value in column.values]


def comparable(column: Column) -> Any:
    """The cells as a comparison wants them: numbers with gaps are an array with NaN."""
    if isinstance(column.values, np.ndarray) and column.values.dtype.kind in "biufc":
        return column.values
    found = cells(column)
    if None in found and all(cell is None or isinstance(cell, int | float) for cell in found):
        return [math.nan if cell is None else cell for cell in found]
    return found


def row_labels(table: Table) -> list[Any]:
    """One label for each row. With several levels, it is a tuple."""
    levels = [cells(level) for level in table.index]
    return levels[0] if len(levels) == 1 else list(zip(*levels, strict=True))


def column_labels(table: Table) -> list[Any]:
    """A Series has one column, and its name does not count."""
    return [None] if table.is_series else [_cell(column.name) for column in table.columns]


def row_count(table: Table) -> int:
    """It needs no column, so it also works for a table that has none."""
    return len(table.index[0].values)


def in_order_of(table: Table, model: Table, by_labels: bool) -> Table:
    """The table with its columns and rows in the model's order, as far as they have partners."""
    own, wanted = column_labels(table), column_labels(model)
    if len(own) != len(wanted) or row_count(table) != row_count(model):
        return table
    order = _pair_up([identity(label) for label in own], [identity(label) for label in wanted])
    table = replace(table, columns=[table.columns[position] for position in order])

    # Rows are paired by all that must be equal, and then by the nearest numbers.
    measured = [n for n, column in enumerate(model.columns) if _is_measured(column)]
    if any(_floats(table.columns[n]) is None for n in measured):
        return table
    rows = _pair_up(
        _row_identities(table, measured, by_labels),
        _row_identities(model, measured, by_labels),
        (_measurements(table, measured), _measurements(model, measured)),
    )
    index = [_picked(level, rows) for level in table.index]
    return replace(table, index=index, columns=[_picked(each, rows) for each in table.columns])


def identity(label: Any) -> Any:
    """Something hashable that is equal for equal labels."""
    if isinstance(label, list | tuple):
        return tuple(identity(item) for item in label)
    if isinstance(label, str):
        return label.strip()
    return label if label is None or isinstance(label, int | float) else repr(label)


def _cell(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else str(value.astype(f"{value.dtype.kind}8[us]"))
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        return tuple(_cell(item) for item in value)
    return None if isinstance(value, float) and math.isnan(value) else value


def _is_measured(column: Column) -> bool:
    return any(isinstance(cell, float) for cell in cells(column)) and _floats(column) is not None


def _floats(column: Column) -> np.ndarray | None:
    try:
        return np.array(cells(column), float).reshape(len(column.values))
    except (ValueError, TypeError, OverflowError):
        return None


def _measurements(table: Table, measured: list[int]) -> np.ndarray:
    columns = [_floats(table.columns[position]) for position in measured]
    return np.array(columns, float).reshape(len(measured), row_count(table)).T


def _row_identities(table: Table, measured: list[int], by_labels: bool) -> list[Any]:
    columns = [row_labels(table) if by_labels else [None] * row_count(table)]
    for position, column in enumerate(table.columns):
        if position not in measured:
            columns.append(cells(column))
    return [identity(row) for row in zip(*columns, strict=True)]


def _pair_up(
    own: list[Any], wanted: list[Any], numbers: tuple[np.ndarray, np.ndarray] | None = None
) -> list[int]:
    """For each wanted item, the position of an own one. Those with no partner share the rest."""
    own_places, wanted_places = _places(own), _places(wanted)
    partner: dict[int, int] = {}
    for item, places in wanted_places.items():
        free = own_places.get(item, [])
        if numbers and len(free) == len(places) > 1:
            free = [free[n] for n in nearest_rows(numbers[0][free], numbers[1][places])]
        partner.update(zip(places, free, strict=False))
    rest = iter(sorted(set(range(len(own))) - set(partner.values())))
    return [partner[place] if place in partner else next(rest) for place in range(len(wanted))]


def _places(items: list[Any]) -> dict[Any, list[int]]:
    places = defaultdict(list)
    for place, item in enumerate(items):
        places[item].append(place)
    return places


def _picked(column: Column, rows: list[int]) -> Column:
    if isinstance(column.values, np.ndarray):
        return replace(column, values=column.values[rows])
    return replace(column, values=[column.values[row] for row in rows])
