"""A function that fails because one that it calls is wrong."""

from grader.diagnosis.finding import Finding
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer


def helper(attempt: Attempt, scorer: Scorer) -> Finding | None:
    assert attempt.found
    earlier = scorer.key.parts[: scorer.key.parts.index(attempt.part)]
    problem = attempt.problem
    for part in scorer.key.parts:
        found = scorer.loaded.found.get(part.function)
        undefined = problem and problem.name == (found.name if found else part.function)
        called = part.function in attempt.found.calls
        mutual = found and attempt.function.name in found.calls and part not in earlier
        if part.function == attempt.function.name or mutual or not (called or undefined):
            continue
        other = scorer.attempt(part)
        if not other.passed and (undefined or _explains(other, attempt)):
            return Finding("root-cause", helper=part.function, helper_part=part.title)
    return None


def _explains(helper: Attempt, caller: Attempt) -> bool:
    if problem := caller.problem:
        if helper.found and helper.found.name in problem.inside:
            return bool(helper.problem and helper.problem.type == problem.type)
        if helper.problem and helper.problem.kind == problem.kind != "exception":
            return True  # a dead worker leaves no traceback
    mine, theirs = (
        {attempt.function.returns[n] for n in attempt.part.outputs} for attempt in (caller, helper)
    )
    if mine & set(helper.function.returns) and not mine & theirs:
        return False  # the helper's gradient cannot spoil the caller's cost
    # The caller got values back, so only wrong values, on much of the input, can be the cause.
    wrong = [not ok and not o.problem for ok, o in zip(helper.right, helper.outcomes, strict=True)]
    return sum(wrong) > len(wrong) / 2
