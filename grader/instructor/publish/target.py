"""Refuses to put a release where students could reach the solutions through it."""

from pathlib import Path

from grader.course import Course
from grader.errors import UsageError
from grader.instructor import git


def require_no_solutions(folder: Path) -> None:
    """Refuse a folder that is itself a course."""
    if (folder / "solutions").exists():
        raise UsageError(f"{folder} has a solutions folder. Choose a folder of its own.")


def require_clean_history(course: Course, folder: Path) -> None:
    """Whoever can clone the repository that holds `folder` can read every commit of it."""
    folder = folder.resolve()
    repository = next((p for p in (folder, *folder.parents) if (p / ".git").exists()), None)
    if repository is None or _is_ignored(folder, repository):
        return

    patterns = [":(glob)**/solutions/*/exercise.py"]
    patterns += [f":(glob)**/solutions/{name}/{name}.py" for name in course.names]
    options = ("--all", "--full-history", "--max-count=1")
    commits = git.words("rev-list", *options, "--", *patterns, folder=repository)
    if not commits:
        return
    if repository == folder:
        advice = "Release to a new folder, and start a new repository there."
    else:
        advice = f"Choose a folder outside it, or add {folder.name}/ to its .gitignore."
    raise UsageError(
        f"Nothing was written, because the history of the git repository {repository} holds "
        f"solutions (see commit {commits[0][:10]}), and a push would publish them. {advice}"
    )


def _is_ignored(folder: Path, repository: Path) -> bool:
    if folder == repository:
        return False
    try:
        git.run("check-ignore", f"{folder.relative_to(repository).as_posix()}/", folder=repository)
    except git.GitError:  # this is how the command says no
        return False
    return True
