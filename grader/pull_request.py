"""`grade ci`: the exercises that a branch touched, graded by the course of its base commit."""

import io
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.api import Desk
from grader.course import Course
from grader.errors import UsageError
from grader.report.model import Report


def grade_changes(base: str) -> Iterator[Report]:
    """Nothing in the working folder is trusted: it is read only as submissions."""
    commit = (
        _git("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}").decode().strip()
    )
    changes = _git("diff", "--name-only", "--no-renames", "--relative", "-z", f"{commit}...HEAD")
    touched = {tuple(path.split(b"/")[:2]) for path in changes.split(b"\0")}
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", "-0", commit))).extractall(
            folder
        )
        course = Course(Path(folder).resolve())
        if not course.names:
            raise UsageError(f"The base commit {base} has no keys/ or solutions/ in this folder.")
        for name in course.names:
            if {(b"exercises", name.encode()), (b"exercises",)} & touched:
                path = Path("exercises", name)
                if path.resolve() != Path.cwd().resolve() / path or not path.is_dir():
                    path = Path(tempfile.mkdtemp(dir=folder))  # gone, or a link: nothing to grade
                with Desk(course, name, path) as desk:
                    yield desk.grade()


def _git(*arguments: str) -> bytes:
    result = subprocess.run(["git", *arguments], capture_output=True, check=False)
    if result.returncode:
        raise UsageError(
            f"git {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}. "
            "The checkout needs its whole history (fetch-depth: 0)."
        )
    return result.stdout
