"""The values that a walkthrough shows when it runs on the reference."""

import ast
import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.authoring import confined, load, reference
from grader.authoring.key import calling
from grader.authoring.key.find import key_for, with_solution
from grader.course import Course
from grader.errors import UsageError
from grader.languages.python.worker.call import reseed
from grader.model import key_file, values
from grader.student.walkthrough.script import perform
from grader.student.walkthrough.steps import Shown

SCRIPT, RECORD = "walkthrough.py", "walkthrough.bin"


class Expected(Struct):
    """What walkthrough.bin holds."""

    tables: dict[str, str] = {}  # a digest of each data file that they hold for
    values: dict[str, Any] = {}  # by "step/label"


def record(course: Course, name: str, data: Path | None = None) -> Expected:
    """Run it on the reference. On the course's own data, every step must finish."""
    if not (course.folder(name) / SCRIPT).is_file():
        raise UsageError(f"{name} has no walkthrough.")
    drawing = []
    for function in key_for(course, name).functions.values():
        if function.observes("figure"):
            drawing.append(function.name)
    other_data = str(data.resolve()) if data else ""
    return confined.run(course, name, _record, Expected, drawing, other_data, also_reads=data)


def _record(course: Course, name: str, drawing: list[str], other_data: str) -> Expected:
    from grader.student.walkthrough.walk import RunningStep, Walk  # this imports matplotlib

    folder, expected = course.folder(name), Expected()
    data = Path(other_data) if other_data else course.root / "data"

    def solve(function: Callable[..., Any], *arguments: Any) -> Any:
        """The arguments make the same trip as they do to the student's function."""
        stored = calling.as_arguments(arguments, f"{folder / SCRIPT}: {function.__name__}")
        if function.__name__ not in drawing:
            reseed()
            return function(*map(values.from_plain, stored))
        named = dict(zip(reference.parameters(function), stored, strict=False))
        return calling.drawn_by(function, named)

    def done(step: RunningStep) -> None:
        if step.error and not other_data:
            raise step.error
        shown = [line for line in step.lines if isinstance(line, Shown)]
        expected.values |= {f"{step.title}/{line.label}": line.value for line in shown}

    functions: dict[str, Callable[..., Any]] = {}
    for part in load.exercise(folder).parts:
        functions[part.function.__name__] = partial(solve, part.function)
    walk = Walk(functions, data, done)
    with calling.leaving_no_trace():
        perform(folder, walk)
    for path in walk.tables:
        name = os.path.relpath(path, data)
        expected.tables[Path(name).as_posix()] = _digest(path)
    return expected


def find(course: Course, name: str, data: Path | None) -> Expected:
    """Computed if there is a solution; else as released, if that was for the same data."""
    folder = data or course.root / "data"
    stored = course.folder(name) / RECORD
    if stored.is_file():
        released = key_file.read(stored, Expected)
        if all(_digest(folder / table) == digest for table, digest in released.tables.items()):
            return released
    source = with_solution(course, name)
    return record(source, name, data if source == course else folder) if source else Expected()


def forbidden_imports(course: Course, name: str) -> list[str]:
    """A walkthrough is released to students, so it cannot lean on the solution."""
    script = course.folder(name) / SCRIPT
    with load.blame(script.parent):
        tree = ast.parse(script.read_bytes() if script.is_file() else "", script)
    supplied = set(key_for(course, name).support.names)
    problems = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            is_own = node.module == name and node.level == 1
            if not is_own or not supplied.issuperset(alias.name for alias in node.names):
                problems.append(
                    f"{script}, line {node.lineno}: import only supplied functions here."
                )
    return problems


def _digest(path: Path) -> str:
    content = path.read_bytes().replace(b"\r", b"") if path.is_file() else b""
    return hashlib.sha256(content).hexdigest()
