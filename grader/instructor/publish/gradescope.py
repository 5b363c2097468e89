"""Gradescope's autograder zip. It holds the solution, so that every run can draw a new seed."""

import shlex

from grader.authoring.description import describe
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.instructor.check.reference import require_full_marks
from grader.instructor.publish import contents, needs, wheel
from grader.languages.backends import Backends


def autograder(course: Course, name: str) -> bytes:
    """The zip to upload for one exercise."""
    with Backends(course.secrets()) as backends:
        require_full_marks(course, key_for(course, name), backends)

    files = wheel.vendor_folder(needs.of(course.folder(name), describe(course, name)).packages)
    # Every solution goes in, because one exercise may import from another.
    for folder in ("solutions", "data"):
        for path, data in contents.below(course.root, folder).items():
            files[f"course/{path}"] = data
    for script in ("setup.sh", "run_autograder"):
        files[script] = contents.template(f"gradescope/{script}", EXERCISE=shlex.quote(name))
    return contents.zipped(files)
