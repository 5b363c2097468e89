"""What can be said from the form of a result alone."""

from itertools import permutations

import numpy as np

from grader.diagnosis import absence, factor
from grader.diagnosis.finding import Finding
from grader.model.calls import Outcome
from grader.model.comparisons import Close, is_figure, numbers, shaped
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer


def changed_arguments(attempt: Attempt) -> list[Finding]:
    positions = {position for outcome in attempt.outcomes for position in outcome.changed}
    names = [name for n, name in enumerate(attempt.function.parameters) if n in positions]
    return [Finding("changed-arguments", changed=names)] if names else []


def returned_values(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """None, or too few, too many or swapped values."""
    part, count = attempt.part, len(attempt.function.returns)
    if attempt.problem or attempt.function.figure:
        return []
    if attempt.outcomes[attempt.shown].value is None:
        printed = bool(attempt.outcomes[attempt.shown].printed)
        return [Finding("returns-none", printed=printed, always=not any(attempt.right))]

    values = [outcome.value for outcome in attempt.outcomes]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values}
    if len(lengths) == 1 and 1 < (length := lengths.pop()) <= 5 and length >= count:
        for order in permutations(range(length), count):
            picked = [[v[n] for n in order] if count > 1 else v[order[0]] for v in values]
            if all(attempt.is_right(n, Outcome(value)) for n, value in enumerate(picked)):
                return [
                    Finding("swapped-values" if length == count else "extra-values", count=length)
                ]

    returned = len(attempt.returned(attempt.shown, attempt.outcomes[attempt.shown]))
    if returned > count:
        return [Finding("extra-values", count=returned)]
    alone = len(part.outputs) == 1 and all(part.passes(n, [v]) for n, v in enumerate(values))
    if returned < count and (alone or returned <= max(part.outputs) or _is_later(attempt, scorer)):
        other = None if alone else absence.right_under_another_name(attempt, scorer)
        return [Finding("missing-values", count=returned, other=other and other.name)]
    return []


def _is_later(attempt: Attempt, scorer: Scorer) -> bool:
    """Whether the one value that came back is what another part of the function wants."""
    return any(
        all(part.passes(n, [outcome.value]) for n, outcome in enumerate(attempt.outcomes))
        for part in scorer.key.parts
        if part.cases == attempt.part.cases and part.function == attempt.part.function
        if len(part.outputs) == 1
    )


def _wrong_output(attempt: Attempt) -> int:
    values, answer = attempt.values[attempt.shown] or [], attempt.part.accepted[attempt.shown][0]
    checks = zip(attempt.part.comparisons, values, answer, strict=False)
    return next((n for n, (c, value, right) in enumerate(checks) if not c.matches(value, right)), 0)


def only_lines(attempt: Attempt) -> list[Finding]:
    values = attempt.values[attempt.shown]
    if not attempt.function.figure or not values or not is_figure(values[0]) or not values[0]:
        return []
    figures = values[0], attempt.part.expected[attempt.shown][0]
    marked, wanted = (any(len(series["marker"]) for series in figure) for figure in figures)
    return [Finding("only-lines")] if wanted and not marked else []


def wrong_kind(attempt: Attempt) -> list[Finding]:
    """Not numbers, not the right shape, or not finite, in the case that is shown."""
    values, output = attempt.values[attempt.shown], _wrong_output(attempt)
    if attempt.function.figure:
        return [] if values and is_figure(values[0]) and values[0] else [Finding("empty-figure")]
    right = numbers(attempt.part.expected[attempt.shown][output])
    if not values or right is None:
        return []
    term = attempt.function.returns[attempt.part.outputs[output]]
    if (got := numbers(values[output])) is None:
        kind = getattr(values[output], "kind", type(values[output]).__name__)
        return [Finding("not-numbers", term=term, kind=kind)]
    if shaped(got, right) is None:
        return [Finding("wrong-shape", term=term, yours=got.shape, wanted=right.shape)]
    if not np.isfinite(got).all():
        return [Finding("not-finite", term=term, warning=attempt.outcomes[attempt.shown].warning)]
    return []


def some_entries(attempt: Attempt) -> list[Finding]:
    """The same one entry is wrong in every failing case, or all but that one are."""
    output, masks = _wrong_output(attempt), []
    for case in attempt.failing:
        values, right = attempt.values[case], numbers(attempt.part.expected[case][output])
        got = shaped(values[output], right) if values and right is not None else None
        if got is None or right is None or got.ndim != 1:
            return []
        masks.append(~np.isclose(got, right, Close().rtol, Close().atol))
    if sum(len(mask) > 2 for mask in masks) < 2:
        return []
    term = attempt.function.returns[attempt.part.outputs[output]]
    for id, odd in (("one-entry", masks), ("one-entry-right", [~mask for mask in masks])):
        if all(mask.sum() == 1 for mask in odd):
            for indices in (
                {int(m.argmax()) for m in odd},
                {int(m.argmax()) - len(m) for m in odd},
            ):
                if len(indices) == 1:
                    return [Finding(id, term=term, index=indices.pop())]
    return []


def some_cases(attempt: Attempt) -> list[Finding]:
    """Right, or wrong, exactly when a size or an argument has one value."""
    right = np.array(attempt.right)
    for name, values in factor.symbols(attempt).items():
        for id, chosen in (("right-only-when", right), ("wrong-only-when", ~right)):
            if chosen.any() and ((values == values[chosen][0]) == chosen).all():
                value = values[chosen][0]
                special = id == "wrong-only-when" and value in (0, 1)
                if special or (chosen.sum() > 1 and value != 1):  # much is right on one row
                    return [Finding(id, name=name, value=value)]
    return []
