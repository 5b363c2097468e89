"""A function that is not there: missing, misnamed, unparsable or not started."""

import difflib

from grader.diagnosis import errors
from grader.diagnosis.finding import Finding
from grader.model.comparisons import numbers
from grader.model.definitions import Wanted
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer

NOT_STARTED = ("not-started", "missing-function")


def absent(attempt: Attempt, scorer: Scorer) -> Finding | None:
    if not attempt.found:
        if scorer.loaded.unreadable:
            return Finding("unreadable-file", reason=scorer.loaded.unreadable[0])
        return _misnamed(attempt, scorer) or Finding("missing-function")
    if attempt.found.replaced:
        return Finding("replaced-by-import", attempt.found.replaced)
    if not attempt.outcomes:
        return errors.describe(scorer.loaded.broken[attempt.found.name], attempt, scorer)
    return Finding("not-started") if is_stub(attempt) else None


def is_stub(attempt: Attempt) -> bool:
    """It raises NotImplementedError itself, or gives only placeholders, as other stubs do."""
    if problem := attempt.problem:
        return problem.type == "NotImplementedError" and len(problem.inside) == 1
    return bool(attempt.found and attempt.found.idle) and all(
        not outcome.problem and _is_placeholder(outcome.value) for outcome in attempt.outcomes
    )


def _is_placeholder(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_placeholder, value))
    array = numbers(value)
    return value is None or (array is not None and not array.any())


def _misnamed(attempt: Attempt, scorer: Scorer) -> Finding | None:
    if other := right_under_another_name(attempt, scorer):
        return Finding("other-name", other=other.name, file=other.file, works=True)
    for other in _by_likeness(attempt, scorer)[:1]:
        if _likeness(other.name, attempt.function.name) > 0.75:
            return Finding("other-name", other=other.name, file=other.file, works=False)
    return None


def right_under_another_name(attempt: Attempt, scorer: Scorer) -> Wanted | None:
    """An ungraded function of the student's that gives this part's answers."""
    function, cases = attempt.function, range(len(attempt.part.cases))
    fitting = [o for o in _by_likeness(attempt, scorer) if o.arity == len(function.parameters)]
    for other in fitting[:4]:
        with scorer.another(other) as second:
            if other.name not in second.loaded.found or other.name in second.loaded.broken:
                continue
            inputs = [attempt.arguments(case) for case in cases]
            outcomes = second.call(other.name, inputs, function.figure, patience=0.1)
        whole = all(map(attempt.is_right, cases, outcomes))
        alone = len(attempt.part.outputs) == 1 and all(
            attempt.part.passes(case, [outcomes[case].value]) for case in cases
        )
        if whole or alone:
            return other
    return None


def _by_likeness(attempt: Attempt, scorer: Scorer) -> list[Wanted]:
    names = [attempt.function.name, attempt.part.id]
    return sorted(scorer.loaded.others, key=lambda o: -max(_likeness(o.name, n) for n in names))


def _likeness(first: str, second: str) -> float:
    return difflib.SequenceMatcher(None, first.lower().replace("_", ""), second.lower()).ratio()
