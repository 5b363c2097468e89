"""Runs a walkthrough on the student's functions, and prints each step as it ends."""

from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np

from grader import submission
from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.formats import evidence
from grader.formats.text import WIDTH, wrap
from grader.scoring.scorer import Scorer
from grader.student.walkthrough import expected as reference
from grader.student.walkthrough.functions import StudentFunctions
from grader.student.walkthrough.walk import Shown, Step, Unavailable, Walk


def run(grader: ExerciseGrader, data: Path | None, out: Path, echo: Callable[[str], None]) -> bool:
    """True if every step finished with right functions and values."""
    course, name = grader.course, grader.name
    expected = reference.find(course, name, data).values
    troubles: list[Step] = []
    with Scorer(key_for(course, name), submission.read(grader.path), grader.backends) as scorer:
        student = StudentFunctions(scorer)

        def done(step: Step) -> None:
            wrong = sorted(step.called & student.wrong)
            stopped = isinstance(step.error, Unavailable)
            if step.error and not (stopped or wrong or troubles or data):
                raise step.error
            echo(click.style(step.title, bold=True))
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
                for file in _save(step, out):
                    echo(f"  Saved {file}")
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


def _save(step: Step, out: Path) -> Iterator[Path]:
    for name, figure in step.figures.items():
        out.mkdir(parents=True, exist_ok=True)
        figure.savefig(file := out / f"{name}.png", dpi=110)
        yield file
