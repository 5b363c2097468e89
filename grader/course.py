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
    return Course(PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent)


def find(start: Path | None = None) -> Course:
    """The course named by GRADE_COURSE, or the nearest one above, or else the bundled one."""
    if named := os.environ.get("GRADE_COURSE"):
        if not (course := Course(Path(named).resolve())).names:
            raise UsageError(f"GRADE_COURSE is {named}, which has no solutions/ or keys/.")
        return course
    here = (start or Path.cwd()).resolve()
    return next((Course(p) for p in (here, *here.parents) if Course(p).names), bundled())
