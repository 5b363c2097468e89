"""Turns an author's scenario, or function of properties, into source that a worker can run."""

import ast
import builtins
import copy
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.authoring import reference
from grader.languages.python.loading import names


def source_of(function: Callable[..., Any], solution: Path) -> tuple[str, list[str]]:
    """The function with the imports that it needs, and the solution's names that it uses.

    In the source, those names stand alone: `layers.forward` has become `forward`.
    """
    node = copy.deepcopy(reference.definition(function))
    if node.decorator_list or function.__closure__:
        raise ValueError(f"{node.name} must be a plain function at the top level of its file")
    node.returns = None
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None

    uses = names.scan([node])
    imports = []
    renamer = _Renamer()
    for name in sorted((uses.reads | uses.later_reads) - {names.RANDOM, names.ANY}):
        if name not in function.__globals__ and hasattr(builtins, name):
            continue
        value = function.__globals__.get(name)
        if _file_of(value) != solution:
            imports += _imports_of(name, function, solution.parent)
        elif inspect.ismodule(value):
            renamer.modules.add(name)
        else:
            renamer.members[name] = getattr(value, "__name__", name)

    own = {node.name, *reference.parameters(function), *names.scan(node.body).binds}
    renamer.visit(node)
    for name in own.intersection(renamer.used):
        raise ValueError(f"{node.name} uses the solution's {name}, so it cannot define {name}")
    pieces = ["\n".join(imports), ast.unparse(node)]
    return "\n\n".join(filter(None, pieces)), renamer.used


class _Renamer(ast.NodeTransformer):
    """Writes each of the solution's functions and classes by its own name."""

    def __init__(self) -> None:
        self.modules: set[str] = set()  # names for the solution itself
        self.members: dict[str, str] = {}  # names that were imported from it
        self.used: list[str] = []

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.modules:
            return self._use(node.attr)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.modules:
            raise ValueError(f"use the solution's names one by one, as in {node.id}.function(...)")
        return self._use(self.members[node.id]) if node.id in self.members else node

    def _use(self, name: str) -> ast.Name:
        if name not in self.used:
            self.used.append(name)
        return ast.Name(name, ast.Load())


def _file_of(value: Any) -> Path | None:
    file = getattr(inspect.getmodule(value), "__file__", None)
    return Path(file) if file else None


def _imports_of(name: str, function: Callable[..., Any], folder: Path) -> list[str]:
    """The lines of the function's file that import this name from a library."""
    lines = []
    for node in ast.parse(Path(function.__code__.co_filename).read_bytes()).body:
        if not isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "level", None):
            continue
        for alias in node.names:
            library = (getattr(node, "module", None) or alias.name).partition(".")[0]
            is_library = library != "grader" and not (folder / f"{library}.py").is_file()
            if is_library and (alias.asname or alias.name.partition(".")[0]) == name:
                single = copy.copy(node)
                single.names = [alias]
                lines.append(ast.unparse(single))
    if not lines:
        raise ValueError(
            f"{function.__name__} is sent to the student's machine, where there is no {name}. It "
            "may use its arguments, libraries and the solution's functions and classes"
        )
    return lines
