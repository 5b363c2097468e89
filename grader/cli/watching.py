"""`grade EXERCISE --watch`: grades on every save."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click

from grader.cli import keyboard
from grader.cli.output import clear, echo, publish, save
from grader.formats import screen, text
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import Report
from grader.student import seen_advice
from grader.student.watch import Watcher

SWITCH_KEYS = ("\n", "\r", " ")
QUIT_KEYS = ("q", "Q")


def watch(
    work: Path,
    grade: Callable[[], Report],
    format: str,
    files: list[tuple[str, Path]],
    repeat_advice: bool,
) -> None:
    """A person at a terminal gets one screen. Anything else gets each report whole."""
    if format == "text" and sys.stdout.isatty() and keyboard.is_there():
        with keyboard.single_keys():
            _follow(work, grade, files, repeat_advice)
    else:
        _print_each(work, grade, format, files)


def _watching(work: Path, keys: str) -> str:
    return f"{label('watching')} {harmless(work.name or work.resolve().name)}. {label(keys)}"


def _print_each(
    work: Path, grade: Callable[[], Report], format: str, files: list[tuple[str, Path]]
) -> None:
    watcher = Watcher(work)
    previous: Report | None = None
    while True:
        watcher.wait()
        report = watcher.latest(grade)
        clear()
        publish(report, format, files)
        changes = screen.changes(previous, report) if previous else []
        click.echo("\n".join(["", *changes, _watching(work, "stop")]), err=format != "text")
        previous = report


def _follow(
    work: Path, grade: Callable[[], Report], files: list[tuple[str, Path]], repeat_advice: bool
) -> None:
    watcher = Watcher(work)
    watcher.wait()
    previous: Report | None = None
    while True:
        report = watcher.latest(grade)
        save(report, files)
        changes = screen.changes(previous, report) if previous else []
        short = report if repeat_advice else seen_advice.without_seen(report, work)
        if not _show_until_saved(_Views(work, report, short, changes), watcher):
            echo()
            return
        previous = report


class _Views(NamedTuple):
    """The two ways to show one run."""

    work: Path
    whole: Report
    short: Report  # without the advice that was seen before
    changes: list[str]

    def draw(self, is_whole: bool) -> None:
        if is_whole:
            footer = click.style(_watching(self.work, "keys-whole"), dim=True)
            page = f"{text.render(self.whole, colour=True)}\n{footer}"
            shown_advice = self.whole.advice
        else:
            footer = _watching(self.work, "keys-short")
            width, height = shutil.get_terminal_size()
            page, shown_advice = screen.render(self.short, self.changes, footer, width, height)
        clear()
        echo(page, nl=False)
        seen_advice.remember(shown_advice, self.work)


def _show_until_saved(views: _Views, watcher: Watcher) -> bool:
    """Answers keys, and follows the window's size. False means that the student quit."""
    is_whole = False
    size = shutil.get_terminal_size()
    views.draw(is_whole)
    while not watcher.has_changed():
        key = keyboard.read(watcher.pause)
        if key in QUIT_KEYS:
            return False
        if key in SWITCH_KEYS:
            is_whole = not is_whole
            views.draw(is_whole)
        elif size != shutil.get_terminal_size() and not is_whole:
            size = shutil.get_terminal_size()
            views.draw(is_whole)
    return True
