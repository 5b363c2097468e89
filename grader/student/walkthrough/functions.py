"""The student's functions, callable from a walkthrough but running in a confined worker."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.diagnosis.absence import is_stub
from grader.model import plain
from grader.model.calls import Problem
from grader.model.comparisons import is_figure, numbers
from grader.scoring.attempt import split
from grader.scoring.scorer import Scorer
from grader.student.walkthrough.walk import Unavailable

PATIENCE = 10  # a walkthrough's data is larger than a case


class StudentFunctions:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._models: dict[tuple[str, int], Any] = {}  # a right value for each output
        self._unusable: dict[str, str] = {}
        self.wrong: set[str] = set()
        for part in scorer.key.parts:
            attempt, name = scorer.attempt(part), part.function
            self._models |= {
                (name, n): v for n, v in zip(part.outputs, part.expected[0], strict=True)
            }
            if not attempt.found:
                self._unusable[name] = "is missing"
            elif not attempt.outcomes:
                self._unusable[name] = _failure(scorer.loaded.broken[attempt.found.name])
            elif is_stub(attempt):
                self._unusable[name] = "is not started"
            elif attempt.problem and attempt.problem.kind == "timeout":
                self._unusable[name] = "does not finish"
            if not attempt.passed:
                self.wrong.add(name)

    def by_name(self) -> dict[str, Callable[..., Any]]:
        return {name: partial(self._call, name) for name in self._scorer.key.functions}

    def _call(self, name: str, *arguments: Any) -> Any:
        if name in self._unusable:
            raise Unavailable(f"{name} {self._unusable[name]}")
        function = self._scorer.key.functions[name]
        (outcome,) = self._scorer.call(name, [plain.flatten(arguments)], function.figure, PATIENCE)
        if problem := outcome.problem:
            reason = _failure(problem)
            if problem.kind != "exception":
                self._unusable[name] = reason
            raise Unavailable(f"{name} {reason}")
        if function.figure:
            return outcome.value if is_figure(outcome.value) else []
        values = split(outcome.value, function, None)
        if len(values) != len(function.returns):
            raise Unavailable(f"{name} does not return {', '.join(function.returns)}")
        values = [_like(value, self._models.get((name, n))) for n, value in enumerate(values)]
        return tuple(values) if len(values) > 1 else values[0]


def _failure(problem: Problem) -> str:
    what = f"{problem.type}: {problem.message}" if problem.type else problem.kind
    return f"failed ({what}){f' at {problem.place}' if problem.place else ''}"


def _like(value: Any, model: Any) -> Any:
    """A value in the kind of container that the reference uses."""
    if (array := numbers(value)) is None or numbers(model) is None:
        return value
    if np.asarray(model).dtype.kind in "iu" and np.isfinite(array).all() and not (array % 1).any():
        array = array.astype(int)
    if np.ndim(model) < 2 and array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if np.ndim(model) == 2 and array.ndim == 1:
        array = array[:, None]
    return array.item() if np.ndim(model) == 0 and array.size == 1 else array
