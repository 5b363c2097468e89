"""Gradescope's autograder zip. It holds the solution, so that every run can draw a new seed."""

from grader.course import Course
from grader.key.find import key_for
from grader.publish import contents, wheel


def autograder(course: Course, name: str) -> bytes:
    key_for(course, name)  # fail here, not on a student's submission
    others = tuple(f"solutions/{other}/" for other in course.names if other != name)
    sources = contents.below(course.root, "solutions") | contents.below(course.root, "data")
    files = {
        f"course/{path}": data for path, data in sources.items() if not path.startswith(others)
    }
    for script in (contents.TEMPLATES / "gradescope").iterdir():
        files[script.name] = script.read_text().replace("@EXERCISE@", name).encode()
    return wheel.zipped(files | {wheel.NAME: wheel.build()})
