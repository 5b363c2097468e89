"""The commands that hand a course out: to yourself, to students, or to Gradescope."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.author import authored
from grader.cli.output import FOLDER, echo
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.instructor.publish.release import Release

MAX_LISTED = 30  # of the files that are left out. Those that are released are all listed.

NOTEBOOKS = click.option(
    "--notebooks", is_flag=True, help="Hand out each exercise as a Jupyter notebook too."
)
LANGUAGE = click.option(
    "--language",
    type=click.Choice(["python", "octave"]),
    help="The language of the stubs and handouts. [default: the one that DIR has, or python]",
)


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@NOTEBOOKS
@LANGUAGE
def init(folder: Path, notebooks: bool, language: str | None) -> None:
    """Make a folder with the bundled exercises, or update one.

    The files that you have edited are kept.
    """
    from grader.instructor.publish.release import workspace

    kept = workspace(folder, notebooks, language)
    _print_list("Kept, because you have edited them:", kept)
    if folder.resolve() == Path.cwd():
        echo("Your workspace is ready. Next: run `grade`.")
    else:
        typed = f'"{folder}"' if " " in str(folder) else folder
        echo(f"Your workspace is ready. Next: cd {typed}, then run `grade`.")
    if notebooks:
        echo("Or start `jupyter lab` there, and open a notebook in the folder exercises.")


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@NOTEBOOKS
@LANGUAGE
def release(folder: Path, names: tuple[str, ...], notebooks: bool, language: str | None) -> None:
    """Write the students' repository, with no solutions.

    The named exercises are added to DIR, and those that it has are updated. With no NAME, the whole
    course is released, unless DIR's exercises were chosen by name.
    """
    from grader.instructor.publish.release import release

    course, with_solutions = authored(())
    if with_solutions != course.names:
        raise UsageError(f"{course.root} has keys without solutions; run this in the course.")
    if str(folder) in course.names:
        raise UsageError(f"The folder comes first: `grade release DIR {folder}`.")
    authored(names)  # refuses a name that the course does not have

    result = release(course, folder, names, notebooks, language)
    _print_files(result)
    _print_warnings(result)
    released = ", ".join(exercise.name for exercise in result.exercises)
    echo(f"Released {released} from {course.root} to {folder}.")
    if result.other_exercises:
        echo(f"Not released until you name them: {', '.join(result.other_exercises)}.")


def _print_files(result: "Release") -> None:
    for exercise in result.exercises:
        lines = []
        for path in sorted(exercise.files):
            lines.append(path if path in result.changes.written else f"{path} (unchanged)")
        _print_list(f"With {exercise.name}:", lines)

    left_out = result.left_out[:MAX_LISTED]
    if len(result.left_out) > MAX_LISTED:
        left_out.append(f"... and {len(result.left_out) - MAX_LISTED} more")
    _print_list("Left out (to release a file, link to it from the handout):", left_out)
    _print_list("Removed (what you committed is still in git's history):", result.changes.removed)


def _print_warnings(result: "Release") -> None:
    warnings = []
    for exercise in result.exercises:
        name = exercise.name
        if exercise.stub_was_edited:
            warnings.append(
                f"Your edits to exercises/{name}/{name}.py are not released: students get the stub "
                f"that is generated from solutions/{name}/{name}.py. Make the edits there."
            )
        for page, link in exercise.broken_links:
            warnings.append(f"{page} links to {link}, which is not a file that can be released.")
    for path in result.changes.kept:
        warnings.append(f"Kept your {path}. Delete it and release again to get the standard one.")
    _print_list("Check these:", warnings)


def _print_list(heading: str, lines: list[str]) -> None:
    from grader.formats.display import harmless

    if lines:
        echo(click.style(heading, bold=True))
    for line in lines:
        echo(f"  {harmless(line)}")


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write. [default: EXERCISE-autograder.zip]",
)
def gradescope(name: str, out: Path | None) -> None:
    """Build the autograder zip for Gradescope."""
    from grader.instructor.publish import contents
    from grader.instructor.publish.gradescope import autograder

    out = out or Path(f"{name}-autograder.zip")
    if out.suffix.lower() != ".zip":
        raise UsageError(f"--out must end in .zip, and {out} does not.")
    course, _ = authored((name,))
    contents.write(out.parent, {out.name: autograder(course, name)})
    echo(f"Wrote {out}. It holds solutions: upload it to Gradescope, and share it with nobody.")


COMMANDS = (init, release, gradescope)
