"""Findings in words: the exercise's Jinja templates first, then the general ones."""

import functools
from typing import Any

from jinja2 import DictLoader, StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from grader.diagnosis.finding import Finding
from grader.errors import ExerciseError
from grader.formats import catalogue, display
from grader.model.key import Key
from grader.scoring.attempt import Attempt

GENERAL: dict[str, str] = catalogue.entries()

_environment = SandboxedEnvironment(
    loader=DictLoader(GENERAL), undefined=StrictUndefined, finalize=display.in_prose
)


@functools.cache
def compiled(source: str) -> Template:
    return _environment.from_string(source)


def render(findings: list[Finding], attempt: Attempt, key: Key) -> str:
    part, function, case = attempt.part, attempt.function, attempt.shown
    values = attempt.values[case] if attempt.outcomes else None
    context: dict[str, Any] = attempt.named(case) | {
        "exercise": key.exercise,
        "function": attempt.found.name if attempt.found else function.name,
        "parameters": function.parameters,
        "returns": function.returns,
        "term": function.returns[part.outputs[0]],
        "is_term": False,
        "got": display.brief(values[0] if values else None),
        "expected": display.brief(part.expected[case][0]),
    }
    right = findings[0].facts.get("right_terms") if findings else None
    shown = [Finding("right-terms", right_terms=right)] if right else []
    sentences = []
    for finding in [*shown, *(findings or [Finding("unexplained")])]:
        id = finding.id
        source = key.hints.get(f"{part.id}/{id}") or key.hints.get(id) or GENERAL.get(id)
        try:
            template = compiled(source or GENERAL["known-mistake"])
            sentences.append(template.render(context | {"id": id} | finding.facts))
        except Exception as error:
            raise ExerciseError(f"{key.exercise}/hints.toml, hint {id!r}: {error}") from error
    return " ".join(" ".join(sentences).split())
