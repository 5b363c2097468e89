"""The command that lets a folder act as a course."""

from pathlib import Path

import click

from grader.cli.output import FOLDER, echo
from grader.errors import UsageError


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--remove", is_flag=True, help="Stop trusting it.")
def trust(folder: Path | None, remove: bool) -> None:
    """Let the course here, or in DIR, run on this machine.

    Trust only your own course or your instructor's, never a folder that a student handed in.
    """
    from grader import course as courses
    from grader import trust
    from grader.formats.display import harmless

    root = folder.resolve() if folder else courses.nearest_root()
    if root and remove:
        trust.remove(root)
        echo(f"{harmless(str(root))} is not on your list of trusted courses any more.")
    elif root and courses.Course(root).names:
        trust.add(root)
        echo(f"The course in {harmless(str(root))} is now trusted.")
    else:
        raise UsageError(
            f"There is no course in {folder or 'this folder'}: no solutions/ or keys/."
        )


COMMANDS = (trust,)
