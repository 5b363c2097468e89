"""Small changes to the solution. One that keeps full marks is equivalent, or shows a hole."""

import msgspec

from grader.authoring.exercise import Exercise
from grader.languages.backends import Backends
from grader.languages.python.editing.mutants import mutants
from grader.model.key import Key
from grader.scoring.scorer import Scorer


def survivors(exercise: Exercise, key: Key, backends: Backends) -> tuple[int, list[str]]:
    """How many mutants there are, and a description of each that passes every part."""
    file = f"{key.exercise}.py"
    hasty = msgspec.structs.replace(key, time_limit=key.time_limit / 2)
    supplied = {function.__name__ for function in exercise.supplied}
    total, alive = 0, []
    for function, change, source in mutants((exercise.folder / file).read_bytes(), supplied):
        total += 1
        parts = sorted(key.parts, key=lambda part: part.function != function)
        with Scorer(hasty, {file: source.encode()}, backends) as scorer:
            if all(scorer.attempt(part).passed for part in parts):
                alive.append(f"{file}, {change}")
    return total, alive
