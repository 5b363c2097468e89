"""Gradescope's autograder zip. It holds the solution, so that every run can draw a new seed."""

import shlex

from grader.authoring.key.find import key_for
from grader.course import Course
from grader.instructor.publish import contents, wheel


def autograder(course: Course, name: str) -> bytes:
    key_for(course, name)  # fail here, not on a student's submission
    # Every solution goes in, because one exercise may import from another.
    sources = contents.below(course.root, "solutions") | contents.below(course.root, "data")
    files = {f"course/{path}": data for path, data in sources.items()}
    for script in ("setup.sh", "run_autograder"):
        text = (contents.TEMPLATES / "gradescope" / script).read_text("utf-8")
        files[script] = text.replace("@EXERCISE@", shlex.quote(name)).encode()
    return wheel.zipped(files | {wheel.NAME: wheel.build()})
