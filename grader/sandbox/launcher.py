"""Starts workers, one at a time. It imports nothing heavy, so that it can start first."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from grader.sandbox import scratch
from grader.sandbox.forking import Forker
from grader.sandbox.process import Process
from grader.sandbox.settings import Executable, Settings
from grader.sandbox.spawning import Spawner
from grader.sandbox.system import system


class Launcher:
    """On Linux it forks workers from a warm process; elsewhere each is a new interpreter."""

    def __init__(
        self,
        program: str | Executable,
        secrets: Iterable[Path],
        libraries: Iterable[str] = (),
        *,
        readable: Iterable[Path] = (),
        spares: int = 0,
        must_confine: bool = False,
    ) -> None:
        """
        Args:
            program: An `Executable`, or the name of a module that calls `server.run`.
            secrets: Folders that a worker must not read. The home folder always is one.
            libraries: Modules to import before a worker is confined.
            readable: Files and folders that a worker may read, besides the libraries.
            spares: Where there is no fork, the most workers to keep started ahead of need.
            must_confine: Refuse to run anything if the kernel cannot confine it.
        """
        user = os.environ.get("GRADE_USER", "")
        if user:
            system.check_user(user)
        self.libraries = set(libraries)  # more may be added for later workers
        self.must_confine = must_confine and not user  # an account of its own keeps it out too
        self._scratch = Path(tempfile.mkdtemp(prefix="grade-")).resolve()

        settings = Settings(
            fork=sys.platform == "linux" and os.environ.get("GRADE_START_METHOD") != "spawn",
            scratch=str(self._scratch),
            secrets=[str(path.resolve()) for path in (*secrets, Path.home())],
            readable=[str(path.resolve()) for path in readable],
            user=user,
            libraries=sorted(self.libraries),
            program=program if isinstance(program, Executable) else None,
        )
        module = program if isinstance(program, str) else "grader.sandbox.execute"
        self._starter: Forker | Spawner
        if settings.fork:
            self._starter = Forker(module, settings)
        else:
            self._starter = Spawner(module, settings, spares)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End all its processes, and remove their scratch folders."""
        self._starter.close()
        scratch.remove(self._scratch)

    def start_ahead(self) -> None:
        """End the last worker, and have the next one ready. A `Spawner` keeps spares unasked."""
        if isinstance(self._starter, Forker):
            self._starter.start_ahead(sorted(self.libraries))

    def start(self) -> Process:
        """A new process, with an empty scratch folder."""
        return self._starter.start(sorted(self.libraries))
