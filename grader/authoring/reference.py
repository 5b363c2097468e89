"""What the source of a reference function says about it."""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from grader.languages.python.loading import names


@cache
def parameters(function: Callable[..., Any]) -> list[str]:
    """The names of all its parameters."""
    return list(inspect.signature(function).parameters)


def positional(function: Callable[..., Any]) -> list[str]:
    """The parameters that a case can fill by position."""
    return inspect.getfullargspec(inspect.unwrap(function)).args


def keyword_only(function: Callable[..., Any]) -> list[str]:
    """The parameters that a case can fill only by name."""
    return inspect.getfullargspec(inspect.unwrap(function)).kwonlyargs


def file_of(function: Callable[..., Any]) -> Path:
    """Where a function is written, whatever decorators it has."""
    return Path(inspect.unwrap(function).__code__.co_filename)


@cache
def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """The default values, by parameter."""
    every = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in every if p.default is not p.empty}


def returned(function: Callable[..., Any]) -> list[str]:
    """The names in the last `return J, grad`. A single value is called "result"."""
    returns = [node.value for node in _own(definition(function)) if isinstance(node, ast.Return)]
    if not returns or not isinstance(returns[-1], ast.Tuple):
        return ["result"]
    count = len(returns[-1].elts)
    rows = [v.elts for v in reversed(returns) if isinstance(v, ast.Tuple) and len(v.elts) == count]
    labels: list[str] = []
    for position, column in enumerate(zip(*rows, strict=True), 1):
        given = [node.id for node in column if isinstance(node, ast.Name) and node.id not in labels]
        # Of `return x, steps` and `return x, max_steps`, the one that is computed names it better.
        computed = [name for name in given if name not in parameters(function)]
        choices = computed or given or [f"value {position}"]
        labels.append(choices[0])
    return labels


def returns_something(function: Callable[..., Any]) -> bool:
    """Whether it has a `return` with a value."""
    return any(isinstance(node, ast.Return) and node.value for node in _own(definition(function)))


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """What is inside a function, in order, but not inside its inner functions."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef):
            yield child
            yield from _own(child)


def has_loop(function: Callable[..., Any]) -> bool:
    """Whether it has a loop or a comprehension."""
    return names.scan([definition(function)]).loops


@cache
def definition(function: Callable[..., Any]) -> ast.FunctionDef:
    """The function's syntax tree. It is shared, so do not change it."""
    function = inspect.unwrap(function)
    if inspect.isclass(function) or "." in getattr(function, "__qualname__", "").split(">.")[-1]:
        raise ValueError(
            f"{function.__qualname__} cannot be called on its own. Give the part a scenario: a "
            "function in exercise.py that makes the object, calls its methods and returns values"
        )
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        raise ValueError(f"{function!r} must be a function that is defined with def")
    linecache.checkcache(function.__code__.co_filename)
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    return node
