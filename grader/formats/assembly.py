"""Puts scores and findings together as a Report. Here the findings get their words."""

from dataclasses import dataclass, field

from grader.formats import catalogue, evidence
from grader.formats.labels import label
from grader.formats.wording import Wording
from grader.languages.backend import Backend
from grader.model.finding import Finding
from grader.model.key import Key, Part
from grader.model.report import PartReport, Report
from grader.scoring.attempt import Attempt, total

# Causes that may lie with the grading machine or the upload, not with the student's work.
DOUBTFUL = ("missing-package", "unreadable-file", "replaced-by-import", "newer-python")
NOT_MISTAKES = ("not-started", "missing-function", "missing-names", "unexplained")
# The facts that make two findings with one id different mistakes.
TELLING_FACTS = ("above", "below", "negated", "how", "end", "by")


@dataclass
class Explained:
    """A part's score, with all that was found out about it."""

    attempt: Attempt
    causes: list[Finding] = field(default_factory=list)
    advice: list[Finding] = field(default_factory=list)


def report(
    key: Key,
    backend: Backend,
    parts: list[Explained],
    notes: list[Finding],
    attention: list[Finding],
) -> Report:
    """The report on work that was graded."""
    wording = Wording(key, backend.language)
    reports = [_part_report(part, wording, backend) for part in parts]
    reasons: list[tuple[Finding, str]] = []  # each with its words for the student
    for part, worded in zip(parts, reports, strict=True):
        if worded.mistake in DOUBTFUL and worded.max_score and worded.hint:
            reasons.append((part.causes[0], worded.hint))
    for finding in attention:
        if finding.id != "no-functions" or not reasons:  # another reason already says why
            reasons.append((finding, wording.note(finding)))
    whole = _with_total(key, reports)
    whole.language = backend.language
    whole.notes = list(dict.fromkeys(map(wording.note, notes)))
    if key.written:
        whole.notes.append(label("answers-note", parts=key.written))
    whole.attention = list(dict.fromkeys(words for _, words in reasons))
    for_instructor = [_for_instructor(finding) or words for finding, words in reasons]
    whole.instructor_attention = list(dict.fromkeys(for_instructor))
    return whole


def _for_instructor(finding: Finding) -> str:
    """Nothing, if the student's words suit the instructor too."""
    id = f"instructor-{finding.id}"
    if id not in catalogue.entries():
        return ""
    return catalogue.say(id, **{"place": finding.place} | finding.facts)


def ungraded(key: Key, parts: list[Part], reason: str) -> Report:
    """The report for work that could not be graded at all."""
    reports = []
    for part in parts:
        reports.append(
            PartReport(part.id, part.title, 0, part.points, "error", "unreadable-file", reason)
        )
    whole = _with_total(key, reports)
    whole.attention = [reason]
    return whole


def _with_total(key: Key, parts: list[PartReport]) -> Report:
    return Report(
        exercise=key.exercise,
        title=key.title,
        seed=key.seed,
        fingerprint=key.fingerprint,
        score=total([part.score for part in parts]),
        max_score=total([part.max_score for part in parts]),
        parts=parts,
    )


def _part_report(explained: Explained, wording: Wording, backend: Backend) -> PartReport:
    attempt, causes, part = explained.attempt, explained.causes, explained.attempt.part
    report = PartReport(part.id, part.title, attempt.score, part.points, attempt.status)
    report.advice = [wording.hint([finding], attempt) for finding in explained.advice]
    if not attempt.passed:
        report.hint = wording.hint(causes, attempt)
        places = [finding.place for finding in causes if finding.place]
        if attempt.found:
            places.append(attempt.found.place)
        report.place = places[0] if places else None
    if causes and causes[0].id not in NOT_MISTAKES:
        report.mistake, report.cause = causes[0].id, _cause(causes[0])
    if attempt.status == "not-started":
        return report

    report.checkpoints = evidence.checkpoints(attempt)
    report.figures = evidence.figures(attempt)
    if not attempt.passed and attempt.failing and report.mistake != "root-cause":
        report.example = evidence.example(attempt, backend)
        report.answers = evidence.answers(attempt)
    return report


def _cause(finding: Finding) -> str:
    """Equal for two students, or two parts, with the same mistake."""
    details = [f"{name}={finding.facts[name]}" for name in TELLING_FACTS if name in finding.facts]
    return " ".join([finding.source, finding.id, *details])
