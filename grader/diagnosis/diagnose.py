"""The rules that explain a failed part, in order: the most certain first."""

import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from grader.diagnosis import (
    absence,
    advice,
    algebra,
    behind_an_error,
    conditions,
    errors,
    fixed_sizes,
    items,
    known,
    likely_convention,
    lines,
    other_conventions,
    probes,
    relations,
    repair,
    requirements,
    root_cause,
    short_search,
    symptoms,
    wrong_piece,
)
from grader.diagnosis.context import Context
from grader.diagnosis.history import causes as history
from grader.diagnosis.history import details as history_details
from grader.diagnosis.locating import rules as locating
from grader.diagnosis.locating import several
from grader.languages.backend import Ability
from grader.model.finding import Finding

log = logging.getLogger(__name__)


class Rule(NamedTuple):
    """One way to explain a part. It is skipped if the backend lacks what it `needs`."""

    find: Callable[[Context], list[Finding]]
    needs: Ability | None = None
    wants_details: bool = False  # it may leave the student looking, so DETAILS are added
    may_be_convention: bool = False  # code for another convention can look like this too


# These explain a part on their own, whatever values it gave.
OVERRIDING = [
    Rule(other_conventions.under_another_name, needs="other-conventions"),
    Rule(requirements.missing_names),
    Rule(absence.missing),
    Rule(requirements.forbidden),
    Rule(root_cause.wrong_helper),
]

# The first that finds something gives the hint for wrong values. Cheap rules come before dear ones.
RULES = [
    Rule(probes.default_values),
    Rule(known.mistake),
    Rule(requirements.expected_exception),
    Rule(requirements.stopped_in_scenario),
    Rule(requirements.unchanged_argument),
    Rule(other_conventions.other_returned_values, needs="other-conventions"),
    Rule(lines.nothing_kept, needs="trace"),
    Rule(symptoms.returned_values, wants_details=True),
    Rule(symptoms.telling_difference),
    Rule(requirements.wrong_property),
    Rule(requirements.wrong_truth),
    Rule(wrong_piece.form),
    Rule(wrong_piece.relation),
    Rule(other_conventions.other_arguments, needs="other-conventions"),
    Rule(locating.column_meets_vector, needs="trace", may_be_convention=True),
    Rule(algebra.factors),
    Rule(relations.relation_of_arrays),
    Rule(probes.global_variable, needs="set-variables"),
    Rule(probes.integer_input),
    Rule(repair.edits_after_a_timeout, needs="edit"),
    Rule(history.growing_list, needs="history"),
    Rule(history.endless_loop, needs="history"),
    Rule(errors.cause, wants_details=True),
    Rule(errors.on_empty_input),
    Rule(history.kept_between_calls, needs="history"),
    Rule(short_search.find, needs="trace"),
    Rule(fixed_sizes.find, needs="trace"),
    Rule(locating.unused_value, needs="trace"),
    Rule(locating.misshapen_step, needs="trace"),
    Rule(repair.edits, needs="edit"),
    Rule(history.lost_argument, needs="history"),
    Rule(history.item_as_index, needs="history"),
    Rule(history.changed_under_loop, needs="history"),
    Rule(history.loop_runs_too_long, needs="history"),
    Rule(history.idle_loop, needs="history"),
    Rule(root_cause.any_wrong_helper),
    Rule(repair.two_plain_edits, needs="edit"),
    Rule(symptoms.no_result, wants_details=True),
    Rule(items.wrong_kind, wants_details=True),
    Rule(items.constant, wants_details=True),
    Rule(relations.relation_of_plain_values, wants_details=True),
    Rule(wrong_piece.plain_difference, wants_details=True),
    Rule(wrong_piece.difference),
    Rule(items.turned_or_unchanged, wants_details=True),
    Rule(items.difference, wants_details=True),
    Rule(several.mistakes, needs="trace", may_be_convention=True),
    Rule(symptoms.clear_difference, wants_details=True),
    Rule(probes.ignored_argument, wants_details=True),
    Rule(locating.inner_step, needs="trace", wants_details=True),
    Rule(errors.symptom, wants_details=True),
    Rule(symptoms.difference, wants_details=True),
    Rule(symptoms.some_entries, wants_details=True),
    Rule(locating.any_step, needs="trace", wants_details=True),
]

# What is known of a failure whose cause is not.
DETAILS = [
    Rule(history_details.values_at_exception, needs="history"),
    Rule(history_details.recursive_calls, needs="history"),
    Rule(history.idle_loop_without_result, needs="history"),
    Rule(lines.wasted_work, needs="trace"),
    Rule(conditions.when_it_fails),
    Rule(history_details.last_assignment, needs="history"),
    Rule(history_details.line_of_failing_cases, needs="history"),
    Rule(history_details.line_of_wrong_result, needs="trace"),
    Rule(history_details.way_out, needs="history"),
    Rule(locating.first_not_finite, needs="trace"),
    Rule(locating.right_so_far, needs="trace"),
    Rule(locating.first_unknown, needs="trace"),
]

# Each of these may add a remark that costs nothing.
ADVICE = [
    Rule(requirements.carried_forward),
    Rule(other_conventions.accepted),
    Rule(advice.changed_arguments),
    Rule(advice.loop),
    Rule(advice.free_cases),
]


def diagnose(context: Context) -> list[Finding]:
    """The causes of a failed part, the main one first; none if nothing fits."""
    if context.attempt.all_right:
        return _first([Rule(requirements.forbidden), Rule(symptoms.changed_arguments)], context)
    overriding = _first(OVERRIDING, context)
    if overriding:
        return overriding
    cost = context.key.changed_argument_cost
    changed = _apply(Rule(symptoms.changed_arguments), context) if cost else []
    causes = _causes(context)
    if all(cause.id != "table-cell" for cause in causes):
        causes += _apply(Rule(wrong_piece.wrong_cell), context)
    # What costs the most points comes first.
    return changed + causes if cost == 1 else causes + changed


def _causes(context: Context, may_reread: bool = True) -> list[Finding]:
    for rule in RULES:
        findings = _apply(rule, context)
        if findings:
            break
    if findings and "patch" in findings[0].facts:
        behind = _apply(Rule(partial(behind_an_error.find, findings[0], diagnose)), context)
        if behind:
            return findings + behind
    if may_reread and (not findings or rule.wants_details or rule.may_be_convention):
        reading = _apply(Rule(likely_convention.adopt, needs="other-conventions"), context)
        if reading:
            return _causes(context, may_reread=False) + reading
    if not findings or rule.wants_details:
        findings = findings + _all(DETAILS, context) + _authors_advice(findings, context)
    elif findings[0].source == "general" and not any("problem" in f.facts for f in findings):
        findings = findings + errors.led_to(context)
    if findings and findings[0].id != "right-so-far":
        return _apply(Rule(partial(lines.placed, findings)), context) or findings
    return [Finding("unexplained"), *findings]


def _authors_advice(findings: list[Finding], context: Context) -> list[Finding]:
    """A wrong value with no cause is unexplained too, and an author may have advice for that."""
    has_advice = {
        "unexplained",
        f"{context.attempt.part.id}/unexplained",
    } & context.key.hints.keys()
    is_unexplained = findings and findings[0].id == "step-value"
    return [Finding("unexplained")] if has_advice and is_unexplained else []


def advise(context: Context) -> list[Finding]:
    """Remarks on a part that has been started."""
    return _all(ADVICE, context)


def _all(rules: list[Rule], context: Context) -> list[Finding]:
    findings = []
    for rule in rules:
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
        log.debug("The rule %s failed", rule.find, exc_info=True)
        context.backend.end_worker()  # it may be in the middle of a reply
        return []
