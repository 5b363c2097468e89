"""Where a course's files are. Nothing here runs them."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError, unknown

PACKAGE = Path(__file__).resolve().parent


class Course(NamedTuple):
    """A folder with `solutions/` (an instructor's course) or `keys/` (a students' release)."""

    root: Path

    @property
    def names(self) -> list[str]:
        files = [*self.root.glob("solutions/*/exercise.py"), *self.root.glob("keys/*/key.bin")]
        names = {file.parent.name for file in files}
        return sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))

    def has_solution(self, name: str) -> bool:
        return (self.root / "solutions" / name / "exercise.py").is_file()

    def folder(self, name: str) -> Path:
        if name not in self.names:
            raise unknown("exercise", name, self.names)
        return self.root / ("solutions" if self.has_solution(name) else "keys") / name

    def workspace(self) -> Path | None:
        """The folder that holds the student's `exercises/`."""
        if self != bundled():
            return self.root
        here = Path.cwd()
        return next((p for p in (here, *here.parents) if (p / "exercises").is_dir()), None)

    def work(self, name: str) -> Path:
        """The student's own folder for an exercise."""
        workspace = self.workspace()
        if workspace is None or not (workspace / "exercises" / name).is_dir():
            raise UsageError(
                f"There is no exercises/{name} here. Make a workspace with `grade init work`, "
                f"or name your file: `grade {name} PATH`."
            )
        return workspace / "exercises" / name

    def secrets(self) -> list[Path]:
        """Folders that student code must never read."""
        return [self.root, bundled().root]


def bundled() -> Course:
    """The course that ships with the package. In a checkout, that is the checkout."""
    checkout = (PACKAGE.parent / "solutions").is_dir() and not (PACKAGE / "bundled").is_dir()
    return Course(PACKAGE.parent if checkout else PACKAGE / "bundled")


def nearest(start: Path) -> Course | None:
    return next((Course(p) for p in (start, *start.parents) if Course(p).names), None)


def find() -> Course:
    """The course named by GRADE_COURSE, or the nearest one above, or else the bundled one."""
    if named := os.environ.get("GRADE_COURSE"):
        if not (course := Course(Path(named).resolve())).names:
            raise UsageError(f"GRADE_COURSE is {named}, which has no solutions/ or keys/.")
        return course
    if not (course := nearest(Path.cwd()) or bundled()).names:
        raise UsageError("There is no course here. Run `grade` inside your course's folder.")
    return course
