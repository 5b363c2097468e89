"""Printing that the commands share."""

import os
import sys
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
    """Print a text. It has colour only on a terminal, and only without NO_COLOR."""
    # Naming the stream keeps click from going round colorama on an old Windows console.
    click.echo(text, sys.stdout, nl=nl, color=False if os.environ.get("NO_COLOR") else None)


def clear() -> None:
    """Empty the screen, if there is one."""
    click.echo("\x1b[2J\x1b[1;1H", sys.stdout, nl=False)


def save(report: "Report", files: Sequence[tuple[str, Path]]) -> None:
    """Write the report to each file, in that file's format."""
    for format, path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(by_name.render(report, format), "utf-8")


def publish(report: "Report", format: str, files: Sequence[tuple[str, Path]]) -> None:
    """Write the report to the files, and print it."""
    save(report, files)
    if format == "text":
        from grader.formats import text

        echo(text.render(report, colour=True), nl=False)
    else:
        click.echo(by_name.render(report, format).encode(), nl=False)
