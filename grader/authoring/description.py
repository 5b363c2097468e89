"""What the author's commands need of an exercise besides its key, as plain data."""

from msgspec import Struct

from grader.authoring import confined, load, shipping, stub
from grader.course import Course


class Description(Struct):
    """It holds nothing of the solution that students may not see."""

    stub: str  # the student's starting file
    supplied: str  # a module of the supplied functions alone
    files: dict[str, str]  # the stub and the helper modules, by their names
    packages: list[str]  # as the exercise declares them for pip
    data: list[str]  # paths in `data/`
    sent_code: list[str]  # the scenarios and the functions of properties
    secret_steps: list[str]  # the functions whose steps a release must not hold


def describe(course: Course, name: str) -> Description:
    """Load an exercise, confined if need be, and describe it."""
    return confined.run(course, name, _describe, Description)


def _describe(course: Course, name: str) -> Description:
    exercise = load.exercise(course.folder(name))
    sent_code = [part.scenario_source for part in exercise.parts]
    for part in exercise.parts:
        if part.properties:
            sent_code.append(shipping.source_of(part.properties, exercise.solution_file)[0])
    return Description(
        stub.generate(exercise),
        stub.supplied(exercise),
        stub.files(exercise),
        exercise.packages,
        exercise.data,
        sent_code,
        exercise.secret_steps,
    )
