"""`grade ci`: the exercises that a branch touched, graded by the course of its base commit."""

import io
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.errors import UsageError
from grader.grading import ungraded
from grader.model.report import Report


def grade_changes(base: str) -> Iterator[Report]:
    """Nothing in the working folder is trusted: it is read only as submissions."""
    if not base:
        raise UsageError("--base is empty. Run this on a pull request, or name a commit.")
    commit = _git("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}").strip()
    changes = _git("diff", "--name-only", "--no-renames", "--relative", "-z", commit + b"...HEAD")
    touched = {tuple(path.split(b"/")[:2]) for path in changes.split(b"\0")}
    archive = zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", "-0", commit)))
    with tempfile.TemporaryDirectory(prefix="base-commit-") as folder:
        archive.extractall(folder)
        course = Course(Path(folder).resolve())
        if not course.names:
            raise UsageError(f"The base commit {base} has no keys/ or solutions/ in this folder.")
        for name in course.names:
            if {(b"exercises", name.encode()), (b"exercises",)} & touched:
                yield _grade(course, name)


def _grade(course: Course, name: str) -> Report:
    path = Path("exercises", name)
    if any(part.is_symlink() or not part.is_dir() for part in (path.parent, path)):
        key = key_for(course, name)
        return ungraded(key, key.parts, f"The folder exercises/{name} is missing, or is a link.")
    with ExerciseGrader(course, name, path) as grader:
        return grader.grade()


def _git(command: str, *arguments: str | bytes) -> bytes:
    result = subprocess.run(["git", command, *arguments], capture_output=True, check=False)
    if result.returncode:
        raise UsageError(
            f"git {command} failed: {result.stderr.decode(errors='replace').strip()}\n"
            "`grade ci` needs a git checkout that holds the base commit and the history since "
            "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)."
        )
    return result.stdout
