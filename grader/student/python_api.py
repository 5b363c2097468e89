"""`grader.grade` and `grader.run`: the student's two commands as Python functions."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader import course as courses
from grader.api import ExerciseGrader
from grader.errors import SubmissionError, UsageError

if TYPE_CHECKING:
    from grader.languages.python.kernel import Kernel
    from grader.model.report import Report

PathLike = str | os.PathLike[str]


def grade(
    exercise: str,
    path: PathLike | None = None,
    *,
    seed: int | None = None,
    parts: str | Sequence[str] = (),
    no_sandbox: bool = False,
) -> "Report":
    """Grade the file, notebook or folder at `path`.

    With no path, grade the cells that you have run in this notebook. If those define none of the
    functions, or this is no notebook, grade your folder in `exercises/`.
    `no_sandbox` grades other people's work even where this system cannot confine it.
    """
    if isinstance(parts, str):
        parts = [parts]
    with _grader(exercise, path, no_sandbox) as grader:
        from grader.formats.displayed import DisplayedReport

        return DisplayedReport.of(grader.grade(seed, parts))


def run(
    exercise: str,
    path: PathLike | None = None,
    *,
    data: PathLike | None = None,
    no_sandbox: bool = False,
) -> None:
    """Run the whole exercise with your functions. They are found as `grade` finds them.

    In a notebook the figures appear under the cell. Elsewhere they are saved in `figures/`.
    `data` is a folder with other data files of the same names.
    """
    with _grader(exercise, path, no_sandbox) as grader:
        import click

        from grader.formats.catalogue import say_error
        from grader.student.walkthrough import run as walkthrough

        kernel = _kernel()
        if kernel and kernel.shows_images:
            screen = walkthrough.Output(print, lambda _, png: kernel.show_image(png))
        else:
            screen = walkthrough.Output.saving_in(Path("figures", exercise), click.echo)
        command = f'grader.grade("{exercise}")'
        if path is not None:
            command = f'grader.grade("{exercise}", "{Path(path).as_posix()}")'
        try:
            walkthrough.run(grader, None if data is None else Path(data), screen, command)
        except SubmissionError as error:
            error.add_note(say_error(error))  # or the traceback shows only its id
            raise


def _kernel() -> "Kernel | None":
    if "IPython" not in sys.modules:  # then nothing heavy is imported before a worker starts
        return None
    from grader.languages.python.kernel import Kernel

    return Kernel.current()


@contextmanager
def _grader(name: str, path: PathLike | None, no_sandbox: bool) -> Iterator[ExerciseGrader]:
    """In a kernel it stays warm for the next call. Elsewhere it ends with the block."""
    if not isinstance(name, str):
        raise UsageError('Give the name of the exercise in quotes, as in `grader.grade("ex2")`.')
    kernel = _kernel()
    if not kernel:
        course = courses.find(None if path is None else Path(path))
        with ExerciseGrader(course, name, path, no_sandbox=no_sandbox, reuse=True) as grader:
            yield grader
        return

    from grader.student import live

    try:
        work = None if path is None else Path(path)
        yield live.grader_for(kernel, name, work, no_sandbox)
    except BaseException:
        live.warm_grader.close()  # after an interrupt, it may be in the middle of a request
        raise
