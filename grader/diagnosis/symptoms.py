"""What can be said from the form of a result alone."""

from itertools import permutations
from typing import Any

import numpy as np

from grader.diagnosis import lines, shapes
from grader.diagnosis.context import Context
from grader.diagnosis.history import replays
from grader.model.comparisons import Close
from grader.model.finding import Finding
from grader.model.numeric import numbers, shaped
from grader.scoring.attempt import Attempt
from grader.scoring.route import items
from grader.scoring.route import returned_values as split

# These name the cause, and not only a symptom.
TELLING_DIFFERENCES = ("only-lines", "no-points", "table-rows", "table-columns")
# These say less than a wrong value on the way to the result does.
VAGUE_DIFFERENCES = ("wrong-shape", "not-finite")
MAX_SWAPPED = 5


def changed_arguments(context: Context) -> list[Finding]:
    """The arguments that the function modifies, and the line if it can be found."""
    attempt = context.attempt
    if not attempt.changed:
        return []
    case = next(
        case for case in attempt.cases if attempt.changed[0] in attempt.results[case].changed
    )
    place = None
    if "find-change" in context.backend.abilities:
        (result,) = context.call([attempt.arguments(case)], find_change=True)
        place = result.outcome.changed_at
    facts = {
        "changed": [context.own_name(name) for name in attempt.changed],
        "is_array": isinstance(attempt.named(case)[attempt.changed[0]], np.ndarray),
        "place": place,
    }
    return [Finding("changed-arguments", facts, place)]


def returned_values(context: Context) -> list[Finding]:
    """None, or too few, too many or swapped values."""
    attempt, returns = context.attempt, context.attempt.function.returns
    outcome = attempt.outcomes[attempt.shown]
    if attempt.problem or not returns:
        return []
    if outcome.value is None:
        (finding,) = no_result(context)
        returned = finding.facts["returned"]
        # A variable that is still None on some cases is only a symptom.
        is_symptom = returned and returned.role == "variable" and not finding.facts["always"]
        return [] if is_symptom and not context.has_arrays else [finding]
    if _is_swapped(attempt):
        return [Finding("swapped-values")]

    counts = [len(split(o.value, len(returns))) for o in attempt.outcomes if not o.problem]
    if attempt.observed[attempt.shown] is None:
        return [Finding("extra-values", {"count": max(counts)})]
    is_absent = any(name in returns[min(counts) :] for name in attempt.names)
    if len(attempt.routes) == 1 and min(counts) < len(returns):
        is_elsewhere = not set(attempt.names) <= set(attempt.routes[0].provides(attempt.function))
        if is_elsewhere or (is_absent and not attempt.convention.results) or _is_later(context):
            return [Finding("missing-values", {"count": min(counts), "other": None})]
    return []


def no_result(context: Context) -> list[Finding]:
    """The function gives None on the case that is shown."""
    attempt = context.attempt
    outcome = attempt.outcomes[attempt.shown]
    if attempt.problem or not attempt.function.returns or outcome.value is not None:
        return []
    facts: dict[str, Any] = {
        "printed": bool(outcome.printed),
        "always": all(each.value is None for each in attempt.outcomes),
        "returned": None,
    }
    # A `return` in a recursive call says nothing of how the first call ended.
    replay = replays.shown(context)
    last = [each.statement for each in replay.moments if each.call == 0][-1] if replay else None
    if replay and replay.is_complete and last and last.role != "return":
        if replay.drops_a_result(last):
            return [Finding("call-not-returned", facts | {"statement": last}, last.place)]
    else:
        facts["returned"] = lines.returned_expression(context)
    facts["has_return"] = replay is not None and any(
        each.role == "return" for each in replay.statements
    )
    return [Finding("returns-none", facts)]


def _is_swapped(attempt: Attempt) -> bool:
    returns = attempt.function.returns
    if not set(attempt.names) <= set(returns):
        return False
    rows = [items(outcome.value) for outcome in attempt.outcomes]
    if not 1 < len(returns) <= MAX_SWAPPED or any(len(row) != len(returns) for row in rows):
        return False
    for order in permutations(returns):
        judged = []
        for row in rows:
            judged.append({name: row[order.index(name)] for name in attempt.names})
        if all(map(attempt.part.passes, attempt.cases, judged)):
            return True
    return False


def _is_later(context: Context) -> bool:
    """Whether the one value that came back is what a later part of the function wants."""
    attempt = context.attempt
    for part in context.key.parts_of(attempt.function):
        if part.cases == attempt.part.cases and len(part.comparisons) == 1:
            alone = [dict.fromkeys(part.comparisons, o.value) for o in attempt.outcomes]
            if part is not attempt.part and all(map(part.passes, attempt.cases, alone)):
                return True
    return False


def difference(context: Context) -> list[Finding]:
    """What the comparison says of the wrong value in the case that is shown."""
    attempt = context.attempt
    observed, name = attempt.observed[attempt.shown], wrong_name(attempt)
    if not observed:
        return []
    expected = attempt.part.expected[attempt.shown][name]
    finding = attempt.part.comparisons[name].difference(observed[name], expected)
    if not finding:
        return []
    finding.facts |= {"term": name, "warning": attempt.outcomes[attempt.shown].warning}
    if finding.id == "wrong-shape":
        finding.facts |= _shapes_by_name(attempt, name) | {"has_arrays": context.has_arrays}
    return [finding]


def _shapes_by_name(attempt: Attempt, name: str) -> dict[str, str]:
    yours, wanted = {}, {}
    for case in [attempt.shown, *attempt.failing]:
        observed = attempt.observed[case]
        got = numbers(observed[name]) if observed else None
        right = numbers(attempt.part.expected[case][name])
        if got is not None and right is not None:
            yours[case], wanted[case] = got.shape, right.shape
    yours_named, wanted_named = shapes.both_by_name(attempt, yours, wanted)
    return {"yours_named": yours_named, "wanted_named": wanted_named}


def telling_difference(context: Context) -> list[Finding]:
    """The `difference`, if it names a cause."""
    return [finding for finding in difference(context) if finding.id in TELLING_DIFFERENCES]


def clear_difference(context: Context) -> list[Finding]:
    """The `difference`, unless a wrong step would say more."""
    return [finding for finding in difference(context) if finding.id not in VAGUE_DIFFERENCES]


def wrong_name(attempt: Attempt) -> str:
    """The first observation that is wrong in the case that is shown."""
    return attempt.first_wrong(attempt.shown)


def some_entries(context: Context) -> list[Finding]:
    """The same one entry is wrong in every failing case, or all but that one are."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    wrong_entries = []
    for case in attempt.failing:
        observed, right = attempt.observed[case], numbers(attempt.part.expected[case][name])
        got = shaped(observed[name], right) if observed and right is not None else None
        if got is None or right is None or got.ndim != 1:
            return []
        wrong_entries.append(~np.isclose(got, right, Close().rtol, Close().atol))
    if sum(len(mask) > 2 for mask in wrong_entries) < 2:
        return []

    right_entries = [~mask for mask in wrong_entries]
    for id, masks in (("one-entry", wrong_entries), ("one-entry-right", right_entries)):
        if all(mask.sum() == 1 for mask in masks):
            from_start = {int(mask.argmax()) for mask in masks}
            from_end = {int(mask.argmax()) - len(mask) for mask in masks}
            for indices in (from_start, from_end):
                if len(indices) == 1:
                    return [Finding(id, {"term": name, "index": indices.pop()})]
    return []
