"""The commands that write and check exercises."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.output import echo
from grader.errors import ExerciseError, UsageError

if TYPE_CHECKING:
    from grader.course import Course


def authored(names: tuple[str, ...]) -> tuple["Course", list[str]]:
    """The course at hand, and the named exercises or all that have their solutions."""
    from grader import course as courses

    course = courses.find()
    chosen = list(names or filter(course.has_solution, course.names)) or course.names
    for name in chosen:
        course.folder(name)
        if not course.has_solution(name):
            raise UsageError(f"{course.root} is a students' release; run this in the course.")
    return course, chosen


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def stubs(names: tuple[str, ...]) -> None:
    """Generate the stubs again from the solutions. Edited files are kept."""
    from grader.authoring import stub
    from grader.authoring.description import describe

    course, chosen = authored(names)
    kept = False
    for name in chosen:
        folder = Path("exercises", name)
        for file, written in stub.write(describe(course, name).files, course.root / folder).items():
            path = folder / file
            echo(f"Wrote {path}" if written else f"Kept {path}: it was edited. Move it away first.")
            kept |= not written
    sys.exit(int(kept))


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="How many seeds to try.",
)
@click.option("--mutants/--no-mutants", default=True, help="Look for holes in the cases.")
def check(names: tuple[str, ...], seeds: int, mutants: bool) -> None:
    """Prove that exercises are sound."""
    from grader.formats.text import wrap
    from grader.instructor.check.exercise import check

    course, chosen = authored(names)
    sound = True
    for found in check(course, chosen, seeds, mutants):
        if found.all_problems:
            sound = False
            echo(f"{found.name}: {click.style('not sound', fg='red')}")
            for problem in found.all_problems:
                echo("\n".join(wrap(problem, "  - ", "    ", cut=False)))
            continue
        summary = f"{seeds} seeds, {found.mistakes} known mistakes"
        if mutants:
            summary += f", {found.mutants - len(found.survivors)} of {found.mutants} mutants caught"
        echo(f"{found.name}: {click.style('sound', fg='green')} ({summary})")
        if found.survivors:
            echo("  These keep full marks. Each is either equivalent, or needs a new case:")
            for position in sorted(found.survivors):
                echo(f"    {found.survivors[position]}")
    sys.exit(0 if sound else ExerciseError.exit_code)


@click.command()
@click.argument("name")
@click.pass_context
def new(context: click.Context, name: str) -> None:
    """Start an exercise from a small one that works."""
    from grader import course as courses
    from grader.instructor.publish.scaffold import scaffold

    root = courses.find().root if courses.named() or courses.nearest_root() else Path.cwd()
    group = context.find_root().command
    assert isinstance(group, click.Group)
    for file in scaffold(root, name, list(group.commands)):
        echo(f"Wrote {file if root == Path.cwd() else root / file}")
    echo(f"Next: edit solutions/{name}, then run `grade stubs {name}` and `grade check {name}`.")


COMMANDS = (new, stubs, check)
