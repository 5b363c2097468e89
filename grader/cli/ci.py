"""The command that grades a pull request."""

import os
import sys
from pathlib import Path

import click

from grader.cli.output import FOLDER, echo, publish

MAX_SUMMARY = 2**20  # GitHub's limit for a step
NOTHING_CHANGED = "No exercise was changed, so there is nothing to grade."


@click.command()
@click.option(
    "--base",
    required=True,
    metavar="COMMIT",
    help="The commit or branch to merge into. Its exercises and keys are used.",
)
@click.option(
    "--min-score", type=float, metavar="POINTS", help="Pass at this score, not at full marks."
)
@click.option("--junit", type=FOLDER, metavar="DIR", help="Write EXERCISE.xml files here.")
def ci(base: str, min_score: float | None, junit: Path | None) -> None:
    """Grade the exercises that a pull request changed."""
    from grader.formats.pages import markdown
    from grader.instructor.pull_request import grade_changes

    reports = grade_changes(base)
    for report in reports:
        files = [("junit", junit / f"{report.exercise}.xml")] if junit else []
        publish(report, "github" if os.environ.get("GITHUB_ACTIONS") else "text", files)
    if reports:
        _add_to_job_summary("\n".join(markdown(report) for report in reports))
    else:
        echo(NOTHING_CHANGED)
        _add_to_job_summary(NOTHING_CHANGED)
    sys.exit(0 if all(report.reaches(min_score) for report in reports) else 1)


def _add_to_job_summary(text: str) -> None:
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if summary:
        with Path(summary).open("ab") as file:
            file.write(text.encode()[:MAX_SUMMARY])


COMMANDS = (ci,)
