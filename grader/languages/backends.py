"""The warm processes of every language. It imports nothing heavy, so that it can start first."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grader.sandbox.launcher import Launcher
from grader.submission import Files

if TYPE_CHECKING:
    from grader.languages.backend import Backend
    from grader.model.key import Key


class Backends:
    """Gives each submission a backend for its language. One submission runs at a time."""

    def __init__(
        self,
        secrets: Iterable[Path],
        libraries: Iterable[str] = (),
        *,
        spares: int = 0,
        must_confine: bool = False,
    ) -> None:
        """The arguments are those of `Launcher`."""
        module = "grader.languages.python.worker"
        self.python = Launcher(module, secrets, libraries, spares=spares, must_confine=must_confine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.python.close()

    def open(self, key: "Key", files: Files) -> "Backend":
        """A backend that looks for the key's functions in these files."""
        from grader.languages.python.backend import PythonBackend
        from grader.languages.python.messages import Load

        request = Load(key.exercise, files, key.support, key.wanted(), skip={})
        return PythonBackend(self.python, request, key.time_limit)

    def why_unconfined(self) -> str:
        """Why this system cannot confine student code. Empty if it can."""
        from grader.sandbox.worker import Worker

        worker = Worker(self.python)
        worker.close()
        return worker.unconfined
