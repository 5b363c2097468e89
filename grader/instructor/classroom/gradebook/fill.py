"""Enters final scores in a gradebook. What someone else wrote there is replaced only on request."""

import html
import re
from dataclasses import dataclass, field

from msgspec import Struct

from grader.instructor.classroom.cells import Line
from grader.instructor.classroom.gradebook.book import Book, letters, number
from grader.instructor.classroom.rows import Row
from grader.instructor.classroom.store import digest

_EXEMPT = ("EX", "N/A")  # in Canvas: excused, and not assigned
_ROUNDING = 0.0051  # gradebooks keep two decimals


class Entered(Struct):
    """What earlier runs wrote for one student, oldest first. Any of it may have been uploaded."""

    totals: list[float] = []  # not scaled
    comments: list[str] = []  # digests


@dataclass
class Filled:
    """What happened to each student who has a final score."""

    lines: dict[str, Line] = field(default_factory=dict)  # by id, those that now hold the score
    left_out: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def fill(book: Book, rows: list[Row], entered: dict[str, Entered], replace: bool) -> Filled:
    """Change the book's table, and add what was written to `entered`."""
    filled = Filled()
    matched, unmatched = book.match([row.entry for row in rows])
    for row in rows:
        id, student = row.entry.id, row.entry.student
        if row.score is None:
            continue
        if id in unmatched:
            filled.left_out.append(f"{student} {unmatched[id]}")
        elif matched[id][book.column].upper() in _EXEMPT:
            exempt = matched[id][book.column]
            filled.remarks.append(
                f"{student} is marked {exempt} in the gradebook, so nothing was entered."
            )
        else:
            ours = entered.setdefault(id, Entered())
            if _enter_score(book, matched[id], row, ours, replace, filled):
                filled.lines[id] = matched[id]
                _enter_comment(book, matched[id], row, ours, replace, filled)
    if not book.maximum:
        full = rows[0].marking.max_score
        filled.remarks.append(
            f"The gradebook gives no points possible. Scores are out of {full:g}."
        )
    return filled


def _enter_score(
    book: Book, line: Line, row: Row, ours: Entered, replace: bool, filled: Filled
) -> bool:
    """Whether the line holds the score afterwards."""
    student, total = row.entry.student, row.marking.so_far
    cell = line[book.column]
    grade = _scaled(book, row, total)

    # Once the gradebook shows a total of ours, an older one there can only be a hand edit.
    shown = [
        n for n, earlier in enumerate(ours.totals) if _shows(cell, _scaled(book, row, earlier))
    ]
    if shown:
        del ours.totals[: shown[-1]]

    if not _shows(cell, grade):
        if book.is_locked(line):
            filled.left_out.append(f"{student} has a locked grade, so {grade:g} cannot be entered.")
            return False
        if cell and not shown:
            if not replace:
                filled.left_out.append(
                    f"{student} keeps {cell}, which grade did not enter. The score here is "
                    f"{grade:g}. Adjust that, or use --replace-marks."
                )
                return False
            filled.remarks.append(f"{student} had {cell} in the gradebook, and now has {grade:g}.")
        line[book.column] = f"{grade:g}".replace(".", book.decimal_mark)
        ours.totals.append(total)
    if total > row.marking.max_score and not book.allows_bonus:
        filled.remarks.append(f"{student} gets {grade:g}: {book.system} takes no higher grade.")
    return True


def _scaled(book: Book, row: Row, total: float) -> float:
    full = row.marking.max_score
    if not book.maximum or not full:
        return total
    grade = round(total * book.maximum / full, 2)
    return grade if book.allows_bonus else min(grade, book.maximum)


def _shows(cell: str, grade: float) -> bool:
    value = number(cell)
    return value is not None and abs(value - grade) < _ROUNDING


def _enter_comment(
    book: Book, line: Line, row: Row, ours: Entered, replace: bool, filled: Filled
) -> None:
    column = book.comment_column()
    if column is None:
        return
    one_line = " ".join(" ".join(row.marking.in_words()).split())
    comment = html.escape(one_line, quote=False)  # Moodle shows it as HTML
    old = line[column]
    if _words_digest(old) == _words_digest(comment):
        return
    if old and not replace and _words_digest(old) not in ours.comments:
        filled.remarks.append(f"{row.entry.student} keeps a comment that grade did not enter.")
        return
    line[column] = comment
    if _words_digest(comment) not in ours.comments:
        ours.comments.append(_words_digest(comment))


def _words_digest(comment: str) -> str:
    """The same after Moodle has added or removed tags and entities."""
    without_tags = re.sub(r"</?[a-z][^<>]*>", "", html.unescape(comment))
    return digest(letters(without_tags))
