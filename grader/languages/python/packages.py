"""Tells a package that the exercise needs from one that only the student's code asks for."""

import importlib.util
from collections.abc import Iterable

from grader.errors import GradeError
from grader.model.calls import Problem

_MAKE_ARGUMENTS = ("pandas", "scipy", "torch")  # an exercise's inputs may be their objects


def refuse_if_missing(problems: Iterable[Problem | None], exercise: str, needed: list[str]) -> None:
    """Raises GradeError if a problem is that this machine lacks a package of the exercise's."""
    for problem in problems:
        if not problem or problem.type != "ModuleNotFoundError":
            continue
        package = problem.name.partition(".")[0]
        before_student_code = problem.place is None and package in _MAKE_ARGUMENTS
        if (package in needed or before_student_code) and not importlib.util.find_spec(package):
            raise GradeError(
                f"{exercise} needs the Python package {package}, which is not installed on this "
                "machine. Nothing was graded. Install it where `grade` is, and run this again."
            )
