"""The command that grades a class."""

import sys
from pathlib import Path

import click

from grader.cli.output import FOLDER, SEED, echo

MAX_LISTED = 20


@click.command("class")
@click.argument("name", metavar="EXERCISE")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=FOLDER,
    metavar="DIR",
    required=True,
    help="For the results. Use it again to resume.",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV from Canvas or Moodle, to fill in as DIR/gradebook.csv.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column, if it is not clear.")
@click.option("--seed", type=SEED, metavar="N", help="[default: a fresh one, kept in DIR]")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="[default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to a Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Go on where student code cannot be confined.")
def grade_class(
    name: str,
    source: Path,
    out: Path,
    gradebook: Path | None,
    column: str | None,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    no_sandbox: bool,
) -> None:
    """Grade a folder of submissions, or a Canvas or Moodle download."""
    from grader import course as courses
    from grader.api import libraries_of
    from grader.authoring.key.find import key_for, with_solution
    from grader.errors import GradeError, UsageError
    from grader.formats.text import wrap
    from grader.instructor import pool
    from grader.instructor.classroom import batch, roster
    from grader.instructor.classroom.gradebook import Gradebook
    from grader.instructor.classroom.outputs import Outputs
    from grader.instructor.classroom.run import Run
    from grader.instructor.classroom.store import Store

    course = courses.find()
    if not with_solution(course, name):
        raise UsageError("A class is graded on a fresh seed, which needs the course's solutions.")
    if column and not gradebook:
        raise UsageError("--column needs --gradebook.")
    if jobs and scheduler:
        raise UsageError("--jobs is for this machine. A cluster uses all its workers' threads.")
    inside, outside = source.resolve(), out.resolve()
    if inside.is_relative_to(outside) or inside in outside.parent.parents:
        raise UsageError("--out must neither hold the submissions nor lie inside one of them.")
    book = Gradebook(gradebook, name, column) if gradebook else None
    secrets = (course.root.resolve(), inside, outside)
    site = batch.Site(secrets, tuple(libraries_of(course, name)), must_confine=not no_sandbox)

    with pool.cluster(scheduler) if scheduler else pool.local(jobs) as (executor, width):
        warming = [executor.submit(batch.prepare, site) for _ in range(width)]
        entries = roster.read(source, filter(None, (out, gradebook)))
        with Store(out) as store:
            key = key_for(course, name, store.seed_for(name, seed))
            for future in warming:
                future.result()
            with click.progressbar(entries, label="Grading", show_pos=True, file=sys.stderr) as bar:
                run = Run(key, store, bar.update)
                run.grade(entries, site, executor, width)
            outputs = Outputs(run, entries, book)

    waiting = [f"{row.entry.student}: {row.note}" for row in outputs.rows if row.score is None]
    kept = f" ({len(entries) - run.graded} unchanged)" if run.graded < len(entries) else ""
    echo(f"Graded {len(entries) - len(waiting)} of {len(entries)} on seed {key.seed}{kept}.")
    for heading, lines in (
        ("Needs attention", waiting),
        ("Not in the gradebook", outputs.left_out),
    ):
        if lines:
            echo(click.style(f"{heading}: {len(lines)}", fg="yellow"))
            more = [f"... and {len(lines) - MAX_LISTED} more"] * (len(lines) > MAX_LISTED)
            for line in lines[:MAX_LISTED] + more:
                echo("\n".join(wrap(line, "  ", "    ")))
    for remark in outputs.remarks:
        echo("\n".join(wrap(remark)))
    for path in (*outputs.files, out / "feedback"):
        echo(f"Wrote {path}")
    sys.exit(GradeError.exit_code if run.faults else int(bool(waiting or outputs.left_out)))


COMMANDS = (grade_class,)
