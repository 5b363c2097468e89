"""The author's known mistakes: the same outputs, however the code is written."""

from typing import Any

from grader.diagnosis.finding import Finding
from grader.model.comparisons import Between, Close, Figure
from grader.model.key import Mistake, Part
from grader.scoring.attempt import Attempt


def mistake(attempt: Attempt) -> list[Finding]:
    for known in attempt.part.mistakes:
        if _fits(known, attempt):
            place = attempt.problem.place if attempt.problem else None
            return [Finding(known.id, place, **known.facts)]
    return []


def _fits(known: Mistake, attempt: Attempt) -> bool:
    explained = False
    for case, result in enumerate(known.results):
        problem, values = attempt.outcomes[case].problem, attempt.values[case]
        if isinstance(result, str):
            if not problem or f"{problem.type}: {problem.message}" != result:
                return False
        elif result is not None and not (values and same(attempt.part, values, result)):
            return False
        explained |= result is not None and not attempt.right[case]
    return explained


def same(part: Part, got: list[Any], other: list[Any]) -> bool:
    return all(
        (Close() if isinstance(comparison, Between) else comparison).matches(a, b)
        and (not isinstance(comparison, Figure) or bool(a) == bool(b))
        for comparison, a, b in zip(part.comparisons, got, other, strict=True)
    )
