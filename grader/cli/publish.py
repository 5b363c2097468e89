"""The commands that hand a course out: to students, to yourself, or to Gradescope."""

from pathlib import Path

import click

from grader.cli.author import authored
from grader.cli.output import FOLDER, echo
from grader.errors import UsageError


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Make a workspace with the bundled course."""
    from grader.course import bundled
    from grader.instructor.publish.release import release

    release(bundled(), folder)
    echo(f"Your workspace is ready. Next: cd {folder}, then run `grade`.")


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def release(folder: Path) -> None:
    """Write the students' repository, with no solutions."""
    from grader.instructor.publish.release import release

    course, names = authored(())
    if names != course.names:
        raise UsageError(f"{course.root} has keys without solutions; run this in the course.")
    for file in release(course, folder):
        echo(f"Kept your {file}. Delete it and release again to get the standard one.")
    echo(f"Released {', '.join(names)} to {folder}.")


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="[default: EXERCISE-autograder.zip]",
)
def gradescope(name: str, out: Path | None) -> None:
    """Build the autograder zip for Gradescope."""
    from grader.instructor.publish import contents
    from grader.instructor.publish.gradescope import autograder

    out = out or Path(f"{name}-autograder.zip")
    if out.suffix.lower() != ".zip":
        raise UsageError(f"--out must end in .zip, and {out} does not.")
    contents.write(out.parent, {out.name: autograder(authored((name,))[0], name)})
    echo(f"Wrote {out}. It holds solutions: upload it to Gradescope, and share it with nobody.")


COMMANDS = (init, release, gradescope)
