"""Proves that a student can do the exercise from its stub, and that the stub earns nothing."""

from collections.abc import Iterator

from grader.instructor.check.material import Material
from grader.instructor.check.submitting import failures, submitted
from grader.languages.backends import Backends


def problems(built: Material, backends: Backends) -> Iterator[str]:
    """A sentence for each thing that is wrong with the stub."""
    key = built.first_key
    with submitted(key, key.support.stub, backends) as scorer:
        for attempt in map(scorer.attempt, key.parts):
            if attempt.passed or attempt.score:
                yield f"The stub earns points in part {attempt.part.id}."
            elif not attempt.found:
                yield f"The stub lacks what part {attempt.part.id} grades."
            elif attempt.status != "not-started":
                yield f"The stub cannot be loaded for part {attempt.part.id}."

    for name in built.lacking:
        yield (
            f"The solution needs {name}, which the stub lacks. If students get it, add it to "
            f"`supplied`. If they can do without it, start its name with an underscore: _{name}."
        )
    if not built.lacking:
        for failure in failures(key, built.filled_stub, backends):
            yield f"The stub, filled in from the solution, {failure}"
