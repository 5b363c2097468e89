"""A CSV file in which a cell can be changed while every other byte stays as it was.

The csv module forgets how each cell was quoted and how each line ended, so it cannot do that.
"""

import re
from pathlib import Path

from grader.authoring.table import delimiter_of, text_of

_LINE_END = r"\r\n?|\n"


class Line:
    """One row. Indexing reads and writes a cell's value, without its quotes."""

    def __init__(self, delimiter: str, number: int) -> None:
        self.delimiter = delimiter
        self.number = number  # of the line of the file on which it starts
        self.cells: list[str] = []  # as written, with their quotes
        self.end = ""

    def __getitem__(self, column: int) -> str:
        if column >= len(self.cells):
            return ""
        cell = self.cells[column].strip()
        if len(cell) > 1 and cell.startswith('"') and cell.endswith('"'):
            return cell[1:-1].replace('""', '"').strip()
        return cell

    def __setitem__(self, column: int, value: str) -> None:
        was_quoted = '"' in self.cells[column]
        if was_quoted or any(mark in value for mark in (self.delimiter, '"', "\n", "\r")):
            value = '"' + value.replace('"', '""') + '"'
        self.cells[column] = value

    def values(self) -> list[str]:
        """Every cell, without its quotes."""
        return [self[column] for column in range(len(self.cells))]


class CsvFile:
    """`header` holds the titles of the columns, and `lines` the rows below that are not empty."""

    def __init__(self, path: Path, header_pattern: str = r"\S") -> None:
        """The header is the first line in which `header_pattern` is found."""
        text = text_of(path)
        self._byte_order_mark = "\ufeff" if text.startswith("\ufeff") else ""
        text = text.removeprefix(self._byte_order_mark)

        header_number = 1
        self.delimiter = ","
        for number, line in enumerate(re.split(_LINE_END, text), 1):
            if re.search(header_pattern, line):
                header_number = number
                self.delimiter = delimiter_of(line).replace(" ", ",")
                break

        self._all = _split(text, self.delimiter)
        used = [line for line in self._all if line.number >= header_number and any(line.values())]
        self.header = used[0].values() if used else []
        self.lines = used[1:]
        self.lines_above = [line for line in self._all if line.number < header_number]

    def encode(self) -> bytes:
        """The file again, with the cells that were changed."""
        lines = [self.delimiter.join(line.cells) + line.end for line in self._all]
        return (self._byte_order_mark + "".join(lines)).encode()


def _split(text: str, delimiter: str) -> list[Line]:
    quoted = r' *"[^"]*(?:""[^"]*)*" *'
    plain = rf"[^{delimiter}\r\n]*"
    number = 1
    lines = [Line(delimiter, number)]
    for cell, end in re.findall(rf"({quoted}|{plain})({delimiter}|{_LINE_END}|\Z)", text):
        lines[-1].cells.append(cell)
        number += len(re.findall(_LINE_END, cell + end))
        if end != delimiter:
            lines[-1].end = end
            lines.append(Line(delimiter, number))
    return lines
