"""Which course a folder of results belongs to. Two courses may both have an `ex2`."""

from grader.course import Course, bundled
from grader.errors import UsageError
from grader.instructor.classroom.store import Store
from grader.model.key import Key

BUNDLED = "the bundled course"  # not its path, which changes with each installation


def name(course: Course) -> str:
    """For students, who should not see the instructor's paths."""
    return "bundled" if course == bundled() else course.root.resolve().name


def place(course: Course) -> str:
    """For the instructor."""
    return BUNDLED if course == bundled() else f"the course in {course.root.resolve()}"


def require_same(store: Store, course: Course, key: Key) -> None:
    """Refuse to grade a class again on another course's exercise of the same name.

    A course may be edited where it is, or moved as it is.
    """
    recorded = store.fact("course")
    if recorded:
        same = recorded == place(course) or store.fact("fingerprint") == key.fingerprint
    else:  # a new folder, or one in format 1, which kept only the points of the parts
        recorded = "a course with other parts or points"
        points = ", ".join(f"{part.id} {part.points:g}" for part in key.parts if part.points)
        same = store.fact("points") in ("", points)
    if not same:
        raise UsageError(
            f"{store.out} was graded with {recorded}, but {key.exercise} here comes from "
            f"{place(course)}, and is different. Run this inside the right course. "
            "To grade everyone again with this one, add --change-course."
        )


def record(store: Store, course: Course, key: Key) -> None:
    """Remember the course, for `require_same` in later runs."""
    store.set_fact("fingerprint", key.fingerprint)
    store.set_fact("course", place(course))
