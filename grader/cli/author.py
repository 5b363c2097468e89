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
    """The current course, and the named exercises or all that have their solutions."""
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
    """Write the stubs from the solutions. Edited files are kept."""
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
@click.option(
    "--mutants/--no-mutants",
    default=True,
    help="Make small changes to the solution, and list those that no case catches.",
)
def check(names: tuple[str, ...], seeds: int, mutants: bool) -> None:
    """Test that exercises are valid: the solution passes, and known mistakes fail."""
    from grader.formats.text import wrap
    from grader.instructor.check.exercise import check

    course, chosen = authored(names)
    valid = True
    for found in check(course, chosen, seeds, mutants):
        if found.all_problems:
            valid = False
            echo(f"{found.name}: {click.style('not valid', fg='red')}")
            for problem in found.all_problems:
                echo("\n".join(wrap(problem, "  - ", "    ", cut=False)))
            continue
        summary = f"{_count(seeds, 'seed')}, {_count(found.mistakes, 'known mistake')}"
        if mutants:
            summary += f", {found.mutants - len(found.survivors)} of {found.mutants} mutants caught"
        echo(f"{found.name}: {click.style('valid', fg='green')} ({summary})")
        if found.fixed_parts:
            warning = (
                f"These parts have the same cases on every seed: {', '.join(found.fixed_parts)}. "
                "A student can pass them by copying the expected values. Make the cases with `rng`."
            )
            echo("\n".join(wrap(warning, "  ", "  ", cut=False)))
        if found.survivors:
            echo("  These changes still get full marks. Add a case for each one that is wrong:")
            for position in sorted(found.survivors):
                echo(f"    {found.survivors[position]}")
    sys.exit(0 if valid else ExerciseError.exit_code)


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


@click.command()
@click.argument("name")
@click.pass_context
def new(context: click.Context, name: str) -> None:
    """Start a new exercise from a small working example."""
    from grader import course as courses
    from grader.instructor.publish.scaffold import scaffold

    root = courses.find().root if courses.named() or courses.nearest_root() else Path.cwd()
    group = context.find_root().command
    assert isinstance(group, click.Group)
    for file in scaffold(root, name, list(group.commands)):
        echo(f"Wrote {file if root == Path.cwd() else root / file}")
    echo(f"Next: edit solutions/{name}, then run `grade stubs {name}` and `grade check {name}`.")


COMMANDS = (new, stubs, check)
