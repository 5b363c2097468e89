"""Confinement on macOS and other Unix systems: resource limits only. `guard` does the rest."""

import os
import resource
import threading
import time

from grader.sandbox import posix
from grader.sandbox.settings import NOT_LINUX, Settings

# Besides Python's own folders. The last three are for Homebrew and MacPorts.
SYSTEM_FILES = """
    /System/Library /Library/Fonts /usr/lib /usr/share /var/db/timezone /etc/localtime /dev/urandom
    /opt/homebrew /usr/local /opt/local
"""


class Confinement:
    """It has the same members as the class for Linux."""

    missing = NOT_LINUX

    def __init__(self, settings: Settings) -> None:
        self.system_files = SYSTEM_FILES.split()
        self._settings = settings
        self._parent = os.getppid()

    def apply(self) -> None:
        """Limit this process. It cannot be undone."""
        posix.limit_files()
        posix.switch_user(self._settings)
        posix.lower_limit(resource.RLIMIT_NPROC, 0)  # threads do not count as processes here
        if not self._settings.program:
            threading.Thread(target=self._exit_with_parent, daemon=True).start()

    def _exit_with_parent(self) -> None:
        """If the grader is killed, nothing else would stop an endless loop."""
        while os.getppid() == self._parent:
            time.sleep(0.5)
        os._exit(1)
