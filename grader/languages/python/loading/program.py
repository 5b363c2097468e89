"""A loaded submission: its graded functions, and what can be said about each."""

import ast
import numbers
import re
import types
import warnings
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from grader.languages.python import libraries, placeholders
from grader.languages.python.loading import choose, stand_ins
from grader.languages.python.loading.graph import closure
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.runner import Runner
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Load, Running
from grader.model.calls import Place
from grader.model.definitions import Found, Loaded

MAX_UNREADABLE = 20  # files that are reported
MAX_OTHER_FUNCTIONS = 200

_MATRIX_CLASS = re.compile(r"(?:\.mat|\.matrix|\.asmatrix|= *mat|= *matrix)\(")


class Program:
    """Making one parses and plans. No student code runs until `run`."""

    def __init__(self, load: Load) -> None:
        warnings.simplefilter("ignore")
        self.functions: dict[str, Callable[..., Any]] = {}  # by their wanted names
        self._graded = {each.name for each in load.wanted if each.file is None}
        self._project = Project(load.files, load.support)
        self._chosen = choose.choose(self._project, load.exercise, load.wanted)
        roots = [(definition.module, definition.name) for definition in self._chosen.values()]
        self._plan = Plan(self._project, roots)
        self._runner = Runner(self._project, self._plan, {name for _, name in roots}, load.skip)
        self.locator = self._runner.locator
        self.libraries = libraries.mentioned(self._plan.words)

    def run(self, announce: Callable[[Running], None]) -> Loaded:
        """Run what the functions depend on. `announce` is told of each statement that may hang."""
        stand_ins.prepare_libraries(self._plan.words)
        broken = self._runner.broken
        self._runner.announce = announce
        for wanted, definition in self._chosen.items():
            function = self.namespace(wanted).get(definition.name)
            if callable(function):
                self.functions[wanted] = function
                broken.pop(definition.name, None)
        self._runner.announce = None  # an import inside a function is part of that call

        found = {}
        for wanted, definition in self._chosen.items():
            if wanted in self.functions or definition.name in broken:
                found[wanted] = self._describe(wanted, definition)
        others = choose.other_functions(self._project, self._chosen)
        return Loaded(
            found=found,
            others=list(islice(others, MAX_OTHER_FUNCTIONS)),
            broken=broken,
            skipped=self._runner.skipped,
            unreadable=self._project.unreadable[:MAX_UNREADABLE],
            uses_matrix_class=any(_MATRIX_CLASS.search(m.text) for m in self._project.modules),
        )

    def namespace(self, wanted: str) -> dict[str, Any]:
        """The top-level names of the file that defines a wanted function."""
        return vars(self._runner.run(self._chosen[wanted].module))

    def own_functions(self, wanted: str) -> list[tuple[types.FunctionType, Statement]]:
        """A wanted function and its ungraded helpers, each with the statement that defines it."""
        statement_at = {}
        for module in self._runner.modules:
            for statement in module.statements:
                statement_at[statement.cell.filename, statement.line] = statement
        other_graded = [self.functions.get(name) for name in self._graded - {wanted}]

        found = []
        for function in self._reached(self.functions[wanted]):
            if isinstance(function, types.FunctionType) and function not in other_graded:
                start = (function.__code__.co_filename, function.__code__.co_firstlineno)
                if start in statement_at:
                    found.append((function, statement_at[start]))
        return found

    def _describe(self, wanted: str, definition: choose.Definition) -> Found:
        statement = definition.statement
        parameters = []
        if isinstance(statement.node, ast.FunctionDef):
            parameters = [parameter.arg for parameter in statement.node.args.args]
        reached = self._reached(self.functions[wanted]) if wanted in self.functions else []
        calls = []
        for name, function in self.functions.items():
            if name != wanted and any(function is each for each in reached):
                calls.append(name)
        return Found(
            definition.name,
            statement.cell.place(statement.line),
            parameters,
            returns=_returned_names(statement.node),
            documented=_has_docstring(statement.node),
            calls=calls,
            variables=self._variables_read(wanted, definition),
            loops=statement.uses.loops,
            idle=placeholders.is_idle(statement.node),
            untouched=placeholders.only_raises(statement.node),
            replaced=self._replacing_import(wanted, definition),
            choice=definition.choice,
            rivals=definition.rivals,
            outranked=definition.outranked,
        )

    def _variables_read(self, wanted: str, definition: choose.Definition) -> list[str]:
        """The top-level numbers and arrays that a function reads."""
        namespace = self.namespace(wanted)
        found = set()
        for uses in definition.module.reachable({definition.name}):
            for name in uses.later_reads:
                if isinstance(namespace.get(name), numbers.Real | np.ndarray):
                    found.add(name)
        return sorted(found)

    def _replacing_import(self, wanted: str, definition: choose.Definition) -> Place | None:
        """The import that put a library's function in place of the student's own, if one did."""
        if wanted not in self.functions or self._is_students(self.functions[wanted]):
            return None
        statement = definition.import_after()
        return statement.cell.place(statement.line) if statement else None

    def _is_students(self, function: object) -> bool:
        code = getattr(function, "__code__", None)
        return code is not None and code.co_filename in self.locator.cells

    def _reached(self, function: object) -> list[object]:
        """A function, and all that it names, directly or through the student's other functions."""
        by_id = {id(function): function}  # a callable object need not be hashable

        def named_ids(caller: int) -> list[int]:
            named = {id(each): each for each in self._named_by(by_id[caller])}
            by_id.update(named)
            return list(named)

        closure([id(function)], named_ids)
        return list(by_id.values())  # in the order in which they were found

    def _named_by(self, function: object) -> list[object]:
        """The callables whose names stand in a function of the student's."""
        if not isinstance(function, types.FunctionType) or not self._is_students(function):
            return []
        names = sorted(_names_in(function.__code__))
        values = [function.__globals__.get(name) for name in names]
        for module in self._runner.modules.values():
            if any(module is value for value in values):  # as in `helpers.sigmoid(z)`
                values += [vars(module).get(name) for name in names]
        return [value for value in values if callable(value)]


def _names_in(code: types.CodeType) -> set[str]:
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names |= _names_in(constant)
    return names


def _has_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and ast.get_docstring(node, clean=False) is not None


def _returned_names(node: ast.stmt) -> list[str]:
    """The names in a last line such as `return J, grad`. Any other value has an empty name."""
    last = node.body[-1] if isinstance(node, ast.FunctionDef) else None
    if isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple):
        return [getattr(value, "id", "") for value in last.value.elts]
    return []
