"""Functions and methods by their full names, and whether one is still as the stub has it."""

import ast
from collections.abc import Iterable
from functools import cached_property

from grader.languages.python.loading.statements import Statement


def definitions(nodes: Iterable[ast.stmt]) -> dict[str, ast.FunctionDef]:
    """The functions among these statements, and the methods of their classes, as "Class.name"."""
    found = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            is_setter = any(getattr(each, "attr", "") == "setter" for each in node.decorator_list)
            found[f"{node.name}.setter" if is_setter else node.name] = node
        elif isinstance(node, ast.ClassDef):
            for name, method in definitions(node.body).items():
                found[f"{node.name}.{name}"] = method
    return found


def first_line(node: ast.stmt) -> int:
    """Where a definition starts, with its decorators."""
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def methods_of(statement: Statement) -> dict[str, Statement]:
    """A statement for each method, if this one defines a class."""
    if not isinstance(statement.node, ast.ClassDef):
        return {}
    found = {}
    for name, node in definitions(statement.node.body).items():
        found[name] = Statement(statement.cell, first_line(node), node)
    return found


class Stub:
    """The code that an exercise gives to students. It is parsed only if it is asked for."""

    def __init__(self, files: list[str]) -> None:
        self._text = "\n".join(files)

    @cached_property
    def _definitions(self) -> dict[str, ast.FunctionDef]:
        return definitions(ast.parse(self._text).body)

    def has(self, node: ast.stmt) -> bool:
        """Whether it has this function or class with the same code. Comments do not count."""
        if isinstance(node, ast.ClassDef):
            methods = definitions(node.body).values()
            return bool(methods) and all(map(self.has, methods))
        if not isinstance(node, ast.FunctionDef) or f"def {node.name}(" not in self._text:
            return False
        body = _without_docstring(node)
        for own in self._definitions.values():
            given = _without_docstring(own)
            if own.name == node.name and len(given) == len(body) and _same(given, body):
                return True
        return False


def _without_docstring(node: ast.FunctionDef) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body


def _same(first: list[ast.stmt], second: list[ast.stmt]) -> bool:
    for one, other in zip(first, second, strict=True):
        if type(one) is not type(other) or ast.dump(one) != ast.dump(other):
            return False
    return True
