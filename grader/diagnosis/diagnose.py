"""The rules that explain a failed part, in order: the most certain first."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from grader.diagnosis import (
    absence,
    advice,
    algebra,
    conventions,
    errors,
    known,
    patterns,
    probes,
    repair,
    root_cause,
    symptoms,
)
from grader.diagnosis.context import Context
from grader.languages.backend import Ability
from grader.model.finding import Finding

log = logging.getLogger(__name__)


class Rule(NamedTuple):
    find: Callable[[Context], list[Finding]]
    needs: Ability | None = None


# These explain a part on their own, whatever values it gave.
OVERRIDING = [
    Rule(conventions.under_another_name, needs="other-conventions"),
    Rule(absence.missing),
    Rule(root_cause.wrong_helper),
]

# The first that finds something gives the hint for wrong values.
RULES = [
    Rule(probes.default_values),
    Rule(known.mistake),
    Rule(conventions.other_returned_values, needs="other-conventions"),
    Rule(symptoms.returned_values),
    Rule(symptoms.telling_difference),
    Rule(algebra.factors),
    Rule(patterns.relation),
    Rule(probes.global_variable, needs="set-variables"),
    Rule(conventions.other_arguments, needs="other-conventions"),
    Rule(probes.integer_input),
    Rule(errors.cause),
    Rule(repair.edits_after_a_symptom, needs="edit"),
    Rule(errors.symptom),
    Rule(repair.edits, needs="edit"),
    Rule(symptoms.difference),
    Rule(probes.ignored_argument),
    Rule(symptoms.some_entries),
    Rule(symptoms.some_cases),
]

# Each of these may add a remark that costs nothing.
ADVICE = [
    Rule(conventions.accepted),
    Rule(advice.changed_arguments),
    Rule(advice.loop),
    Rule(advice.free_cases),
]


def diagnose(context: Context) -> list[Finding]:
    """The causes of a failed part, the main one first; none if nothing fits."""
    if context.attempt.all_right:
        return symptoms.changed_arguments(context)
    overriding = _first(OVERRIDING, context)
    if overriding:
        return overriding
    changed = symptoms.changed_arguments(context)
    causes = _first(RULES, context)
    # What costs the most points comes first.
    return changed + causes if context.key.changed_argument_cost == 1 else causes + changed


def advise(context: Context) -> list[Finding]:
    """Remarks on a part that has been started."""
    findings = []
    for rule in ADVICE:
        findings += _apply(rule, context)
    return findings


def _first(rules: list[Rule], context: Context) -> list[Finding]:
    for rule in rules:
        findings = _apply(rule, context)
        if findings:
            return findings
    return []


def _apply(rule: Rule, context: Context) -> list[Finding]:
    """A rule that fails loses only its hint."""
    if rule.needs and rule.needs not in context.backend.abilities:
        return []
    try:
        return rule.find(context)
    except Exception:
        log.debug("The rule %s failed", rule.find.__name__, exc_info=True)
        context.backend.end_worker()  # it may be in the middle of a reply
        return []
