"""Fills in a CSV from Canvas or Moodle. `book.py` has what the two share, `fill.py` the rules."""

from pathlib import Path

from grader.errors import UsageError
from grader.instructor.classroom.cells import CsvFile
from grader.instructor.classroom.gradebook.book import Book
from grader.instructor.classroom.gradebook.canvas import Canvas
from grader.instructor.classroom.gradebook.moodle import Moodle


def read(path: Path) -> Book:
    """The gradebook in a file. Raises UsageError unless it is Canvas's or Moodle's."""
    table = CsvFile(path)
    if Canvas.recognizes(table):
        return Canvas(path, table)
    if Moodle.recognizes(table):
        return Moodle(path, table)
    raise UsageError(
        f"{path} is neither a Canvas gradebook (first row `Student,ID,...`) nor a Moodle "
        "grading worksheet (`Identifier,...`, then a row for each participant). "
        f"It starts with {','.join(table.header)[:40]!r}. Use the CSV as you downloaded it."
    )
