"""Runs functions with their probes in place, to record values or to substitute others."""

import ast
import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from grader.languages.python.tracing.instrument import PROBE, Instrumenter
from grader.model.calls import Place
from grader.model.traces import MAX_NUMBERS, Recorded, Trace

MAX_EVALUATIONS = 300_000  # in one call: a substituted value can make a loop endless
_NUMBERS = (int, float, np.number, np.bool_)


class TooLong(BaseException):
    """Not an Exception, so that the student's `except` cannot swallow it."""


class Source(NamedTuple):
    """A function, with the text that defines it."""

    function: FunctionType
    node: ast.FunctionDef
    lines: list[str]
    place: Callable[[int], Place]


class Tracer:
    """Instruments functions once. After that, each recording or substitution is a plain call."""

    def __init__(self, sources: list[Source]) -> None:
        instrumenter = Instrumenter()
        self._probed: dict[FunctionType, CodeType] = {}
        for function, node, lines, place in sources:
            if not function.__closure__:
                filename = function.__code__.co_filename
                self._probed[function] = instrumenter.add(node, filename, lines, place)
        instrumenter.connect_calls()
        self.expressions = instrumenter.expressions

    @contextlib.contextmanager
    def recording(self, substitutes: Trace | None = None) -> Iterator[Trace]:
        """Yields a trace, which is filled in when the block ends."""
        recorder = _Recorder()
        substitute = _substituting(substitutes or {})

        def probe(position: int, own: Any) -> Any:
            return recorder.probe(position, substitute(position, own))

        trace: Trace = {}
        try:
            with self._probing(probe if substitutes else recorder.probe):
                yield trace
        finally:
            trace.update(recorder.trace())

    def substituting(self, values: Trace) -> contextlib.AbstractContextManager[None]:
        """Give expressions other values: one for each evaluation, or one for all of them."""
        return self._probing(_substituting(values))

    @contextlib.contextmanager
    def _probing(self, probe: Callable[[int, Any], Any]) -> Iterator[None]:
        originals = {function: function.__code__ for function in self._probed}
        for function, code in self._probed.items():
            function.__code__ = code
            function.__globals__[PROBE] = probe
        try:
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code


def _substituting(values: Trace) -> Callable[[int, Any], Any]:
    stacks = {position: value.stack().astype(value.kind) for position, value in values.items()}
    used = dict.fromkeys(stacks, 0)
    evaluations = 0

    def probe(position: int, own: Any) -> Any:
        nonlocal evaluations
        evaluations += 1
        if evaluations > MAX_EVALUATIONS:
            raise TooLong
        if position not in stacks:
            return own
        stack = stacks[position]
        turn = used[position] if len(stack) > 1 else 0
        used[position] += 1
        return _in_the_form_of(own, stack[turn]) if turn < len(stack) else own

    return probe


class _Recorder:
    def __init__(self) -> None:
        self._counts: dict[int, int] = defaultdict(int)
        self._values: dict[int, list[Any]] = defaultdict(list)
        self._dropped: set[int] = set()  # not numbers, or too many of them
        self._evaluations = 0

    def probe(self, position: int, value: Any) -> Any:
        self._evaluations += 1
        if self._evaluations > MAX_EVALUATIONS:
            raise TooLong
        self._counts[position] += 1
        if position not in self._dropped:
            kept = _snapshot(value)
            if kept is None or self._counts[position] * getattr(kept, "size", 1) > MAX_NUMBERS:
                self._dropped.add(position)
            else:
                self._values[position].append(kept)
        return value

    def trace(self) -> Trace:
        trace = {}
        for position, count in self._counts.items():
            stack = None if position in self._dropped else _numbers(self._values[position])
            trace[position] = Recorded(count) if stack is None else Recorded.of(stack)
        return trace


def _snapshot(value: Any) -> Any:
    """A copy that later statements cannot change, or None if the value is not numbers."""
    if isinstance(value, _NUMBERS):
        return value
    if isinstance(value, np.ndarray):
        return _numbers(value) if value.size <= MAX_NUMBERS else None
    if isinstance(value, list | tuple) and len(value) <= MAX_NUMBERS:
        return _numbers(value)
    return None


def _numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.array(value)
    except (ValueError, TypeError, RuntimeError):  # uneven rows, or objects that refuse
        return None
    fits = array.ndim <= 8 and max(array.shape, default=0) <= MAX_NUMBERS
    return array if fits and array.dtype.kind in "biuf" else None


def _in_the_form_of(own: Any, value: Any) -> Any:
    """The code that follows expects the container that the student's expression gave."""
    if not value.ndim:
        return value if isinstance(own, np.generic | np.ndarray) else value.item()
    if isinstance(own, np.matrix):
        return np.asmatrix(value.copy())
    if isinstance(own, tuple):
        return tuple(value.tolist())
    if isinstance(own, list):
        return value.tolist()
    return value.copy()
