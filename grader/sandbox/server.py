"""The other end of a `Launcher`: the warm process that forks workers, or a single worker.

Both are fresh interpreters with a bare environment, so no key, solution or secret has ever been
in their memory. Submissions go straight to the fork, so none is left behind for the next one.
"""

import contextlib
import gc
import itertools
import json
import os
import signal
import socket
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, NoReturn

from grader.sandbox import guard, scratch
from grader.sandbox.readable import readable
from grader.sandbox.settings import Ready, Settings
from grader.sandbox.system import system

if sys.platform == "linux":
    from grader.sandbox.linux import Confinement
elif sys.platform == "win32":
    from grader.sandbox.windows import Confinement
else:
    from grader.sandbox.macos import Confinement

# Takes the libraries to import and whether many workers will follow. It runs unconfined.
Prepare = Callable[[list[str], bool], None]
# Takes the pipes for requests and for replies. It runs confined.
Serve = Callable[[IO[bytes], IO[bytes]], None]

MANY_WORKERS = 12  # more than one submission needs

on_timeout = system.on_timeout


def run(prepare: Prepare, serve: Serve) -> NoReturn:
    """Do what the launcher asked for on the command line."""
    settings = Settings.decode(sys.argv.pop())
    server = _Server(settings, prepare, serve)
    server.warm_up(settings.libraries, expects_many=False)
    if sys.platform != "linux" or not settings.fork:
        server.become_worker(requests=0, replies=1)
    with contextlib.suppress(ConnectionError):
        server.fork_workers(socket.socket(fileno=0))
    scratch.remove(Path(settings.scratch))  # the grader was killed before it could
    os._exit(0)


class _Server:
    def __init__(self, settings: Settings, prepare: Prepare, serve: Serve) -> None:
        self._settings = settings
        self._prepare = prepare
        self._serve = serve
        self._confinement = Confinement(settings)
        self._guarded_files = None
        if self._confinement.missing and not settings.program:
            self._guarded_files = readable(settings, self._confinement.system_files)

    def warm_up(self, libraries: list[str], expects_many: bool) -> None:
        self._prepare(libraries, expects_many)
        gc.freeze()  # or a collection in a fork would copy every page

    def become_worker(self, requests: int, replies: int) -> NoReturn:
        """Confine this process. It talks over these two descriptors and holds no other."""
        try:
            requests, replies = os.dup(requests), os.dup(replies)
            null = os.open(os.devnull, os.O_RDWR)
            self._confine()
            for standard in (0, 1, 2):
                os.dup2(null, standard)
            for descriptor in range(3, null + 1):
                if descriptor not in (requests, replies):
                    os.closerange(descriptor, descriptor + 1)
            gc.set_threshold(50_000)
            gc.enable()
            os.write(replies, json.dumps(self._ready()).encode() + b"\n")
            self._serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)

    def _confine(self) -> None:
        os.chdir(self._settings.scratch)
        os.environ["HOME"] = self._settings.scratch
        self._confinement.apply()
        if self._guarded_files:
            guard.install(self._guarded_files, self._settings.scratch)

    def _ready(self) -> Ready:
        """An import that failed later, for the account's lack of rights, would cost points."""
        settings = self._settings
        needed = settings.program.command[0] if settings.program else os.__file__
        if settings.user and not os.access(needed, os.R_OK):
            return Ready(error=f"GRADE_USER is {settings.user!r}, who may not read {needed}.")
        return Ready(unconfined=self._confinement.missing)

    def fork_workers(self, control: socket.socket) -> None:
        """Fork one worker at a time, until the grader closes the socket or dies."""
        for count in itertools.count():
            order, pipes, _, _ = socket.recv_fds(control, 4096, 2)
            if not order:
                return
            libraries, has_time = json.loads(order)
            self.warm_up(libraries, expects_many=has_time or count >= MANY_WORKERS)
            scratch.empty(Path(self._settings.scratch))
            pid = os.fork()
            if pid == 0:
                os.setpgid(0, 0)
                self.become_worker(*pipes)
            try:
                for pipe in pipes:
                    os.close(pipe)
                control.send(b"%d" % pid)
                _answer_until_kill(control, pid)
            finally:
                os.kill(pid, signal.SIGKILL)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)  # without seccomp, it may have started others
                os.waitpid(pid, 0)


def _answer_until_kill(control: socket.socket, pid: int) -> None:
    while True:
        command, _, seconds = control.recv(32).partition(b" ")
        if command != b"wait":
            return
        code = _exit_code(pid, float(seconds))
        control.send(b"running" if code is None else b"%d" % code)


def _exit_code(pid: int, seconds: float) -> int | None:
    """Wait for a worker to end. It stays a zombie, so that its pid is not used again too soon."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        if ended:
            return ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
        time.sleep(0.001)
    return None
