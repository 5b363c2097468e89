"""Which top-level statements may change what a name holds, other than by binding it."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from grader.languages.python.loading.module import Module, Project
from grader.languages.python.loading.names import closure

Graph = dict[str, set[str]]


class Changes:
    def __init__(self, project: Project, module: Module, functions: set[str]) -> None:
        self._project, self._module, self._functions = project, module, functions
        self._active = [(n, s) for n, s in enumerate(module.statements) if not s.is_plain_def]
        self._mutable = cache(self._is_mutable)
        self.to = cache(self._find)

        # If the top level calls nothing, what its functions would do is of no interest.
        calls = any(statement.uses.calls for _, statement in self._active)
        self._known = module.statements if calls else [s for _, s in self._active]
        self._shares: Graph = defaultdict(set)
        self._holders: Graph = defaultdict(set)  # the same, the other way round
        self._readers: Graph = defaultdict(set)  # the names whose definitions read a name
        for statement in self._known:
            for name, others in statement.uses.shares.items():
                if name.endswith("()") or self._mutable(name):
                    self._shares[name] |= others
                    _link(self._holders, others, {name})
            _link(self._readers, statement.uses.reads | statement.uses.later_reads, statement.binds)

    def beyond_module(self) -> list[int]:
        """Those that set a library's options, or change another of the submission's files."""
        imported = [name for name in self._module.binders if self._sources(name)]
        options = [n for n, statement in self._active if statement.uses.sets_options]
        return options + [position for name in imported for position in self.to(name)]

    def _find(self, name: str) -> list[int]:
        objects = set(filter(self._mutable, closure({name}, self._shares)))
        handles = closure(objects, self._holders) if self._mutable(name) else set()

        def reaches(stores: set[str], touches: set[str]) -> bool:
            return name in stores or not handles.isdisjoint(stores | touches)

        lazy = {s for s in self._known if reaches(s.uses.later_stores, s.uses.later_touches)}
        callers = closure({name for statement in lazy for name in statement.binds}, self._readers)
        return [
            position
            for position, s in self._active
            if reaches(s.uses.stores, s.uses.touches)
            or (s.uses.calls and (s in lazy or not callers.isdisjoint(s.uses.reads)))
        ]

    def _is_mutable(self, name: str) -> bool:
        if name in self._functions:
            return False
        return self._module.is_mutable(name) or any(_has_state(*s) for s in self._sources(name))

    def _sources(self, name: str) -> list[tuple[Module, str | None]]:
        """Where in the submission's other files an imported name comes from."""
        nodes = [statement.node for statement in self._module.definitions(name)]
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        return [pair for node in imports for pair in self._project.imported(node, self._module)]


def _link(graph: Graph, sources: Iterable[str], targets: set[str]) -> None:
    for source in sources:
        graph[source] |= targets


def _has_state(module: Module, name: str | None) -> bool:
    """Whether using this name of a module, or any if None, may change what the module holds."""
    start = set(module.binders) if name is None else {name}
    containers = (ast.List, ast.Dict, ast.Set)
    values = [getattr(s.node, "value", None) for n in start for s in module.definitions(n)]
    return (
        any(isinstance(value, containers) for value in values)
        or (name is not None and module.is_mutable(name))
        or any(
            uses.later_stores or any(map(module.is_mutable, uses.later_touches))
            for uses in module.reachable(start)
        )
    )
