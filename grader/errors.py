"""One family of exceptions; each carries the exit code of the command that it ends."""

from collections.abc import Iterable
from typing import Any


class GradeError(Exception):
    """A fault of the grader itself. It is never recorded as a student's score."""

    exit_code = 3


class ExerciseError(GradeError):
    """A fault in what an instructor wrote or released."""


class UsageError(GradeError):
    """The request makes no sense as it was typed."""

    exit_code = 2

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through the grader."""
        return [f"Error: {self}"]


class SubmissionError(GradeError):
    """What was handed in cannot be read. Its id and facts are worded in `submission.toml`."""

    exit_code = 1

    def __init__(self, id: str, **facts: Any) -> None:
        super().__init__(id)
        self.id = id
        self.facts = facts


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a mistyped name, with the nearest real one."""
    import difflib

    names = list(known)
    nearest = difflib.get_close_matches(name.lower(), sorted(names), n=1, cutoff=0.5)
    guess = f" Did you mean {nearest[0]}?" if nearest else ""
    return UsageError(f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(names)}.")
