"""Notices saves. It polls, which works on every file system and for every way of saving."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grader import submission
from grader.errors import SubmissionError
from grader.model.report import Report
from grader.submission.files import is_ignored

POLL_SECONDS = 0.005
# An editor that truncates or renames a file leaves it empty or absent for a moment.
REWRITE_SECONDS = 0.2


class FileState(NamedTuple):
    """What changes when a file is saved, however the editor saves it."""

    path: Path
    size: int
    modified: int
    inode: int


class Watcher:
    """Watches the code in a folder; or one file or zip, with the code beside a file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: list[FileState] | None = None
        self.pause = POLL_SECONDS  # how long to wait before asking again

    def wait(self) -> None:
        """Return when `has_changed`."""
        while not self.has_changed():
            time.sleep(self.pause)

    def has_changed(self) -> bool:
        """True the first time, and then whenever the code has changed."""
        start = time.perf_counter()
        state = self._state()
        self.pause = max(POLL_SECONDS, 5 * (time.perf_counter() - start))  # for a large folder
        if state == self._seen:
            return False
        if self._may_be_half_written(state):
            time.sleep(REWRITE_SECONDS)
            if state != self._state():
                return False
        self._seen = state
        return True

    def latest(self, grade: Callable[[], Report]) -> Report:
        """The report on code that held still while it was graded. One save may be many writes."""
        report = grade()
        while self.has_changed():
            report = grade()
        return report

    def _may_be_half_written(self, state: list[FileState]) -> bool:
        changed = set(state) - set(self._seen or state)
        return not state or any(file.size == 0 for file in changed)

    def _state(self) -> list[FileState]:
        state = []
        try:
            for file in sorted(self._files()):
                stat = file.stat()
                state.append(FileState(file, stat.st_size, stat.st_mtime_ns, stat.st_ino))
        except (OSError, SubmissionError):
            return []
        return state

    def _files(self) -> set[Path]:
        if self._path.is_dir():
            return {file for file in submission.walk(self._path) if submission.is_code(file.name)}
        files = {self._path}
        if submission.is_code(self._path.name):  # it may use the files beside it
            for file in self._path.parent.iterdir():
                if submission.is_code(file.name) and not is_ignored(file.name) and file.is_file():
                    files.add(file)
        return files
