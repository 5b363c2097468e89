"""What the source of a reference function says about it."""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from grader.worker.loading import names

Function = Callable[..., Any]


@cache
def parameters(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)


def returned(function: Function) -> list[str]:
    """The names in the last line, `return J, grad`. A single value is called "result"."""
    last = _definition(function).body[-1]
    if not isinstance(last, ast.Return) or not isinstance(last.value, ast.Tuple):
        return ["result"]
    values = enumerate(last.value.elts, 1)
    return [value.id if isinstance(value, ast.Name) else f"value {n}" for n, value in values]


def has_loop(function: Function) -> bool:
    return names.scan([_definition(function)]).loops


@cache
def _definition(function: Function) -> ast.FunctionDef:
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        raise ValueError(f"{function!r} must be a function that the solution defines with def")
    linecache.checkcache(function.__code__.co_filename)
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    return node
