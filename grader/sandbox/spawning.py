"""Gets each worker as a new interpreter, where there is no safe fork.

A new interpreter needs about a second for its imports, and grading needs several workers. So spare
ones are started while the grader is idle, as between two saves in watch mode.
"""

import contextlib
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from grader.sandbox import environment, scratch
from grader.sandbox.process import Process
from grader.sandbox.settings import Settings
from grader.sandbox.system import system

IDLE_SECONDS = 0.3  # without a request for a worker, before spares are started


class Spawner:
    """It has the same methods as `Forker`."""

    def __init__(self, module: str, settings: Settings, max_spares: int) -> None:
        self._module = module
        self._settings = settings
        self._max_spares = max_spares
        self._spares = [_Spawned(module, settings)]  # it starts while the grader loads the key
        self._used: list[_Spawned] = []
        self._requests = 0
        self._closed = False
        self._changed = threading.Condition()  # guards all of the above
        # One lasting thread, because on Linux a worker dies with the thread that made it.
        self._thread = threading.Thread(target=self._keep_spares, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """End every worker, the spare ones too."""
        with self._changed:
            self._closed = True
            self._changed.notify()
            processes = self._spares + self._used
            self._spares, self._used = [], []
        for process in processes:
            process.kill()
        for process in processes:
            process.clean_up()
        self._thread.join()

    def start(self, libraries: list[str]) -> Process:
        """A new worker with these libraries imported. The previous one is killed."""
        with self._changed:
            self._settings = self._settings._replace(libraries=libraries)
            self._requests += 1
            self._changed.notify()
            for earlier in self._used:
                earlier.kill()
            process = self._take_spare() or _Spawned(self._module, self._settings)
            self._used.append(process)
            return process

    def _take_spare(self) -> "_Spawned | None":
        while self._spares:
            spare = self._spares.pop(0)
            if spare.libraries == self._settings.libraries and spare.wait(0) is None:
                return spare
            spare.kill()
            self._used.append(spare)
        return None

    def _keep_spares(self) -> None:
        with self._changed:
            while not self._closed:
                self._clean_up_ended()
                if len(self._spares) >= self._max_spares:
                    self._changed.wait()
                    continue
                interrupted = self._changed.wait(IDLE_SECONDS)
                if not interrupted and not self._closed:
                    self._add_spares()

    def _add_spares(self) -> None:
        wanted = self._max_spares
        is_grading = self._requests == 0 or any(not process.killed for process in self._used)
        if is_grading:  # this may be a single run, so start no more than it has needed so far
            wanted = min(wanted, self._requests)
        with contextlib.suppress(OSError):  # `start` will meet the same error, and report it
            while len(self._spares) < wanted:
                self._spares.append(_Spawned(self._module, self._settings))

    def _clean_up_ended(self) -> None:
        for process in list(self._used):
            if process.killed and process.wait(0) is not None:
                self._used.remove(process)
                process.clean_up()


class _Spawned(Process):
    def __init__(self, module: str, settings: Settings) -> None:
        self.libraries = settings.libraries
        self.killed = False
        self.folder = Path(tempfile.mkdtemp(dir=settings.scratch))
        if settings.user:
            Path(settings.scratch).chmod(0o711)  # that account must reach its own folder
        settings = settings._replace(scratch=str(self.folder))

        command = environment.python_command(module, settings)
        if sys.platform == "win32" and settings.program:  # a process cannot become another here
            command = list(settings.program.command)
            self.says_ready = False
        self._child = system.Child(
            command,
            environment.variables(settings),
            settings.scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if self.says_ready else subprocess.DEVNULL,
        )
        assert self._child.stdin and self._child.stdout
        self.pid = self._child.pid
        self.requests = self._child.stdin
        self.replies = self._child.stdout

    def wait(self, seconds: float) -> int | None:
        try:
            return self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def kill(self) -> None:
        if not self.killed:
            self.killed = True
            self._child.end()

    def clean_up(self) -> None:
        self._child.wait()
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()
        scratch.remove(self.folder)
