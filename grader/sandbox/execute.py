"""The worker for an `Executable`: once it is confined, it becomes that program."""

import os
import sys
from typing import IO

from grader.sandbox import server
from grader.sandbox.settings import Settings

program = Settings.decode(sys.argv[-1]).program


def execute(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Replace this process with the program, which gets the pipes as stdin and stdout."""
    assert program
    os.dup2(requests.fileno(), 0)
    os.dup2(replies.fileno(), 1)
    os.execv(program.command[0], list(program.command))


server.run(prepare=lambda *_: None, serve=execute)
