"""Definitions in other files that might have been the one to grade."""

import contextlib

from grader.errors import SubmissionError
from grader.model.definitions import Found, Wanted
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt
from grader.scoring.caller import Caller
from grader.scoring.scorer import Scorer


def disagreements(attempts: list[Attempt], scorer: Scorer) -> list[Finding]:
    """A finding for each rival that scores differently, and each outranked one that does better."""
    findings = []
    with contextlib.closing(_Rivals(scorer)) as rivals:
        for attempt in attempts:
            if not attempt.found or not attempt.part.points:
                continue
            for rival in attempt.found.rivals:
                if rivals.score(rival, attempt) != attempt.score:
                    findings.append(_finding("rival-definitions", attempt.found, rival))
            if attempt.passed:
                continue
            for other in attempt.found.outranked:
                if rivals.score(other, attempt) > attempt.score:
                    findings.append(_finding("better-definition", attempt.found, other))
    return findings


def _finding(id: str, graded: Found, other: Wanted) -> Finding:
    return Finding(id, {"first": graded.place.file, "second": other.file, "name": other.name})


class _Rivals:
    """Loads one definition after another."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._backend = scorer, scorer.backend

    def close(self) -> None:
        if self._backend is not self._scorer.backend:
            self._backend.end_worker()

    def score(self, rival: Wanted, attempt: Attempt) -> int | float:
        self._backend = self._backend.looking_for([rival])
        try:
            caller = Caller(self._scorer.key, self._backend)
            route = caller.route_to(rival.name, attempt.function)
            if not route:
                return 0
            run = caller.run(attempt.function, route.under(attempt.convention))
            return caller.attempt(attempt.part, [run]).score
        except SubmissionError:
            return 0
