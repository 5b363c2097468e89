"""The warm processes of every language. It imports nothing heavy, so that it can start first."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grader.errors import SubmissionError
from grader.languages.octave import choice
from grader.languages.octave.launcher import OctaveLauncher
from grader.sandbox.launcher import Launcher
from grader.submission import Files

if TYPE_CHECKING:
    from grader.languages.backend import Backend
    from grader.languages.earlier import EarlierReplies
    from grader.model.key import Key

_WORKER = "grader.languages.python.worker"


class Backends:
    """Gives each submission a backend for its language. One submission runs at a time."""

    def __init__(
        self,
        secrets: Iterable[Path],
        libraries: Iterable[str] = (),
        *,
        spares: int = 0,
        must_confine: bool = False,
        expected: Path | None = None,
        will_reuse: bool = False,
    ) -> None:
        """Python starts at once, unless `expected` is Octave work.

        With `will_reuse`, it imports none of the `libraries` yet: unchanged functions need none.
        The other arguments are for `Launcher`.
        """
        self._will_reuse = will_reuse
        self._earlier: EarlierReplies | None = None
        self._secrets, self._libraries = list(secrets), list(libraries)
        self._spares, self._must_confine = spares, must_confine
        self._python: Launcher | None = None
        self._authors: Launcher | None = None  # for an author's code, beside a student's worker
        self._octave: OctaveLauncher | None = None
        if expected and choice.looks_like_octave(expected):
            self._octave_launcher().start_ahead()
        else:
            self._python_launcher()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process that was started."""
        for launcher in (self._python, self._authors, self._octave):
            if launcher:
                launcher.close()

    def get_ready(self) -> None:
        """Call it between two submissions if there is time to spare, as in watch mode."""
        if self._octave:
            self._octave.start_ahead()
        if self._python:
            self._python.start_ahead()

    @contextmanager
    def reusing(self, earlier: "EarlierReplies | None") -> Iterator[None]:
        """For one run of a student's own: do not call the functions that have `earlier` replies."""
        self._earlier = earlier
        try:
            yield
        finally:
            self._earlier = None
            if earlier:
                earlier.end_run()

    def open(self, key: "Key", files: Files) -> "Backend":
        """A backend that looks for the key's functions in these files."""
        if choice.is_octave(files, key.wanted()):
            return self._open_octave(key, files)

        from grader.languages.python.author import AuthorsCode
        from grader.languages.python.backend import PythonBackend
        from grader.languages.python.messages import Load, Reuse
        from grader.languages.python.reusing import ReusingBackend

        def open_for_author(request: Load) -> "Backend":
            if not self._authors:
                self._authors = Launcher(_WORKER, self._secrets, must_confine=self._must_confine)
            return PythonBackend(self._authors, request, key.time_limit)

        author = AuthorsCode(key, open_for_author)
        request = Load(key.exercise, files, key.support, key.wanted(), skip={})
        launcher = self._python_launcher()
        if not self._earlier:
            launcher.libraries.update(self._libraries)
            return PythonBackend(launcher, request, key.time_limit, author)
        drawing = [name for name, function in key.functions.items() if function.observes("figure")]
        request.reuse = Reuse(self._earlier.functions(), drawing)
        return ReusingBackend(launcher, request, key.time_limit, author, self._earlier)

    def _open_octave(self, key: "Key", files: Files) -> "Backend":
        from grader.languages.octave import program, suitability
        from grader.languages.octave.backend import OctaveBackend

        obstacle = suitability.obstacle(key)
        if obstacle:
            raise SubmissionError("not-in-octave", exercise=key.exercise, **obstacle)
        launcher = self._octave_launcher()
        launcher.start_ahead()  # while the files are read
        return OctaveBackend(launcher, program.m_files(files), key.support, key.wanted())

    def _python_launcher(self) -> Launcher:
        if not self._python:
            self._python = Launcher(
                _WORKER,
                self._secrets,
                [] if self._will_reuse else self._libraries,
                spares=self._spares,
                must_confine=self._must_confine,
            )
        return self._python

    def _octave_launcher(self) -> OctaveLauncher:
        if not self._octave:
            self._octave = OctaveLauncher(self._secrets, self._must_confine)
        return self._octave

    def why_unconfined(self) -> str:
        """Why this system cannot confine student code. Empty if it can."""
        from grader.sandbox.worker import Worker

        worker = Worker(self._python or self._octave or self._python_launcher())
        worker.close()
        return worker.unconfined
