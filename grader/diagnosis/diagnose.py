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
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer


def diagnose(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """The causes of a failed part, the main one first; none if nothing fits."""
    if finding := absence.absent(attempt, scorer) or root_cause.helper(attempt, scorer):
        return [finding]
    changed = symptoms.changed_arguments(attempt)
    if all(attempt.right):
        return changed
    return changed + (
        probes.default_values(attempt, scorer)
        or known.mistake(attempt)
        or symptoms.returned_values(attempt, scorer)
        or symptoms.only_lines(attempt)
        or algebra.factors(attempt)
        or patterns.relation(attempt)
        or probes.global_variable(attempt, scorer)
        or probes.argument_order(attempt, scorer)
        or probes.column_vectors(attempt, scorer)
        or probes.integer_input(attempt, scorer)
        or _raised(attempt, scorer)
        or repair.edits(attempt, scorer)
        or symptoms.wrong_kind(attempt)
        or probes.ignored_argument(attempt, scorer)
        or symptoms.some_entries(attempt)
        or symptoms.some_cases(attempt)
    )


def _raised(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """What stopped the call; and, where that is only a symptom, the code that led to it."""
    if not attempt.problem:
        return []
    finding = errors.describe(attempt.problem, attempt, scorer)
    return [finding, *(repair.edits(attempt, scorer) if finding.id in errors.SYMPTOMS else [])]


def advise(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """Remarks on a part that passed. They cost nothing."""
    part, function = attempt.part, attempt.function
    findings = []
    if attempt.found and attempt.found.loops and not function.loops and not function.figure:
        findings.append(Finding("python-loop"))
    for advice in part.advice:
        (outcome,) = scorer.call(function.name, [advice.arguments], function.figure, patience=0.25)
        values = attempt.judged(0, outcome)
        if outcome.warning or not values or not known.same(part, values, advice.expected):
            findings.append(Finding(advice.id, warning=outcome.warning))
    return findings
