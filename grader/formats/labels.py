"""The short words that every format shares. They are in `catalogues/en/report*.toml`."""

from typing import Any

from grader.formats import catalogue
from grader.model.calls import LIVE_NOTEBOOK, MAX_TEXT, Outcome, Place
from grader.model.report import PartReport, Report


def label(id: str, /, **facts: Any) -> str:
    """The catalogue's entry `report-ID`, with the facts filled in."""
    return catalogue.say(f"report-{id}", **facts)


def score(record: Report | PartReport) -> str:
    """Such as "70 / 100"."""
    return f"{record.score:g} / {record.max_score:g}"


def origin(report: Report) -> str:
    """What the score was taken on: the seed, and the course if that is known."""
    seed = f"{label('seed')} {report.seed}"
    return f"{seed}, {label('course')}: {report.course}" if report.course else seed


def feedback(part: PartReport) -> str:
    """A part's result in a word or two."""
    return label("waiting" if part.is_waiting else part.status)


def place(where: Place) -> str:
    """A file, a cell and a line in words."""
    cell = f"[{where.cell}]" if where.file == LIVE_NOTEBOOK else where.cell
    return label("place", file=where.file, cell=cell, line=where.line)


def printed(outcome: Outcome) -> str:
    """What a call printed, with a last line that says so if it was cut."""
    if len(outcome.printed) <= MAX_TEXT:
        return outcome.printed
    return f"{outcome.printed[:MAX_TEXT]}\n{label('cut')}"
