"""The console that student code sees: output is kept up to a cap, and there is no keyboard."""

import io
import sys
from typing import NoReturn

from grader.model.calls import MAX_TEXT


class NoKeyboard(BaseException):
    """Not an Exception, so that a retry loop around `input()` cannot swallow it."""


class NoDebugger(NoKeyboard):
    """The code called `breakpoint()`."""


def _refuse_debugger(*arguments: object, **keywords: object) -> NoReturn:
    raise NoDebugger


class Console(io.TextIOBase):
    """Making one replaces the standard streams of this process."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text = ""
        sys.stdin = sys.stdout = sys.stderr = self
        sys.breakpointhook = _refuse_debugger

    def write(self, text: str) -> int:
        if len(self._text) <= MAX_TEXT:
            self._text += text[: MAX_TEXT + 1]
        return len(text)

    def read(self, size: int | None = -1) -> NoReturn:
        raise NoKeyboard

    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise NoKeyboard

    def reconfigure(self, **_: object) -> None:
        """Scripts call this to print UTF-8 on Windows."""

    def take(self) -> str:
        """What was printed since the last time that this was called."""
        text, self._text = self._text[: MAX_TEXT + 1], ""
        return text.encode(errors="replace").decode()
