"""Which top-level statements the graded functions depend on. When in doubt, a statement runs."""

import ast
from collections import defaultdict

from grader.languages.python.loading.changes import Changes
from grader.languages.python.loading.module import Module
from grader.languages.python.loading.names import ANY, RANDOM, words_of_import
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.statements import Statement

# A name of a module, as it is just before the statement at a position.
_Need = tuple[Module, str, int]


class Plan:
    """The statements to run, so that each of the `roots` is what it is after a whole run."""

    def __init__(self, project: Project, roots: list[tuple[Module, str]]) -> None:
        self.statements: dict[Module, set[int]] = defaultdict(set)  # by position
        self.words: set[str] = set()  # every attribute and imported name in what will run
        self._project = project
        self._functions = {name for _, name in roots}
        self._imported_whole: set[Module] = set()
        self._changes: dict[Module, Changes] = {}
        self._seen: set[_Need] = set()
        self._pending: list[_Need] = []

        for module, name in roots:
            self._need(module, name)
        while self._pending:
            while self._pending:
                self._trace(*self._pending.pop())
            # After `import helpers`, any attribute anywhere may mean one of its names.
            for module in self._imported_whole:
                for word in self.words & module.binders.keys():
                    self._need(module, word)

    def _need(self, module: Module, name: str, before: int | None = None) -> None:
        """Without `before`, the name is needed as it is at the end of its module."""
        need = (module, name, len(module.statements) if before is None else before)
        if need not in self._seen:
            self._seen.add(need)
            self._pending.append(need)

    def _changes_in(self, module: Module) -> Changes:
        if module not in self._changes:
            self._changes[module] = Changes(self._project, module, self._functions)
        return self._changes[module]

    def _trace(self, module: Module, name: str, before: int) -> None:
        """Include whatever gives `name` the value that it has just before a position."""
        if name == ANY:
            for other in module.binders.keys() - {ANY}:
                self._need(module, other, before)
        changes = self._changes_in(module)
        binders = module.binders.get(name, [])
        positions = {*binders, *module.binders.get(ANY, []), *changes.to(name), *changes.to(ANY)}
        for position in sorted(positions, reverse=True):
            statement = module.statements[position]
            if position >= before or not module.counts_for(statement, name):
                continue
            if ANY in statement.binds and not self._follow_star_import(module, statement, name):
                continue
            self._include(module, position)
            if position in binders and self._replaces(statement, name):
                break

    def _follow_star_import(self, module: Module, statement: Statement, name: str) -> bool:
        """Whether the import may bind the name. If it is from an own file, it is needed there."""
        sources = []
        for node in statement.uses.imports:
            sources += [source for source, _ in self._project.imported(node, module)]
        may_bind = not sources or name in statement.binds
        for source in sources:
            if name in source.binders or ANY in source.binders:
                self._need(source, name)
                may_bind = True
        return may_bind

    def _replaces(self, statement: Statement, name: str) -> bool:
        """Whether nothing that bound the name earlier can matter after this statement."""
        node = statement.node
        if not isinstance(node, ast.Assign):
            return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ImportFrom)
        if name in self._functions:
            return False  # `predict = model.predict(X)` does not undo the function
        return not any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))

    def _include(self, module: Module, position: int) -> None:
        """Plan to run a statement, and need all that it uses."""
        included = self.statements[module]
        if position in included:
            return
        included.add(position)
        if len(included) == 1:
            for always in self._changes_in(module).beyond_module():
                self._include(module, always)

        uses = module.statements[position].uses
        self.words |= uses.words
        read_now = set(uses.reads)
        if uses.calls:
            read_now |= uses.later_reads
            for called in module.reachable(uses.reads):
                read_now |= called.later_reads
        for name in read_now:
            self._need(module, name, position)
        for name in uses.later_reads - {RANDOM}:  # every call starts from a seed of its own
            self._need(module, name)
        for node in uses.imports:
            self._include_import(module, node)

    def _include_import(self, module: Module, node: ast.Import | ast.ImportFrom) -> None:
        self.words |= words_of_import(node)
        for source, taken in self._project.imported(node, module):
            if taken is None:
                self._imported_whole.add(source)
            elif taken != ANY:
                self._need(source, taken)
