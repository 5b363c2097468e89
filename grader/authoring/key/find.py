"""The key for an exercise and a seed: built from the solution, or read from a release."""

from pathlib import Path

from grader.authoring.key import cache
from grader.course import Course, bundled
from grader.errors import UsageError
from grader.model import key_file
from grader.model.key import Key

DEFAULT_SEED = 0


def key_for(course: Course, name: str, seed: int | None = None) -> Key:
    """With no seed: the default one, or the one that the release holds."""
    folder = course.folder(name)
    if not course.has_solution(name):
        key = key_file.read(folder / "key.bin", Key)
        if seed in (None, key.seed):
            return key
        source = with_solution(course, name)
        if not source:
            raise UsageError(
                f"This release holds {name} for seed {key.seed} only. Another seed needs the "
                "instructor's course, with its solutions."
            )
        folder = source.folder(name)
    if seed in (None, DEFAULT_SEED):
        return cache.cached(folder, lambda: _build(folder, DEFAULT_SEED))
    return _build(folder, seed)


def with_solution(course: Course, name: str) -> Course | None:
    """This course if it has the solution, or the bundled one if the release was made from it."""
    if course.has_solution(name):
        return course
    from grader.authoring.key.build import source_digest

    if not bundled().has_solution(name):
        return None
    if source_digest(bundled().folder(name)) != key_for(course, name).source:
        return None
    return bundled()


def _build(folder: Path, seed: int) -> Key:
    from grader.authoring import load
    from grader.authoring.key.build import build

    return build(load.exercise(folder), seed)
