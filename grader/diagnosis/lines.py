"""Finds the line for a cause that was found from results alone."""

from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.traced import trace
from grader.model.calls import Place
from grader.model.expressions import Expression
from grader.model.finding import Finding

# These are about the whole function, or about its `def` line.
ABOUT_THE_HEADER = (
    "argument-count",
    "argument-order",
    "column-vectors",
    "default-value",
    "changed-arguments",
)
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


def _last_line(context: Context) -> Place | None:
    traced, found = trace(context), context.attempt.found
    if not traced or not found:
        return None
    places = [e.place for e in traced.expressions if e.function == found.name]
    return max(places, key=lambda place: place.line, default=None)


def _first_use(context: Context, name: str) -> Place | None:
    traced = trace(context)
    for expression in traced.expressions if traced else []:
        if expression.code == name or expression.code.startswith(f"{name}."):
            return expression.place
    return None


def wrong_return(context: Context) -> list[Finding]:
    """Which of several `return` lines gave the wrong result."""
    traced, returned = trace(context), returned_expression(context)
    if not traced or not returned or traced.first != context.attempt.shown:
        return []
    own = [e for e in traced.expressions if e.function == returned.function]
    if len({e.place for e in own if e.returned is not None}) < 2:
        return []
    return [Finding("wrong-return", place=returned.place, facts={"step": returned})]
