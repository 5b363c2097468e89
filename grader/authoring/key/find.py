"""The key for an exercise and a seed: built from the solution, or read from a release."""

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
        course = source
    if seed is None or seed == DEFAULT_SEED:
        return cache.cached(course.folder(name), lambda: _default_key(course, name))
    return keys_for(course, name, [seed])[0]


def keys_for(course: Course, name: str, seeds: list[int]) -> list[Key]:
    """A new key for each seed, from a course that has the solution."""
    from grader.authoring import confined

    return confined.run(course, name, _build, list[Key], seeds)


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


def _default_key(course: Course, name: str) -> cache.Built:
    from grader.authoring import confined

    return confined.run(course, name, _build_for_cache, cache.Built)


def _build_for_cache(course: Course, name: str) -> cache.Built:
    return cache.recorded(course.folder(name), lambda: _build(course, name, [DEFAULT_SEED])[0])


def _build(course: Course, name: str, seeds: list[int]) -> list[Key]:
    from grader.authoring import load
    from grader.authoring.key.build import build

    exercise = load.exercise(course.folder(name))
    return [build(exercise, seed) for seed in seeds]
