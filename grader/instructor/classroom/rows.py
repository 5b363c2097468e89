"""The little that the sheet, the overview and the gradebook need to know of each student."""

from typing import NamedTuple

from grader.instructor.classroom.roster import Entry
from grader.model.report import Report


class Mark(NamedTuple):
    score: float
    status: str
    mistake: str | None
    answers: str


class Row(NamedTuple):
    entry: Entry
    score: float | None  # None while it needs attention, so that it cannot pass for a grade
    note: str
    marks: list[Mark]  # for each part


def row(entry: Entry, report: Report) -> Row:
    marks = [Mark(part.score, part.status, part.mistake, part.answers) for part in report.parts]
    if reasons := list(filter(None, [entry.doubt, *report.attention])):
        so_far = [f"As it stands it scores {report.score:g}."] if report.score else []
        return Row(entry, None, " ".join(reasons + so_far), marks)
    return Row(entry, report.score, "" if report.score or report.passed else _why(report), marks)


def _why(report: Report) -> str:
    """The reason for a zero."""
    return next((parts[0].hint or "" for parts in report.explained()), "Not started.")
