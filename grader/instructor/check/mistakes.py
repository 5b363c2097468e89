"""Each known mistake must lose points, be named as itself, and have a hint that renders."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from jinja2 import TemplateSyntaxError

from grader.diagnosis import algebra, known
from grader.formats import wording as hints
from grader.model.calls import Outcome, Problem
from grader.model.key import Key, Mistake, Part, Term
from grader.scoring.attempt import Attempt


def _declared(key: Key) -> Iterator[tuple[Part, Term | None, Mistake]]:
    for part in key.parts:
        yield from ((part, None, mistake) for mistake in part.mistakes if mistake.authored)
        for term in part.terms:
            yield from ((part, term, mistake) for mistake in term.mistakes if mistake.authored)


def count(key: Key) -> int:
    return len({(part.id, mistake.id) for part, _, mistake in _declared(key)})


def problems(key: Key) -> Iterator[str]:
    for part, term, mistake in _declared(key):
        function = key.functions[part.function]
        outcomes = [
            _outcome(part, term, case, result, len(function.returns))
            for case, result in enumerate(mistake.results)
        ]
        attempt = Attempt(part, function, None, outcomes)
        name = f"mistake {mistake.id}{mistake.facts or ''} of part {part.id}"
        if attempt.passed:
            yield f"{name} gets full marks. Add a case that shows it."
        elif not (findings := known.mistake(attempt) or algebra.factors(attempt)):
            yield f"{name} is not recognized. A term's mistake must be finite and keep its shape."
        elif findings[0].id != mistake.id:
            yield f"{name} cannot be told from {findings[0].id}."
        else:
            hints.render(findings, attempt, key)


def _outcome(part: Part, term: Term | None, case: int, result: Any, count: int) -> Outcome:
    """What a worker would send for a student who made this mistake."""
    if isinstance(result, str):
        kind, _, message = result.partition(": ")
        return Outcome(problem=Problem("exception", message, kind))
    if term and np.shape(result[0]) == np.shape(term.values[case]):
        result = [part.expected[case][0] - term.values[case] + result[0]]
    values = dict(zip(part.outputs, result, strict=True))
    return Outcome([values.get(n) for n in range(count)] if count > 1 else result[0])


def stray_hints(key: Key) -> Iterator[str]:
    """Hints that nothing uses, which is how a typing error shows, or that are not Jinja."""
    used = {(part.id, mistake.id) for part, _, mistake in _declared(key)}
    for part in key.parts:
        used |= {(part.id, id) for id in [*hints.GENERAL, *(advice.id for advice in part.advice)]}
    names = {id for _, id in used} | {f"{part}/{id}" for part, id in used}
    for name, source in key.hints.items():
        if name not in names:
            yield f"hints.toml: {name!r} is neither a mistake, nor advice, nor a general hint."
        try:
            hints.compiled(source)
        except TemplateSyntaxError as error:
            yield f"hints.toml: {name!r} is not a valid template: {error}"
