"""The warm processes of every language. It imports nothing heavy, so that it can start first."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from grader.sandbox.launcher import Launcher


class Backends:
    """Gives each submission a backend for its language. One submission runs at a time."""

    def __init__(self, secrets: Iterable[Path], libraries: Iterable[str] = ()) -> None:
        """`secrets` are folders that student code must not read. `libraries` are imported now."""
        self.python = Launcher("grader.languages.python.worker", secrets, libraries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.python.close()

    def why_unconfined(self) -> str:
        """Why this system cannot confine student code. Empty if it can."""
        from grader.sandbox.worker import Worker

        worker = Worker(self.python)
        worker.close()
        return worker.unconfined
