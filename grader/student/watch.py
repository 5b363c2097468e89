"""Regrades on save. It polls, which works on every file system and for every way of saving."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from grader import submission
from grader.errors import SubmissionError
from grader.model.report import Report

POLL_SECONDS = 0.005


def saves(path: Path) -> Iterator[None]:
    """Yields at once, and then whenever the code has changed and holds still."""
    seen = None
    while True:
        start = time.perf_counter()
        state = _state(path)
        pause = max(POLL_SECONDS, 5 * (time.perf_counter() - start))  # go easy on a large folder
        if state == seen:
            time.sleep(pause)
            continue
        # An editor that truncates or renames leaves the file empty or absent for a moment.
        time.sleep(POLL_SECONDS / 2 if state and all(size for _, size, _ in state) else 0.2)
        if state == _state(path):
            seen = state
            yield


def _state(path: Path) -> list[tuple[Path, int, tuple[int, ...]]]:
    with contextlib.suppress(OSError, SubmissionError):
        files = submission.walk(path) if path.is_dir() else {path, *path.parent.glob("*.py")}
        stats = [(file, file.stat()) for file in sorted(files) if submission.is_code(file.name)]
        return [
            (file, stat.st_size or file.name == "__init__.py", (stat.st_mtime_ns, stat.st_ino))
            for file, stat in stats
        ]
    return []


def changes(before: Report, after: Report) -> list[str]:
    """What is different from the last run."""
    old = {part.id: part for part in before.parts}
    lines = [
        f"{part.title}: {was.status} -> {part.status}"
        if was.status != part.status
        else f"{part.title}: still {part.status}, with a different hint"
        for part in after.parts
        if (was := old.get(part.id)) and (was.status, was.hint) != (part.status, part.hint)
    ]
    if before.score != after.score:
        lines.append(f"Score: {before.score:g} -> {after.score:g}")
    return lines or ["No part changed."]
