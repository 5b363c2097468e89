"""Which top-level statements the graded functions depend on. When in doubt, a statement runs."""

import ast
from collections import defaultdict
from functools import cache

from grader.languages.python.loading.changes import Changes
from grader.languages.python.loading.module import Module, Project
from grader.languages.python.loading.names import ANY, RANDOM
from grader.languages.python.loading.statements import Statement


class Plan:
    def __init__(self, project: Project, roots: list[tuple[Module, str]]) -> None:
        self.statements: dict[Module, set[int]] = defaultdict(set)
        self.words: set[str] = set()  # every attribute and imported name in what will run
        self._project = project
        self._functions = {name for _, name in roots}
        self._opened: set[Module] = set()  # imported whole, so any attribute may be meant
        self._seen: set[tuple[Module, str, int]] = set()
        self._changes = cache(lambda module: Changes(project, module, self._functions))
        self._pending = [(module, name, len(module.statements)) for module, name in roots]
        while self._pending:
            while self._pending:
                self._trace(*self._pending.pop())
            for module in self._opened:
                for word in self.words & module.binders.keys():
                    self._need(module, word)

    def _need(self, module: Module, name: str, before: int | None = None) -> None:
        request = (module, name, len(module.statements) if before is None else before)
        if request not in self._seen:
            self._seen.add(request)
            self._pending.append(request)

    def _trace(self, module: Module, name: str, before: int) -> None:
        """Include whatever gives `name` the value that it has just before a position."""
        if name == ANY:
            for other in module.binders.keys() - {ANY}:
                self._need(module, other, before)
        changing = self._changes(module).to
        binders = module.binders.get(name, [])
        positions = {*binders, *module.binders.get(ANY, []), *changing(name), *changing(ANY)}
        for position in sorted((p for p in positions if p < before), reverse=True):
            statement = module.statements[position]
            if ANY in statement.binds and not self._star_gives(module, statement, name):
                continue
            self._include(module, position)
            if position in binders and _replaces(statement, name in self._functions):
                break

    def _star_gives(self, module: Module, statement: Statement, name: str) -> bool:
        own = [m for i in statement.uses.imports for m, _ in self._project.imported(i, module)]
        givers = [m for m in own if name in m.binders or ANY in m.binders]
        for giver in givers:
            self._need(giver, name)
        return bool(givers) or not own or name in statement.binds

    def _include(self, module: Module, position: int) -> None:
        if position in self.statements[module]:
            return
        first = not self.statements[module]
        self.statements[module].add(position)
        if first:
            for always in self._changes(module).beyond_module():
                self._include(module, always)
        uses = module.statements[position].uses
        self.words |= uses.words
        called = module.reachable(uses.reads) if uses.calls else []
        for name in uses.reads.union(*(inner.later_reads for inner in called)):
            self._need(module, name, position)
        for name in uses.later_reads:
            if name != RANDOM:  # every call starts from a seed of its own
                self._need(module, name)
            if uses.calls:
                self._need(module, name, position)
        for node in uses.imports:
            for alias in node.names:
                self.words.update(f"{getattr(node, 'module', '')}.{alias.name}".split("."))
            for source, taken in self._project.imported(node, module):
                if taken is None:
                    self._opened.add(source)
                elif taken != ANY:
                    self._need(source, taken)


def _replaces(statement: Statement, is_function: bool) -> bool:
    """Whether nothing that bound the name earlier can matter after this statement."""
    node = statement.node
    if isinstance(node, ast.Assign):  # `predict = model.predict(X)` does not undo the function
        return not is_function and not any(isinstance(n, ast.NamedExpr) for n in ast.walk(node))
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ImportFrom)
