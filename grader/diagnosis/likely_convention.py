"""The convention that wrong code was written for, where its results do not show it."""

from msgspec.structs import replace

from grader.diagnosis import other_conventions
from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.progress import Milestones
from grader.diagnosis.locating.search import packed
from grader.diagnosis.locating.traced import Traced, trace
from grader.model.conventions import Convention
from grader.model.finding import Finding
from grader.model.numeric import numbers, shaped
from grader.model.traces import Trace, unpack
from grader.scoring import candidates
from grader.scoring.route import Result

PATIENCE = 0.1
MAX_CONVENTIONS = 24


def adopt(context: Context) -> list[Finding]:
    """Explain the part under the convention with which its code gets furthest, if that is another.

    The context then holds that attempt. It fails too, so no score changes.
    """
    attempt, caller = context.attempt, context.scorer.caller
    traced = trace(context) if context.is_numeric and _may_be_another(context) else None
    convention = better_convention(traced, context) if traced else None
    if not convention:
        return []
    route = attempt.routes[0].under(convention)
    other = caller.attempt(attempt.part, [caller.run(attempt.function, route)])
    if not other.failing or other.score != attempt.score:
        return []
    context.explain_instead(other)
    facts = other_conventions.differences(convention, attempt.function)
    return [Finding("likely-convention", facts | {"yours": route.found.parameters})]


def _may_be_another(context: Context) -> bool:
    problem = context.attempt.problem
    if not context.key.conventions:
        return False
    if problem:
        return bool(context.backend.name_problem(problem).facts.get("bad_argument"))
    location = locate(context)
    return not location or not location.is_exact or not location.fix.versions[0].keeps_shape


def better_convention(
    traced: Traced, context: Context, substitution: bytes = b""
) -> Convention | None:
    """That under which the code has the most steps of the reference, if it is not the present.

    The calls get the `substitution`, or else the right values that stand in the trace.
    """
    attempt = context.attempt
    function, route = attempt.function, attempt.routes[0]
    has_choices = context.key.conventions and "other-conventions" in context.backend.abilities
    may_differ = has_choices and not function.special and len(attempt.routes) == 1
    conventions = [route.convention, *_others(context)] if may_differ else []
    if len(conventions) < 2:
        return None
    arguments, milestones = attempt.arguments(traced.first), Milestones(traced)
    inputs = [convention.inputs(function, arguments) for convention in conventions]
    standing = [substitution or packed(traced.standing, traced.first)] * len(inputs)
    outcomes = context.scorer.caller.send(
        function, route.wanted, inputs, PATIENCE, record=True, substitutions=standing
    )
    progress = {}
    for convention, outcome in zip(conventions, outcomes, strict=True):
        result = route.under(convention).read(function, arguments, outcome)
        values, share = unpack(outcome.trace), _share_right(traced, result)
        tables = _square_tables(values) if share >= 0 else 0
        progress[convention] = len(milestones.reached(values)), share, -tables
    best = max(conventions, key=progress.__getitem__)
    return None if best is route.convention else best


def _others(context: Context) -> list[Convention]:
    """In the starting file, a column that meets a flat vector is a mistake, and no convention."""
    attempt = context.attempt
    function, found = attempt.function, attempt.routes[0].found
    is_starting_file = found.documented
    for name, other_function in context.key.functions.items():
        own = context.loaded.found.get(name)
        is_starting_file &= bool(own and own.parameters == other_function.parameters)
    meanings = candidates.open_choices(function).meanings
    choices = candidates.Choices(meanings, vector_forms=not is_starting_file)
    matrices = context.loaded.uses_matrix_class
    others = []
    for convention in candidates.conventions(function, found, choices, matrices):
        other = replace(convention, results=attempt.convention.results)
        if other != attempt.convention:
            others.append(other)
    return others[:MAX_CONVENTIONS]


def _square_tables(values: Trace) -> int:
    """Such a table is what a column gives where it meets a flat vector."""
    shapes = [value.shape or () for value in values.values()]
    return sum(len(shape) == 2 and shape[0] == shape[1] > 1 for shape in shapes)


def _share_right(traced: Traced, result: Result) -> float:
    """Of the result's entries, if that is most of them. -1 if it has not even the right shape."""
    right = numbers(traced.attempt.part.expected[traced.first][traced.name])
    got = None if right is None else shaped((result.observed or {}).get(traced.name), right)
    if right is None or got is None or not right.size:
        return -1
    share = float((abs(got - right) <= 1e-6 * abs(right)).mean())
    return share if share > 0.5 else 0
