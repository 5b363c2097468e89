"""Under pytest, `exercises/NAME/NAME.py` is a file of tests: one for each part.

Every pytest run on the machine loads this module, so it imports nothing until it meets such a file.
"""

import bdb
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from grader.course import Course
    from grader.model.report import PartReport, Report


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    """Collect an exercise's file as its parts. Leave every other file to pytest."""
    collectors = yield
    name = file_path.parent.name
    if file_path.parts[-3:] != ("exercises", name, f"{name}.py"):
        return collectors
    from grader.course import Course

    if name not in Course(file_path.parents[2]).names:
        return collectors
    exercise = ExerciseFile.from_parent(parent, path=file_path)
    return [exercise]  # alone, or pytest would import the student's code itself


class ExerciseFile(pytest.File):
    """One exercise, whose tests are its parts."""

    course: "Course"

    def collect(self) -> Iterator[pytest.Item]:
        from grader import course as courses
        from grader.authoring.key.find import key_for

        self.course = courses.at(self.path.parents[2])
        for part in key_for(self.course, self.path.stem).parts:
            yield PartItem.from_parent(self, name=part.id)

    @cached_property
    def report(self) -> "Report":
        """The work is graded once, when the first test needs it."""
        from grader.api import ExerciseGrader

        with ExerciseGrader(self.course, self.path.stem, self.path.parent) as grader:
            return grader.grade()


class _Debugged(bdb.BdbQuit):
    """Fails a part. pytest starts no debugger of its own for this class of exception."""


class PartItem(pytest.Item):
    """The test for one part. It fails with the part's hint."""

    def runtest(self) -> None:
        from grader.formats import labels, text

        assert isinstance(self.parent, ExerciseFile)
        part = next(part for part in self.parent.report.parts if part.id == self.name)
        if part.status != "passed":
            detail = text.detail(part, self.parent.report.language)
            message = f"{part.title}: {labels.feedback(part)}\n{detail}"
            if not part.max_score:
                pytest.xfail(message)  # optional, so it must not fail the run
            is_own_mistake = part.status != "not-started" and not part.is_waiting
            if is_own_mistake and self.config.getoption("usepdb", default=False):
                self._debug(part, message)
                raise _Debugged(message)
            pytest.fail(message, pytrace=False)

    def _debug(self, part: "PartReport", message: str) -> None:
        """The student's frames are in a confined worker, where pytest's own pdb cannot reach."""
        from grader.api import ExerciseGrader
        from grader.student.debugging import debug

        assert isinstance(self.parent, ExerciseFile)
        capture = self.config.pluginmanager.getplugin("capturemanager")
        if capture:
            capture.suspend(in_=True)
        try:
            print(f"\n\n{message}\n")
            with ExerciseGrader(self.parent.course, self.path.stem, self.path.parent) as grader:
                debug(grader, None, part)
        finally:
            if capture:
                capture.resume()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _Debugged):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.stem}: {self.name}"
