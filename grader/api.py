"""`grader.grade`: grading from Python. It starts the warm process before it imports NumPy."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader import course as courses
from grader import submission
from grader.errors import UsageError
from grader.runner.launcher import Launcher
from grader.submission.files import printable
from grader.worker import libraries

if TYPE_CHECKING:
    from grader.report.model import Report


def grade(
    exercise: str,
    path: str | os.PathLike[str] | None = None,
    *,
    seed: int | None = None,
    parts: Sequence[str] = (),
) -> "Report":
    """Grade the file, notebook or folder at `path`; by default, your folder in `exercises/`."""
    with Desk(courses.find(), exercise, path) as desk:
        return desk.grade(seed, parts)


class Desk:
    """One exercise and one student's path, with a warm process that can grade it again."""

    def __init__(self, course: courses.Course, name: str, path: str | os.PathLike[str] | None):
        course.folder(name)
        self.course, self.name = course, name
        self.path = course.work(name) if path is None else Path(path)
        if not self.path.exists():
            raise UsageError(f"There is no file or folder {self.path}.")
        self.launcher = Launcher([*course.secrets(), self.path], libraries_of(course, name))

    def __enter__(self) -> "Desk":
        return self

    def __exit__(self, *_: object) -> None:
        self.launcher.close()

    def grade(self, seed: int | None = None, parts: Sequence[str] = ()) -> "Report":
        from grader.grading import grade_files
        from grader.key.find import key_for

        key = key_for(self.course, self.name, seed)
        report = grade_files(key, lambda: submission.read(self.path), self.launcher, parts)
        folder = (self.path if self.path.is_dir() else self.path.parent).absolute()
        near = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        report.folder = printable(near.as_posix())
        return report


def libraries_of(course: courses.Course, name: str) -> list[str]:
    """The heavy libraries that an exercise itself imports, and so its students will too."""
    model = course.folder(name) / f"{name}.py"
    lines = re.findall(rb"(?m)^(?:import|from) .*", model.read_bytes() if model.is_file() else b"")
    return libraries.mentioned(set(re.findall(r"\w+", b" ".join(lines).decode(errors="replace"))))
