"""Calls an author's functions as a worker calls a student's."""

import contextlib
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
    arguments = {}
    for name in reference.parameters(version):
        if name in available:
            arguments[name] = values.from_plain(available[name])
    reseed()
    return values.to_plain(version(**arguments))


def observe(
    version: Callable[..., Any], available: Mapping[str, Any], function: Function, names: list[str]
) -> Observed:
    """Call the reference or another version of `function`, which gives these observations."""
    sources = {seen.name: seen.source for seen in function.observations}
    if [sources[name] for name in names] == ["figure"]:
        return {names[0]: _drawn_by(version, available)}
    result = call(version, available)
    if len(names) == 1:
        return {names[0]: result}
    if not isinstance(result, tuple | list | np.ndarray) or len(result) != len(names):
        where = f"{version.__code__.co_filename}, line {version.__code__.co_firstlineno}"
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


def _drawn_by(version: Callable[..., Any], available: Mapping[str, Any]) -> Drawing:
    from matplotlib import pyplot

    with pyplot.ioff():
        canvas = pyplot.figure()  # leave the current figure of a notebook alone
        try:
            return figure.drawn_by(call, [version, available])
        finally:
            pyplot.close(canvas)
