"""Grades everyone whose work or exercise has changed, and records each result as it comes."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader import __version__, plain
from grader.classroom import batch
from grader.classroom.roster import Entry
from grader.classroom.store import Store
from grader.errors import SubmissionError
from grader.key.model import Key
from grader.submission import Files

BATCH_SIZE = 10
BATCH_BYTES = 8 * 2**20

Work = list[tuple[Entry, str, batch.Task]]  # with the digest of each


@dataclass
class Run:
    key: Key
    store: Store
    out: Path
    advance: Callable[[int], None]  # the progress bar
    paths: dict[str, Path] = field(default_factory=dict)  # where each student's files can be graded
    graded: int = 0
    faults: int = 0

    def grade(self, entries: list[Entry], site: batch.Site, pool: Executor, jobs: int) -> None:
        packed = plain.pack(self.key)
        fingerprint = hashlib.sha256(__version__.encode() + packed).hexdigest()[:16]
        self.store.record(fingerprint=fingerprint)
        (self.out / "feedback").mkdir(exist_ok=True)
        size = min(BATCH_SIZE, 1 + len(entries) // (8 * jobs))
        running: dict[Future[list[batch.Result]], Work] = {}

        def drain(limit: int) -> None:
            while len(running) > limit:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    self._record(running.pop(future), future.result())

        for work in self._batches(entries, fingerprint, size):
            running[pool.submit(batch.grade, site, packed, [task for *_, task in work])] = work
            drain(2 * jobs)  # only a few batches are ever in memory
        drain(0)

    def feedback(self, entry: Entry) -> Path:
        return self.out / "feedback" / f"{entry.slug}.html"

    def _batches(self, entries: list[Entry], fingerprint: str, size: int) -> Iterator[Work]:
        done, weight = self.store.digests(), 0
        work: Work = []
        for entry in entries:
            files: Files | SubmissionError
            try:
                files, path = entry.read()
            except SubmissionError as error:
                files, path = error, None
            content = msgspec.msgpack.encode(
                [
                    fingerprint,
                    entry.slug,
                    sorted(files.items()) if isinstance(files, dict) else str(files),
                ]
            )
            digest = hashlib.sha256(content).hexdigest()
            is_done = done.get(entry.id) == digest and self.feedback(entry).exists()
            if isinstance(files, dict):
                self.paths[entry.id] = path or self._keep(entry, files, is_done)
            if is_done:
                self.advance(1)
                continue
            work.append((entry, digest, batch.Task(entry.student, files)))
            if len(work) == size or (weight := weight + len(content)) > BATCH_BYTES:
                yield work
                work, weight = [], 0
        if work:
            yield work

    def _keep(self, entry: Entry, files: Files, is_done: bool) -> Path:
        """A copy of what came out of a download, so that its row can be reproduced."""
        folder = self.out / "submissions" / entry.slug
        if not (is_done and folder.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            for name, data in files.items():
                file = folder / name
                try:
                    if file.resolve().is_relative_to(folder.resolve()):
                        file.parent.mkdir(parents=True, exist_ok=True)
                        file.write_bytes(data)
                except (
                    OSError
                ):  # a name that this file system cannot hold; it is graded all the same
                    continue
        return folder

    def _record(self, work: Work, results: list[batch.Result]) -> None:
        rows = []
        for (entry, digest, _), result in zip(work, results, strict=True):
            self.feedback(entry).write_text(result.feedback, "utf-8")
            rows.append((entry.id, digest if result.settled else "", result.report))
            self.faults += result.fault
        self.store.save(rows)
        self.graded += len(rows)
        self.advance(len(rows))
