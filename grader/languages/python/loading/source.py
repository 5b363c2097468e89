"""A file's bytes as cells of Python. A script is one cell."""

import json
import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import decode_source

import msgspec

from grader.errors import SubmissionError
from grader.languages.python.loading import magics
from grader.model.calls import LIVE_NOTEBOOK, Place

MAX_CODE = 2 * 2**20  # characters of code in a file; a notebook's outputs do not count


@dataclass(eq=False)
class Cell:
    """A piece of a file that is parsed on its own."""

    file: str
    number: int | None  # in its notebook, from 1
    text: str  # plain Python
    typed: str = ""  # what the student wrote, line for line, if that differs
    inserts: dict[int, str] = field(default_factory=dict)  # see `magics.Translation`

    @property
    def filename(self) -> str:
        """The name that its code is compiled under."""
        return f"<{self.file}:{self.number or 0}>"

    @cached_property
    def lines(self) -> list[str]:
        """The lines as Python runs them."""
        return self.text.split("\n")

    @cached_property
    def typed_lines(self) -> list[str]:
        """The lines as the student wrote them."""
        return (self.typed or self.text).split("\n")

    def place(self, line: int) -> Place:
        """A line of this cell, counted from 1, for a report to cite."""
        text = ""
        if 0 < line <= len(self.typed_lines):
            text = self.typed_lines[line - 1].strip()
        return Place(self.file, line, self.number, text[:200])


@dataclass
class PythonFile:
    """The Python in one file."""

    cells: list[Cell] = field(default_factory=list)
    written: dict[str, list[Cell]] = field(default_factory=dict)  # files made by `%%writefile`


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""  # the name of `source` in format 3


class _Worksheet(msgspec.Struct):
    cells: list[_NotebookCell]


def is_python(file: str) -> bool:
    """Whether a file's name is that of a script or a notebook."""
    return file.lower().endswith(".py") or _is_notebook(file)


def _is_notebook(file: str) -> bool:
    return file.lower().endswith(".ipynb") or file == LIVE_NOTEBOOK


def as_typed(file: str, data: bytes) -> dict[int | None, str]:
    """The text of each code cell by its number, or of a script under None.

    Raises SubmissionError if the file is not text, not a notebook, or too large.
    """
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        raise SubmissionError("not-utf8", file=file) from None
    if "\0" in text:  # as in UTF-16
        raise SubmissionError("not-utf8", file=file)
    texts: dict[int | None, str] = {None: text}
    if _is_notebook(file):
        texts = _code_cells(file, text)
    if sum(len(typed) for typed in texts.values()) > MAX_CODE:
        raise SubmissionError("too-much-code", file=file, detail=f"{MAX_CODE >> 20} MB")
    return texts


def read(file: str, data: bytes) -> PythonFile:
    """A script or a notebook as plain Python. Raises SubmissionError as `as_typed` does."""
    code = PythonFile()
    for number, typed in as_typed(file, data).items():
        translate = magics.translate_script if number is None else magics.translate_cell
        translation = translate(typed)
        cell = Cell(file, number, "\n".join(translation.lines), typed, translation.inserts)
        if translation.writes is None:
            code.cells.append(cell)
        elif translation.writes.endswith(".py"):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(file), translation.writes))
            earlier = code.written.get(path, []) if translation.appends else []
            code.written[path] = [*earlier, cell]
    return code


def _code_cells(file: str, text: str) -> dict[int | None, str]:
    """The text of each code cell, by its number among all the cells."""
    try:
        notebook = json.loads(text)  # as Jupyter does; stricter readers refuse the NaN of outputs
        is_format_3 = isinstance(notebook, dict) and "worksheets" in notebook
        sheets = notebook["worksheets"] if is_format_3 else [notebook]
        cells = []
        for sheet in msgspec.convert(sheets, list[_Worksheet]):
            cells += sheet.cells
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        if re.search(r"(?m)^<{7} ", text):
            raise SubmissionError("notebook-conflict", file=file) from None
        raise SubmissionError("broken-notebook", file=file, detail=str(error)[:200]) from None

    sources: dict[int | None, str] = {}
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":
            typed = "".join(cell.source or cell.input).replace("\r\n", "\n").replace("\r", "\n")
            # JSON can hold a null or half a character, which Python cannot.
            sources[number] = typed.replace("\0", "?").encode(errors="replace").decode()
    return sources
