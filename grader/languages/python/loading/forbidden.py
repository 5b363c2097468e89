"""Finds loops and library calls that a part forbids, by reading the student's functions.

It finds what honest code does, under any name. Code that sets out to hide a call can do so.
"""

import ast
import builtins
import sys
import types
from collections.abc import Iterator
from typing import Any

from grader.languages.python.loading.statements import Statement
from grader.model.definitions import LOOPS, ForbiddenUse

_LOOP_NODES = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These run a Python function once for each item.
_LOOP_FUNCTIONS = ("builtins.map", "numpy.apply_along_axis", "numpy.frompyfunc", "numpy.vectorize")


def uses(
    functions: list[tuple[types.FunctionType, Statement]], forbidden: list[str]
) -> list[ForbiddenUse]:
    """The first use of each thing that is forbidden."""
    found = []
    for rule in forbidden:
        for function, statement in functions:
            line = min(_lines(rule, function, statement.node), default=None)
            if line:
                found.append(ForbiddenUse(rule, statement.cell.place(line)))
                break
    return found


def is_forbidden(value: object, rule: str) -> bool:
    """Whether an object is the one with this dotted name, or belongs to that module."""
    target = _imported(rule)
    if target is None or value is None:
        return False
    if not isinstance(target, types.ModuleType):
        return value is target
    if not callable(value):
        return False
    return f"{getattr(value, '__module__', '')}.".startswith(f"{rule}.")


def _lines(rule: str, function: types.FunctionType, definition: ast.stmt) -> Iterator[int]:
    imported = _own_imports(definition)
    local = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
    rules = _LOOP_FUNCTIONS if rule == LOOPS else (rule,)
    for node in ast.walk(definition):
        if rule == LOOPS and isinstance(node, _LOOP_NODES):
            yield node.lineno
        first, *rest = _dotted(node) or [""]
        if first in imported:
            dotted = ".".join([imported[first], *rest])
            value = _imported(dotted)
        elif first and first not in local:
            start = function.__globals__.get(first, vars(builtins).get(first))
            value = _attribute(start, rest)
            dotted = ""
            if isinstance(start, types.ModuleType) and rest:
                dotted = ".".join([start.__name__, *rest])
        else:
            continue
        for each in rules:
            if f"{dotted}.".startswith(f"{each}.") or is_forbidden(value, each):
                assert isinstance(node, ast.expr)
                yield node.lineno


def _own_imports(definition: ast.stmt) -> dict[str, str]:
    """What each name stands for that the function imports when it runs."""
    found = {}
    for node in ast.walk(definition):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                found[alias.asname or alias.name] = f"{node.module}.{alias.name}"
    return found


def _dotted(node: ast.AST) -> list[str]:
    """The names in `np.linalg.solve`, or none if the node is something else."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return [*owner, node.attr] if owner else []
    return []


def _imported(dotted: str) -> Any:
    """The object of that name, if its module is loaded. Nothing is imported to find it."""
    first, *rest = dotted.split(".")
    return sys.modules.get(dotted) or _attribute(sys.modules.get(first), rest)


def _attribute(value: Any, names: list[str]) -> Any:
    for name in names:
        value = vars(value).get(name) if _is_module(value) or isinstance(value, type) else None
    return value


def _is_module(value: object) -> bool:
    return isinstance(value, types.ModuleType)
