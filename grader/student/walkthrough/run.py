"""Runs a walkthrough on the student's functions, and prints each step as it ends."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.errors import UsageError
from grader.formats import evidence
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.formats.text import WIDTH, wrap
from grader.scoring.scorer import Scorer
from grader.student.walkthrough import expected as reference
from grader.student.walkthrough.functions import Printed, StudentFunctions
from grader.student.walkthrough.walk import Shown, Step, Unavailable, Walk


class Screen(NamedTuple):
    """Where a walkthrough's text and figures go."""

    echo: Callable[[str], None]
    show: Callable[[str, bytes], None]  # takes a figure's name, and the figure as PNG

    @classmethod
    def saving_in(cls, folder: Path, echo: Callable[[str], None]) -> "Screen":
        """For a terminal, which cannot show figures."""

        def save(name: str, png: bytes) -> None:
            file = folder / f"{name}.png"
            folder.mkdir(parents=True, exist_ok=True)
            file.write_bytes(png)
            echo(f"  Saved {file}")

        return cls(echo, save)


def run(grader: ExerciseGrader, data: Path | None, screen: Screen) -> bool:
    """True if every step finished with right functions and values."""
    course, name = grader.course, grader.name
    if not (course.folder(name) / reference.SCRIPT).is_file():
        raise UsageError(f"{name} has no walkthrough.")
    echo = screen.echo
    expected = reference.find(course, name, data).values
    troubles: list[Step] = []
    with Scorer(key_for(course, name), grader.read(), grader.backends) as scorer:
        student = StudentFunctions(scorer)

        def done(step: Step) -> None:
            wrong = sorted(step.called & student.wrong)
            stopped = isinstance(step.error, Unavailable)
            if step.error and not (stopped or wrong or troubles or data):
                raise step.error
            echo(click.style(step.title, bold=True))
            _show_printed(student.take_printed(), echo)
            agrees = True
            for line in step.lines:
                if isinstance(line, Shown):
                    right = expected.get(f"{step.title}/{line.label}")
                    agrees &= right is None or _agrees(line, right)
                    echo("\n".join(_compared(line, right)))
                else:
                    echo("\n".join(wrap(line, "  ")))
            if step.error:
                echo(_warning(f"Stopped: {_reason(step.error)}."))
            else:
                for figure_name, figure in step.figures.items():
                    png = io.BytesIO()
                    figure.savefig(png, format="png", dpi=110)
                    screen.show(figure_name, png.getvalue())
            if wrong and not stopped:
                echo(_warning(f"{', '.join(wrong)} does not pass yet: `grade {name}` says why."))
            if step.error or wrong or not agrees:
                troubles.append(step)
            echo("")

        walk = Walk(student.by_name(), data or course.root / "data", done)
        reference.perform(course.folder(name), walk)
    return not troubles


def _agrees(line: Shown, right: np.ndarray) -> bool:
    same_size = line.value.size == right.size
    return same_size and np.allclose(line.value.ravel(), right.ravel(), 1e-6, line.tolerance)


def _compared(line: Shown, right: np.ndarray | None) -> list[str]:
    yours = f"{line.label}: {evidence.fixed(line.value, line.digits)}{line.unit}"
    if right is None:
        return wrap(yours, "  ", "    ")
    theirs = f"expected {evidence.fixed(right, line.digits)}{line.unit}"
    lines = [f"  {yours:<40} {theirs}"]
    if len(lines[0]) > WIDTH - len(" close enough"):
        lines = [*wrap(yours, "  ", "    "), *wrap(theirs, "    ")]
    same = evidence.fixed(line.value, line.digits) == evidence.fixed(right, line.digits)
    good = click.style("ok" if same else "close enough", fg="green")
    mark = good if _agrees(line, right) else click.style("differs", fg="red")
    return [*lines[:-1], f"{lines[-1]} {mark}"]


def _reason(error: Exception) -> str:
    if isinstance(error, NameError):
        return "it needs the result of an earlier step"
    if isinstance(error, Unavailable):
        return str(error)
    return f"the values so far could not be used ({type(error).__name__}: {error})"


def _warning(words: str) -> str:
    return click.style("\n".join(wrap(words, "  ")), fg="yellow")


def _show_printed(printed: Printed, echo: Callable[[str], None]) -> None:
    if printed.first_lines:
        echo(f"  {label('run-printed')}")
    for line in printed.first_lines:
        echo(f"    {harmless(line)}")
    if printed.more:
        echo(f"    {label('run-printed-more', count=printed.more)}")
