"""Guesses that are confirmed by calling the function again in another way."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.diagnosis import factor, symptoms
from grader.diagnosis.context import Context
from grader.model import codec
from grader.model.finding import Finding

MAX_SUSPECT_VARIABLES = 4


def default_values(context: Context) -> list[Finding]:
    """A default that is missing or changed."""
    attempt, function = context.attempt, context.attempt.function
    omitted = function.parameters[len(attempt.arguments(attempt.shown)) :]

    def filled(arguments: list[Any]) -> list[Any]:
        named = function.by_name(arguments)
        return [named[name] for name in function.parameters]

    if omitted and context.is_cheap and _is_right_with(context, filled):
        return [Finding("default-value", {"omitted": omitted})]
    return []


def global_variable(context: Context) -> list[Finding]:
    """A top-level variable that stands where an argument or a size was meant."""
    attempt, problem = context.attempt, context.attempt.problem
    assert attempt.found
    undefined = []
    if problem and problem.name and context.backend.name_problem(problem).id == "undefined-name":
        undefined.append(problem.name)
    suspects = list(dict.fromkeys(undefined + attempt.found.variables))[:MAX_SUSPECT_VARIABLES]
    if not suspects or not context.is_cheap:
        return []

    meanings = _quantities(context)
    guesses = [{name: name for name in [*suspects, *context.loaded.broken] if name in meanings}]
    for suspect in suspects:
        guesses += [{suspect: meaning} for meaning in meanings]
    try:
        anything = dict.fromkeys(undefined, [np.pi] * len(attempt.cases))
        if anything and _is_right_with(context, variables=anything):
            return []  # any value will do for this part, so none is a finding
        for guess in filter(None, guesses):
            variables = {name: meanings[meaning] for name, meaning in guess.items()}
            if _is_right_with(context, variables=variables):
                name = next(each for each in [*suspects, *guess] if each in guess)
                is_defined = name not in undefined or name in context.loaded.broken
                id = "global-variable" if is_defined else "undefined-variable"
                place = problem.place if problem else None
                return [
                    Finding(
                        id,
                        {
                            "name": name,
                            "meaning": guess[name],
                            "own": context.own_name(guess[name]),
                        },
                        place,
                    )
                ]
    finally:
        context.backend.end_worker()  # its variables were overwritten
    return []


def integer_input(context: Context) -> list[Finding]:
    """Right but for whole numbers in an argument that other cases fill with floats."""
    attempt = context.attempt
    mixed = []
    for position, column in enumerate(zip(*map(attempt.arguments, attempt.cases), strict=False)):
        numeric = [value for value in column if isinstance(value, int | float | np.ndarray)]
        if {np.asarray(value).dtype.kind for value in numeric} == {"i", "f"}:
            mixed.append(position)

    def as_floats(arguments: list[Any]) -> list[Any]:
        return [_floats(value) if n in mixed else value for n, value in enumerate(arguments)]

    if mixed and not attempt.problem and _is_right_with(context, as_floats):
        return [Finding("integer-input")]
    return []


def ignored_argument(context: Context) -> list[Finding]:
    """The result stays the same when an argument changes, where the reference's does not."""
    attempt = context.attempt
    if attempt.problem or symptoms.difference(context):
        return []
    ignored = []
    for position, name in enumerate(attempt.function.parameters):
        if len({codec.pack(attempt.named(case).get(name)) for case in attempt.cases}) < 2:
            continue  # this part gives it one value only, so ignoring it costs nothing here
        altered = {a.case: a.value for a in attempt.part.altered if a.position == position}
        if len(altered) < 2 or _reacts(context, position, altered):
            continue
        # Labels can stay the same by chance, so a large change is tried on every case as well.
        far = {case: _far_from(attempt.arguments(case)[position]) for case in attempt.cases}
        if not _reacts(context, position, far):
            ignored.append(context.own_name(name))
    return [Finding("ignored-argument", {"ignored": ignored})] if ignored else []


def _is_right_with(
    context: Context,
    change: Callable[[list[Any]], list[Any]] = list,
    variables: dict[str, list[Any]] | None = None,
) -> bool:
    """Whether every case is right with changed arguments, or these top-level values on each."""
    attempt = context.attempt
    for cases in ([attempt.shown], attempt.cases):  # one failing case rules out most guesses
        inputs = [change(attempt.arguments(case)) for case in cases]
        settings = []
        for case in cases if variables else []:
            settings.append({name: column[case] for name, column in (variables or {}).items()})
        if not all(map(attempt.is_right, cases, context.call(inputs, variables=settings))):
            return False
    return True


def _quantities(context: Context) -> dict[str, list[Any]]:
    """Each argument and size, with its value in every case."""
    attempt = context.attempt
    named = [attempt.named(case) for case in attempt.cases]
    quantities = {}
    for name in named[0]:
        quantities[name] = [case.get(name) for case in named]
    for name, column in factor.symbols(attempt).items():
        quantities.setdefault(name, column.astype(int).tolist())
    return quantities


def _reacts(context: Context, position: int, replacements: dict[int, Any]) -> bool:
    """Whether the result of any of these cases changes when one argument is replaced."""
    attempt = context.attempt
    for case, value in replacements.items():  # one at a time, since the first nearly always does
        arguments = list(attempt.arguments(case))
        arguments[position] = value
        (result,) = context.call([arguments])
        if codec.pack(attempt.judged(result)) != codec.pack(attempt.observed[case]):
            return True
    return False


def _floats(value: Any) -> Any:
    return 1.0 * value if isinstance(value, int | np.ndarray) else value


def _far_from(value: Any) -> Any:
    return 1 - 3 * value if isinstance(value, int | float | np.ndarray) else value
