"""A worker's process, however it was started."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import IO, TypeVar

from grader.errors import GradeError

RETRIES = 2

T = TypeVar("T")


class WorkerKilled(GradeError):
    """Something outside the grader killed a worker. That says nothing about the student's code."""

    def __init__(self, *_: object) -> None:
        super().__init__(
            "The system killed the process that runs the code, perhaps for lack of memory. "
            "No score was given. Close other programs or add memory, and grade again."
        )


def retry_if_killed(work: Callable[[], T]) -> T:
    """Do the work again from the start if one of its workers is killed from outside."""
    for _ in range(RETRIES):
        with contextlib.suppress(WorkerKilled):
            return work()
    return work()


class Process(ABC):
    """What `Worker` needs of a fork or of a new interpreter."""

    pid: int
    folder: Path  # its scratch folder
    requests: IO[bytes]
    replies: IO[bytes]
    says_ready = True  # its first message is `Ready`

    @abstractmethod
    def wait(self, seconds: float) -> int | None:
        """Its exit code, or None if it has not ended by itself within that time."""

    @abstractmethod
    def kill(self) -> None:
        """End it. This does not wait, so that the grader can go on meanwhile."""
