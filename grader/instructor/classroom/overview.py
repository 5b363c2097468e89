"""overview.html: how the class did, and which mistakes it made."""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.formats import pages
from grader.formats.labels import label
from grader.instructor.classroom.rows import Row
from grader.model.key import Key
from grader.model.report import PartReport, Report

BANDS = 10
# These hints find the wrong line, but not its cause. Two students with one need share nothing.
ONLY_LOCATED = ("step-value",)
# The other results that the page links to, where a run wrote them. Not adjustments.csv: a
# browser would download it, and edits to that copy would have no effect.
LINKED = ("grades.csv", "gradebook.csv", "changes.csv", "written.html")


class Student(NamedTuple):
    """A row of the table of everyone."""

    id: str
    name: str
    score: float | None  # None while the student needs attention
    tags: list[str]
    statuses: list[str]  # of each part
    mistakes: list[str]


class Held(NamedTuple):
    """A student who needs attention."""

    student: Student
    note: str  # why


@dataclass
class Group:
    """The students who share a cause, or a wrong answer."""

    sample: PartReport  # the first student's
    titles: list[str] = field(default_factory=list)  # of every part that it costs
    members: list[tuple[Student, str]] = field(default_factory=list)  # with their first such part

    def add(self, student: Student, part: PartReport) -> None:
        """Count a student's part. A student counts once, however many parts it costs them."""
        if part.title not in self.titles:
            self.titles.append(part.title)
        if not self.members or self.members[-1][0] is not student:
            self.members.append((student, part.id))


def render(
    rows: list[Row],
    key: Key,
    fingerprint: str,
    report_of: Callable[[str], Report],
    files: Sequence[str] = (),
) -> str:
    """`report_of` gives the report for a student's id. `files` are those to link to."""
    students, graded, attention = [], [], []
    by_cause: dict[tuple[str, str], Group] = {}
    by_answer: dict[tuple[str, str], Group] = {}
    for row in sorted(rows, key=lambda row: _without_accents(row.entry.student)):
        report = report_of(row.entry.id)
        student = _student(row, report)
        students.append(student)
        if student.score is None:
            attention.append(Held(student, row.note))
            continue
        graded.append(student)
        for part in report.parts:
            if part.mistake and part.mistake not in ONLY_LOCATED and not part.is_waiting:
                by_cause.setdefault((part.mistake, part.cause), Group(part)).add(student, part)
            elif part.answers:
                by_answer.setdefault((part.id, part.answers), Group(part)).add(student, part)

    scores = [student.score for student in students if student.score is not None]
    full_marks = rows[0].marking.max_score
    return pages.fill(
        "overview.html",
        key=key,
        fingerprint=fingerprint,
        course=rows[0].marking.course,
        files=files,
        unmarked=sum(row.status == "unmarked" for row in rows),
        students=students,
        attention=attention,
        figures=_figures(scores, len(students), full_marks),
        bands=_bands(scores, full_marks),
        rates=_pass_rates(graded, key),
        mistakes=_largest_first(by_cause, at_least=1),
        unexplained=_largest_first(by_answer, at_least=2),
    )


def _without_accents(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _student(row: Row, report: Report) -> Student:
    mistakes = [part.mistake for part in report.parts if part.mistake and not part.is_waiting]
    return Student(
        id=row.entry.id,
        name=row.entry.student,
        score=None if row.status == "attention" else row.marking.so_far,
        tags=_tags(row),
        statuses=[part.status for part in report.parts],
        mistakes=list(dict.fromkeys(mistakes)),
    )


def _tags(row: Row) -> list[str]:
    tags = []
    if row.entry.late:
        tags.append(label("late"))
    adjusted = any(part.adjusted and not part.written for part in row.marking.parts)
    if adjusted or any(extra.points for extra in row.marking.extras):
        tags.append(label("adjusted-tag"))
    if row.status == "unmarked":
        tags.append(label("not-final"))
    return tags


def _figures(scores: list[float], total: int, full_marks: float) -> dict[str, str]:
    """The numbers at the top, by the ids of their labels."""
    figures = {"graded": label("of", count=len(scores), total=total)}
    if scores:
        figures["mean"] = f"{statistics.mean(scores):.1f}"
        figures["median"] = f"{statistics.median(scores):g}"
        figures["full-marks"] = str(sum(score >= full_marks for score in scores))
    return figures


def _bands(scores: list[float], full_marks: float) -> list[tuple[str, int]]:
    """How many scores are in each tenth of the range, from the top. Full marks stand apart."""
    if not scores:
        return []
    counts: Counter[int] = Counter()
    for score in scores:
        band = int(round(BANDS * score / full_marks, 9)) if full_marks else BANDS
        counts[min(max(band, 0), BANDS)] += 1
    bands = [(f"{full_marks:g}", counts[BANDS])]
    for n in reversed(range(BANDS)):
        low, high = full_marks * n / BANDS, full_marks * (n + 1) / BANDS
        bands.append((label("band", low=f"{low:g}", high=f"{high:g}"), counts[n]))
    return bands


def _pass_rates(graded: list[Student], key: Key) -> list[tuple[str, int]]:
    rates = []
    for n, part in enumerate(key.parts if graded else []):
        passed = sum(student.statuses[n] == "passed" for student in graded)
        rates.append((part.title, percent(passed, len(graded))))
    return rates


def percent(count: int, total: int) -> int:
    """To the nearest whole number, but 0 is kept for nobody and 100 for everybody."""
    nearest = int(100 * count / total + 0.5)
    return nearest if count in (0, total) else min(max(nearest, 1), 99)


def _largest_first(groups: dict[tuple[str, str], Group], at_least: int) -> list[Group]:
    large = [group for group in groups.values() if len(group.members) >= at_least]
    return sorted(large, key=lambda group: -len(group.members))
