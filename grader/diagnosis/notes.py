"""Remarks about a whole submission."""

from msgspec.structs import asdict

from grader.model.definitions import Unreadable
from grader.model.finding import Finding
from grader.scoring import carrying, rivals
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer
from grader.submission.files import unread_kind


def notes(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """Which files were graded, and what in them was left out."""
    findings = []
    for attempt in attempts:
        found = attempt.found
        if found and found.choice:
            facts = {"name": found.name, "file": found.place.file} | asdict(found.choice)
            findings.append(Finding("chosen-file", facts))
    findings += _may_be_carried(attempts, scorer)
    findings += [unreadable(file) for file in scorer.loaded.unreadable]
    if not all(attempt.passed for attempt in attempts):
        for problem in scorer.loaded.skipped:
            cause = scorer.backend.name_problem(problem).id
            findings.append(Finding("skipped-statement", {"problem": problem, "cause": cause}))
    return findings


def _may_be_carried(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """A release has no reference, so it cannot carry credit forward itself."""
    if scorer.key.reference or "answer-calls" not in scorer.backend.abilities:
        return []
    helpers: set[str] = set()
    for attempt in attempts:
        helpers.update(carrying.wrong_helpers(attempt, scorer.caller, scorer.chooser.runs))
    return [Finding("may-be-carried", {"helpers": sorted(helpers)})] if helpers else []


def attention(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """Reasons why the score may not be the student's own doing."""
    findings = rivals.disagreements(attempts, scorer)
    if not scorer.loaded.found and not any(attempt.found for attempt in attempts):
        findings.append(Finding("no-functions"))
    return findings + _work_not_read(attempts, scorer)


def unreadable(file: Unreadable) -> Finding:
    """The finding for a file of code that could not be read."""
    return Finding("unreadable-file", asdict(file))


def _work_not_read(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """Files that may hold what the graded code lacks."""
    if all(attempt.passed or not attempt.part.points for attempt in attempts):
        return []
    findings = [unreadable(file) for file in scorer.loaded.unreadable]
    # A report in PDF beside the code is usual, so a document counts only if the code is empty.
    nothing_started = all(attempt.status == "not-started" for attempt in attempts)
    for file in scorer.files:
        kind = unread_kind(file)
        if kind and (kind != "document" or nothing_started):
            findings.append(Finding(f"unread-{kind}", {"file": file}))
    return findings
