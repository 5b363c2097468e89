"""Each known mistake must lose points, be named as itself, and have a hint that renders."""

from collections.abc import Iterator
from typing import Any

from jinja2 import TemplateSyntaxError

from grader.diagnosis import algebra, known
from grader.formats import catalogue
from grader.formats.wording import Wording
from grader.model.calls import Outcome, Problem
from grader.model.key import Key, Mistake, Part, Term
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result


def _declared(key: Key) -> Iterator[tuple[Part, Term | None, Mistake]]:
    for part in key.parts:
        yield from ((part, None, mistake) for mistake in part.mistakes if mistake.authored)
        for term in part.terms:
            yield from ((part, term, mistake) for mistake in term.mistakes if mistake.authored)


def count(key: Key) -> int:
    """How many mistakes the author has declared. A family counts once."""
    return len({(part.id, mistake.id) for part, _, mistake in _declared(key)})


def problems(key: Key) -> Iterator[str]:
    """A sentence for each mistake that passes, or that would get another's hint."""
    for part, term, mistake in _declared(key):
        results = [_result(part, term, case, each) for case, each in enumerate(mistake.results)]
        attempt = Attempt(part, key.functions[part.function], [], results)
        name = f"mistake {mistake.id}{mistake.facts or ''} of part {part.id}"
        if attempt.passed:
            yield f"{name} gets full marks. Add a case that shows it."
            continue
        findings = known.matching(attempt) or algebra.matching(attempt)
        if not findings:
            yield f"{name} is not recognized. A term's mistake must be finite and keep its shape."
        elif findings[0].id != mistake.id:
            yield f"{name} gives the same results as {findings[0].id}."
        else:
            Wording(key).checked_hint(findings, attempt)


def _result(part: Part, term: Term | None, case: int, observed: Any) -> Result:
    """What a student who made this mistake would get."""
    if isinstance(observed, str):
        kind, _, message = observed.partition(": ")
        return Result(Outcome(problem=Problem("exception", message, kind)), None, [])
    return Result(Outcome(), part.with_term(case, term, observed) if term else observed, [])


def stray_hints(key: Key) -> Iterator[str]:
    """Hints that nothing uses, which is how a typing error shows, or that are not Jinja."""
    used = {(part.id, mistake.id) for part, _, mistake in _declared(key)}
    for part in key.parts:
        used.update((part.id, id) for id in catalogue.entries())
        used.update((part.id, advice.id) for advice in part.advice)
    names = {id for _, id in used} | {f"{part}/{id}" for part, id in used}
    for name, source in key.hints.items():
        if name not in names:
            yield f"hints.toml: {name!r} is neither a mistake, nor advice, nor a general hint."
        try:
            catalogue.compiled(source)
        except TemplateSyntaxError as error:
            yield f"hints.toml: {name!r} is not a valid template: {error}"
