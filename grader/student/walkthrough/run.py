"""Runs a walkthrough on the student's functions, and prints each step as it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from grader.api import ExerciseGrader
from grader.authoring import confined
from grader.authoring.key.find import key_for
from grader.errors import ExerciseError, UsageError
from grader.formats import evidence
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.formats.text import WIDTH, wrap
from grader.scoring.scorer import Scorer
from grader.student.walkthrough import expected as reference
from grader.student.walkthrough import script
from grader.student.walkthrough.functions import PrintedLines, StudentFunctions
from grader.student.walkthrough.steps import (
    FinishedStep,
    FunctionCall,
    Shown,
    Unavailable,
)


class Output(NamedTuple):
    """Where a walkthrough's text and figures go."""

    echo: Callable[[str], None]
    show: Callable[[str, bytes], None]  # takes a figure's name, and the figure as PNG

    @classmethod
    def saving_in(cls, folder: Path, echo: Callable[[str], None]) -> "Output":
        """For a terminal, which cannot show figures."""

        def save(name: str, png: bytes) -> None:
            file = folder / f"{name}.png"
            folder.mkdir(parents=True, exist_ok=True)
            file.write_bytes(png)
            echo(f"  {label('run-saved')} {file}")

        return cls(echo, save)


def run(grader: ExerciseGrader, data: Path | None, screen: Output, command: str) -> bool:
    """True if every step finished with right functions and values.

    `command` is what the student types to grade the same work.
    """
    course, name = grader.course, grader.name
    if not (course.folder(name) / reference.SCRIPT).is_file():
        raise UsageError(f"{name} has no walkthrough.")
    expected = reference.find(course, name, data).values
    key = key_for(course, name)
    with Scorer(key, grader.read(), grader.backends) as scorer:
        host = _Host(command, StudentFunctions(scorer), expected, screen, other_data=bool(data))
        confined.run(
            course,
            name,
            script.perform_for_student,
            None,
            list(key.functions),
            str(data.resolve() if data else course.root / "data"),
            answerer=(FunctionCall | FinishedStep, host.answer),
            also_reads=data,
        )
    return not host.had_trouble


@dataclass
class _Host:
    """Answers a running walkthrough: makes its calls, and shows its steps."""

    command: str
    student: StudentFunctions
    expected: dict[str, Any]
    screen: Output
    other_data: bool
    had_trouble: bool = False

    def answer(self, question: FunctionCall | FinishedStep) -> Any:
        if isinstance(question, FinishedStep):
            return self._show(question)
        try:
            return self.student.by_name()[question.name](*question.arguments), ""
        except Unavailable as reason:
            return None, str(reason)

    def _show(self, step: FinishedStep) -> None:
        echo = self.screen.echo
        wrong = sorted(self.student.wrong.intersection(step.called))
        unavailable = step.stop is not None and step.stop.kind == "unavailable"
        if step.stop and not (unavailable or wrong or self.had_trouble or self.other_data):
            raise ExerciseError(step.stop.blamed)

        echo(click.style(harmless(step.title), bold=True))
        _show_printed(self.student.take_printed(), echo)
        for line in step.lines:
            if isinstance(line, Shown):
                right = self.expected.get(f"{step.title}/{line.label}")
                self.had_trouble |= right is not None and not _agrees(line, right)
                echo("\n".join(_compared(line, right)))
            else:
                echo("\n".join(wrap(line, "  ")))
        if step.stop:
            echo(_warning(label("run-stopped", stop=step.stop)))
        for figure_name, png in step.images.items():
            self.screen.show(harmless(Path(figure_name).name), png)  # a name, never a path
        if wrong and not unavailable:
            echo(_warning(label("run-wrong", functions=wrong, command=self.command)))
        self.had_trouble |= bool(step.stop or wrong)
        echo("")


def _agrees(line: Shown, right: np.ndarray) -> bool:
    same_size = line.value.size == right.size
    return same_size and np.allclose(line.value.ravel(), right.ravel(), 1e-6, line.tolerance)


def _compared(line: Shown, right: np.ndarray | None) -> list[str]:
    yours = harmless(f"{line.label}: {evidence.fixed(line.value, line.digits)}{line.unit}")
    if right is None:
        return wrap(yours, "  ", "    ")
    theirs = harmless(f"{label('expected')} {evidence.fixed(right, line.digits)}{line.unit}")
    lines = [f"  {yours:<40} {theirs}"]
    if len(lines[0]) > WIDTH - len(label("run-close")) - 1:
        lines = [*wrap(yours, "  ", "    "), *wrap(theirs, "    ")]
    same = evidence.fixed(line.value, line.digits) == evidence.fixed(right, line.digits)
    good = click.style(label("run-ok" if same else "run-close"), fg="green")
    mark = good if _agrees(line, right) else click.style(label("run-differs"), fg="red")
    return [*lines[:-1], f"{lines[-1]} {mark}"]


def _warning(words: str) -> str:
    return click.style("\n".join(wrap(words, "  ")), fg="yellow")


def _show_printed(printed: PrintedLines, echo: Callable[[str], None]) -> None:
    if printed.first_lines:
        echo(f"  {label('run-printed')}")
    for line in printed.first_lines:
        echo(f"    {harmless(line)}")
    if printed.more:
        echo(f"    {label('run-printed-more', count=printed.more)}")
