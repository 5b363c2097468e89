"""The order of the rules: the most certain first."""

from grader.diagnosis import (
    absence,
    algebra,
    errors,
    known,
    patterns,
    probes,
    repair,
    root_cause,
    symptoms,
)
from grader.diagnosis.finding import Finding
from grader.judge.attempt import Attempt
from grader.judge.trial import Trial


def diagnose(attempt: Attempt, trial: Trial) -> list[Finding]:
    """The causes of a failed part, the main one first; none if nothing fits."""
    if finding := absence.absent(attempt, trial) or root_cause.helper(attempt, trial):
        return [finding]
    changed = symptoms.changed_arguments(attempt)
    if all(attempt.right):
        return changed
    return changed + (
        probes.default_values(attempt, trial)
        or known.mistake(attempt)
        or symptoms.returned_values(attempt, trial)
        or symptoms.only_lines(attempt)
        or algebra.factors(attempt)
        or patterns.relation(attempt)
        or probes.global_variable(attempt, trial)
        or probes.argument_order(attempt, trial)
        or probes.column_vectors(attempt, trial)
        or probes.integer_input(attempt, trial)
        or _raised(attempt, trial)
        or repair.edits(attempt, trial)
        or symptoms.wrong_kind(attempt)
        or probes.ignored_argument(attempt, trial)
        or symptoms.some_entries(attempt)
        or symptoms.some_cases(attempt)
    )


def _raised(attempt: Attempt, trial: Trial) -> list[Finding]:
    """What stopped the call; and, where that is only a symptom, the code that led to it."""
    if not attempt.problem:
        return []
    finding = errors.describe(attempt.problem, attempt, trial)
    return [finding, *(repair.edits(attempt, trial) if finding.id in errors.SYMPTOMS else [])]


def advise(attempt: Attempt, trial: Trial) -> list[Finding]:
    """Remarks on a part that passed. They cost nothing."""
    part, function = attempt.part, attempt.function
    findings = []
    if attempt.found and attempt.found.loops and not function.loops and not function.figure:
        findings.append(Finding("python-loop"))
    for advice in part.advice:
        (outcome,) = trial.call(function.name, [advice.arguments], function.figure, patience=0.25)
        values = attempt.judged(0, outcome)
        if outcome.warning or not values or not known.same(part, values, advice.expected):
            findings.append(Finding(advice.id, warning=outcome.warning))
    return findings
