"""Reads tables as people and spreadsheets save them."""

import csv
import math
import re
from pathlib import Path

import numpy as np

from grader.errors import UsageError

MAX_BYTES = 50 * 2**20

# How .xlsx and .ods files start, and how .xls files do.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def text_of(path: Path) -> str:
    """The text of a CSV file, with its byte order mark and line ends as they are."""
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOK_STARTS):
        raise UsageError(
            f"{path} is a workbook, not a CSV file. Open it, and save it as 'CSV UTF-8'."
        )
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None


def delimiter_of(line: str) -> str:
    """What separates the cells of a line: a semicolon, a tab, a comma, or else a space."""
    unquoted = re.sub(r'"[^"]*"', "", line)
    without_decimal_commas = re.sub(r"(?<=\d),(?=\d)", "", unquoted)
    commonest = max(";\t,", key=without_decimal_commas.count)
    if commonest in without_decimal_commas:
        return commonest
    return "," if "," in unquoted else " "


def read(path: Path, columns: int | None = None) -> np.ndarray:
    """Rows of numbers. Titles and headers above them, and empty rows, are ignored."""
    if not path.is_file():
        raise UsageError(f"There is no data file {path}.")
    lines = text_of(path).removeprefix("\ufeff").splitlines()
    delimiter = delimiter_of(_last_line_with_digits(lines))
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise UsageError(f"{path} is not a table of numbers: {error}.") from None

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
        if columns is None:
            columns = len(values)
        if len(values) != columns:
            raise UsageError(f"{path}, line {line}: expected {columns} numbers, not {len(values)}.")
        table.append(values)
    if not table:
        raise UsageError(f"{path} holds no rows of numbers.")
    return np.array(table)


def _last_line_with_digits(lines: list[str]) -> str:
    for line in reversed(lines):
        if re.search(r"\d", line):
            return line
    return ""


def _number(cell: str, delimiter: str) -> float:
    try:
        return float(cell if delimiter == "," else cell.replace(",", "."))
    except ValueError:
        return math.nan
