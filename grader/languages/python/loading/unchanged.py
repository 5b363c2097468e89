"""The functions whose earlier replies the grader still has. Their slow imports can be left out."""

import ast

from grader.languages.python import libraries
from grader.languages.python.loading.choose import Definition
from grader.languages.python.loading.dependencies import Dependencies, names_in
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Digests, Load


class Unchanged:
    """Works out the `digests` of a submission's functions, and which of them the grader knows."""

    def __init__(
        self, load: Load, plan: Plan, dependencies: Dependencies, chosen: dict[str, Definition]
    ) -> None:
        assert load.reuse
        self.digests = Digests()
        self._plan, self._drawing = plan, load.reuse.drawing
        self._known: list[str] = []

        called = set()
        for name, definition in chosen.items():
            digest = None
            if definition.statement.is_plain_def and _may_be_reused(name, load):
                digest = dependencies.digest(definition.name, definition.statement)
            if digest:
                self.digests.by_function[name] = digest
            if digest and digest.code in load.reuse.known:
                self._known.append(name)
            else:
                called.add(definition.name)
        self._used = dependencies.used_when_calling(called)

    def spare_libraries(self, every: set[str], authors_words: set[str]) -> list[str]:
        """Those of `every` that are still needed. The imports of the others leave the plan."""
        words = authors_words.union(*map(names_in, self._used))
        needed = set(libraries.mentioned(words))
        for name in self._drawing:  # even a stub's figure is read with pyplot
            every = every | {libraries.PYPLOT}
            if name not in self._known:
                needed.add(libraries.PYPLOT)

        spared = every - needed - libraries.tried
        if not spared or not self._known:
            return sorted(every)
        self.digests.incomplete = self._known
        for module, positions in self._plan.statements.items():
            positions -= {n for n in positions if self._only_imports(module.statements[n], spared)}
        return sorted(every - spared)

    def _only_imports(self, statement: Statement, spared: set[str]) -> bool:
        if statement in self._used or not isinstance(statement.node, ast.Import | ast.ImportFrom):
            return False
        return not spared.isdisjoint(libraries.mentioned(names_in(statement)))


def _may_be_reused(name: str, load: Load) -> bool:
    """Not if it may read data files, or if a scenario or a search for forbidden code needs it."""
    for wanted in load.wanted:
        if wanted.scenario and name in wanted.scenario.uses:
            return False
        if wanted.forbidden:
            return False
    return not load.support.data
