"""Where a course's files are, and which course to use. Nothing here runs them."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError, unknown

PACKAGE = Path(__file__).resolve().parent


class Course(NamedTuple):
    """A folder with `solutions/` (an instructor's course) or `keys/` (a students' release).

    A folder that a student hands in can look exactly like one. So a course that was only found is
    not `trusted`, and its code runs confined. Use `at` or `find` for such a folder.
    """

    root: Path
    trusted: bool = True

    @property
    def names(self) -> list[str]:
        """The exercises, in the order in which a person would count them."""
        files = [*self.root.glob("solutions/*/exercise.py"), *self.root.glob("keys/*/key.bin")]
        return sorted({file.parent.name for file in files}, key=_numbers_in_order)

    @property
    def label(self) -> str:
        """What a report calls this course."""
        return "bundled" if self == bundled() else str(self.root)

    def has_solution(self, name: str) -> bool:
        """False for an exercise that is here only as a released key."""
        return (self.root / "solutions" / name / "exercise.py").is_file()

    def folder(self, name: str) -> Path:
        """Where an exercise's solution or key is. Raises UsageError for an unknown name."""
        if name not in self.names:
            raise unknown("exercise", name, self.names)
        return self.root / ("solutions" if self.has_solution(name) else "keys") / name

    def lies_in(self, work: Path) -> bool:
        """Whether this course is a part of the work at that path, and so may be a student's."""
        return not self.trusted and self.root.is_relative_to(work.resolve())

    def workspace(self) -> Path | None:
        """The folder that holds the student's `exercises/`."""
        if self != bundled():
            return self.root
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / "exercises").is_dir():
                return folder
        return None

    def work(self, name: str) -> Path:
        """The student's own folder for an exercise."""
        workspace = self.workspace()
        if workspace is None or not (workspace / "exercises" / name).is_dir():
            raise UsageError(
                f"There is no exercises/{name} here. Make a workspace with `grade init work`, "
                f"or name your file: `grade {name} PATH`."
            )
        return workspace / "exercises" / name

    def is_someone_elses(self, name: str, work: Path) -> bool:
        """Whether the work at this path may have been handed in, and so must be confined."""
        if self.lies_in(work):
            return True
        if not self.has_solution(name):  # a student's own release
            return False
        if self == bundled() and not Path.cwd().is_relative_to(self.root):  # a learner's own work
            return False
        own_folders = [(self.root / folder).resolve() for folder in ("exercises", "solutions")]
        return not any(work.resolve().is_relative_to(folder) for folder in own_folders)

    def secrets(self) -> list[Path]:
        """Folders that student code must never read, even if they are on Python's module path."""
        roots = [self.root, bundled().root]
        answers = []
        for root in roots:
            answers += [(root / name).resolve() for name in ("solutions", "keys", "data")]
        # A folder on the module path is a library, which is readable unless it is named here.
        for entry in sys.path:
            library = Path(entry).resolve()
            if any(library.is_relative_to(folder) for folder in answers):
                answers.append(library)
        return roots + answers


def _numbers_in_order(name: str) -> str:
    """A sort key that puts ex10 after ex9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name)


def bundled() -> Course:
    """The course that ships with the package. In a checkout, that is the checkout."""
    if (PACKAGE.parent / "solutions").is_dir() and not (PACKAGE / "bundled").is_dir():
        return Course(PACKAGE.parent)
    return Course(PACKAGE / "bundled")


def find(work: Path | None = None) -> Course:
    """The course named by GRADE_COURSE, or the nearest one above, or else the bundled one.

    Solutions that lie in the `work` that is to be graded never count as the course.
    """
    course = named()
    if course:
        return course
    root = nearest_root()
    while root and work and at(root).lies_in(work) and (root / "solutions").is_dir():
        root = nearest_root(root.parent) if root != root.parent else None
    if root:
        return at(root)
    if not bundled().names:
        raise UsageError("There is no course here. Run `grade` inside your course's folder.")
    return bundled()


def named() -> Course | None:
    """The course that GRADE_COURSE names. To name a course is to trust it."""
    name = os.environ.get("GRADE_COURSE")
    if not name:
        return None
    course = Course(Path(name).resolve())
    if not course.names:
        raise UsageError(f"GRADE_COURSE is {name}, which has no solutions/ or keys/.")
    return course


def nearest_root(start: Path | None = None) -> Path | None:
    """The nearest folder, here or above, that looks like a course. It may be anybody's."""
    start = start or Path.cwd()
    for folder in (start, *start.parents):
        if Course(folder).names:
            return folder
    return None


def at(root: Path) -> Course:
    """The course in a folder that was found, not named."""
    course = Course(root.resolve())
    return course if course in (bundled(), named()) else Course(course.root, trusted=False)
