"""Records the values that the reference and its textbook version pass through."""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from grader.authoring.exercise import Exercise
from grader.authoring.key import calling, effort
from grader.authoring.reference import defaults
from grader.errors import ExerciseError
from grader.languages.python.tracing.tracer import Source, TooLong, Tracer
from grader.model import traces
from grader.model.calls import Place
from grader.model.key import Function, Part
from grader.model.traces import Recorded, Step, Trace

MAX_STEP = 400  # numbers of one step on one case
MAX_STEPS = 300  # of one function


def packed(exercise: Exercise, function: Function, parts: list[Part]) -> bytes:
    """The steps of a function, for `Function.steps`."""
    if not function.is_traceable:
        return b""
    reference = next(p.function for p in exercise.parts if p.function.__name__ == function.name)
    if effort.is_slow(lambda: calling.call(reference, _named(function, 0, reference))):
        return b""
    textbook = exercise.textbook.get(function.name)
    versions = [reference]
    if isinstance(textbook, FunctionType) and textbook is not reference:
        _require_right(textbook, reference, function, parts)
        versions.append(textbook)
    steps: list[Step] = []
    for version in versions:
        steps += _record(version, reference, function, exercise.textbook.get("NAMES", {}))
    return traces.pack_steps(_distinct(steps))


def _require_right(
    textbook: FunctionType, reference: Any, function: Function, parts: list[Part]
) -> None:
    """Its values will be called right, so it must pass."""
    for part in parts:
        for case, position in enumerate(part.cases):
            named = _named(function, position, reference)
            observed = calling.observe(textbook, named, function, function.returns)
            if not part.passes(case, {name: observed[name] for name in part.comparisons}):
                code = textbook.__code__
                raise ExerciseError(
                    f"{code.co_filename}, line {code.co_firstlineno}: this version of "
                    f"{function.name} does not pass the part {part.id!r}."
                )


def _named(function: Function, position: int, reference: Any) -> dict[str, Any]:
    case = function.cases[position]
    given = dict(zip(function.parameters, case.arguments, strict=False))
    return defaults(reference) | given | case.sizes


def _record(
    version: Any, reference: Any, function: Function, names: dict[str, str]
) -> Iterator[Step]:
    """A step for each expression that works something out, also in the version's helpers."""
    tracer = Tracer(_sources(version))
    recorded: list[Trace] = []
    for position, case in enumerate(function.cases):
        recorded.append({})
        if traces.is_small(case.arguments):
            with contextlib.suppress(TooLong), tracer.recording() as recorded[-1]:
                calling.call(version, _named(function, position, reference))
    for position, expression in enumerate(tracer.expressions):
        if expression.role not in ("literal", "variable"):
            name = str(names.get(expression.variable, "")) if expression.is_whole else ""
            yield Step(name, [_kept(trace.get(position)) for trace in recorded])


def _distinct(steps: list[Step]) -> list[Step]:
    """Each value once, in an order that says nothing about the code."""
    names: dict[tuple[Recorded | None, ...], str] = {}
    for step in steps:
        values = tuple(step.values)
        if any(values):
            names[values] = names.get(values) or step.name
    kept = [Step(name, list(values)) for values, name in names.items()][:MAX_STEPS]
    return sorted(kept, key=lambda step: b"".join(v.data for v in step.values if v))


def _kept(value: Recorded | None) -> Recorded | None:
    return value if value and 0 < value.size <= MAX_STEP else None


def _sources(function: FunctionType) -> list[Source]:
    """The function, and those of the same file that it may call."""
    function = inspect.unwrap(function)
    filename = function.__code__.co_filename
    linecache.checkcache(filename)
    text = "".join(linecache.getlines(filename))
    nodes = {node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}
    sources = []
    reached = [function.__name__]
    for name in reached:
        current = function.__globals__.get(name)
        if name not in nodes or not isinstance(current, FunctionType):  # a cache, for example
            continue
        if current.__code__.co_filename == filename:
            sources.append(Source(current, nodes[name], [], lambda line: Place(filename, line)))
            used = [node.id for node in ast.walk(nodes[name]) if isinstance(node, ast.Name)]
            reached += [other for other in dict.fromkeys(used) if other not in reached]
    return sources
