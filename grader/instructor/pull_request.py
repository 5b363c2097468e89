"""`grade ci`: the exercises that a branch touched, graded by the course of its base commit."""

import io
import os
import tempfile
import zipfile
from pathlib import Path

from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.errors import UsageError
from grader.formats.labels import label
from grader.grading import ungraded
from grader.instructor import git
from grader.model.report import Report


def grade_changes(base: str) -> list[Report]:
    """Nothing in the working folder is trusted: it is read only as submissions."""
    if not base:
        raise UsageError("--base is empty. Run this on a pull request, or name a commit.")
    try:
        (commit,) = git.words("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}")
        changed = _changed_paths(commit)
        archive = git.run("archive", "--format=zip", "-0", commit)
    except git.GitError as error:
        raise UsageError(
            f"{error}\n`grade ci` needs a git checkout that holds the base commit and the history "
            "since (fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)."
        ) from None

    with tempfile.TemporaryDirectory(prefix="base-commit-") as folder:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        course = Course(Path(folder).resolve())
        if not course.names:
            raise UsageError(f"The base commit {base} has no keys/ or solutions/ in this folder.")
        reports = [_grade(course, name) for name in course.names if _is_touched(name, changed)]
    for report in reports:
        report.course = label("base-commit", commit=commit[:12])  # its folder was temporary
    return reports


def _changed_paths(base: str) -> list[Path]:
    """The files that the pull request changes, without those that only its target changed."""
    target = _target_of_trial_merge(base) or base
    names = git.run("diff", "--name-only", "--no-renames", "--relative", "-z", f"{target}...HEAD")
    return [Path(os.fsdecode(name)) for name in names.split(b"\0") if name]


def _target_of_trial_merge(base: str) -> str | None:
    """The commit that GitHub or GitLab merged the pull request into, if HEAD is such a merge.

    It can be newer than the `base` that the service reports. A merge that a student made is
    different: it is on a branch, or its first parent is on none.
    """
    parents = git.words("rev-parse", "HEAD^@")
    if len(parents) != 2 or _is_on_a_branch("HEAD") or not _is_on_a_branch(parents[0]):
        return None
    comes_after_base = git.words("merge-base", base, parents[0]) == [base]
    return parents[0] if comes_after_base else None


def _is_on_a_branch(commit: str) -> bool:
    branches = ("refs/heads", "refs/remotes/origin")
    return bool(git.words("for-each-ref", "--contains", commit, *branches))


def _is_touched(name: str, changed: list[Path]) -> bool:
    folder = Path("exercises", name)
    # `exercises` itself is listed when a file or a link has taken the folder's place.
    return any(path.is_relative_to(folder) or path == folder.parent for path in changed)


def _grade(course: Course, name: str) -> Report:
    path = Path("exercises", name)
    if any(part.is_symlink() or not part.is_dir() for part in (path.parent, path)):
        key = key_for(course, name)
        return ungraded(key, key.parts, label("folder-missing", exercise=name))
    # The runner is there to run students' code, so it is used even if it cannot confine.
    with ExerciseGrader(course, name, path, no_sandbox=True) as grader:
        return grader.grade()
