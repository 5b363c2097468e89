"""The one way through: a key and a submission's files in, a Report out."""

from collections.abc import Callable, Sequence

import numpy as np

from grader.diagnosis.absence import NOT_STARTED
from grader.diagnosis.diagnose import advise, diagnose
from grader.diagnosis.finding import Finding
from grader.errors import SubmissionError, unknown
from grader.formats import evidence
from grader.languages.backends import Backends
from grader.model.key import Key, Part
from grader.model.report import PartReport, Report, Status
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer
from grader.submission import Files

# Causes that may lie with the grading machine or the upload, not with the student's work.
DOUBTFUL = ("missing-package", "unreadable-file", "replaced-by-import")
FILE_ERRORS = ("FileNotFoundError", "PermissionError")


def grade_files(
    key: Key, read: Callable[[], Files], backends: Backends, only: Sequence[str] = ()
) -> Report:
    """`read` fetches the files; if they cannot be read, the report says why."""
    for id in only:
        if id not in (ids := [part.id for part in key.parts]):
            raise unknown("part", id, ids)
    parts = [part for part in key.parts if not only or part.id in only]
    try:
        with Scorer(key, read(), backends) as scorer, np.errstate(all="ignore"):
            attempts = [scorer.attempt(part) for part in parts]  # every score, before any probe
            reports = [_part_report(attempt, scorer) for attempt in attempts]
            notes, attention = _notes(attempts, scorer), _attention(attempts, reports, scorer)
    except SubmissionError as error:
        return ungraded(key, parts, str(error))
    return _report(key, reports, notes, attention)


def ungraded(key: Key, parts: list[Part], reason: str) -> Report:
    reports = [
        PartReport(p.id, p.title, 0, p.points, "error", "unreadable-file", reason) for p in parts
    ]
    return _report(key, reports, [], [reason])


def _report(key: Key, reports: list[PartReport], notes: list[str], attention: list[str]) -> Report:
    return Report(
        exercise=key.exercise,
        title=key.title,
        seed=key.seed,
        score=round(sum(report.score for report in reports), 2),
        max_score=round(sum(report.max_score for report in reports), 2),
        parts=reports,
        notes=notes,
        attention=attention,
    )


def _part_report(attempt: Attempt, scorer: Scorer) -> PartReport:
    part = attempt.part
    findings = [] if attempt.passed else diagnose(attempt, scorer)
    status = _status(attempt, findings)
    report = PartReport(part.id, part.title, attempt.score, part.points, status)
    if status == "passed":
        report.advice = [_words([finding], attempt, scorer) for finding in advise(attempt, scorer)]
    else:
        report.hint = _words(findings, attempt, scorer)
        places = [finding.place for finding in findings if finding.place]
        report.place = next(iter(places), attempt.found.place if attempt.found else None)
    if status != "not-started":
        report.mistake = findings[0].id if findings else None
        report.checkpoints = evidence.checkpoints(attempt)
        report.figures = evidence.figures(attempt)
        if attempt.failing and report.mistake != "root-cause":
            report.example, report.answers = evidence.example(attempt), evidence.answers(attempt)
    return report


def _words(findings: list[Finding], attempt: Attempt, scorer: Scorer) -> str:
    from grader.formats import wording as hints  # a clean pass never needs Jinja

    return hints.render(findings, attempt, scorer.key)


def _status(attempt: Attempt, findings: list[Finding]) -> Status:
    if attempt.passed:
        return "passed"
    if findings and findings[0].id in NOT_STARTED:
        return "not-started"
    if attempt.problem and attempt.problem.kind == "timeout":
        return "timeout"
    return "error" if attempt.problem or not attempt.outcomes else "failed"


def _notes(attempts: list[Attempt], scorer: Scorer) -> list[str]:
    notes = [attempt.found.choice for attempt in attempts if attempt.found and attempt.found.choice]
    notes += scorer.loaded.unreadable
    if not all(attempt.passed for attempt in attempts):
        notes += [
            f"{problem.place} was skipped: {problem.type or problem.kind} {problem.message}".strip()
            + " (files are hidden during grading)" * (problem.type in FILE_ERRORS)
            for problem in scorer.loaded.skipped
        ]
    return list(dict.fromkeys(notes))


def _attention(attempts: list[Attempt], reports: list[PartReport], scorer: Scorer) -> list[str]:
    reasons = [r.hint for r in reports if r.mistake in DOUBTFUL and r.max_score and r.hint]
    if not scorer.loaded.found and not reasons:
        reasons.append(f"None of the functions of {scorer.key.exercise} is in these files.")
    for attempt in attempts:
        if not attempt.found or not attempt.part.points:
            continue
        for rival in attempt.found.rivals:
            with scorer.another(rival) as other:
                if other.attempt_as(attempt.part, rival.name).score != attempt.score:
                    reasons.append(
                        f"Both {attempt.found.place.file} and {rival.file} define "
                        f"{rival.name}, and they score differently. The first was graded. Keep one."
                    )
    return list(dict.fromkeys(reasons))
