"""Finds the line for a cause that was found from results alone."""

import re
from itertools import pairwise

from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.traced import expressions_of, trace
from grader.model.calls import Place
from grader.model.expressions import Expression
from grader.model.finding import Finding

# These are about the whole function, or about its `def` line.
ABOUT_THE_HEADER = ("argument-count", "argument-order", "column-vectors", "default-value")
ABOUT_A_LOOP = ("skips-first-row", "skips-last-row")
ABOUT_THE_RETURN = ("swapped-values", "extra-values", "missing-values", "returns-none")


def placed(findings: list[Finding], context: Context) -> list[Finding]:
    """The same findings. If none has a line, the first gets one."""
    if not any(finding.place for finding in findings):
        findings[0].place = _line_of(findings[0], context)
    return findings


def _line_of(cause: Finding, context: Context) -> Place | None:
    if cause.id in ABOUT_THE_HEADER:
        return None
    if cause.id in ("global-variable", "undefined-variable"):
        return _first_use(context, cause.facts["name"])
    loop = _only_loop(context) if cause.id in ABOUT_A_LOOP else None
    if loop:
        return loop
    location = None if cause.id in ABOUT_THE_RETURN else locate(context)
    if location:
        return location.likeliest_place()
    returned = returned_expression(context)
    if returned:
        return returned.place
    return _last_line(context) if cause.id == "returns-none" else None


def returned_expression(context: Context) -> Expression | None:
    """What the function returned on a failing case, if it got to a `return`."""
    traced = trace(context)
    if not traced or traced.problem or not traced.ends:
        return None
    return traced.expressions[traced.ends[-1]]


def wrong_return(context: Context) -> list[Finding]:
    """Which of several `return` lines gave the wrong result."""
    traced, returned = trace(context), returned_expression(context)
    if not traced or not returned or traced.first != context.attempt.shown:
        return []
    own = [e for e in traced.expressions if e.function == returned.function]
    if len({e.place for e in own if e.returned is not None}) < 2:
        return []
    if context.attempt.outcomes[traced.first].value is None:  # that has a hint of its own
        return []
    return [Finding("wrong-return", {"step": returned}, returned.place)]


def nothing_kept(context: Context) -> list[Finding]:
    """The value of a call that gives none is stored or returned, and the function fails on it."""
    attempt = context.attempt
    if attempt.problem:
        is_about_none = context.backend.name_problem(attempt.problem).id == "none-value"
    else:
        is_about_none = attempt.outcomes[attempt.shown].value is None
    traced = trace(context) if is_about_none else None
    for position in traced.leading_to(traced.ends) if traced else []:
        assert traced
        step = traced.expressions[position]
        is_kept = step.is_whole or step.returned is not None
        if step.gives_nothing and is_kept and traced.own[position].example.shape is None:
            return [Finding("nothing-kept", {"step": step}, step.place)]
    return []


def wasted_work(context: Context) -> list[Finding]:
    """A line whose value nothing uses. It ran on a failing case that gave a wrong value."""
    attempt = context.attempt
    has_result = not attempt.problem and attempt.outcomes[attempt.shown].value is not None
    traced = trace(context) if has_result else None
    if not traced:
        return []
    used: set[int] = set()
    for expression in traced.expressions:
        used.update(expression.inputs)
    for position, step in enumerate(traced.expressions):
        if step.is_dropped and position in traced.own:
            return [Finding("never-used", {"step": step}, step.place)]
        # Starting files set up variables that a right solution may leave alone, but not in loops.
        is_assigned = step.is_whole and step.in_loop and step.role != "changed"
        if is_assigned and position not in used and not _is_read(step.variable, traced.expressions):
            return [Finding("never-used", {"step": step}, step.place)]
    return []


def _is_read(name: str, expressions: list[Expression]) -> bool:
    """Also in code that is not traced, such as an inner function."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    return any(word.search(each.code) for each in expressions if each.role != "looped")


def _only_loop(context: Context) -> Place | None:
    """The head of the loop that makes one pass less than there are rows, if just one does."""
    traced = trace(context)
    if not traced:
        return None
    rows = {len(a) for a in traced.attempt.arguments(traced.first) if getattr(a, "ndim", 0)}
    leading = traced.leading_to(traced.ends)
    heads = set()
    for position, following in pairwise(traced.own):
        step, own = traced.expressions[position], traced.own[following]
        is_head = step.variable and not step.is_stored and not step.in_loop
        if is_head and position in leading and own.example.count + 1 in rows:
            heads.add(step.place)
    return heads.pop() if len(heads) == 1 else None


def _last_line(context: Context) -> Place | None:
    found = context.attempt.found
    places = [e.place for e in expressions_of(context) if found and e.function == found.name]
    return max(places, key=lambda place: place.line, default=None)


def _first_use(context: Context, name: str) -> Place | None:
    for expression in expressions_of(context):
        if expression.role == "variable" and expression.code == name:
            return expression.place
    return None
