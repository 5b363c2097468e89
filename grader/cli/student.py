"""The commands that a student types."""

import sys
from collections.abc import Sequence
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
    "--no-sandbox", is_flag=True, help="Run other people's work even if there is no sandbox."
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
@click.option("--advice", is_flag=True, help="Also show advice that you have seen before.")
@click.option("--seed", type=SEED, metavar="N", help="Grade on other random inputs.")
@click.option(
    "--format", type=click.Choice(list(FORMATS)), default="text", help="The report's format."
)
@click.option(
    "--output",
    metavar="FORMAT=FILE",
    multiple=True,
    callback=_outputs,
    help="Also write the report to a file. You may repeat this.",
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
    """Grade the file, notebook, folder or zip at PATH. The default is exercises/EXERCISE."""
    from grader import course as courses
    from grader.api import ExerciseGrader

    if debug and (watch or format != "text"):
        raise UsageError(
            "--debug needs the terminal, so you cannot use it with --watch or --format."
        )
    course = courses.find(path)
    if name not in course.names:
        _refuse_a_path(name, course.names)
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


def _refuse_a_path(typed: str, exercises: Sequence[str]) -> None:
    """Someone who types `grade ex2.py` has left out the exercise's name."""
    path = Path(typed)
    is_bare_name = typed == path.stem  # more likely a mistyped exercise or command
    if is_bare_name or not path.exists():
        return
    named = [name for name in exercises if name in (path.stem, *path.parts)]
    name = named[0] if named else "EXERCISE"
    raise UsageError(f"The exercise's name comes first: `grade {name} {typed}`.")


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
    from grader.student.progress import next_exercise, progress

    course = courses.find()
    rows = progress(course)
    width = max(len(row.name) for row in rows)
    for row in rows:
        state = click.style(row.state, fg="green") if row.done else row.state
        echo(f"  {row.name:<{width}}  {row.title[:50]:<50}  {state}".rstrip())
    workspace = course.workspace()
    todo = next_exercise(rows)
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
    "--out", type=FOLDER, metavar="DIR", help="Save the figures here. [default: figures/EXERCISE]"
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
    """Run a whole exercise with your functions, and save its figures."""
    from grader import course as courses
    from grader.api import ExerciseGrader

    with ExerciseGrader(courses.find(path), name, path, no_sandbox=no_sandbox) as grader:
        from grader.student.walkthrough.run import Output, run

        screen = Output.saving_in(out or Path("figures", name), echo)
        command = f"grade {name}" if path is None else f"grade {name} {path}"
        sys.exit(0 if run(grader, data, screen, command) else 1)


COMMANDS = (run,)
