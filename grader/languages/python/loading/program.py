"""Runs the planned statements of a submission, and hands over its functions."""

import __future__

import ast
import builtins
import numbers
import re
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from grader.languages.python import libraries, placeholders
from grader.languages.python.loading import choose
from grader.languages.python.loading.module import Module, Project
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Load, Running
from grader.languages.python.worker.tracebacks import Locator
from grader.model.calls import MAX_TEXT, Place, Problem
from grader.model.definitions import Found, Loaded, Wanted

_MATRIX_CLASS = re.compile(r"(?:\.mat|\.matrix|\.asmatrix|= *mat|= *matrix)\(")


class Program:
    def __init__(self, load: Load) -> None:
        """Parse and plan. No student code runs yet."""
        warnings.simplefilter("ignore")
        self.locator = Locator()
        self.functions: dict[str, Callable[..., Any]] = {}
        self._skip = load.skip
        self._graded = {each.name for each in load.wanted if each.file is None}
        self._project = Project(load.files, load.support)
        self._chosen = choose.choose(self._project, load.exercise, load.wanted)
        self._plan = Plan(self._project, [(d.module, d.name) for d in self._chosen.values()])
        self._running: dict[Module, types.ModuleType] = {}
        self._loaded = Loaded(unreadable=self._project.unreadable[:20])
        self.libraries = libraries.mentioned(self._plan.words)

    def run(self, announce: Callable[[Running], None]) -> Loaded:
        self._announce = announce
        for wanted, definition in self._chosen.items():
            if callable(function := self.namespace(wanted).get(definition.name)):
                self.functions[wanted] = function
                self._loaded.broken.pop(definition.name, None)
        for wanted, definition in self._chosen.items():
            if wanted in self.functions or definition.name in self._loaded.broken:
                self._loaded.found[wanted] = self._describe(wanted, definition)
        self._announce = lambda _: None  # an import inside a function is part of that call
        self._loaded.others = list(islice(choose.other_functions(self._project, self._chosen), 200))
        texts = [cell.text for module in self._project.modules for cell in module.cells]
        self._loaded.uses_matrix_class = any(map(_MATRIX_CLASS.search, texts))
        return self._loaded

    def namespace(self, wanted: str) -> dict[str, Any]:
        return vars(self._import(self._chosen[wanted].module))

    def own_functions(self, wanted: str) -> list[tuple[types.FunctionType, Statement]]:
        """A wanted function and its ungraded helpers, each with the statement that defines it."""
        graded = self._graded - {wanted}
        others = [function for name, function in self.functions.items() if name in graded]
        defined = {(s.cell.filename, s.line): s for m in self._running for s in m.statements}
        return [
            (function, defined[start])
            for function in self._reached(self.functions[wanted])
            if isinstance(function, types.FunctionType) and function not in others
            if (start := (function.__code__.co_filename, function.__code__.co_firstlineno))
            in defined
        ]

    def _import(self, module: Module) -> types.ModuleType:
        if module not in self._running:
            name = f"submission_{len(self._running)}"
            running = self._running[module] = sys.modules[name] = types.ModuleType(name)
            running.__file__ = module.file
            hook = {"__import__": lambda *args, **kw: self._import_hook(module, *args, **kw)}
            vars(running)["__builtins__"] = vars(builtins) | hook
            self.locator.cells.update({cell.filename: cell for cell in module.cells})
            for position in sorted(self._plan.statements[module]):
                self._execute(module.statements[position], vars(running))
        return self._running[module]

    def _import_hook(
        self,
        importer: Module,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """`import` as student code sees it: the submission's own files come first."""
        if not self._project.find(name, importer) and not self._project.is_package(name):
            return builtins.__import__(name, globals, locals, fromlist or (), 0)
        return self._local(name if fromlist else name.partition(".")[0], importer)

    def _local(self, dotted: str, importer: Module) -> types.ModuleType:
        module = self._project.find(dotted, importer)
        found = self._import(module) if module else types.ModuleType(dotted)

        def child(name: str) -> types.ModuleType:
            inner = f"{dotted}.{name}".lstrip(".")
            if self._project.find(inner, importer) or self._project.is_package(inner):
                return self._local(inner, importer)
            raise AttributeError(f"module {dotted!r} has no attribute {name!r}", name=name)

        vars(found).setdefault("__getattr__", child)
        return found

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        graded = [d.name for d in self._chosen.values() if d.name in statement.binds]
        functions = {name: namespace[name] for name in graded if callable(namespace.get(name))}
        problem = self._skip.get(statement.id) or self._attempt(statement, namespace)
        if problem is None:
            namespace.update({n: f for n, f in functions.items() if not callable(namespace.get(n))})
            return
        cause = self._loaded.broken.get(problem.name, problem)
        for name in statement.binds:
            if isinstance(statement.node, ast.FunctionDef):
                namespace.pop(name, None)
            self._loaded.broken.setdefault(name, cause)
        if not statement.is_plain_def and len(self._loaded.skipped) < 5:
            self._loaded.skipped.append(problem)

    def _attempt(self, statement: Statement, namespace: dict[str, Any]) -> Problem | None:
        if statement.error:
            return self.locator.explain(statement.error)
        if not statement.is_plain_def or statement.uses.calls:
            place = statement.cell.place(statement.line)
            self._announce(Running(statement.id, place, bool(statement.uses.imports)))
        try:
            tree = ast.Module([statement.node], [])
            lazy = __future__.annotations.compiler_flag  # a type hint needs no import
            exec(compile(tree, statement.cell.filename, "exec", lazy, True), namespace)
        except BaseException as error:
            return self.locator.explain(error)
        return None

    def _describe(self, wanted: str, definition: choose.Definition) -> Found:
        statement, namespace = definition.statement, self.namespace(wanted)
        reached = list(self._reached(self.functions.get(wanted)))
        read = set().union(*(u.later_reads for u in definition.module.reachable({definition.name})))
        return Found(
            definition.name,
            statement.cell.place(statement.line),
            [p.arg for p in getattr(getattr(statement.node, "args", None), "args", [])],
            calls=[n for n, f in self.functions.items() if n != wanted and f in reached],
            variables=sorted(
                name for name in read if isinstance(namespace.get(name), numbers.Real | np.ndarray)
            ),
            loops=statement.uses.loops,
            idle=placeholders.is_idle(statement.node),
            untouched=placeholders.only_raises(statement.node),
            replaced=self._replacement(wanted, definition),
            choice=definition.choice[:MAX_TEXT],
            rivals=[Wanted(d.name, 0, d.module.file) for d in definition.rivals[:5]],
        )

    def _replacement(self, wanted: str, definition: choose.Definition) -> Place | None:
        code = getattr(self.functions.get(wanted), "__code__", None)
        if wanted not in self.functions or (code and code.co_filename in self.locator.cells):
            return None
        statement = definition.import_after()
        return statement.cell.place(statement.line) if statement else None

    def _reached(self, function: object) -> Iterator[object]:
        """Every function that this one names, directly or through the student's other functions."""
        pending, seen = [function], set()
        while pending:
            current = pending.pop()
            if id(current) in seen or not callable(current):
                continue
            seen.add(id(current))
            yield current
            if isinstance(current, types.FunctionType):
                if current.__code__.co_filename not in self.locator.cells:
                    continue
                used = sorted(set(_names(current.__code__)))
                own = [v for n in used if (v := current.__globals__.get(n)) is not None]
                modules = [m for m in self._running.values() if any(m is v for v in own)]
                pending += own + [vars(m).get(name) for m in modules for name in used]


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)
