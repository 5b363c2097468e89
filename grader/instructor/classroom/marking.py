"""Applies the instructor's adjustments to a report, and notices when one is out of date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from grader.instructor.classroom import adjustments
from grader.instructor.classroom.adjustments import Adjustment
from grader.instructor.classroom.changes import Change
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.rows import Extra, Marking, PartScore, Row
from grader.instructor.classroom.store import digest
from grader.model.key import WrittenPart
from grader.model.report import Report

TOTAL = ""  # in place of a part's id


class RecordedMark(Struct):
    """A student's mark as the last run left it.

    A *basis* is a digest of what the instructor had in front of them when they decided something.
    """

    total: float | None
    parts: dict[str, float | None]
    fingerprint: str
    work: str = ""
    bases: dict[str, str] = {}  # by part: the basis of a decision that is made after this run
    decided: dict[str, str] = {}  # by an adjustment's content: the basis on which it was made
    changes: list[Change] = []


@dataclass
class Marker:
    """Works out the official marks of one run."""

    course: str
    fingerprint: str
    written: Sequence[WrittenPart]

    def mark(
        self,
        entry: Entry,
        report: Report,
        work: str,
        answers: Mapping[str, str],
        rows: list[Adjustment],
        before: RecordedMark | None,
    ) -> tuple[Row, RecordedMark]:
        """`work` is a digest of the code, and `answers` has one for each written part.

        Without `before`, every adjustment is taken to be about the work as it is now.
        """
        reasons = [*entry.doubts, *(report.instructor_attention or report.attention)]
        bases = _bases(report, work, answers, held=bool(reasons))

        decided = {}
        outdated = []
        for row in rows:
            if row.points is None:
                continue
            basis = bases[row.part]
            if before:  # a new row was written after the last run, so it is about that run's work
                basis = before.decided.get(row.content, before.bases.get(row.part, basis))
            decided[row.content] = basis
            if basis != bases[row.part]:
                outdated.append(row)

        settled = bool(reasons) and not outdated and any(map(self._settles, rows))
        held = bool(outdated) or (bool(reasons) and not settled)
        extras = [Extra(row.points or 0, row.comment) for row in rows if row.part == TOTAL]
        marking = Marking(self.course, self.fingerprint, self._scores(report, rows), extras, held)

        if outdated:
            reasons.append(_look_again(entry, outdated))
        result = Row(entry, marking, _note(marking, report, reasons), settled)
        scores = {part.id: part.score for part in marking.parts}
        return result, RecordedMark(result.score, scores, self.fingerprint, work, bases, decided)

    def _settles(self, row: Adjustment) -> bool:
        """A late penalty or a written mark is often given without a look at the code."""
        if row.points is None or row.points < 0:
            return False
        return all(row.part != part.id for part in self.written)

    def _scores(self, report: Report, rows: list[Adjustment]) -> list[PartScore]:
        scores = []
        for part in report.parts:
            scores.append(PartScore(part.id, part.title, part.score, part.max_score))
        for written in self.written:
            scores.append(PartScore(written.id, written.title, None, written.points, written=True))
        return [_adjusted(score, rows) for score in scores]


def _adjusted(score: PartScore, rows: list[Adjustment]) -> PartScore:
    for row in rows:
        if row.part == score.id:
            score = score._replace(comment=f"{score.comment} {row.comment}".strip())
            if row.points is not None:
                score = score._replace(score=row.points, adjusted=True)
    return score


def _bases(report: Report, work: str, answers: Mapping[str, str], held: bool) -> dict[str, str]:
    # Points that make up for a held score must not be added to a different score later.
    held_at = float(report.score) if held else None
    bases = {TOTAL: digest(work, held_at)}
    for part in report.parts:
        bases[part.id] = digest(work, held_at, float(part.score))
    return bases | dict(answers)


def _look_again(entry: Entry, outdated: list[Adjustment]) -> str:
    lines = ", ".join(f"line {row.line}" for row in outdated)
    return (
        f"The work or its score changed after it was adjusted ({adjustments.FILE}, {lines}). "
        f"Edit or delete the row, or keep it with --confirm {entry.id}."
    )


def _note(marking: Marking, report: Report, reasons: list[str]) -> str:
    if marking.held:
        so_far = [f"The score so far is {marking.so_far:g}."] if marking.so_far else []
        return " ".join(reasons + so_far)
    if marking.unmarked:
        ids = ", ".join(part.id for part in marking.unmarked)
        return f"Not marked yet: {ids}. The rest scores {marking.so_far:g}."
    if reasons:
        return " ".join([f"Settled in {adjustments.FILE}.", *reasons])
    if report.score or report.passed:
        return ""
    explained = report.explained()
    if not explained:
        return "Not started."
    return f"The student is told: {explained[0][0].hint}"


def changes(before: RecordedMark, after: RecordedMark, when: str) -> list[Change]:
    """How one student's score changed between two runs."""
    causes = []
    if before.work and before.work != after.work:
        causes.append("new work")
    if before.fingerprint != after.fingerprint:
        causes.append("new fingerprint")
    if before.decided != after.decided:
        causes.append("adjustment")
    cause = ", ".join(causes) or "graded again"

    found = []
    if before.total != after.total:
        found.append(Change(when, TOTAL, before.total, after.total, cause))
    if before.total is not None or after.total is not None:
        for id in before.parts | after.parts:
            if before.parts.get(id) != after.parts.get(id):
                found.append(Change(when, id, before.parts.get(id), after.parts.get(id), cause))
    return found
