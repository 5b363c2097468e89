"""A function that is not there: missing, misnamed, unparsable or not started."""

import difflib

from grader.compare import numbers
from grader.diagnosis import errors
from grader.diagnosis.finding import Finding
from grader.judge.attempt import Attempt
from grader.judge.trial import Trial
from grader.worker.messages import Wanted

NOT_STARTED = ("not-started", "missing-function")


def absent(attempt: Attempt, trial: Trial) -> Finding | None:
    if not attempt.found:
        if trial.loaded.unreadable:
            return Finding("unreadable-file", reason=trial.loaded.unreadable[0])
        return _misnamed(attempt, trial) or Finding("missing-function")
    if attempt.found.replaced:
        return Finding("replaced-by-import", attempt.found.replaced)
    if not attempt.outcomes:
        return errors.describe(trial.loaded.broken[attempt.found.name], attempt, trial)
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


def _misnamed(attempt: Attempt, trial: Trial) -> Finding | None:
    if other := right_under_another_name(attempt, trial):
        return Finding("other-name", other=other.name, file=other.file, works=True)
    for other in _by_likeness(attempt, trial)[:1]:
        if _likeness(other.name, attempt.function.name) > 0.75:
            return Finding("other-name", other=other.name, file=other.file, works=False)
    return None


def right_under_another_name(attempt: Attempt, trial: Trial) -> Wanted | None:
    """An ungraded function of the student's that gives this part's answers."""
    function, cases = attempt.function, range(len(attempt.part.cases))
    fitting = [o for o in _by_likeness(attempt, trial) if o.arity == len(function.parameters)]
    for other in fitting[:4]:
        with trial.another(other) as second:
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


def _by_likeness(attempt: Attempt, trial: Trial) -> list[Wanted]:
    names = [attempt.function.name, attempt.part.id]
    return sorted(trial.loaded.others, key=lambda o: -max(_likeness(o.name, n) for n in names))


def _likeness(first: str, second: str) -> float:
    return difflib.SequenceMatcher(None, first.lower().replace("_", ""), second.lower()).ratio()
