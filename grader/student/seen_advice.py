"""Remembers the advice that a student has seen, so that a terminal does not repeat it."""

import contextlib
import hashlib
from pathlib import Path

import platformdirs
from msgspec.structs import replace

from grader.model.report import Report


def without_seen(report: Report, work: Path) -> Report:
    """The report without the advice that was already shown for this work."""
    parts = []
    for part in report.parts:
        new = [advice for advice in part.advice if not _marker(advice, work).exists()]
        parts.append(replace(part, advice=new))
    return replace(report, parts=parts)


def remember(shown: list[str], work: Path) -> None:
    """Note that this advice has been shown for this work."""
    for advice in shown:
        marker = _marker(advice, work)
        with contextlib.suppress(OSError):  # then the advice is only shown again
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def _marker(advice: str, work: Path) -> Path:
    """An empty file that exists once the advice has been shown."""
    digest = hashlib.sha256(ascii((work.resolve(), advice)).encode()).hexdigest()
    return platformdirs.user_cache_path("grade") / "advice" / digest[:24]
