"""The report for a GitHub Actions log, with an annotation on the student's own line."""

import secrets
from pathlib import PurePosixPath

from grader.formats import text
from grader.formats.display import harmless
from grader.model.report import Report


def render(report: Report) -> str:
    token = secrets.token_hex(16)  # until it appears again, the runner obeys nothing in the log
    lines = [f"::stop-commands::{token}", text.render(report), f"::{token}::"]
    for parts in report.explained():
        part = parts[0]
        properties = {"title": "; ".join(same.title for same in parts)}
        if part.place:
            properties["file"] = str(PurePosixPath(report.folder, part.place.file))
            if part.place.cell is None:
                properties["line"] = str(part.place.line)
        where = f"{part.place}: " if part.place and part.place.cell else ""
        listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
        level = "error" if any(same.max_score for same in parts) else "warning"
        lines.append(f"::{level} {listed}::{_message(f'{where}{part.hint}')}")
    total = f"{report.exercise}: {text.score(report)}"
    if waiting := [part.title for part in report.parts if part.status == "not-started"]:
        total += f". Not started: {'; '.join(waiting)}."
    return "\n".join([*lines, f"::notice title=Score::{_message(total)}"]) + "\n"


def _message(words: str) -> str:
    escaped = harmless(words)[:3000].replace("%", "%25").replace("\n", "%0A")
    return escaped.replace("##[", "## [")  # the old command syntax, honoured anywhere in a line


def _property(words: str) -> str:
    return _message(words).replace(":", "%3A").replace(",", "%2C")
