"""Runs the planned statements of a submission's modules, and answers their imports."""

import __future__

import ast
import builtins
import functools
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.languages.python.loading import stand_ins
from grader.languages.python.loading.module import Module
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Running
from grader.languages.python.worker.tracebacks import Locator
from grader.model.calls import Problem

MAX_SKIPPED = 5  # failed statements that a report lists


class Runner:
    """A statement that fails costs only the names that it binds.

    `graded` are the names of the graded functions. `skip` has the statements that ended an earlier
    worker, by their ids.
    """

    def __init__(
        self, project: Project, plan: Plan, graded: set[str], skip: Mapping[str, Problem]
    ) -> None:
        self.locator = Locator()
        self.modules: dict[Module, types.ModuleType] = {}  # those that have been run
        self.broken: dict[str, Problem] = {}  # names whose definition failed
        self.skipped: list[Problem] = []  # failed statements other than a plain `def`
        self.announce: Callable[[Running], None] | None = None  # told before code runs
        self._project = project
        self._plan = plan
        self._graded = graded
        self._skip = skip

    def run(self, module: Module) -> types.ModuleType:
        """The module as a Python object. Its statements are run the first time."""
        if module in self.modules:
            return self.modules[module]
        running = types.ModuleType(f"submission_{len(self.modules)}")
        running.__file__ = module.file
        self.modules[module] = running
        sys.modules[running.__name__] = running  # dataclasses and pickle look for it there

        own_import = {"__import__": functools.partial(self._import, module)}
        vars(running)["__builtins__"] = vars(builtins) | stand_ins.BUILTINS | own_import
        for position in sorted(self._plan.statements[module]):
            self._run_statement(module.statements[position], vars(running))
        return running

    def _run_statement(self, statement: Statement, namespace: dict[str, Any]) -> None:
        self.locator.cells[statement.cell.filename] = statement.cell
        earlier = {name: namespace.get(name) for name in statement.binds & self._graded}
        problem = self._skip.get(statement.id) or self._execute(statement, namespace)
        if problem:
            self._record_failure(statement, problem, namespace)
            return
        for name, function in earlier.items():
            # `predict = predict(theta, X)` must not take the graded function away.
            if callable(function) and not callable(namespace.get(name)):
                namespace[name] = function

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> Problem | None:
        if statement.error:
            return self.locator.explain(statement.error)
        if self.announce and (not statement.is_plain_def or statement.uses.calls):
            place = statement.cell.place(statement.line)
            self.announce(Running(statement.id, place, importing=bool(statement.uses.imports)))
        tree = ast.Module([statement.node], [])
        lazy_hints = __future__.annotations.compiler_flag  # so a type hint needs no import
        try:
            code = compile(tree, statement.cell.filename, "exec", lazy_hints, dont_inherit=True)
            exec(code, namespace)
        except BaseException as error:
            return self.locator.explain(error)
        return None

    def _record_failure(
        self, statement: Statement, problem: Problem, namespace: dict[str, Any]
    ) -> None:
        # If it failed for want of a name that an earlier failure left unset, that is the cause.
        cause = self.broken.get(problem.name, problem)
        for name in statement.binds:
            if isinstance(statement.node, ast.FunctionDef):
                namespace.pop(name, None)  # or an earlier definition would be graded in its place
            self.broken.setdefault(name, cause)
        if not statement.is_plain_def and len(self.skipped) < MAX_SKIPPED:
            self.skipped.append(problem)

    def _import(
        self,
        importer: Module,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """`__import__` as student code sees it: the submission's own files come first."""
        taken = fromlist or ()
        # As in Python, `import a.b` gives `a`, and `from a.b import c` gives `a.b`.
        result = name if taken else name.partition(".")[0]
        if name.partition(".")[0] == "IPython":
            return stand_ins.IPythonModule(result)
        if self._is_own(name, importer, taken):
            return self._own_module(result, importer, taken)
        return builtins.__import__(name, globals, locals, taken, 0)

    def _is_own(self, dotted: str, importer: Module, taken: Sequence[str] = ()) -> bool:
        return bool(self._project.find(dotted, importer, taken)) or self._project.is_package(dotted)

    def _own_module(
        self, dotted: str, importer: Module, taken: Sequence[str] = ()
    ) -> types.ModuleType:
        """A file or a folder of the submission. What lies in a folder is run on first use."""
        module = self._project.find(dotted, importer, taken)
        found = self.run(module) if module else types.ModuleType(dotted)

        def child(name: str) -> types.ModuleType:
            inner = f"{dotted}.{name}".lstrip(".")
            if self._is_own(inner, importer):
                return self._own_module(inner, importer)
            raise AttributeError(f"module {dotted!r} has no attribute {name!r}", name=name)

        vars(found).setdefault("__getattr__", child)
        return found
