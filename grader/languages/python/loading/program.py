"""A loaded submission: its graded functions, and what can be said about each."""

import ast
import inspect
import numbers
import re
import types
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from grader.languages.python import libraries, placeholders
from grader.languages.python.loading import choose, forbidden, methods, reach, scenarios, stand_ins
from grader.languages.python.loading.dependencies import Dependencies
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.runner import Runner
from grader.languages.python.loading.statements import Statement
from grader.languages.python.loading.unchanged import Unchanged
from grader.languages.python.messages import Digests, Load, Running
from grader.model.calls import Place
from grader.model.definitions import ForbiddenUse, Found, Loaded, Scenario

MAX_UNREADABLE = 20  # files that are reported
MAX_OTHER_FUNCTIONS = 200

_MATRIX_CLASS = re.compile(r"(?:\.mat|\.matrix|\.asmatrix|= *mat|= *matrix)\(")


class Program:
    """Making one parses and plans. No student code runs until `run`."""

    def __init__(self, load: Load, project: Project) -> None:
        self.functions: dict[str, Callable[..., Any]] = {}  # by their wanted names
        self._wanted = {each.name: each for each in load.wanted}
        self._graded = {each.name for each in load.wanted if each.file is None}
        # What each wanted name is about: its function, or a scenario's main function or method.
        self._subjects: dict[str, object] = {}
        self._project = project
        self._chosen = choose.choose(self._project, load.exercise, scenarios.to_define(load.wanted))
        roots = [(definition.module, definition.name) for definition in self._chosen.values()]
        self._plan = Plan(self._project, roots)
        self._dependencies = Dependencies(self._project, self._plan)
        self._runner = Runner(self._project, self._plan, {name for _, name in roots}, load.skip)
        self.locator = self._runner.locator
        self._authors_words = scenarios.words(load.wanted)
        self._authors_words.update(set(load.support.packages).intersection(libraries.HEAVY))
        self.libraries = libraries.mentioned(self._plan.words | self._authors_words)

    def leave_out_known(self, load: Load) -> Digests:
        """Spare the slow imports that only the functions with earlier replies need."""
        known = Unchanged(load, self._plan, self._dependencies, self._chosen)
        self.libraries = known.spare_libraries(set(self.libraries), self._authors_words)
        return known.digests

    def run(self, announce: Callable[[Running], None]) -> Loaded:
        """Run what the functions depend on. `announce` is told of each statement that may hang."""
        stand_ins.prepare_libraries(self._plan.words)
        broken = self._runner.broken
        self._runner.announce = announce
        defined = {}
        for name, definition in self._chosen.items():
            function = vars(self._runner.run(definition.module)).get(definition.name)
            if callable(function):
                defined[name] = function
                broken.pop(definition.name, None)
        self._runner.announce = None  # an import inside a function is part of that call

        for name, each in self._wanted.items():
            if not each.scenario and name in defined:
                self.functions[name] = self._subjects[name] = defined[name]
            elif each.scenario and defined.keys() >= set(each.scenario.uses):
                self.functions[name] = scenarios.bound(name, each.scenario, defined)
                self._subjects[name] = _member(defined, each.scenario.about[-1])
        found = {}
        for name, each in self._wanted.items():
            needed = each.scenario.uses if each.scenario else [name]
            failed = [self._chosen.get(used) for used in needed if used not in defined]
            if not all(definition and definition.name in broken for definition in failed):
                continue
            if not each.scenario:
                found[name] = self._describe(name, self._chosen[name])
                continue
            found[name] = self._describe_scenario(name, each.scenario, defined)
            for definition in filter(None, failed):
                broken.setdefault(found[name].name, broken[definition.name])
        others = choose.other_functions(self._project)
        return Loaded(
            found=found,
            others=list(islice(others, MAX_OTHER_FUNCTIONS)),
            broken=broken,
            skipped=self._runner.skipped,
            unreadable=self._project.unreadable[:MAX_UNREADABLE],
            uses_matrix_class=any(_MATRIX_CLASS.search(m.text) for m in self._project.modules),
            is_stateless=self._dependencies.is_stateless,
        )

    def namespace(self, wanted: str) -> dict[str, Any]:
        """The top-level names of the file that defines a wanted function."""
        return vars(self._runner.run(self._definition(wanted).module))

    def own_functions(self, wanted: str) -> list[tuple[types.FunctionType, Statement]]:
        """A wanted function and its ungraded helpers, each with the statement that defines it.

        A helper that is still as the exercise supplied it holds no mistake, and is left out.
        """
        others = [self._subjects.get(name) for name in self._graded - {wanted}]
        own = self._subjects[wanted]
        found = []
        for function, statement in self._with_statements(self._reached(wanted)):
            if function is own or not (function in others or self._is_supplied(statement)):
                found.append((function, statement))
        return found

    def replace(self, function: object, stand_in: object) -> None:
        """Make the student's code, and the scenarios, call something else by a function's name."""
        namespaces = [vars(module) for module in self._runner.modules.values()]
        for each in filter(scenarios.is_scenario, self.functions.values()):
            namespaces.append(each.__globals__)
        for namespace in namespaces:
            for name, value in namespace.items():
                if value is function:
                    namespace[name] = stand_in

    def _definition(self, wanted: str) -> choose.Definition:
        """For a scenario, that of its main function or class."""
        scenario = self._wanted[wanted].scenario
        if not scenario:
            return self._chosen[wanted]
        main = scenario.about[-1].partition(".")[0]
        return self._chosen[main if main in scenario.uses else scenario.uses[-1]]

    def _with_statements(
        self, functions: list[object]
    ) -> list[tuple[types.FunctionType, Statement]]:
        """Those that a statement of the submission defines, at its top level or in a class."""
        statement_at = {}
        for module in self._runner.modules:
            for statement in module.statements:
                for each in [statement, *methods.methods_of(statement).values()]:
                    statement_at[each.cell.filename, each.line] = each
        found = []
        for function in functions:
            if isinstance(function, types.FunctionType):
                start = (function.__code__.co_filename, function.__code__.co_firstlineno)
                if start in statement_at:
                    found.append((function, statement_at[start]))
        return found

    def _describe_scenario(self, wanted: str, scenario: Scenario, defined: dict[str, Any]) -> Found:
        """It goes by the name of its main function or method, and is begun once any of them is."""
        found = self._describe(wanted, self._definition(wanted))
        found.name, found.parameters = scenario.about[-1], []
        found.rivals, found.outranked = [], []  # one definition alone cannot run the scenario
        pieces = self._with_statements([_member(defined, name) for name in scenario.about])
        statements = [statement for _, statement in pieces]
        if statements:
            found.place = statements[-1].cell.place(statements[-1].node.lineno)
        found.untouched = bool(statements) and all(map(self._is_stub, statements))
        found.idle = bool(statements) and all(placeholders.is_idle(s.node) for s in statements)
        return found

    def _is_stub(self, statement: Statement) -> bool:
        if "NotImplementedError" not in statement.cell.text:  # spares parsing the stub
            return False
        return placeholders.only_raises(statement.node) or self._project.stub.has(statement.node)

    def _is_supplied(self, statement: Statement) -> bool:
        node = statement.node
        return self._project.stub.has(node) and not placeholders.only_raises(node)

    def _forbidden_uses(self, wanted: str, place: Place) -> list[ForbiddenUse]:
        rules = self._wanted[wanted].forbidden
        if not rules or wanted not in self.functions:
            return []
        written = []
        for function, statement in self._with_statements(self._reached(wanted)):
            if not self._project.stub.has(statement.node):  # supplied code may do as it likes
                written.append((function, statement))
        subject = self._subjects[wanted]  # as in `solve = np.linalg.solve`
        itself = [ForbiddenUse(r, place) for r in rules if forbidden.is_forbidden(subject, r)]
        return itself or forbidden.uses(written, rules)

    def _describe(self, wanted: str, definition: choose.Definition) -> Found:
        statement = definition.statement
        parameters = []
        if isinstance(statement.node, ast.FunctionDef):
            parameters = [parameter.arg for parameter in statement.node.args.args]
        reached = self._reached(wanted) if wanted in self.functions else []
        calls = []
        for name, subject in self._subjects.items():
            if name != wanted and any(subject is each for each in reached):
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
            untouched=self._is_stub(statement),
            replaced=self._replacing_import(wanted, definition),
            choice=definition.choice,
            rivals=definition.rivals,
            outranked=definition.outranked,
            forbidden=self._forbidden_uses(wanted, statement.cell.place(statement.line)),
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
        """True for a scenario too: what it calls is the student's."""
        code = getattr(function, "__code__", None)
        is_written = code is not None and code.co_filename in self.locator.cells
        return is_written or scenarios.is_scenario(function)

    def _reached(self, wanted: str) -> list[object]:
        """A wanted function, and all that it names, directly or through the student's others."""
        modules = list(self._runner.modules.values())
        scenario = self._wanted[wanted].scenario
        called = [name.partition(".")[2] for name in scenario.about] if scenario else []
        return reach.reached(self.functions[wanted], self._is_students, modules, called)


def _member(defined: dict[str, Any], name: str) -> object:
    """The function or the method with this full name, if there is one."""
    owner, _, method = name.partition(".")
    if not method:
        return defined.get(owner)
    return reach.function_of(inspect.getattr_static(defined.get(owner), method, None))


def _has_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and ast.get_docstring(node, clean=False) is not None


def _returned_names(node: ast.stmt) -> list[str]:
    """The names in a last line such as `return J, grad`. Any other value has an empty name."""
    last = node.body[-1] if isinstance(node, ast.FunctionDef) else None
    if isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple):
        return [getattr(value, "id", "") for value in last.value.elts]
    return []
