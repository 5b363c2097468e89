"""`grade EXERCISE --watch`: grades on every save."""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from grader.cli import keyboard
from grader.cli.output import clear, echo, publish, save
from grader.formats import screen, text
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import Report
from grader.student import advice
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
            _Screen(work, repeat_advice).follow(grade, files)
    else:
        _print_each(work, grade, format, files)


def _watching(work: Path, keys: str) -> str:
    return f"{label('watching')} {harmless(work.name or work.resolve().name)}. {label(keys)}"


def _print_each(
    work: Path, grade: Callable[[], Report], format: str, files: list[tuple[str, Path]]
) -> None:
    watcher, previous = Watcher(work), None
    while True:
        while not watcher.has_changed():
            time.sleep(watcher.pause)
        report = grade()
        clear()
        publish(report, format, files)
        changes = screen.changes(previous, report) if previous else []
        click.echo("\n".join(["", *changes, _watching(work, "stop")]), err=format != "text")
        previous = report


class _Screen:
    """Shows the short report after each save, and the whole one when a key asks for it."""

    def __init__(self, work: Path, repeat_advice: bool) -> None:
        self._work, self._repeat_advice = work, repeat_advice

    def follow(self, grade: Callable[[], Report], files: list[tuple[str, Path]]) -> None:
        watcher = Watcher(self._work)
        while not watcher.has_changed():
            time.sleep(watcher.pause)
        self._take(grade(), [], files)
        while True:
            key = keyboard.read(watcher.pause)
            if key in QUIT_KEYS:
                echo()
                return
            if watcher.has_changed():
                report = grade()
                self._take(report, screen.changes(self._report, report), files)
            elif key in SWITCH_KEYS:
                self._is_whole = not self._is_whole
                self._draw()
            elif self._size != shutil.get_terminal_size() and not self._is_whole:
                self._draw()

    def _take(self, report: Report, changes: list[str], files: list[tuple[str, Path]]) -> None:
        save(report, files)
        self._report, self._changes, self._is_whole = report, changes, False
        self._short = report if self._repeat_advice else advice.without_seen(report, self._work)
        self._draw()

    def _draw(self) -> None:
        self._size = shutil.get_terminal_size()
        if self._is_whole:
            footer = click.style(_watching(self._work, "keys-whole"), dim=True)
            page, shown = f"{text.render(self._report, colour=True)}\n{footer}", self._report.advice
        else:
            footer = _watching(self._work, "keys-short")
            page, shown = screen.render(self._short, self._changes, footer, *self._size)
        clear()
        echo(page, nl=False)
        advice.remember(shown, self._work)
