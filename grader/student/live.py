"""Grading from inside a notebook that is running, or from IPython's prompt."""

import atexit
from collections.abc import Sequence
from pathlib import Path

from grader import course as courses
from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.errors import SubmissionError, UsageError
from grader.formats.labels import label
from grader.languages.listing import listings
from grader.languages.python.kernel import Kernel
from grader.model.calls import LIVE_NOTEBOOK
from grader.model.key import graded_names
from grader.model.report import Report
from grader.submission import Files, companions
from grader.submission.files import collect
from grader.submission.folder import member


class KernelGrader(ExerciseGrader):
    """Grades the cells that have been run, or a path. Its warm process serves every call."""

    def __init__(
        self, kernel: Kernel, course: courses.Course, name: str, path: Path, no_sandbox: bool
    ):
        super().__init__(course, name, path, no_sandbox=no_sandbox, reuse=True)
        self.kernel = kernel
        self.is_live = False  # whether the work is the cells, and `path` only their folder

    def read(self) -> Files:
        if not self.is_live:
            return super().read()
        cells = self.kernel.as_notebook()
        used = [member(file, self.path) for file in companions.of_code(cells, self.path)]
        files = collect(used) if used else {}
        return files | {LIVE_NOTEBOOK: cells}

    def grade(self, seed: int | None = None, parts: Sequence[str] = ()) -> Report:
        report = super().grade(seed, parts)
        if self.path.suffix.lower() == ".ipynb":
            unsaved = self._unsaved_functions()
            if unsaved:
                note = label("unsaved", file=self.path.name, names=unsaved, exercise=self.name)
                report.attention.insert(0, note)
        return report

    def _unsaved_functions(self) -> list[str]:
        """Those whose cell, as it was last run, is not in the notebook's file."""
        running = self.kernel.defining_cells(_graded_names(self.course, self.name))
        try:
            saved = {listing.text.strip() for listing in listings(self.read())}
        except SubmissionError:
            return []  # the report says why the file cannot be read
        return [name for name, text in running.items() if text.strip() not in saved]


class _WarmGrader:
    """Keeps the last grader between calls, for as long as the same work is asked for."""

    def __init__(self) -> None:
        self._request: tuple[object, ...] = ()
        self._grader: KernelGrader | None = None

    def get(
        self, kernel: Kernel, course: courses.Course, name: str, path: Path, no_sandbox: bool
    ) -> KernelGrader:
        request = (course, name, path, no_sandbox)
        if self._grader is None or request != self._request:
            self.close()
            self._grader = KernelGrader(kernel, course, name, path, no_sandbox)
            self._request = request
        return self._grader

    def close(self) -> None:
        if self._grader:
            self._grader.close()
        self._grader = None


warm_grader = _WarmGrader()
atexit.register(warm_grader.close)


def grader_for(kernel: Kernel, name: str, path: Path | None, no_sandbox: bool) -> KernelGrader:
    """With no path, it grades the cells, unless the work is in the exercise's folder."""
    course = _course(kernel)
    course.folder(name)
    if path is None:
        path = _folder_with_the_work(kernel, course, name)
    is_live = path is None
    if path is None:
        path = Path.cwd()
        no_sandbox = True  # these cells have run unconfined already
    grader = warm_grader.get(kernel, course, name, path.absolute(), no_sandbox)
    grader.is_live = is_live
    return grader


def _graded_names(course: courses.Course, name: str) -> set[str]:
    return graded_names(key_for(course, name).functions.values())


def _course(kernel: Kernel) -> courses.Course:
    """As in a terminal; but after `%cd`, the notebook's own course still counts."""
    if not courses.named():
        for folder in kernel.folders():
            root = courses.nearest_root(folder)
            if root:
                return courses.at(root)
    return courses.find()


def _folder_with_the_work(kernel: Kernel, course: courses.Course, name: str) -> Path | None:
    """The exercise's folder, if there is one and the kernel has no function from elsewhere."""
    try:
        folder = course.work(name)
    except UsageError:
        return None
    functions = _graded_names(course, name)
    if kernel.defining_cells(functions) or kernel.has_one_from_outside(functions, folder):
        return None
    return folder
