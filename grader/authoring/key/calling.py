"""Calls an author's functions as a worker calls a student's."""

import contextlib
import inspect
import io
import random
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.authoring import reference
from grader.errors import ExerciseError
from grader.languages.python.worker import figure
from grader.languages.python.worker.call import reseed
from grader.languages.python.worker.tracebacks import class_names
from grader.model import values
from grader.model.key import Function, Observed
from grader.model.kinds import Drawing, Opaque


@contextlib.contextmanager
def leaving_no_trace() -> Iterator[None]:
    """Hide warnings and printing, and put the caller's random generators back as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def call(version: Callable[..., Any], available: Mapping[str, Any]) -> Any:
    """The result as plain data. The function gets fresh copies of the arguments that it names."""
    return _call_with(version, _arguments(version, available))


def observe(
    version: Callable[..., Any],
    available: Mapping[str, Any],
    function: Function,
    names: list[str],
    properties: Callable[..., Any] | None = None,
) -> Observed:
    """Call the reference or another version of `function`, which gives these observations.

    It returns those of them that are returned values. If one is a property, it returns all that
    the function does.
    """
    wanted = [seen for seen in function.observations if seen.name in names]
    if [seen.source for seen in wanted] == ["figure"]:
        return {names[0]: drawn_by(version, available)}
    arguments = _arguments(version, available)
    try:
        result = _call_with(version, arguments)
    except Exception as error:
        raised = function.raised(class_names(error))
        if not raised:
            raise
        return dict.fromkeys(names, raised)

    has_properties = any(seen.source == "property" for seen in wanted)
    returned = [name for name in function.returns if name in names or has_properties]
    observed = _named(result, returned, version)
    for seen in function.observations:
        if seen.source == "argument":
            after = arguments.get(seen.parameter, available.get(seen.parameter))
            observed[seen.name] = values.to_plain(after)
    if has_properties:
        assert properties and function.properties
        found = call(properties, {**available, **observed})
        observed |= _named(found, function.properties.gives, properties)
    return {name: observed[name] for name in names}


def _arguments(version: Callable[..., Any], available: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {}
    for name in reference.parameters(version):
        if name in available and not isinstance(available[name], Opaque):  # else it has a default
            arguments[name] = values.from_plain(available[name])
    return arguments


def _call_with(version: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    reseed()
    return values.to_plain(version(**arguments))


def _named(result: Any, names: list[str], version: Callable[..., Any]) -> Observed:
    if len(names) <= 1:
        return dict.fromkeys(names, result)
    if not isinstance(result, tuple | list | np.ndarray) or len(result) != len(names):
        code = inspect.unwrap(version).__code__
        where = f"{code.co_filename}, line {code.co_firstlineno}"
        raise ExerciseError(f"{where}: this must return {', '.join(names)}.")
    return dict(zip(names, result, strict=True))


def as_arguments(arguments: tuple[Any, ...], receiver: str) -> list[Any]:
    """Arguments as plain data. One that would not arrive as what it is, is refused."""
    stored = values.to_plain(list(arguments), exact=True)
    for value in values.inside(stored):
        if isinstance(value, Opaque):
            raise ExerciseError(
                f"{receiver} is given {value!r}, which is not data. Pass a function, a generator "
                'or any other object as text, as in Code("lambda x: x**2").'
            )
    return list(stored)


def drawn_by(version: Callable[..., Any], available: Mapping[str, Any]) -> Drawing:
    """What a version of a plotting function draws."""
    from matplotlib import pyplot

    with pyplot.ioff():
        canvas = pyplot.figure()  # leave the current figure of a notebook alone
        try:
            return figure.drawn_by(call, [version, available])
        finally:
            pyplot.close(canvas)
