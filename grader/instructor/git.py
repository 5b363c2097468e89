"""Runs git."""

import subprocess
from pathlib import Path

from grader.errors import UsageError


class GitError(UsageError):
    """git is missing, or a command failed."""


def run(*arguments: str, folder: Path = Path()) -> bytes:
    """What the command prints."""
    try:
        result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise GitError("git is not installed.") from None
    if result.returncode != 0:
        raise GitError(
            f"git {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}"
        )
    return result.stdout


def words(*arguments: str, folder: Path = Path()) -> list[str]:
    """The output of a command that prints commit ids or branch names."""
    return run(*arguments, folder=folder).decode(errors="replace").split()
