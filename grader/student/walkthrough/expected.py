"""The values that a walkthrough shows when it runs on the reference."""

import hashlib
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.authoring import load, reference
from grader.authoring.key import calling
from grader.authoring.key.find import key_for, with_solution
from grader.course import Course
from grader.errors import GradeError, UsageError
from grader.languages.python.worker.call import reseed
from grader.model import key_file, values
from grader.student.walkthrough.walk import Shown, Step, Walk

SCRIPT, RECORD = "walkthrough.py", "walkthrough.bin"


class Expected(Struct):
    tables: dict[str, str] = {}  # a digest of each data file that they hold for
    values: dict[str, Any] = {}  # by "step/label"


def perform(folder: Path, walk: Walk) -> None:
    if not (folder / SCRIPT).is_file():
        raise UsageError(f"{folder.name} has no walkthrough.")
    script = load.module(folder, "walkthrough")
    with load.blame(folder, through=GradeError), warnings.catch_warnings(action="ignore"):
        script.walkthrough(walk)


def record(course: Course, name: str, data: Path | None = None) -> Expected:
    """On the course's own data, every step must finish."""
    folder, expected = course.folder(name), Expected()
    described = key_for(course, name).functions

    def solve(function: Callable[..., Any], *arguments: Any) -> Any:
        """The arguments make the same trip as they do to the student's function."""
        stored = calling.as_arguments(arguments, f"{folder / SCRIPT}: {function.__name__}")
        if described[function.__name__].returns:
            reseed()
            return function(*map(values.from_plain, stored))
        named = dict(zip(reference.parameters(function), stored, strict=False))
        return calling.observe(function, named, described[function.__name__], ["figure"])["figure"]

    def done(step: Step) -> None:
        if step.error and not data:
            raise step.error
        shown = [line for line in step.lines if isinstance(line, Shown)]
        expected.values |= {f"{step.title}/{line.label}": line.value for line in shown}

    functions = {
        p.function.__name__: partial(solve, p.function) for p in load.exercise(folder).parts
    }
    perform(folder, walk := Walk(dict(functions), data or course.root / "data", done))
    for path in walk.tables:
        name = os.path.relpath(path, data or course.root / "data")
        expected.tables[Path(name).as_posix()] = _digest(path)
    return expected


def find(course: Course, name: str, data: Path | None) -> Expected:
    """Computed if there is a solution; else as released, if that was for the same data."""
    folder = data or course.root / "data"
    if (stored := course.folder(name) / RECORD).is_file():
        released = key_file.read(stored, Expected)
        if all(_digest(folder / table) == digest for table, digest in released.tables.items()):
            return released
    source = with_solution(course, name)
    return record(source, name, data if source == course else folder) if source else Expected()


def _digest(path: Path) -> str:
    content = path.read_bytes().replace(b"\r", b"") if path.is_file() else b""
    return hashlib.sha256(content).hexdigest()
