"""The student's functions, callable from a walkthrough but running in a confined worker."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.formats import labels
from grader.formats.labels import label
from grader.model import values
from grader.model.calls import Problem
from grader.model.key import Function, Observed
from grader.model.kinds import Drawing
from grader.model.numeric import numbers
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer
from grader.student.walkthrough.steps import Unavailable

PATIENCE = 10  # a walkthrough's data is larger than a case
MAX_PRINTED_LINES = 20  # for each step


class PrintedLines:
    """What the student's code has printed. An optimizer may call it thousands of times."""

    def __init__(self) -> None:
        self.first_lines: list[str] = []
        self.more = 0  # lines after those

    def add(self, text: str) -> None:
        """Keep the lines of this text while there is room, and count the rest."""
        for line in text.splitlines():
            if len(self.first_lines) < MAX_PRINTED_LINES:
                self.first_lines.append(line)
            else:
                self.more += 1


class StudentFunctions:
    """They take and give values as the handout says, whatever the student's convention."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._samples: dict[str, Observed] = {}  # by function: a right value for each observation
        self._unusable: dict[str, str] = {}  # by function: why
        self.printed = PrintedLines()
        self.wrong: set[str] = set()
        for part in scorer.key.parts:
            attempt = scorer.attempt(part)
            self._samples.setdefault(part.function, {}).update(part.expected[0])
            reason = self._why_unusable(attempt)
            if reason:
                self._unusable[part.function] = reason
            if not attempt.all_right:
                self.wrong.add(part.function)

    def by_name(self) -> dict[str, Callable[..., Any]]:
        """A callable for each graded function. It raises Unavailable if it gets no result."""
        functions = self._scorer.key.functions
        return {name: partial(self._call, function) for name, function in functions.items()}

    def take_printed(self) -> PrintedLines:
        """What was printed since the last time that this was asked."""
        printed, self.printed = self.printed, PrintedLines()
        return printed

    def _why_unusable(self, attempt: Attempt) -> str:
        if not attempt.found:
            return label("run-missing")
        if not attempt.results:
            return _failure(self._scorer.loaded.broken[attempt.found.name])
        if attempt.is_untouched:
            return label("run-not-started")
        return label("run-timeout") if attempt.status == "timeout" else ""

    def _call(self, function: Function, *arguments: Any) -> Any:
        name = function.name
        if name in self._unusable:
            raise Unavailable(f"{name} {self._unusable[name]}")
        routes = [run.route for run in self._scorer.chooser.runs(function)]
        (result,) = self._scorer.call(
            function, routes, [values.to_plain(list(arguments))], PATIENCE
        )
        self.printed.add(labels.printed(result.outcome))
        problem = result.outcome.problem
        if problem:
            if problem.kind != "exception":
                self._unusable[name] = _failure(problem)
            raise Unavailable(f"{name} {_failure(problem)}")

        given = []
        for seen in function.observations:
            value = (result.observed or {}).get(seen.name)
            if value is None and seen.name not in function.optional:
                raise Unavailable(f"{name} {label('run-no-value', returns=function.returns)}")
            given.append(_like(value, self._samples[name].get(seen.name)))
        return tuple(given) if len(given) > 1 else given[0]


def _failure(problem: Problem) -> str:
    return label("run-failed", problem=problem)


def _like(value: Any, sample: Any) -> Any:
    """A value in the kind of container that the reference uses."""
    if isinstance(sample, Drawing):
        return value if isinstance(value, Drawing) else Drawing()
    array, right = numbers(value), numbers(sample)
    if array is None or right is None:
        return value
    is_whole = np.isfinite(array).all() and not np.iscomplexobj(array) and not (array % 1).any()
    if np.asarray(sample).dtype.kind in "iu" and is_whole:
        array = array.astype(int)
    if right.ndim < 2 and array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if right.ndim == 2 and array.ndim == 1:
        array = array[:, None]
    return array.item() if right.ndim == 0 and array.size == 1 else array
