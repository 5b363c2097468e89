"""Definitions in other files that might have been the one to grade."""

from grader.errors import SubmissionError
from grader.model.definitions import Found, Wanted
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt
from grader.scoring.caller import Caller
from grader.scoring.scorer import Scorer


def disagreements(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """A finding for each rival that scores differently, and each outranked one that does better."""
    findings = []
    for attempt in attempts:
        if not attempt.found or not attempt.part.points:
            continue
        for rival in attempt.found.rivals:
            if _score(rival, attempt, scorer) != attempt.score:
                findings.append(_finding("rival-definitions", attempt.found, rival))
        if attempt.passed:
            continue
        for other in attempt.found.outranked:
            if _score(other, attempt, scorer) > attempt.score:
                findings.append(_finding("better-definition", attempt.found, other))
    return findings


def _finding(id: str, graded: Found, other: Wanted) -> Finding:
    return Finding(id, {"first": graded.place.file, "second": other.file, "name": other.name})


def _score(rival: Wanted, attempt: Attempt, scorer: Scorer) -> int | float:
    scorer.caller.start_afresh()
    backend = scorer.backend.looking_for([rival])
    try:
        caller = Caller(scorer.key, backend)
        route = caller.route_to(rival.name, attempt.function)
        if not route:
            return 0
        run = caller.run(attempt.function, route.under(attempt.convention))
        return caller.attempt(attempt.part, [run]).score
    except SubmissionError:
        return 0
    finally:
        backend.end_worker()
