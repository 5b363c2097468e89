"""The command that grades a class."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.output import FOLDER, SEED, echo
from grader.errors import GradeError, UsageError

if TYPE_CHECKING:
    from grader.instructor.classroom.run import Summary

MAX_LISTED = 20


@click.command("class")
@click.argument("exercise")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=FOLDER,
    metavar="DIR",
    required=True,
    help="The folder for the results. Use it again to resume, or to apply DIR/adjustments.csv.",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV from Canvas or Moodle, to fill in as DIR/gradebook.csv.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column, if it is not clear.")
@click.option(
    "--replace-marks",
    is_flag=True,
    help="Also replace gradebook scores and comments that grade did not enter.",
)
@click.option(
    "--confirm",
    metavar="ID",
    multiple=True,
    help="Keep this student's adjustments, although the work has changed.",
)
@click.option("--change-course", is_flag=True, help="Grade DIR again with a different course.")
@click.option(
    "--seed",
    type=SEED,
    metavar="N",
    help="The seed of the inputs. [default: a new one, kept in DIR]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="How many submissions to grade at once. [default: one for each core]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to a Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Grade even if student code cannot be confined.")
def grade_class(**options: Any) -> None:
    """Grade a folder of submissions, or a Canvas or Moodle download."""
    from grader import course
    from grader.instructor.classroom import run

    request = run.Request(**options)
    if request.column and not request.gradebook:
        raise UsageError("--column needs --gradebook.")
    if request.replace_marks and not request.gradebook:
        raise UsageError("--replace-marks needs --gradebook.")
    if request.jobs and request.scheduler:
        raise UsageError("--jobs is for this machine. A cluster uses all its workers' threads.")

    summary = run.grade_class(course.find(), request, _progress_bar)
    _print(summary, request.exercise)
    if summary.fault:
        sys.exit(GradeError.exit_code)
    if summary.left_out or any(row.score is None for row in summary.rows):
        sys.exit(1)


@contextlib.contextmanager
def _progress_bar(students: int) -> Iterator[Callable[[int], None]]:
    with click.progressbar(length=students, label="Grading", show_pos=True, file=sys.stderr) as bar:
        yield bar.update


def _print(summary: "Summary", exercise: str) -> None:
    from grader.formats.display import harmless
    from grader.formats.text import wrap

    rows = summary.rows
    held = [row for row in rows if row.status == "attention"]
    unchanged = f" ({summary.unchanged} unchanged)" if summary.unchanged else ""
    echo(f"Graded {len(rows) - len(held)} of {len(rows)} on seed {summary.seed}{unchanged}.")
    echo(harmless(f"Used {exercise} of {summary.course}."))

    _list("Needs attention", [f"{row.entry.student}: {row.note}" for row in held])
    settled = [row for row in rows if row.settled]
    _list(
        "Settled in adjustments.csv",
        [f"{row.entry.student}: {row.marking.so_far:g} points" for row in settled],
    )
    _list("Not entered in the gradebook", summary.left_out)
    for remark in summary.remarks:
        echo("\n".join(wrap(remark)))
    for path in summary.files:
        echo(f"Wrote {path}")


def _list(heading: str, lines: list[str]) -> None:
    from grader.formats.text import wrap

    if lines:
        echo(click.style(f"{heading}: {len(lines)}", fg="yellow"))
    for line in lines[:MAX_LISTED]:
        echo("\n".join(wrap(line, "  ", "    ")))
    if len(lines) > MAX_LISTED:
        echo(f"  ... and {len(lines) - MAX_LISTED} more")


COMMANDS = (grade_class,)
