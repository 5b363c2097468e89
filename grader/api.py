"""Grades one student's work. It starts the warm process before it imports NumPy."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from grader import course as courses
from grader import submission
from grader.errors import UsageError
from grader.languages.backends import Backends
from grader.languages.python import libraries
from grader.submission.files import printable

if TYPE_CHECKING:
    from grader.languages.earlier import EarlierReplies
    from grader.model.key import Key
    from grader.model.report import Report

SPARE_WORKERS = 6  # enough to score a submission and explain a mistake or two


class ExerciseGrader:
    """One exercise and one student's path, with a warm process that can grade it again."""

    def __init__(
        self,
        course: courses.Course,
        name: str,
        path: str | os.PathLike[str] | None,
        *,
        no_sandbox: bool = False,
        reuse: bool = False,
    ) -> None:
        """With `reuse`, functions that have not changed since the last run are not called again.

        That is only ever for the user's own work, outside CI, and on the default seed.
        """
        course.folder(name)
        self.course, self.name = course, name
        self.path = course.work(name) if path is None else Path(path)
        if not self.path.exists():
            raise UsageError(f"There is no file or folder {self.path}.")
        is_own = not course.is_someone_elses(name, self.path)
        may_reuse = reuse and is_own and not os.environ.get("CI")
        self._replies_file = _replies_file(name, self.path) if may_reuse else None
        self._key: Key | None = None
        self._key_source: object = None
        self._earlier: EarlierReplies | None = None
        heavy = libraries_of(course, name)
        will_reuse = bool(self._replies_file and self._replies_file.exists())
        self.backends = Backends(
            [*course.secrets(), self.path],
            heavy,
            spares=SPARE_WORKERS,
            must_confine=not is_own and not no_sandbox,
            expected=self.path,
            will_reuse=will_reuse,
        )

    def __enter__(self) -> "ExerciseGrader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the warm process, and save the replies for the next run."""
        self.backends.close()
        if self._earlier:
            self._earlier.save()

    def read(self) -> submission.Files:
        """The work as it is now."""
        return submission.read(self.path)

    def grade(self, seed: int | None = None, parts: Sequence[str] = ()) -> "Report":
        """Grade the work as it is now: these parts, or all of them."""
        from grader.formats import catalogue
        from grader.grading import grade_files

        key = self._key_for(seed)
        catalogue.prepare()  # the warm process started later than this one, so there is time
        with self.backends.reusing(self._earlier_replies() if seed is None else None):
            report = grade_files(key, self.read, self.backends, parts)
        self.backends.get_ready()
        folder = (self.path if self.path.is_dir() else self.path.parent).absolute()
        near = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        report.folder = printable(near.as_posix())
        report.course = printable(self.course.label)
        if self.course.lies_in(self.path):
            report.notes.append(catalogue.say("course-in-the-work"))
        return report

    def _key_for(self, seed: int | None) -> "Key":
        """A release's key is decoded again only if its file has changed."""
        from grader.authoring.key.find import key_for

        if self.course.has_solution(self.name):
            return key_for(self.course, self.name, seed)
        source = (seed, (self.course.folder(self.name) / "key.bin").read_bytes())
        if not self._key or source != self._key_source:
            self._key, self._key_source = key_for(self.course, self.name, seed), source
        return self._key

    def _earlier_replies(self) -> "EarlierReplies | None":
        from grader.authoring.key.cache import software
        from grader.languages.earlier import EarlierReplies

        if self._replies_file and not self._earlier:
            self._earlier = EarlierReplies(self._replies_file, software())
        return self._earlier


def _replies_file(name: str, work: Path) -> Path:
    """One for each exercise and path, so that no student's replies meet another's code."""
    digest = hashlib.sha256(os.fsencode(work.resolve())).hexdigest()[:24]
    return platformdirs.user_cache_path("grade") / "replies" / f"{name}-{digest}"


def libraries_of(course: courses.Course, name: str) -> list[str]:
    """The heavy libraries that an exercise itself imports, and so its students will too."""
    return libraries.mentioned(libraries.imported_words(course.folder(name) / f"{name}.py"))
