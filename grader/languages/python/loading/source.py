"""A file's bytes as cells of Python text. A script is one cell."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source

import msgspec

from grader.errors import SubmissionError
from grader.model.calls import Place

MAX_CODE = 2 * 2**20  # characters of code in a file; a notebook's outputs do not count
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")


@dataclass
class Cell:
    file: str
    number: int | None
    text: str

    @property
    def filename(self) -> str:
        return f"<{self.file}:{self.number or 0}>"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, line: int) -> Place:
        text = self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""
        return Place(self.file, line, self.number, text[:200])


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_NotebookCell]


def read(file: str, data: bytes) -> list[Cell]:
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise SubmissionError(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.")
    cells = _notebook(file, text) if file.lower().endswith(".ipynb") else [Cell(file, None, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE:
        raise SubmissionError(f"{file} holds more than the limit of {MAX_CODE >> 20} MB of code.")
    return cells


def _notebook(file: str, text: str) -> list[Cell]:
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SubmissionError(
            f"{file} is not a whole Jupyter notebook ({error}). Open it in Jupyter and save again."
        ) from None
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        code = "".join(cell.source).replace("\r\n", "\n").replace("\r", "\n")
        magic = re.match(r"\s*%%(\w+)", code)
        if cell.cell_type == "code" and (not magic or magic[1] in _PYTHON_CELL_MAGICS):
            cells.append(Cell(file, number, _without_magics(textwrap.dedent(code))))
    return cells


def _without_magics(code: str) -> str:
    """Top-level magics as the Python that they stand for, on the same lines."""
    if "%" not in code and "!" not in code:
        return code
    code = re.sub(r"(?m)^%pylab\b.*", "from pylab import *; import numpy as np", code)
    code = re.sub(r"(?m)^%run +(?:-\w +)*(?:\./)?(\w+)(?:\.\w+)? *$", r"from \1 import *", code)
    code = re.sub(r"(?m)^%time +", "", code)
    return re.sub(r"(?m)^(%%?[a-z]\w+( .*)?|![a-z].*)$", "", code)
