"""Single keys from a terminal, without waiting for Enter."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

if sys.platform == "win32":
    import msvcrt

    def is_there() -> bool:
        return sys.stdin is not None and sys.stdin.isatty()

    @contextlib.contextmanager
    def single_keys() -> Iterator[None]:
        yield  # msvcrt always reads single keys

    def read(seconds: float) -> str:
        """The key that was pressed within this time, or nothing."""
        time.sleep(seconds)
        return msvcrt.getwch() if msvcrt.kbhit() else ""

else:
    import select
    import termios
    import tty

    def is_there() -> bool:
        """A job in the background has no keyboard: the shell would stop it for reading."""
        try:
            return os.tcgetpgrp(0) == os.getpgrp()
        except OSError:
            return False

    @contextlib.contextmanager
    def single_keys() -> Iterator[None]:
        """Within this, keys arrive at once and are not echoed."""
        before = termios.tcgetattr(0)
        tty.setcbreak(0)
        try:
            yield
        finally:
            with contextlib.suppress(termios.error):  # the terminal may have been closed
                termios.tcsetattr(0, termios.TCSAFLUSH, before)

    def read(seconds: float) -> str:
        """The key that was pressed within this time, or nothing."""
        readable, _, _ = select.select([0], [], [], seconds)
        if not readable:
            return ""
        key = os.read(0, 1)
        if not key:
            raise EOFError  # the terminal was closed
        return key.decode("latin-1")
