"""What the author's commands need of an exercise besides its key, as plain data."""

from msgspec import Struct

from grader.authoring import confined, load, stub
from grader.course import Course


class Description(Struct):
    stub: str  # the student's starting file
    supplied: str  # a module of the supplied functions alone


def describe(course: Course, name: str) -> Description:
    return confined.run(course, name, _describe, Description)


def _describe(course: Course, name: str) -> Description:
    exercise = load.exercise(course.folder(name))
    return Description(stub.generate(exercise), stub.supplied(exercise))
