"""The commands that a student types."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.output import FOLDER, SEED, echo, publish, save
from grader.errors import UsageError, unknown
from grader.formats.by_name import FORMATS

if TYPE_CHECKING:
    from grader.api import ExerciseGrader
    from grader.model.report import Report

NO_SANDBOX = click.option(
    "--no-sandbox", is_flag=True, help="Run other people's work even where it cannot be confined."
)


def _outputs(_: object, __: object, values: tuple[str, ...]) -> list[tuple[str, Path]]:
    from grader.submission.files import is_code

    outputs = []
    for value in values:
        format, _, file = value.partition("=")
        if not file:
            raise click.BadParameter("write FORMAT=FILE, as in junit=report.xml")
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        if is_code(file):
            raise click.BadParameter(f"{file} looks like code, and would be overwritten")
        outputs.append((format, Path(file)))
    return outputs


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--part", "parts", metavar="ID", multiple=True, help="Grade only this part.")
@click.option("--watch", is_flag=True, help="Grade again on every save.")
@click.option("--debug", is_flag=True, help="Stop in the debugger on the failing case.")
@click.option("--advice", is_flag=True, help="Show advice that you have seen before too.")
@click.option("--seed", type=SEED, metavar="N", help="Draw other inputs.")
@click.option("--format", type=click.Choice(list(FORMATS)), default="text", help="What to print.")
@click.option(
    "--output",
    metavar="FORMAT=FILE",
    multiple=True,
    callback=_outputs,
    help="Write the report to a file too. May be repeated.",
)
@click.option(
    "--min-score", type=float, metavar="POINTS", help="Pass at this score, not at full marks."
)
@NO_SANDBOX
@click.pass_obj
def exercise(
    commands: list[str],
    name: str,
    path: Path | None,
    parts: tuple[str, ...],
    watch: bool,
    debug: bool,
    advice: bool,
    seed: int | None,
    format: str,
    output: list[tuple[str, Path]],
    min_score: float | None,
    no_sandbox: bool,
) -> None:
    """Grade the file, notebook or folder at PATH; by default, exercises/EXERCISE."""
    from grader import course as courses
    from grader.api import ExerciseGrader

    if debug and (watch or format != "text"):
        raise UsageError("--debug needs the terminal, so it cannot go with --watch or --format.")
    course = courses.find(path)
    if name not in course.names:
        raise unknown("exercise or command", name, [*course.names, *commands])
    with ExerciseGrader(course, name, path, no_sandbox=no_sandbox, reuse=seed is None) as grader:
        if watch:
            from grader.cli import watching

            watching.watch(grader.path, lambda: grader.grade(seed, parts), format, output, advice)
            sys.exit(0)
        report = grader.grade(seed, parts)
        if debug:
            save(report, output)
            _debug(grader, seed, report)
            sys.exit(0 if report.reaches(min_score) else 1)
    if format == "text" and sys.stdout.isatty() and not advice:
        save(report, output)
        _print_with_new_advice(report, grader.path)
    else:
        publish(report, format, output)
    sys.exit(0 if report.reaches(min_score) else 1)


def _debug(grader: "ExerciseGrader", seed: int | None, report: "Report") -> None:
    from grader.formats import labels, text
    from grader.student import debugging

    part = debugging.part_to_debug(report)
    if part is None:
        publish(report, "text", [])
        echo("\n".join(["", *text.wrap(labels.label("debug-nothing-wrong"))]))
        return
    if part.status != "passed":
        echo("\n".join([*text.titles([part]), *text.explanation(part, report.language), ""]))
    debugging.debug(grader, seed, part)


def _print_with_new_advice(report: "Report", work: Path) -> None:
    from grader.formats.labels import label
    from grader.student import seen_advice

    report = seen_advice.without_seen(report, work)
    publish(report, "text", [])
    if report.advice:
        echo(click.style(f"\n{label('advice-once')}", dim=True))
        seen_advice.remember(report.advice, work)


def overview() -> None:
    """`grade` alone: list the exercises with their scores, and say what to do next."""
    from grader import course as courses
    from grader.student.progress import progress

    course = courses.find()
    rows = progress(course)
    width = max(len(row.name) for row in rows)
    for row in rows:
        state = click.style(row.state, fg="green" if row.done else None)
        echo(f"  {row.name:<{width}}  {row.title[:50]:<50}  {state}".rstrip())
    workspace = course.workspace()
    todo = next((row.name for row in rows if not row.done), None)
    if not workspace:
        echo("\nNext: run `grade init work` to get the handouts and the files to fill in.")
    elif todo:
        in_octave = any(workspace.glob(f"exercises/{todo}/*.m"))
        code = "its .m files" if in_octave else f"{todo}.py"
        echo(f"\nNext: read exercises/{todo}/README.md, edit {code}, and run `grade {todo}`.")
    else:
        echo("\nEvery exercise has full marks. Well done!")


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option(
    "--out", type=FOLDER, metavar="DIR", help="For the figures. [default: figures/EXERCISE]"
)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use the data files of the same names in this folder.",
)
@NO_SANDBOX
def run(
    name: str, path: Path | None, out: Path | None, data: Path | None, no_sandbox: bool
) -> None:
    """Walk through an exercise with your functions: checkpoints and figures."""
    from grader import course as courses
    from grader.api import ExerciseGrader

    with ExerciseGrader(courses.find(path), name, path, no_sandbox=no_sandbox) as grader:
        from grader.student.walkthrough.run import Output, run

        screen = Output.saving_in(out or Path("figures", name), echo)
        sys.exit(0 if run(grader, data, screen) else 1)


COMMANDS = (run,)
