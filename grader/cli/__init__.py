"""The command line. It only parses and prints; each command imports its work when it runs."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from grader import DISTRIBUTION, __version__
from grader.cli import author, ci, classroom, publish, student
from grader.errors import GradeError


class _Commands(click.Group):
    """Anything that is not a command is an exercise to grade."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        _prepare_process()
        _warn_of_old_install()
        try:
            return super().main(*args, **kwargs)
        except GradeError as error:
            from grader.formats.catalogue import say_error
            from grader.formats.display import harmless

            click.echo(f"Error: {harmless(say_error(error))}", err=True)
            sys.exit(error.exit_code)
        except OSError as error:
            click.echo(f"Error: {error}", err=True)
        except Exception:
            sys.excepthook(*sys.exc_info())
            click.echo("This is a bug in the grader, not in the code that it graded.", err=True)
        sys.exit(GradeError.exit_code)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help", "-h", "--version"):
            with student.exercise.make_context("grade", args, **self.context_settings) as inner:
                inner.obj = list(self.commands)
                student.exercise.invoke(inner)
        return super().parse_args(ctx, args)


def _prepare_process() -> None:
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # so that exiting does not search them for it
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are small
    os.environ["MPLBACKEND"] = "agg"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # or an older console prints the codes for colour


def _warn_of_old_install() -> None:
    """pip installs this package over version 0.1.0 without removing it: that had another name."""
    site_packages = Path(__file__).parents[2]
    if (site_packages / "grade-0.1.0.dist-info").is_dir():
        click.echo(
            "Warning: version 0.1.0 is still installed under its old name, and its files are mixed "
            f"with these. Run `pip uninstall grade {DISTRIBUTION}`, then install again.",
            err=True,
        )


@click.group(
    "grade",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[EXERCISE [PATH] | COMMAND]",
)
@click.version_option(__version__, prog_name="grade")
@click.pass_context
def main(context: click.Context) -> None:
    """Grade numerical coursework, and name the mistake.

    \b
      grade               list the exercises, and what to do next
      grade ex2           grade your work in exercises/ex2
      grade ex2 PATH      grade a file, a notebook or a folder
      grade ex2 --help    the options: --watch, --part, --format, ...

    Exit codes: 0 passed, 1 not passed, 2 wrong usage, 3 a fault of the grader or the exercise.
    """
    if context.invoked_subcommand is None:
        student.overview()


for _module in (student, author, publish, classroom, ci):
    for _command in _module.COMMANDS:
        main.add_command(_command)
