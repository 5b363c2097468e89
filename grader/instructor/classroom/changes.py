"""changes.csv: whose score changed, from what, and in which part. It covers every run."""

from collections.abc import Mapping

from msgspec import Struct

from grader.instructor.classroom import sheet

FILE = "changes.csv"


class Change(Struct):
    """One score that differs from the run before."""

    when: str
    part: str  # empty for the total
    before: float | None  # None if there was no final score
    after: float | None
    cause: str


def render(changes: Mapping[str, list[Change]], students: Mapping[str, str]) -> bytes:
    """Both are by id. The latest run comes first."""
    lines = []
    for id, student in students.items():
        for change in changes[id]:
            line = [change.when, sheet.text(student), sheet.text(id), change.part or "total"]
            line += [sheet.number(change.before), sheet.number(change.after), change.cause]
            lines.append(line)
    lines.sort(key=lambda line: line[0], reverse=True)
    return sheet.encode([["when", "student", "id", "part", "before", "after", "cause"], *lines])
