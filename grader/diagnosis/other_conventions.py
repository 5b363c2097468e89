"""Code that follows another convention: advice where it counts, and a cause where it does not."""

from grader.diagnosis.context import Context
from grader.model.conventions import Convention
from grader.model.finding import Finding
from grader.model.key import Function
from grader.scoring.attempt import Attempt
from grader.scoring.best_runs import best_runs
from grader.scoring.caller import Run
from grader.scoring.candidates import Choices
from grader.scoring.route import items


def accepted(context: Context) -> list[Finding]:
    """How the definitions that were graded differ from the handout's function."""
    function = context.attempt.function
    routes = [run.route for run in context.scorer.chooser.runs(function)]
    usual = context.backend.convention(function)
    if all(route.wanted == function.name and route.convention == usual for route in routes):
        return []
    first = routes[0]
    given: set[str] = set()
    for route in routes:
        given.update(route.provides(function))
    returned = len(items(context.scorer.chooser.runs(function)[0].results[0].outcome.value))
    positions = [n for n in first.convention.results or () if n is not None]
    facts = differences(first.convention, function) | {
        "handout_name": function.name,
        "definitions": [route.found.name for route in routes],
        "renamed": first.wanted != function.name,
        "yours": first.found.parameters,
        "extra_values": first.convention.results is not None and returned > len(function.returns),
        "swapped_values": positions != sorted(positions),
        "left_out": [name for name in function.optional if name not in given],
    }
    return [Finding("other-convention", facts)]


def under_another_name(context: Context) -> list[Finding]:
    """A function that is missing, while one with another name is right."""
    other = None if context.attempt.found else _right_otherwise(context)
    if not other or not other.found:
        return []
    facts = {"other": other.found.name, "file": other.found.place.file, "works": True}
    return [Finding("other-name", facts)]


def other_returned_values(context: Context) -> list[Finding]:
    """Right values among too many, or in a second function."""
    attempt = context.attempt
    other = None if attempt.problem else _right_otherwise(context)
    if not other or not other.found:
        return []
    count = len(items(attempt.outcomes[attempt.shown].value))
    if other.routes[0].wanted != attempt.function.name:
        return [Finding("missing-values", {"count": count, "other": other.found.name})]
    if other.convention.results and count > len(attempt.function.returns):
        return [Finding("extra-values", {"count": count})]
    return []


def other_arguments(context: Context) -> list[Finding]:
    """Right with the arguments in another order, or with vectors as columns."""
    attempt = context.attempt
    assert attempt.found
    other = _right_otherwise(context)
    if not other:
        return []
    facts = differences(other.convention, attempt.function)
    if facts["reordered"]:
        return [Finding("argument-order", {"yours": attempt.found.parameters})]
    if facts["columns"] and not facts["matrices"]:
        place = attempt.problem.place if attempt.problem else None
        return [Finding("column-vectors", {"vectors": facts["columns"]}, place)]
    return []


def _right_otherwise(context: Context) -> Attempt | None:
    """The attempt that would be right, if every convention were accepted."""
    attempt, scorer = context.attempt, context.scorer
    if not context.is_cheap:
        return None

    def search() -> list[Run]:
        if context.key.conventions:  # the search has been made, and its result may be refused
            return scorer.chooser.free_runs(attempt.function)
        plain = scorer.chooser.runs(attempt.function)
        return best_runs(scorer.caller, attempt.function, plain, Choices({}))

    runs = context.once(("conventions", attempt.function.name), search)
    other = scorer.caller.attempt(attempt.part, runs)
    return other if other.all_right else None


def differences(convention: Convention, function: Function) -> dict[str, object]:
    """The facts from which a hint says how a convention differs from the handout."""
    forms = convention.forms
    return {
        "reordered": convention.order is not None,
        "columns": [name for name, form in forms if form == "column"],
        "rows": [name for name, form in forms if form == "row"],
        "flat": [name for name, form in forms if form == "flat"],
        "matrices": convention.matrices,
        "diagonals": function.diagonals if convention.diagonals else [],
        "from_one": convention.from_one,
        "by_columns": function.unrolled if convention.by_columns else [],
    }
