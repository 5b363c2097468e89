"""Grades everyone whose work or exercise has changed, and records each result as it comes."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from grader.errors import SubmissionError
from grader.instructor.classroom import batch
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.store import Store, digest
from grader.instructor.pool import Pool
from grader.model import codec
from grader.model.finding import Finding
from grader.model.key import Key
from grader.submission import Files, is_code

BATCH_SIZE = 10
BATCH_BYTES = 8 * 2**20


class Grading:
    """One pass over a class. Afterwards the store has a current report for every entry."""

    def __init__(self, key: Key, store: Store, advance: Callable[[int], None]) -> None:
        """`advance` is told how many more students are done."""
        self._key = key
        self._store = store
        self._advance = advance
        self.work: dict[str, str] = {}  # by id, a digest of what the student handed in
        self.unchanged = 0
        self.faults = 0

    def run(self, entries: list[Entry], settings: batch.SandboxOptions, pool: Pool) -> None:
        """Grade these entries in the pool, except those that have a current report."""
        size = min(BATCH_SIZE, 1 + len(entries) // (8 * pool.width))
        grade = partial(batch.grade, settings, codec.pack(self._key))
        for task, result in pool.run(grade, self._batches(entries, size)):
            if result is None:
                result = batch.failure(self._key, "the process that graded this died twice.")
            _copy(task.files, self._copy_of(task.id))
            self._store.save(task.id, "" if result.repeat else task.digest, result.packed_report)
            self.faults += result.fault
            self._advance(1)

    def _batches(self, entries: list[Entry], size: int) -> Iterator[list[batch.GradingTask]]:
        done = self._store.digests()
        tasks: list[batch.GradingTask] = []
        weight = 0
        for entry in entries:
            task = self._task(entry)
            if done.get(entry.id) == task.digest and self._copy_of(entry.id).exists():
                self.unchanged += 1
                self._advance(1)
                continue
            tasks.append(task)
            weight += sum(map(len, task.files.values()))
            if len(tasks) == size or weight > BATCH_BYTES:
                yield tasks
                tasks = []
                weight = 0
        if tasks:
            yield tasks

    def _task(self, entry: Entry) -> batch.GradingTask:
        files: Files = {}
        unreadable = None
        try:
            files = entry.read()
        except SubmissionError as error:
            unreadable = Finding(error.id, error.facts)
        except Exception as error:  # one student's odd file must not stop the class
            unreadable = Finding("cannot-read-any", {"detail": f"{type(error).__name__}: {error}"})
        # Online text is left out: it holds written answers, which are tracked one by one.
        unread = [name for name in files if not is_code(name) and not name.endswith("text.html")]
        self.work[entry.id] = digest(files, _sizes(entry) if unread or not files else [])
        task_digest = digest(self._key.fingerprint, self.work[entry.id], unreadable)
        return batch.GradingTask(entry.id, task_digest, files, unreadable)

    def _copy_of(self, id: str) -> Path:
        return self._store.out / "submissions" / id


def _sizes(entry: Entry) -> list[tuple[str, int]]:
    """Enough to notice when work that is not read, such as a PDF, is replaced."""
    found: list[tuple[str, int]] = []
    for item in entry.items:
        with contextlib.suppress(Exception):
            found += [(member.name, member.size) for member in item.members()]
    return sorted(found)


def _copy(files: Files, folder: Path) -> None:
    """Keep the code exactly as it was graded, so that its row can be reproduced."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for name in filter(is_code, files):
        with contextlib.suppress(OSError, ValueError):  # a name that this file system cannot hold
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(files[name])
