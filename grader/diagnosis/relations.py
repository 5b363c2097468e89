"""A result that is a simple function of the right one, or of an argument."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.diagnosis import factor
from grader.diagnosis.context import Context
from grader.model.comparisons import Close
from grader.model.finding import Finding
from grader.model.numeric import numbers

# Each takes what came back and what is right, and gives two things that are equal if it fits.
Relation = Callable[[np.ndarray, np.ndarray], tuple[Any, Any]]

RELATIONS: list[tuple[str, dict[str, Any], Relation]] = [
    ("transposed", {}, lambda got, right: (got, right.T)),
    ("complement", {}, lambda got, right: (got, 1 - right)),
    ("plus-minus-labels", {}, lambda got, right: (got, 2 * right - 1)),
    ("reversed", {}, lambda got, right: (got, np.atleast_1d(right)[::-1])),
    ("flattened", {}, lambda got, right: (got, right.ravel())),
    ("entry-dropped", {"end": "first"}, lambda got, right: (got, np.atleast_1d(right)[1:])),
    ("entry-dropped", {"end": "last"}, lambda got, right: (got, np.atleast_1d(right)[:-1])),
    ("entry-added", {"end": "front"}, lambda got, right: (got[1:], right)),
    ("entry-added", {"end": "end"}, lambda got, right: (got[:-1], right)),
    ("single-entry", {"end": "first"}, lambda got, right: (got, right.flat[0])),
    ("single-entry", {"end": "last"}, lambda got, right: (got, right.flat[-1])),
    ("reduced", {"how": "sum"}, lambda got, right: (got, right.sum())),
    ("reduced", {"how": "mean"}, lambda got, right: (got, right.mean())),
    ("not-reduced", {"how": "sum"}, lambda got, right: (got.sum(), right)),
    ("not-reduced", {"how": "mean"}, lambda got, right: (got.mean(), right)),
    ("not-reduced", {"how": "sum"}, lambda got, right: (np.atleast_2d(got).sum(0), right)),
    ("not-reduced", {"how": "sum"}, lambda got, right: (np.atleast_2d(got).sum(1), right)),
    ("not-reduced", {"how": "mean"}, lambda got, right: (np.atleast_2d(got).mean(0), right)),
    ("not-reduced", {"how": "mean"}, lambda got, right: (np.atleast_2d(got).mean(1), right)),
    ("diagonal-matrix", {}, lambda got, right: (got, np.diag(right))),
    ("transformed", {"how": "reciprocal"}, lambda got, right: (got, 1 / right)),
    ("transformed", {"how": "square"}, lambda got, right: (got, right**2)),
    ("transformed", {"how": "square root"}, lambda got, right: (got, np.sqrt(right))),
    ("transformed", {"how": "absolute value"}, lambda got, right: (got, np.abs(right))),
    ("transformed", {"how": "logarithm"}, lambda got, right: (got, np.log(right))),
    ("transformed", {"how": "exponential"}, lambda got, right: (got, np.exp(right))),
    ("truncated", {}, lambda got, right: (got, np.trunc(right))),
    ("truncated", {}, lambda got, right: (got, np.floor(right))),
]


def _rounded_to(digits: int) -> Relation:
    return lambda got, right: (got, right.round(digits))


RELATIONS += [("rounded", {"digits": digits}, _rounded_to(digits)) for digits in range(8)]
# The others speak of arrays, and hold for a list or a whole number only by chance.
OF_PLAIN_VALUES = ("offset", "entry-dropped", "entry-added", "single-entry", "truncated", "rounded")


def relation_of_arrays(context: Context) -> list[Finding]:
    """Among many real numbers, a relation is no accident, and says what the mistake is."""
    return _relation(context) if context.is_numeric else []


def relation_of_plain_values(context: Context) -> list[Finding]:
    """Among lists and whole numbers it says less, so it is looked for later."""
    found = [] if context.is_numeric else _relation(context)
    return [finding for finding in found if finding.id in OF_PLAIN_VALUES]


def _relation(context: Context) -> list[Finding]:
    """The first relation that holds on every case, for the first wrong observation."""
    attempt = context.attempt
    for name in attempt.names:
        pairs = []
        is_right = True
        for case, observed in enumerate(attempt.observed):
            got = numbers(observed[name]) if observed else None
            right = numbers(attempt.part.expected[case][name])
            if not observed or got is None or right is None:
                return []
            pairs.append((got, right))
            is_right &= attempt.part.passes(case, {name: observed[name]})
        if is_right:
            continue
        is_repeated = all((got == got.flat[:1]).all() for got, _ in pairs if got.size)
        for id, facts, holds in _candidates(context, pairs):
            if id == "not-reduced" and is_repeated:
                continue  # one value that was broadcast is its own mean
            if all(_holds(holds, n, *pairs[n]) for n in [attempt.shown, *attempt.cases]):
                return [Finding(id, {"term": name} | facts)]
        break
    return []


def _candidates(
    context: Context, pairs: list[tuple[np.ndarray, np.ndarray]]
) -> Iterator[tuple[str, dict[str, Any], Callable[..., tuple[Any, Any]]]]:
    """Every relation, as a function of the case too."""
    attempt = context.attempt
    for name in attempt.function.parameters:
        yield (
            "returns-argument",
            {"argument": context.own_name(name)},
            lambda n, got, _, name=name: (got, numbers(attempt.named(n).get(name))),
        )
    if any(got.any() for got, _ in pairs):  # all zeros would pass for "truncated"
        for id, facts, holds in RELATIONS:
            yield id, facts, lambda _, got, right, holds=holds: holds(got, right)
    got, right = pairs[attempt.shown]
    if (
        got.size
        and right.size
        and np.isfinite(got).all()
        and sum(answer.size for _, answer in pairs) > 2
    ):
        gap = got.flat[0].real - right.flat[0].real
        yield "offset", {"by": gap}, lambda _, got, right: (got, right + gap)
        for name, values in factor.symbols(attempt).items():
            for sign, label in ((1, name), (-1, f"-{name}")):
                by = sign * values
                yield "offset", {"by": label}, lambda n, got, right, by=by: (got, right + by[n])


def _holds(test: Callable[..., tuple[Any, Any]], case: int, got: Any, right: Any) -> bool:
    try:
        first, second = test(case, got, right)
    except (IndexError, ValueError, TypeError):  # the shapes do not allow this relation
        return False
    return second is not None and Close().matches(np.asarray(first), np.asarray(second))
