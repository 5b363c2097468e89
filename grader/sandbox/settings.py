"""What the grader and a new worker tell each other, and the limits that both know."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MAX_MEMORY = 2**30
MAX_THREADS = 32
MAX_OPEN_FILES = 64
MAX_FILE_BYTES = 16 * 2**20

NOT_LINUX = "only Linux can confine a process"  # for `Ready.unconfined`


class Executable(NamedTuple):
    """A worker that is not Python. It reads requests on stdin, and writes replies to stdout."""

    command: Sequence[str]  # the first item is an absolute path
    folders: Sequence[str] = ()  # folders and files that it may read and execute
    environment: Mapping[str, str] = {}


class Settings(NamedTuple):
    """What a new interpreter is told on its command line."""

    fork: bool  # stay warm and fork a worker on request, or be the one worker
    scratch: str
    secrets: list[str]  # folders that stay unreadable even inside a library folder
    readable: list[str]  # files and folders that can be read, besides the libraries
    user: str  # the account to switch to, or empty
    libraries: list[str]  # to import at once
    program: Executable | None  # to execute once the worker is confined

    def encode(self) -> str:
        """As one argument of a command."""
        return json.dumps(self)

    @classmethod
    def decode(cls, text: str) -> "Settings":
        """The settings that `encode` was given."""
        settings = cls(*json.loads(text))
        if settings.program:
            return settings._replace(program=Executable(*settings.program))
        return settings


class Ready(NamedTuple):
    """A worker's first message, as a line of JSON. No student code has run, so it is true."""

    unconfined: str = ""  # why the kernel does not confine the worker; empty if it does
    error: str = ""  # why the worker cannot be used at all
