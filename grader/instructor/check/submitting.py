"""Scores a version of the solution as if a student had handed it in."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.languages.backends import Backends
from grader.languages.python.editing.mutants import Mutant
from grader.model.key import Key, Part
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer


def submitted(key: Key, code: str | bytes, backends: Backends) -> Scorer:
    """It gets no leniency: it must be right by itself, and as the handout calls it."""
    strict = replace(key, conventions=False, carry_forward=False)
    data = code.encode() if isinstance(code, str) else code
    return Scorer(strict, {f"{key.exercise}.py": data}, backends)


def failures(key: Key, code: str | bytes, backends: Backends) -> Iterator[str]:
    """The end of a sentence for each part that the code does not pass."""
    with submitted(key, code, backends) as scorer:
        for attempt in map(scorer.attempt, key.parts):
            if not attempt.passed or attempt.changed:
                yield f"fails part {attempt.part.id} as a submission: {_reason(attempt, scorer)}."


def survives(mutant: Mutant, key: Key, backends: Backends) -> bool:
    """Whether a small change to the solution passes. Then it is equivalent, or shows a hole."""

    def is_elsewhere(part: Part) -> bool:
        return mutant.function not in key.functions[part.function].about

    hasty = replace(key, time_limit=key.time_limit / 2)
    with submitted(hasty, mutant.source, backends) as scorer:
        return all(scorer.attempt(part).passed for part in sorted(key.parts, key=is_elsewhere))


def _reason(attempt: Attempt, scorer: Scorer) -> str:
    problem = attempt.problem
    if attempt.found and not problem:
        problem = scorer.loaded.broken.get(attempt.found.name)
    if problem:
        problem = scorer.loaded.broken.get(problem.name, problem)
        advice = ". Name the files that it reads in `data`" if "File" in problem.type else ""
        return f"{problem.type or problem.kind} {problem.message}".strip() + advice
    if attempt.changed:
        name = attempt.changed[0]
        return f'it changes its arguments. If it should, give the part changes=["{name}"]'
    if attempt.forbidden:
        return f"it uses {attempt.forbidden[0].what}, which the part forbids"
    return "its results do not pass"
