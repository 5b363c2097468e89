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
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, NoReturn

from grader.sandbox import channel, scratch
from grader.sandbox.settings import Settings

if sys.platform == "linux":
    from grader.sandbox.linux import Confinement

# Takes the libraries to import and the number of workers so far. It runs unconfined.
Prepare = Callable[[list[str], int], None]
# Takes the pipes for requests and for replies. It runs confined.
Serve = Callable[[IO[bytes], IO[bytes]], None]


def run(prepare: Prepare, serve: Serve) -> NoReturn:
    """Do what the launcher asked for on the command line."""
    settings = Settings(*json.loads(sys.argv.pop()))
    server = _Server(settings, prepare, serve)
    server.warm_up(settings.libraries, 0)
    if not settings.fork:
        server.become_worker(0, 1)
    with contextlib.suppress(ConnectionError):
        server.fork_workers(socket.socket(fileno=0))
    with contextlib.suppress(FileNotFoundError):  # the grader may have been killed before it could
        scratch.empty(Path(settings.scratch))
        Path(settings.scratch).rmdir()
    os._exit(0)


class _Server:
    def __init__(self, settings: Settings, prepare: Prepare, serve: Serve) -> None:
        self._settings, self._prepare, self._serve = settings, prepare, serve
        if sys.platform == "linux":
            self._confinement = Confinement(settings)

    def warm_up(self, libraries: list[str], workers: int) -> None:
        self._prepare(libraries, workers)
        gc.freeze()  # or a collection in a fork would copy every page

    def become_worker(self, requests: int, replies: int) -> NoReturn:
        """Confine this process. It talks over these two descriptors and holds no other."""
        try:
            requests, replies = os.dup(requests), os.dup(replies)
            os.chdir(self._settings.scratch)
            os.environ["HOME"] = self._settings.scratch
            nothing = os.open(os.devnull, os.O_RDWR)
            unconfined = "confinement needs Linux"
            if sys.platform == "linux":
                self._confinement.apply()
                unconfined = self._confinement.missing
            for standard in range(3):
                os.dup2(nothing, standard)
            for descriptor in set(range(3, nothing + 1)) - {requests, replies}:
                os.closerange(descriptor, descriptor + 1)
            gc.set_threshold(50_000)
            gc.enable()
            reply_pipe = os.fdopen(replies, "wb")
            channel.send(reply_pipe, channel.Ready(unconfined))
            self._serve(os.fdopen(requests, "rb"), reply_pipe)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)

    def fork_workers(self, control: socket.socket) -> None:
        """Fork one worker at a time, until the grader closes the socket or dies."""
        for count in itertools.count():
            libraries, pipes, _, _ = socket.recv_fds(control, 4096, 2)
            if not libraries:
                return
            self.warm_up(json.loads(libraries), count)
            pid = os.fork()
            if pid == 0:
                self.become_worker(*pipes)
            try:
                for pipe in pipes:
                    os.close(pipe)
                os.setpgid(pid, pid)
                control.send(b"%d" % pid)
                control.recv(1)
            finally:
                os.killpg(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            control.send(b"%d" % status)
