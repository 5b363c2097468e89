"""Runs an author's walkthrough.py. This is the course's code, so it may be confined."""

import io
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.authoring import load
from grader.course import Course
from grader.errors import ExerciseError, GradeError
from grader.model import values
from grader.student.walkthrough.steps import FinishedStep, FunctionCall, Interruption, Unavailable

if TYPE_CHECKING:  # it imports matplotlib, which the process that only prints does not need
    from grader.student.walkthrough.walk import RunningStep, Walk

DOTS_PER_INCH = 110


def perform(folder: Path, walk: "Walk") -> None:
    """Run the walkthrough.py in an exercise's folder."""
    script = load.module(folder, "walkthrough")
    with load.blame(folder, through=GradeError), warnings.catch_warnings(action="ignore"):
        script.walkthrough(walk)


def perform_for_student(
    course: Course, name: str, functions: list[str], data: str, ask: Callable[[Any], Any]
) -> None:
    """A task that asks for each call of a graded function, and reports each step as it ends."""
    from grader.student.walkthrough.walk import Walk

    def call(function: str, *arguments: Any) -> Any:
        result, why_not = ask(FunctionCall(function, values.to_plain(list(arguments))))
        if why_not:
            raise Unavailable(why_not)
        return result

    folder = course.folder(name)
    callers: dict[str, Callable[..., Any]] = {each: partial(call, each) for each in functions}
    perform(folder, Walk(callers, Path(data), lambda step: ask(_finished(step, folder))))


def _finished(step: "RunningStep", folder: Path) -> FinishedStep:
    images = {}
    if not step.error:
        for name, figure in step.figures.items():
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=DOTS_PER_INCH)
            images[name] = png.getvalue()
    stop = _stop(step.error, folder) if step.error else None
    return FinishedStep(str(step.title), step.lines, sorted(step.called), images, stop)


def _stop(error: Exception, folder: Path) -> Interruption:
    if isinstance(error, Unavailable):
        return Interruption("unavailable", str(error), "")
    message = f"{type(error).__name__}: {error}"
    try:
        with load.blame(folder):
            raise error
    except ExerciseError as blamed:
        if isinstance(error, NameError):
            return Interruption("needs-earlier-step", message, str(blamed))
        return Interruption("error", message, str(blamed))
