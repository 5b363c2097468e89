"""What a part asks for besides returned values: exceptions, changes, properties and methods."""

from grader.diagnosis.context import Context
from grader.diagnosis.symptoms import wrong_name
from grader.model.comparisons import Exact
from grader.model.finding import Finding
from grader.model.kinds import Raised


def forbidden(context: Context) -> list[Finding]:
    """Each use of something that the part forbids."""
    return [
        Finding("forbidden", {"what": use.what}, use.place) for use in context.attempt.forbidden
    ]


def missing_names(context: Context) -> list[Finding]:
    """A scenario that cannot run, for want of one of its functions or classes."""
    scenario = context.attempt.function.scenario
    if not scenario or context.attempt.found or context.loaded.unreadable:
        return []
    return [Finding("missing-names", {"names": scenario.uses})]


def stopped_in_scenario(context: Context) -> list[Finding]:
    """An exception in the scenario's own lines: something takes or gives the wrong thing."""
    problem = context.attempt.problem
    if context.attempt.function.scenario and problem and problem.kind == "exception":
        return [] if problem.place else [Finding("scenario-stopped", {"problem": problem})]
    return []


def expected_exception(context: Context) -> list[Finding]:
    """A case that must raise an exception gives a result, or raises another."""
    attempt = context.attempt
    expected = attempt.part.expected[attempt.shown][attempt.names[0]]
    problem = attempt.problem
    if not isinstance(expected, Raised) or (problem and problem.kind != "exception"):
        return []
    facts = {"wanted": expected.classes[0], "problem": problem}
    return [Finding("should-raise", facts, problem.place if problem else None)]


def unchanged_argument(context: Context) -> list[Finding]:
    """An argument that must change comes back as it was, on every case."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    parameter = attempt.function.observation(name).parameter
    if not parameter:
        return []
    for case, observed in enumerate(attempt.observed):
        if not observed or not Exact().matches(observed[name], attempt.named(case)[parameter]):
            return []
    return [Finding("unchanged-argument", {"argument": context.own_name(parameter)})]


def wrong_property(context: Context) -> list[Finding]:
    """The result lacks a property that the author asks for."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    observed = attempt.observed[attempt.shown]
    if attempt.problem or not observed or attempt.function.observation(name).source != "property":
        return []
    facts = {
        "term": name,
        "yours": observed[name],
        "wanted": attempt.part.expected[attempt.shown][name],
        "result": attempt.outcomes[attempt.shown].value,
    }
    return [Finding("wrong-property", facts)]


def wrong_truth(context: Context) -> list[Finding]:
    """A scenario's own test of what it got, such as `is_sparse`."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    wanted = attempt.part.expected[attempt.shown][name]
    if attempt.problem or not attempt.function.scenario or name == "result":
        return []
    return (
        [Finding("wrong-truth", {"term": name, "wanted": wanted})] if type(wanted) is bool else []
    )


def carried_forward(context: Context) -> list[Finding]:
    """Advice for a part that earned its points with the reference's helpers."""
    helpers = context.attempt.routes[0].answered
    return [Finding("carried-forward", {"helpers": helpers})] if helpers else []
