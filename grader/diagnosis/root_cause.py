"""A function that fails because one that it calls is wrong."""

from collections.abc import Callable

from grader.diagnosis.context import Context
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt


def wrong_helper(context: Context) -> list[Finding]:
    """The first graded function that this one calls, and that can explain its failure."""
    return _first_wrong(context, _explains)


def any_wrong_helper(context: Context) -> list[Finding]:
    """In plain code, a helper that is wrong on few of its own cases often spoils many here."""
    return [] if context.has_arrays else _first_wrong(context, _gives_wrong_values)


def _gives_wrong_values(helper: Attempt, caller: Attempt) -> bool:
    return not caller.problem and any(not helper.outcomes[n].problem for n in helper.failing)


def _first_wrong(context: Context, explains: Callable[[Attempt, Attempt], bool]) -> list[Finding]:
    attempt, parts = context.attempt, context.key.parts
    assert attempt.found
    earlier = parts[: parts.index(attempt.part)]
    for part in parts:
        if part.function == attempt.function.name:
            continue
        found = context.loaded.found.get(part.function)
        name = found.name if found else part.function
        is_undefined = attempt.problem is not None and attempt.problem.name == name
        if not is_undefined and part.function not in attempt.found.calls:
            continue
        if found and attempt.function.name in found.calls and part not in earlier:
            continue  # each calls the other, and the earlier part is the one to blame
        helper = context.scorer.attempt(part)
        if not helper.all_right and (is_undefined or explains(helper, attempt)):
            is_renamed = found and not helper.function.scenario and name != attempt.found.name
            own_name = name if is_renamed else helper.function.about[-1]
            facts = {"helper": own_name, "helper_part": part.title}
            return [Finding("root-cause", facts)]
    return []


def _explains(helper: Attempt, caller: Attempt) -> bool:
    problem = caller.problem
    if problem and problem.kind == "syntax" and caller.function.name in problem.inside:
        return False  # its own file cannot be read
    if problem:
        if helper.found and helper.found.name in problem.inside:
            return bool(helper.problem and helper.problem.type == problem.type)
        if helper.problem and helper.problem.kind == problem.kind != "exception":
            return True  # a dead worker leaves no traceback
    wanted = set(caller.names)
    if not problem and wanted & set(helper.function.returns) and not wanted & set(helper.names):
        return False  # the helper's gradient cannot spoil the caller's cost
    # The caller got values back, so only wrong values, on much of the input, can be the cause.
    wrong = [n for n in helper.cases if not helper.right[n] and not helper.outcomes[n].problem]
    return 2 * len(wrong) > len(helper.cases)
