"""Remarks on a part that passed. They cost nothing."""

from grader.diagnosis import symptoms
from grader.diagnosis.context import Context
from grader.model.finding import Finding


def changed_arguments(context: Context) -> list[Finding]:
    """A changed argument that the exercise does not take points for."""
    return symptoms.changed_arguments(context) if context.attempt.passed else []


def loop(context: Context) -> list[Finding]:
    """A loop, where the reference computes its values without one."""
    attempt, function = context.attempt, context.attempt.function
    if attempt.passed and attempt.found and attempt.found.loops:
        return [] if function.loops or not function.returns else [Finding("python-loop")]
    return []


def free_cases(context: Context) -> list[Finding]:
    """The author's cases that cost no points, on which the function goes wrong or warns."""
    attempt = context.attempt
    if not attempt.passed or not attempt.part.advice:
        return []
    cases = [advice.arguments for advice in attempt.part.advice]
    # Parts that share their cases, such as a cost and its gradient, share these too.
    memo = ("advice", f"{context.call_identity} {attempt.part.cases}")
    results = context.once(memo, lambda: context.call(cases))
    findings = []
    for advice, result in zip(attempt.part.advice, results, strict=True):
        observed, warning = attempt.judged(result), result.outcome.warning
        if warning or not observed or not attempt.part.same(observed, advice.expected):
            findings.append(Finding(advice.id, {"warning": warning}, source="author"))
        if result.outcome.problem and result.outcome.problem.ends_worker:
            break  # the later cases were never run
    return findings
