"""Printing that the commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.formats import by_name

if TYPE_CHECKING:
    from grader.model.report import Report

FOLDER = click.Path(file_okay=False, path_type=Path)
SEED = click.IntRange(0, 2**53)


def echo(text: str = "", nl: bool = True) -> None:
    click.echo(text, nl=nl, color=False if os.environ.get("NO_COLOR") else None)


def publish(report: "Report", format: str, files: Sequence[tuple[str, Path]]) -> None:
    for file_format, path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(by_name.render(report, file_format), "utf-8")
    if format == "text":
        from grader.formats import text

        echo(text.render(report, colour=True), nl=False)
    else:
        click.echo(by_name.render(report, format).encode(), nl=False)
