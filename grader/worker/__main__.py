"""Start-up: either the warm process that forks workers, or a single worker.

Both are fresh interpreters with a bare environment, so no key, solution or secret has ever been
in their memory. Submissions go straight to the fork, so none is left behind for the next one.
"""

import gc

gc.disable()  # nothing that is imported is garbage

import contextlib
import itertools
import json
import os
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import NoReturn

from grader.worker import figure, libraries, scratch
from grader.worker.rehearsal import rehearse
from grader.worker.serve import serve
from grader.worker.settings import Settings

REHEARSE_AFTER = 5  # workers: more than one submission needs

settings = Settings(*json.loads(sys.argv.pop()))
if sys.platform == "linux":
    from grader.worker.confine import Confinement

    confinement = Confinement(settings)


def warm(names: list[str]) -> None:
    libraries.warm(names)
    figure.prepare()
    gc.freeze()  # or a collection in a fork would copy every page


def work(requests: int, replies: int) -> NoReturn:
    """Become a confined worker that talks over these two descriptors and holds no other."""
    try:
        requests, replies = os.dup(requests), os.dup(replies)
        os.chdir(settings.scratch)
        os.environ["HOME"] = settings.scratch
        nothing = os.open(os.devnull, os.O_RDWR)
        unconfined = "confinement needs Linux"
        if sys.platform == "linux":
            confinement.apply()
            unconfined = confinement.missing
        for standard in range(3):
            os.dup2(nothing, standard)
        for descriptor in set(range(3, nothing + 1)) - {requests, replies}:
            os.closerange(descriptor, descriptor + 1)
        gc.set_threshold(50_000)
        gc.enable()
        serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), unconfined)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def nurse(control: socket.socket) -> None:
    """Fork one worker at a time, until the judge closes the socket or dies."""
    for count in itertools.count():
        names, pipes, _, _ = socket.recv_fds(control, 4096, 2)
        if not names:
            return
        if count == REHEARSE_AFTER:
            rehearse()
            gc.collect()
        warm(json.loads(names))
        if not (pid := os.fork()):
            work(*pipes)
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


warm(settings.libraries)
if not settings.fork:
    work(0, 1)
with contextlib.suppress(ConnectionError):
    nurse(socket.socket(fileno=0))
with contextlib.suppress(FileNotFoundError):  # the judge may have been killed before it could
    scratch.empty(Path(settings.scratch))
    Path(settings.scratch).rmdir()
os._exit(0)
