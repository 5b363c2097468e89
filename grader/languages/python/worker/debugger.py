"""pdb inside a confined worker. The worker has no terminal, so the grader relays each line."""

import bdb
import io
import linecache
import pdb
import sys
import traceback
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import IO, Any

from grader.languages.python.loading.source import Cell
from grader.languages.python.messages import Debug, Printed, Typed
from grader.languages.python.worker.call import reseed
from grader.model import values
from grader.model.calls import MAX_TEXT, Place
from grader.sandbox.channel import receive, send


def debug(
    function: Callable[..., Any],
    request: Debug,
    cells: dict[str, Cell],
    requests: IO[bytes],
    replies: IO[bytes],
) -> None:
    """Make the call under pdb, until it returns or the student quits. `cells` are the student's."""
    for filename, cell in cells.items():  # pdb lists code through linecache
        lines = [f"{line}\n" for line in cell.typed_lines]
        linecache.cache[filename] = (len(cell.text), None, lines, filename)
    relay = _Relay(requests, replies)
    sys.stdin = sys.stdout = sys.stderr = relay

    debugger = _Debugger(relay, cells)
    try:
        debugger.call(function, request.arguments, request.stop)
        if not debugger.has_stopped:  # this case does not come to the line, or does not raise
            debugger.call(function, request.arguments, "start")
    except bdb.BdbQuit:
        pass
    relay.end_line()


class _Relay(io.TextIOBase):
    """The student's terminal, as a file."""

    encoding = "utf-8"

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._replies = replies
        self._unsent = ""  # the last line, until it is whole: it may turn out to be a prompt

    def write(self, text: str) -> int:
        self._unsent += text.encode(errors="replace").decode()
        end = self._unsent.rfind("\n") + 1
        if len(self._unsent) - end > MAX_TEXT:
            end = len(self._unsent)
        for start in range(0, end, MAX_TEXT):
            send(self._replies, Printed(self._unsent[start : min(start + MAX_TEXT, end)]))
        self._unsent = self._unsent[end:]
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        send(self._replies, Printed(self._unsent, is_prompt=True))
        self._unsent = ""
        line: str = receive(self._requests, Typed).line
        return line

    def end_line(self) -> None:
        if self._unsent:
            self.write("\n")


class _Debugger(pdb.Pdb):
    """It stops only in the student's own code, and names places as a report does."""

    def __init__(self, relay: _Relay, cells: dict[str, Cell]) -> None:
        terminal: Any = relay
        super().__init__(stdin=terminal, stdout=terminal, nosigint=True, readrc=False)
        self.has_stopped = False
        self._cells = cells
        self._first_stop: Place | None = None  # no other line stops it before this one has

    def call(self, function: Callable[..., Any], stored: list[Any], stop: Place | str) -> None:
        arguments = [values.from_plain(argument) for argument in stored]
        reseed()
        # The student's own `breakpoint()` continues this session, and does not start another.
        sys.breakpointhook = self._stop_at_caller
        self._first_stop = stop if isinstance(stop, Place) else None
        try:
            if stop == "exception":
                function(*arguments)
            else:
                self._call_stepping(function, arguments)
        except bdb.BdbQuit:
            raise
        except BaseException as error:
            self._examine(error)

    def _call_stepping(self, function: Callable[..., Any], arguments: list[Any]) -> None:
        results = []
        self.runcall(lambda: results.append(function(*arguments)))
        if results and self.has_stopped:
            self.message(f"--Returned-- {results[0]!r}")

    def _examine(self, error: BaseException) -> None:
        """Stop after an exception, in the student's innermost frame."""
        own = None
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if self._is_students(frame):
                own = TracebackType(own, frame, frame.f_lasti, line)
        self.message("".join(traceback.format_exception_only(error)).rstrip())
        self.has_stopped = True
        if own:
            self.reset()
            self.interaction(None, own)

    def _stop_at_caller(self, *arguments: object, **keywords: object) -> None:
        self._first_stop = None
        self.set_trace(sys._getframe(1))

    def _is_students(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self._cells

    # The rest overrides methods of Pdb.

    def stop_here(self, frame: FrameType) -> bool:
        return self._is_students(frame) and super().stop_here(frame)

    def user_line(self, frame: FrameType) -> None:
        if self._first_stop:
            cell = self._cells[frame.f_code.co_filename]
            # A `def` line stands for the first line that its function runs.
            places = cell.place(frame.f_lineno), cell.place(frame.f_code.co_firstlineno)
            if self._first_stop not in places:
                return
        self.has_stopped = True
        self._first_stop = None
        super().user_line(frame)

    def user_call(self, frame: FrameType, argument_list: Any) -> None:
        if self.has_stopped:
            super().user_call(frame, argument_list)

    def user_return(self, frame: FrameType, return_value: Any) -> None:
        if self.has_stopped:
            super().user_return(frame, return_value)

    def user_exception(self, frame: FrameType, exc_info: Any) -> None:
        if self.has_stopped:
            super().user_exception(frame, exc_info)

    def get_stack(
        self, frame: FrameType | None, tb: TracebackType | None
    ) -> tuple[list[tuple[FrameType, int]], int]:
        stack, _ = super().get_stack(frame, tb)
        own = [entry for entry in stack if self._is_students(entry[0])] or stack
        return own, len(own) - 1

    def format_stack_entry(self, frame_lineno: tuple[FrameType, int], lprefix: str = ": ") -> str:
        frame, line = frame_lineno
        text = super().format_stack_entry(frame_lineno, lprefix)
        if not self._is_students(frame):
            return text
        filename = frame.f_code.co_filename
        return text.replace(f"{filename}({line})", f"{self._cells[filename].place(line)}, in ", 1)
