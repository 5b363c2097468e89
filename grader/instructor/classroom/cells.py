"""A CSV file in which a cell can be changed while every other byte stays as it was.

The csv module forgets how each cell was quoted and how each line ended, so it cannot do that.
"""

import re
from pathlib import Path

from grader.errors import UsageError

MAX_BYTES = 50 * 2**20


class Line:
    def __init__(self, delimiter: str) -> None:
        self.cells: list[str] = []  # as written, with their quotes
        self.delimiter, self.end = delimiter, ""

    def __getitem__(self, column: int) -> str:
        cell = self.cells[column].strip() if column < len(self.cells) else ""
        return cell[1:-1].replace('""', '"').strip() if cell.startswith('"') else cell

    def __setitem__(self, column: int, number: str) -> None:
        quoted = self.delimiter in number or '"' in self.cells[column]
        self.cells[column] = f'"{number}"' if quoted else number

    def values(self) -> list[str]:
        return [self[n] for n in range(len(self.cells))]


class Table:
    """`header` is the first line that is not empty, and `lines` are the others."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
        try:
            text = path.read_bytes().decode()
        except UnicodeDecodeError:
            raise UsageError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        text = text.removeprefix(self._mark)
        self.delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        cell = rf'( *"[^"]*(?:""[^"]*)*" *|[^{self.delimiter}\r\n]*)({self.delimiter}|\r\n?|\n|\Z)'
        self._all = [Line(self.delimiter)]
        for content, end in re.findall(cell, text):
            self._all[-1].cells.append(content)
            if end != self.delimiter:
                self._all[-1].end = end
                self._all.append(Line(self.delimiter))
        used = [line for line in self._all if any(line.values())]
        self.header, self.lines = used[0].values() if used else [], used[1:]

    def encode(self) -> bytes:
        lines = (self.delimiter.join(line.cells) + line.end for line in self._all)
        return (self._mark + "".join(lines)).encode()
