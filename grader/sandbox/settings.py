"""What a worker is told on its command line."""

from typing import NamedTuple

MAX_MEMORY = 2**30
MAX_THREADS = 32


class Settings(NamedTuple):
    fork: bool  # stay warm and fork a worker on request, or be the one worker
    scratch: str
    secrets: list[str]  # folders that stay unreadable even inside a library folder
    user: str  # the account to switch to, or empty
    libraries: list[str]  # to import at once
