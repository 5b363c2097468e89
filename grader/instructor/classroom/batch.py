"""What runs in each process of the pool, here or on a cluster: a few submissions at a time."""

import atexit
import functools
import threading
from pathlib import Path
from typing import NamedTuple

from grader.course import bundled
from grader.errors import SubmissionError, UsageError
from grader.formats import pages
from grader.grading import grade_files, ungraded
from grader.instructor.classroom import store
from grader.languages.backends import Backends
from grader.model import plain
from grader.model.key import Key
from grader.submission import Files

_local = threading.local()


class Site(NamedTuple):
    """How to run student code, wherever that happens."""

    secrets: tuple[Path, ...]
    libraries: tuple[str, ...]
    must_confine: bool


class Task(NamedTuple):
    student: str
    files: Files | str  # or why they cannot be read


class Result(NamedTuple):
    report: bytes
    feedback: str
    settled: bool  # False if another run might do better with the same files
    fault: bool


def prepare(site: Site) -> None:
    """Start this thread's warm process, and refuse if it cannot confine."""
    if getattr(_local, "site", None) == site:
        return
    if hasattr(_local, "backends"):
        _local.backends.close()
    _local.site, _local.backends = None, Backends([*site.secrets, bundled().root], site.libraries)
    atexit.register(_local.backends.close)
    unconfined = _local.backends.why_unconfined()
    if unconfined and site.must_confine:
        raise UsageError(
            f"Student code cannot be confined here: {unconfined}. It could read the "
            "solutions and your files. Grade on a Linux machine, or accept that with --no-sandbox."
        )
    _local.site = site


@functools.lru_cache(1)
def _key(packed: bytes) -> Key:
    return plain.unpack(packed, Key)


def grade(site: Site, packed_key: bytes, tasks: list[Task]) -> list[Result]:
    return [_grade(site, _key(packed_key), task) for task in tasks]


def _grade(site: Site, key: Key, task: Task) -> Result:
    def read() -> Files:
        if isinstance(task.files, str):
            raise SubmissionError(task.files)
        return task.files

    prepare(site)
    try:
        report, fault = grade_files(key, read, _local.backends), False
    except Exception as error:  # one fault must not lose the class, nor become a student's zero
        reason = f"A fault of the grader or the exercise: {type(error).__name__}: {error}"
        report, fault, _local.site = ungraded(key, key.parts, reason), True, None
    settled = not fault and all(part.mistake != "missing-package" for part in report.parts)
    return Result(store.pack(report), pages.html(report, task.student), settled, fault)
