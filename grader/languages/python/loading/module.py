"""One script or notebook: its top-level statements, and which of them bind each name."""

import ast
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from grader.languages.python.loading import statements
from grader.languages.python.loading.names import Uses
from grader.languages.python.loading.source import Cell
from grader.languages.python.loading.statements import Statement
from grader.model.graph import closure

_LITERAL_PARTS = ast.Constant | ast.BinOp | ast.UnaryOp | ast.operator | ast.unaryop


class Module:
    """It is parsed only when it is first asked for its statements."""

    def __init__(self, file: str, cells: list[Cell]) -> None:
        self.file = file
        self.path = PurePosixPath(file).with_suffix("")
        self.cells = cells
        # The files that it runs among its own names, as `%run -i` does: by cell and line.
        self.inserted: dict[tuple[Cell, int], Module] = {}

    @cached_property
    def text(self) -> str:
        """All of its code, for a quick search that needs no parsing."""
        cells = list(self.cells)
        for other in self.inserted.values():
            cells += other.cells
        return "\n".join(cell.text for cell in cells)

    @cached_property
    def own_statements(self) -> list[Statement]:
        """Those in its own cells, without the files that it runs."""
        found = []
        for cell in self.cells:
            found += statements.parse(cell)
        return found

    @cached_property
    def statements(self) -> list[Statement]:
        """The top level, in the order in which it runs."""
        found = []
        for statement in self.own_statements:
            other = self.inserted.get((statement.cell, statement.line))
            found += other.own_statements if other else [statement]
        return found

    @cached_property
    def binders(self) -> dict[str, list[int]]:
        """For each name, the positions of the statements that may bind it."""
        positions = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for name in statement.binds:
                if self.counts_for(statement, name):
                    positions[name].append(position)
        return dict(positions)

    def counts_for(self, statement: Statement, name: str) -> bool:
        """Code under `if __name__ == "__main__"` counts only for names with no value elsewhere."""
        return not statement.guarded or name not in self._set_outside_guard

    @cached_property
    def _set_outside_guard(self) -> set[str]:
        found = set()
        for statement in self.statements:
            if not statement.guarded and not _is_placeholder(statement.node):
                found |= statement.binds
        return found

    def definitions(self, name: str) -> list[Statement]:
        """The statements that may bind a name, in order."""
        return [self.statements[position] for position in self.binders.get(name, [])]

    def is_mutable(self, name: str) -> bool:
        """False for functions, libraries and literal constants."""
        return not all(_is_constant(statement.node) for statement in self.definitions(name))

    def reachable(self, start: set[str]) -> list[Uses]:
        """What the definitions do that code which reads these names may end up calling."""
        found = []
        for name in closure(start, self._read_by_definitions):
            found += [statement.uses for statement in self.definitions(name)]
        return found

    def _read_by_definitions(self, name: str) -> set[str]:
        read = set()
        for statement in self.definitions(name):
            read |= statement.uses.reads | statement.uses.later_reads
        return read


def _is_placeholder(node: ast.stmt) -> bool:
    """True for `limit = None`, `limit: float` and `options = {}`, which wait for their values."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    match node.value:
        case None | ast.Constant(None) | ast.Dict([]):
            return True
    return False


def _is_constant(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
    if isinstance(node.value, ast.Lambda):
        return True
    return all(isinstance(part, _LITERAL_PARTS) for part in ast.walk(node.value or node))
