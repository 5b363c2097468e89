"""Grades everyone whose work or exercise has changed, and records each result as it comes."""

import contextlib
import hashlib
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path

import msgspec

from grader import __version__
from grader.errors import SubmissionError
from grader.instructor.classroom import batch
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.store import Store
from grader.model import plain
from grader.model.key import Key
from grader.submission import Files

BATCH_SIZE = 10
BATCH_BYTES = 8 * 2**20

Work = list[tuple[str, str, batch.Task]]  # with the id and the digest of each


class Run:
    def __init__(self, key: Key, store: Store, advance: Callable[[int], None]) -> None:
        """`advance` is told how many more students are done."""
        self.key, self.store, self._advance = key, store, advance
        self._packed = plain.pack(key)
        digest = hashlib.sha256(__version__.encode() + self._packed).hexdigest()
        self.fingerprint = f"{key.exercise}-{digest[:12]}"
        self.graded = self.faults = 0

    def grade(self, entries: list[Entry], site: batch.Site, pool: Executor, jobs: int) -> None:
        self.store.record(fingerprint=self.fingerprint)
        (self.store.out / "feedback").mkdir(exist_ok=True)
        running: dict[Future[list[batch.Result]], Work] = {}

        def drain(limit: int) -> None:
            while len(running) > limit:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    self._record(running.pop(future), future.result())

        for work in self._batches(entries, min(BATCH_SIZE, 1 + len(entries) // (8 * jobs))):
            running[pool.submit(batch.grade, site, self._packed, [t for *_, t in work])] = work
            drain(2 * jobs)  # only a few batches are ever in memory
        drain(0)

    def _batches(self, entries: list[Entry], size: int) -> Iterator[Work]:
        done, weight = self.store.digests(), 0
        work: Work = []
        for entry in entries:
            files: Files | str
            try:
                files = entry.read()
            except SubmissionError as error:
                files = str(error)
            task = batch.Task(entry.student, files)
            content = msgspec.msgpack.encode([self.fingerprint, task], order="sorted")
            digest = hashlib.sha256(content).hexdigest()
            if done.get(entry.id) == digest and all(map(Path.exists, self._paths(entry.id))):
                self._advance(1)
                continue
            work.append((entry.id, digest, task))
            if len(work) == size or (weight := weight + len(content)) > BATCH_BYTES:
                yield work
                work, weight = [], 0
        if work:
            yield work

    def _paths(self, id: str) -> tuple[Path, Path]:
        return self.store.out / "feedback" / f"{id}.html", self.store.out / "submissions" / id

    def _record(self, work: Work, results: list[batch.Result]) -> None:
        rows = []
        for (id, digest, task), result in zip(work, results, strict=True):
            feedback, copy = self._paths(id)
            self.store.write(f"feedback/{feedback.name}", result.feedback.encode())
            _copy(task.files if isinstance(task.files, dict) else {}, copy)
            rows.append((id, digest if result.settled else "", result.report))
            self.faults += result.fault
        self.store.save(rows)  # last, so that a kill before it only means grading these again
        self.graded += len(rows)
        self._advance(len(rows))


def _copy(files: Files, folder: Path) -> None:
    """Keep the code exactly as it was graded, so that its row can be reproduced."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with contextlib.suppress(OSError):  # a name that this file system cannot hold
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
