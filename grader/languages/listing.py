"""A submission's code for people to read. Nothing here parses or runs it."""

import re

from grader.errors import SubmissionError
from grader.languages.python.loading import source
from grader.model.report import Listing
from grader.submission import Files

_PYTHON_FUNCTION = re.compile(r"\s*(async\s+)?def\s")
_OCTAVE_FUNCTION = re.compile(r"\s*function\b")


def listings(files: Files) -> list[Listing]:
    """Each script, and each cell of code in a notebook."""
    found = []
    for file, data in sorted(files.items()):
        if file.lower().endswith(".m"):
            text = re.sub("\r\n?", "\n", data.decode("utf-8-sig", "replace"))
            found.append(Listing(file, None, text.rstrip()))
            continue
        if not source.is_python(file):
            continue
        try:
            cells = source.as_typed(file, data)
        except SubmissionError:  # the report already says why it cannot be read
            continue
        for number, text in cells.items():
            found.append(Listing(file, number, text.rstrip()))
    return [listing for listing in found if listing.text]


def function_around(lines: list[str], number: int, language: str) -> range:
    """The numbers, from 1, of the lines of the function that holds a line.

    It goes by the layout alone, so that it works on code with a syntax error too. For a line
    outside any function, it gives that line and its neighbours.
    """
    functions = _octave_functions(lines) if language == "octave" else _python_functions(lines)
    for function in functions:
        if number in function:
            return function
    return range(max(1, number - 3), min(len(lines), number + 3) + 1)


def _python_functions(lines: list[str]) -> list[range]:
    """A function ends before the next statement that is not indented further than its `def`."""
    functions = []
    first = last = indent = 0  # of the function that is being read
    in_string = False
    for number, line in enumerate(lines, 1):
        code = line.lstrip()
        starts_statement = code and not in_string and not code.startswith(("#", ")", "]", "}"))
        if first and starts_statement and len(line) - len(code) <= indent:
            functions.append(range(first, last + 1))
            first = 0
        if not first and not in_string and _PYTHON_FUNCTION.match(line):
            first, indent = number, len(line) - len(code)
        if code and not code.startswith("#"):
            last = number
        if (line.count('"""') + line.count("'''")) % 2:
            in_string = not in_string
    if first:
        functions.append(range(first, last + 1))
    return functions


def _octave_functions(lines: list[str]) -> list[range]:
    """A function need be neither indented nor ended, so it lasts until the next one."""
    starts = [number for number, line in enumerate(lines, 1) if _OCTAVE_FUNCTION.match(line)]
    return [range(*pair) for pair in zip(starts, [*starts[1:], len(lines) + 1], strict=False)]
