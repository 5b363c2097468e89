"""A report that fits one screen: the score and the first thing to fix, then what has room."""

import math
from typing import NamedTuple

import click

from grader.formats import labels, text
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import PartReport, Report

# The sections from top to bottom, and the order in which they are given room.
LAYOUT = "table changes hint place call results printed others notes advice"
PRIORITY = "hint place results changes call others notes advice printed table"
# These follow the section above them with no empty line between.
ATTACHED = ("place", "results", "printed")
MIN_WIDTH = 20


class Screen(NamedTuple):
    """What watch mode draws after a save."""

    text: str  # with no newline after the last row
    advice: list[str]  # the report's, if there was room for it


def render(report: Report, changes: list[str], footer: str, width: int, height: int) -> Screen:
    """As much of the report as fits a terminal of this size."""
    wrap_width = max(MIN_WIDTH, min(width, text.WIDTH))
    sections = _sections(report, changes, wrap_width)
    top = [_headline(report)]
    bottom = ["", click.style(footer, dim=True)]
    room = height - _rows(top + bottom, width)

    chosen = {}
    for name in PRIORITY.split():
        lines = sections.get(name)
        if not lines or (name == "table" and _rows(lines, width) > len(lines)):
            continue
        if name not in ATTACHED:
            lines = ["", *lines]
        while name == "hint" and lines and _rows(lines, width) > room:
            lines.pop()  # the start of the hint is worth more than any other section
        if _rows(lines, width) <= room:
            chosen[name] = lines
            room -= _rows(lines, width)

    middle = []
    for name in LAYOUT.split():
        middle += chosen.get(name, [])
    return Screen("\n".join(top + middle + bottom), report.advice if "advice" in chosen else [])


def _rows(lines: list[str], width: int) -> int:
    """The rows that lines take, when the terminal breaks the long ones."""
    rows = 0
    for line in lines:
        columns = text.columns(line)
        if columns <= width:
            rows += 1
        else:  # a wide character does not start in the last column
            rows += math.ceil(columns / (width if line.isascii() else max(1, width - 1)))
    return rows


def _headline(report: Report) -> str:
    score = click.style(labels.score(report), fg="green" if report.passed else None, bold=True)
    return f"{score}  {harmless(f'{report.exercise}: {report.title}')}"


def _sections(report: Report, changes: list[str], width: int) -> dict[str, list[str]]:
    sections = {"table": text.table(report), "changes": changes, "notes": [], "advice": []}
    for note in report.remarks:
        sections["notes"] += text.remark("note", note, width)
    for advice in report.advice:
        sections["advice"] += text.remark("advice", advice, width)

    groups = report.explained()
    if not groups:
        done = [click.style(label("all-passed"), fg="green")]
        unfinished = any(part.status != "passed" for part in report.parts)
        sections["hint"] = text.next_step(report, width) if unfinished else done
        return sections

    part = groups[0][0]
    sections["hint"] = text.titles([part]) + text.hint(part, width)
    sections["place"] = text.place(part, width)
    if part.example:
        sections["call"] = text.call(part.example, report.language, width)
        sections["results"] = text.results(part.example, width)
        sections["printed"] = text.printed(part.example, width)
    others = [group[0].title for group in groups[1:] if not group[0].is_waiting]
    if others:
        sections["others"] = text.wrap(label("more-to-fix", titles=others), width=width)
    else:
        sections["others"] = text.next_step(report, width)
    return sections


def changes(before: Report, after: Report) -> list[str]:
    """What is different from the last run."""
    earlier = {part.id: part for part in before.parts}
    lines = []
    for part in after.parts:
        was = earlier.get(part.id, part)
        if was.status != part.status:
            lines.append(f"{part.title}: {_status(was)} -> {_status(part)}")
        elif was.hint != part.hint:
            lines.append(label("other-hint", title=part.title, status=_status(part)))
    if before.score != after.score:
        lines.append(f"{label('score')}: {before.score:g} -> {after.score:g}")
    if not lines:
        return [f"{label('since')}: {label('no-change')}"]
    return [f"{label('since')}:", *(f"  {harmless(line)}" for line in lines)]


def _status(part: PartReport) -> str:
    return label("passes" if part.status == "passed" else part.status)
