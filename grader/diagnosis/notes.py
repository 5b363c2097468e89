"""Remarks about a whole submission."""

from grader.model.finding import Finding
from grader.scoring import rivals
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer


def notes(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """Which files were graded, and what in them was left out."""
    findings = []
    for attempt in attempts:
        if attempt.found and attempt.found.choice:
            findings.append(Finding("chosen-file", {"reason": attempt.found.choice}))
    for reason in scorer.loaded.unreadable:
        findings.append(Finding("unreadable-file", {"reason": reason}))
    if not all(attempt.passed for attempt in attempts):
        for problem in scorer.loaded.skipped:
            cause = scorer.backend.name_problem(problem).id
            findings.append(Finding("skipped-statement", {"problem": problem, "cause": cause}))
    return findings


def attention(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """Reasons why the score may not be the student's own doing."""
    findings = rivals.disagreements(attempts, scorer)
    if not scorer.loaded.found and not any(attempt.found for attempt in attempts):
        findings.append(Finding("no-functions"))
    return findings
