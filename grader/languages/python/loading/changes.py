"""Which top-level statements may change what a name holds, other than by binding it."""

import ast
from collections import defaultdict

from grader.languages.python.loading.module import Module
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.statements import Statement
from grader.model.graph import closure


class Changes:
    """Answers that question for one module. `functions` are the graded ones, which never change."""

    def __init__(self, project: Project, module: Module, functions: set[str]) -> None:
        self._project = project
        self._module = module
        self._functions = functions
        self._mutable: dict[str, bool] = {}
        self._answers: dict[str, list[int]] = {}

        # The statements that do something when they run, by position.
        self._active: dict[int, Statement] = {}
        for position, statement in enumerate(module.statements):
            if not statement.is_plain_def:
                self._active[position] = statement

        # If the top level calls nothing, what its functions would do is of no interest.
        self._relevant = list(self._active.values())
        if any(statement.uses.calls for statement in self._relevant):
            self._relevant = module.statements

        self._holds: dict[str, set[str]] = defaultdict(set)  # whose objects a name may hold
        self._held_by: dict[str, set[str]] = defaultdict(set)  # the same, the other way round
        self._read_by: dict[str, set[str]] = defaultdict(set)  # whose definitions read a name
        for statement in self._relevant:
            self._link(statement)

    def to(self, name: str) -> list[int]:
        """The positions of the statements that may change the object that `name` holds."""
        if name not in self._answers:
            self._answers[name] = self._find(name)
        return self._answers[name]

    def beyond_module(self) -> list[int]:
        """Those that set a library's options, or change another of the submission's files."""
        positions = []
        for position, statement in self._active.items():
            if statement.uses.sets_options and not statement.guarded:
                positions.append(position)
        for name in self._module.binders:
            if self._origins(name):
                positions += self.to(name)
        return positions

    def _link(self, statement: Statement) -> None:
        uses = statement.uses
        for name, others in uses.shares.items():
            if name.endswith("()") or self._is_mutable(name):
                self._holds[name] |= others
                for other in others:
                    self._held_by[other].add(name)
        for name in uses.reads | uses.later_reads:
            self._read_by[name] |= statement.binds

    def _find(self, name: str) -> list[int]:
        aliases = self._aliases(name)

        def changes_it(stores: set[str], touches: set[str]) -> bool:
            return name in stores or not aliases.isdisjoint(stores | touches)

        # Definitions of functions that change it when called, and the names that lead to those.
        definitions = set()
        functions = set()
        for statement in self._relevant:
            if changes_it(statement.uses.later_stores, statement.uses.later_touches):
                definitions.add(statement)
                functions |= statement.binds
        functions = closure(functions, self._read_by.get)

        positions = []
        for position, statement in self._active.items():
            if not self._module.counts_for(statement, name):
                continue
            uses = statement.uses
            names_one = statement in definitions or not functions.isdisjoint(uses.reads)
            if changes_it(uses.stores, uses.touches) or (uses.calls and names_one):
                positions.append(position)
        return positions

    def _aliases(self, name: str) -> set[str]:
        """The names through which the object of `name`, or a part of it, can be changed."""
        if not self._is_mutable(name):
            return set()
        parts = {part for part in closure({name}, self._holds.get) if self._is_mutable(part)}
        return closure(parts, self._held_by.get)

    def _is_mutable(self, name: str) -> bool:
        if name in self._functions:
            return False
        if name not in self._mutable:
            self._mutable[name] = self._module.is_mutable(name) or any(
                _has_state(module, taken) for module, taken in self._origins(name)
            )
        return self._mutable[name]

    def _origins(self, name: str) -> list[tuple[Module, str | None]]:
        """Where in the submission's other files an imported name comes from."""
        origins = []
        for statement in self._module.definitions(name):
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                origins += self._project.imported(statement.node, self._module)
        return origins


def _has_state(module: Module, name: str | None) -> bool:
    """Whether using this name of a module, or any if None, may change what the module holds."""
    if name is not None and module.is_mutable(name):
        return True
    used = set(module.binders) if name is None else {name}
    for each in used:
        for statement in module.definitions(each):
            if isinstance(getattr(statement.node, "value", None), ast.List | ast.Dict | ast.Set):
                return True
    for uses in module.reachable(used):
        if uses.later_stores or any(module.is_mutable(other) for other in uses.later_touches):
            return True
    return False
