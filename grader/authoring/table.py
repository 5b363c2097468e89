"""Reads a table of numbers, also as a spreadsheet saves it."""

import csv
import math
from pathlib import Path

import numpy as np

from grader.errors import UsageError

MAX_BYTES = 50 * 2**20


def read(path: Path, columns: int | None = None) -> np.ndarray:
    """Rows of numbers. Titles and headers above them, and empty rows, are passed over."""
    if not path.is_file():
        raise UsageError(f"There is no data file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
        last = next((line for line in reversed(lines) if any(map(str.isdigit, line))), "")
        delimiter = next((mark for mark in ";\t," if mark in last), " ")
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except (UnicodeError, csv.Error):
        raise UsageError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None

    table: list[list[float]] = []
    for line, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row if cell.strip()]
        values = [_number(cell, delimiter) for cell in cells]
        is_heading = not table and sum(map(math.isfinite, values)) < len(values) / 2
        if not cells or is_heading:
            continue
        for cell, value in zip(cells, values, strict=True):
            if not math.isfinite(value):
                raise UsageError(f"{path}, line {line}: {cell!r} is not a number.")
        if len(values) != (columns := columns or len(values)):
            raise UsageError(f"{path}, line {line}: expected {columns} numbers, not {len(values)}.")
        table.append(values)
    if not table:
        raise UsageError(f"{path} holds no rows of numbers.")
    return np.array(table)


def _number(cell: str, delimiter: str) -> float:
    try:
        return float(cell if delimiter == "," else cell.replace(",", "."))
    except ValueError:
        return math.nan
