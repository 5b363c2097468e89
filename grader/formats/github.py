"""The report for a GitHub Actions log, with an annotation on the student's own line."""

import secrets
from pathlib import PurePosixPath

from grader.formats import labels, text
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import PartReport, Report

MAX_MESSAGE = 3000


def render(report: Report) -> str:
    """The text report, followed by the workflow commands that annotate it."""
    token = secrets.token_hex(16)  # until it appears again, the runner obeys nothing in the log
    lines = [f"::stop-commands::{token}", text.render(report), f"::{token}::"]
    for parts in report.explained():
        lines.append(_annotation(parts, report.folder))
    total = f"{report.exercise}: {labels.score(report)}"
    not_started = [part.title for part in report.parts if part.status == "not-started"]
    if not_started:
        total += f". {label('parts-not-started', titles=not_started)}"
    lines.append(_command("notice", {"title": label("score")}, total))
    return "\n".join(lines) + "\n"


def _annotation(parts: list[PartReport], folder: str) -> str:
    """One annotation for the parts that share a hint."""
    place, message = parts[0].place, parts[0].hint or ""
    properties = {"title": "; ".join(part.title for part in parts)}
    if place:
        properties["file"] = str(PurePosixPath(folder, place.file))
        if place.cell is None:
            properties["line"] = str(place.line)
        else:  # a line of a cell is not a line of the notebook's file
            message = f"{labels.place(place)}: {message}"
    level = "error" if any(part.max_score for part in parts) else "warning"
    return _command(level, properties, message)


def _command(name: str, properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{key}={_property(value)}" for key, value in properties.items())
    return f"::{name} {listed}::{_message(message)}"


def _message(words: str) -> str:
    escaped = harmless(words)[:MAX_MESSAGE].replace("%", "%25").replace("\n", "%0A")
    return escaped.replace("##[", "## [")  # the old command syntax, honoured anywhere in a line


def _property(words: str) -> str:
    return _message(words).replace(":", "%3A").replace(",", "%2C")
