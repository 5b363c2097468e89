"""Turns an exception into a Problem at the student's own line."""

import builtins
import re
import traceback
from collections import Counter
from typing import Any

import numpy as np

from grader.languages.python.loading.source import Cell
from grader.languages.python.worker.capture import NoDebugger, NoKeyboard
from grader.model.calls import MAX_TEXT, Problem


class Locator:
    """Knows which frames are the student's, and where their lines are."""

    def __init__(self) -> None:
        self.cells: dict[str, Cell] = {}  # by the file name that their code was compiled under

    def explain(self, error: BaseException) -> Problem:
        """An exception as plain data."""
        if isinstance(error, SyntaxError) and error.filename in self.cells:
            place = self.cells[error.filename].place(error.lineno or 1)
            message, kind = error.msg[:MAX_TEXT], type(error).__name__
            return Problem("syntax", message, kind, place, column=error.offset or 0)
        problem = Problem("exception", _message(error), type(error).__name__[:100])
        stack = list(traceback.walk_tb(error.__traceback__))
        problem.classes = class_names(error)
        if isinstance(error, SystemExit):
            problem.kind = "exit"
        elif isinstance(error, NoKeyboard):
            problem.kind = "input"
            modules = {frame.f_globals.get("__name__") for frame, _ in stack}
            if "pdb" in modules:  # as with ipdb, or `pdb.run`
                problem.type = NoDebugger.__name__
        elif isinstance(error, MemoryError):
            problem.type = "MemoryError"  # NumPy raises a private subclass
        elif isinstance(error, NameError | AttributeError | ImportError):
            problem.name = str(error.name or "")[:100]
        return self._place(problem, stack)

    def stuck(self, frame: Any) -> Problem:
        """A timeout, at the student's line that this frame is in or was called from."""
        return self._place(Problem("timeout"), list(traceback.walk_stack(frame))[::-1])

    def _place(self, problem: Problem, stack: list[Any]) -> Problem:
        own = [(frame, line) for frame, line in stack if frame.f_code.co_filename in self.cells]
        if own and problem.type == "RecursionError":  # any call may be the one that overflows
            ((repeated, _),) = Counter((frame.f_code, line) for frame, line in own).most_common(1)
            while (own[-1][0].f_code, own[-1][1]) != repeated:
                own.pop()
        problem.in_recursion = len({frame.f_code for frame, _ in own}) < len(own)
        if own:
            for frame, line in own:
                code = frame.f_code
                problem.place = self.cells[code.co_filename].place(line or _nearest_line(frame))
                problem.inside[code.co_qualname.partition(".")[0]] = problem.place
            assert problem.place
            for name in re.findall(r"\w+", problem.place.text):
                value = frame.f_locals.get(name)
                if isinstance(value, np.ndarray):
                    problem.shapes[name] = str(value.shape)
            if problem.message.endswith("is not callable"):
                called = re.findall(r"(?<![.\w])(\w+)\(", problem.place.text)
                hidden = (n for n in called if n in frame.f_locals and hasattr(builtins, n))
                problem.name = next(hidden, "")
        return problem


def class_names(error: BaseException) -> list[str]:
    """The names of an exception's class and of its bases, the nearest first."""
    return [kind.__name__[:100] for kind in type(error).__mro__[:-2]][:20]


def _nearest_line(frame: Any) -> int:
    """The jump at the end of a loop, where a timeout often stops the code, has no line."""
    lines = [line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti]
    return int(lines[-1]) if lines else 1


def _message(error: BaseException) -> str:
    try:
        return str(error)[:MAX_TEXT].encode(errors="replace").decode()
    except Exception:  # the student's own __str__
        return ""
