"""What runs in each process of the pool, here or on a cluster: a few submissions at a time."""

import atexit
import threading
from pathlib import Path
from typing import NamedTuple

from grader.course import Course, bundled
from grader.errors import SubmissionError
from grader.formats.labels import label
from grader.grading import grade_files, ungraded
from grader.instructor.check.reference import require_full_marks
from grader.instructor.classroom import store
from grader.languages.backends import Backends
from grader.model import codec
from grader.model.finding import Finding
from grader.model.key import Key
from grader.model.report import Report
from grader.sandbox.worker import UnconfinedError
from grader.submission import Files


class SandboxOptions(NamedTuple):
    """How to run student code, wherever that happens."""

    secrets: tuple[Path, ...]
    libraries: tuple[str, ...]
    must_confine: bool


class GradingTask(NamedTuple):
    """One student's work, ready to be sent to another process."""

    id: str
    digest: str  # of the files and the fingerprint
    files: Files
    unreadable: Finding | None  # why there are no files


class GradingResult(NamedTuple):
    """What grading one student gave."""

    packed_report: bytes
    repeat: bool  # another run might do better with the same files
    fault: bool  # of the grader or the exercise


class _Thread(threading.local):
    """What a thread of the pool keeps from one batch to the next."""

    settings: SandboxOptions | None = None
    backends: Backends
    packed_key = b""
    key: Key

    def start(self, settings: SandboxOptions) -> Backends:
        if self.settings == settings:
            return self.backends
        self.stop()
        self.backends = Backends([*settings.secrets, bundled().root], settings.libraries)
        atexit.register(self.backends.close)
        unconfined = self.backends.why_unconfined()
        if unconfined and settings.must_confine:
            self.backends.close()
            raise UnconfinedError(unconfined)
        self.settings = settings
        return self.backends

    def stop(self) -> None:
        if self.settings:
            self.backends.close()
            self.settings = None

    def unpack(self, packed_key: bytes) -> Key:
        if packed_key != self.packed_key:
            self.key = codec.unpack(packed_key, Key)
            self.packed_key = packed_key
        return self.key


_thread = _Thread()


def prepare(settings: SandboxOptions) -> None:
    """Start this thread's warm process, and refuse if it cannot confine."""
    _thread.start(settings).get_ready()


def check_reference(settings: SandboxOptions, course: Course, packed_key: bytes) -> None:
    """Raise unless the exercise's own solution gets full marks in this process."""
    require_full_marks(course, _thread.unpack(packed_key), _thread.start(settings))


def grade(
    settings: SandboxOptions, packed_key: bytes, tasks: list[GradingTask]
) -> list[GradingResult]:
    """A result for each task. A fault in one does not stop the others."""
    key = _thread.unpack(packed_key)
    return [_grade(settings, key, task) for task in tasks]


def failure(key: Key, cause: str) -> GradingResult:
    """The result for a student whose grading went wrong. It must never pass for a zero."""
    report = ungraded(key, key.parts, label("grader-fault", cause=cause))
    return GradingResult(store.pack(report), repeat=True, fault=True)


def _grade(settings: SandboxOptions, key: Key, task: GradingTask) -> GradingResult:
    def read() -> Files:
        if task.unreadable:
            raise SubmissionError(task.unreadable.id, **task.unreadable.facts)
        return task.files

    backends = _thread.start(settings)
    try:
        report = grade_files(key, read, backends)
        packed = _packed(report)
    except Exception as error:
        _thread.stop()  # the next student gets a fresh warm process
        return failure(key, f"{type(error).__name__}: {error}")
    # The cause of attention may lie with this machine, as a missing package does.
    return GradingResult(packed, repeat=bool(report.attention) and not task.unreadable, fault=False)


def _packed(report: Report) -> bytes:
    """The report, in a form that is sure to open again."""
    try:
        packed = store.pack(report)
        store.unpack(packed)
    except Exception:  # a figure holds whatever was drawn, and the scores matter more
        for part in report.parts:
            part.figures = {}
        packed = store.pack(report)
        store.unpack(packed)
    return packed
