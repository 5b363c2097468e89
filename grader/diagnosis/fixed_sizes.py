"""A number in the code that stands where a size or an argument belongs, as in `m = 97`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from grader.diagnosis import algebra, batches, errors, factor, known, likely_convention
from grader.diagnosis.context import Context
from grader.diagnosis.locating import several
from grader.diagnosis.locating.traced import expressions_of, trace
from grader.diagnosis.locating.versions import RightValue, Version
from grader.model import traces
from grader.model.definitions import Suspect
from grader.model.expressions import Expression
from grader.model.finding import Finding
from grader.scoring.route import Result

PATIENCE = 0.1
SECONDS = 0.5  # of the worker's own time, for trying the guesses
MAX_GUESSES = 150
SMALLEST = 3  # 0, 1 and 2 are in most formulas

Guess = tuple[list[int], str, int]  # the numbers' positions, the size, and what is added to it


def find(context: Context) -> list[Finding]:
    """Put each size in place of each number, and see whether the function then passes."""
    attempt = context.attempt
    if not context.is_cheap:
        return []
    expressions = expressions_of(context)
    guesses = list(_guesses(context, expressions))[:MAX_GUESSES]
    unblocking = None
    for guess, result in _on_shown_case(context, guesses):
        runs_now = attempt.problem and not result.outcome.problem and not unblocking
        if not attempt.is_right(attempt.shown, result) and not (runs_now and guess[2] == 0):
            continue
        results = _call(context, [(guess, case) for case in attempt.cases])
        if all(map(attempt.is_right, attempt.cases, results)) and _is_exact(context, guess):
            return [_finding(context, expressions, guess, is_enough=True)]
        if runs_now and guess[2] == 0 and not any(result.outcome.problem for result in results):
            unblocking = guess
    if unblocking and _fails_unless_sizes_fit(context):
        behind = _mistake_behind(context, unblocking)
        finding = _finding(context, expressions, unblocking, is_enough=behind != [])
        return [finding, *errors.led_to(context), *(behind or [])]
    return []


def _mistake_behind(context: Context, guess: Guess) -> list[Finding] | None:
    """What the results show once the size is in place. None if it may be only a convention."""
    traced = trace(context)
    if traced:
        substitution = _substitution(context, guess, traced.first)
        if likely_convention.better_convention(traced, context, substitution):
            return None
    results = _call(context, [(guess, case) for case in context.attempt.cases])
    attempt = replace(context.attempt, results=results)
    findings = known.matching(attempt, partial(known.can_hold, context))
    findings = findings or algebra.matching(attempt)
    if findings:
        return [Finding("next-mistake"), *findings]
    if not traced or not context.is_numeric or not set(guess[0]) <= traced.own.keys():
        return []
    size = RightValue("", {case: _value(context, guess, case)[0, ...] for case in attempt.cases})
    versions = [Version(traced.own[position], size, (), keeps_shape=True) for position in guess[0]]
    return several.behind_known_values(traced, versions, context)


def _guesses(context: Context, expressions: list[Expression]) -> Iterator[Guess]:
    """Each number at all the places where it stands, and at each of them alone."""
    places: dict[float, list[int]] = {}
    for position, expression in enumerate(expressions):
        if expression.number is not None and expression.number >= SMALLEST:
            places.setdefault(expression.number, []).append(position)
    symbols = factor.symbols(context.attempt)
    for added in (0, 1, -1):
        for positions in places.values():
            groups = [positions] + [[n] for n in positions if len(positions) > 1]
            for name in symbols:
                for group in groups:
                    yield group, name, added


def _on_shown_case(context: Context, guesses: list[Guess]) -> Iterator[tuple[Guess, Result]]:
    for batch in batches.within(SECONDS, context.backend, guesses):
        results = _call(context, [(guess, context.attempt.shown) for guess in batch])
        yield from zip(batch, results, strict=True)


def _is_exact(context: Context, guess: Guess) -> bool:
    """If a neighbouring value does as well, the size only switches some test off."""
    attempt, (positions, name, added) = context.attempt, guess
    for step in (-1, 1):
        results = _call(context, [((positions, name, added + step), n) for n in attempt.cases])
        if all(map(attempt.is_right, attempt.cases, results)):
            return False
    return True


def _fails_unless_sizes_fit(context: Context) -> bool:
    """A fixed size makes nearly every case raise. If few do, the cause is something else."""
    outcomes = context.attempt.outcomes
    return sum(bool(outcome.problem) for outcome in outcomes) >= 0.6 * len(outcomes)


def _call(context: Context, trials: list[tuple[Guess, int]]) -> list[Result]:
    inputs = [context.attempt.arguments(case) for _, case in trials]
    substitutions = [_substitution(context, guess, case) for guess, case in trials]
    return context.call(inputs, PATIENCE, substitutions=substitutions)


def _substitution(context: Context, guess: Guess, case: int) -> bytes:
    value = traces.Recorded.of(_value(context, guess, case))
    return traces.pack(dict.fromkeys(guess[0], value))


def _value(context: Context, guess: Guess, case: int) -> np.ndarray:
    _, name, added = guess
    column = factor.symbols(context.attempt)[name]
    return np.array([column[case] + added], float if (column % 1).any() else int)


def _finding(
    context: Context, expressions: list[Expression], guess: Guess, is_enough: bool
) -> Finding:
    positions, name, _ = guess
    number = expressions[positions[0]]
    facts = {
        "suspect": Suspect("fixed-number", number.place, number.code),
        "size": context.own_name(name),
        "is_argument": name in context.attempt.function.parameters,
        "is_enough": is_enough,
    }
    return Finding("fixed-number", facts, number.place)
