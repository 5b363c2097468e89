"""The files of a submission as modules, and how one finds another."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from grader.errors import SubmissionError
from grader.languages.python.loading import names, source, statements
from grader.languages.python.loading.statements import Statement
from grader.model.definitions import Support

# A student's `numpy.py` is a stray file, not NumPy.
_NEVER_LOCAL = {"numpy", "scipy", "matplotlib", "pandas", "sklearn", "math", "os", "sys"}


class Module:
    def __init__(self, file: str, cells: list[source.Cell]) -> None:
        self.file, self.cells = file, cells
        self.path = PurePosixPath(file).with_suffix("")

    @cached_property
    def statements(self) -> list[Statement]:
        """The top level. What a main guard holds counts only for names that nothing else binds."""
        every = [statement for cell in self.cells for statement in statements.parse(cell)]
        bound = {name for s in every if not s.guarded for name in s.binds}
        return [s for s in every if not s.guarded or (s.binds and s.binds.isdisjoint(bound))]

    @cached_property
    def binders(self) -> dict[str, list[int]]:
        """For each name, the positions of the statements that may bind it."""
        positions = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for name in statement.binds:
                positions[name].append(position)
        return dict(positions)

    def definitions(self, name: str) -> list[Statement]:
        return [self.statements[position] for position in self.binders.get(name, [])]

    def is_mutable(self, name: str) -> bool:
        """False for functions, libraries and literal constants."""
        return not all(_is_fixed(s.node) for s in self.definitions(name))

    def reachable(self, start: set[str]) -> list[names.Uses]:
        """The definitions that code which reads these names may end up calling."""
        found, seen, pending = [], set(start), list(start)
        while pending:
            for statement in self.definitions(pending.pop()):
                found.append(uses := statement.uses)
                pending += (new := (uses.reads | uses.later_reads) - seen)
                seen |= new
        return found


def _is_fixed(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        literal = ast.Constant | ast.BinOp | ast.UnaryOp | ast.operator | ast.unaryop
        return isinstance(node.value, ast.Lambda) or all(
            isinstance(part, literal) for part in ast.walk(node.value or node)
        )
    return isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)


class Project:
    def __init__(self, files: dict[str, bytes], support: Support) -> None:
        self.modules: list[Module] = []
        self.unreadable: list[str] = []
        for file, data in sorted(files.items()):
            try:
                self.modules.append(Module(file, source.read(file, data)))
            except SubmissionError as error:
                self.unreadable.append(str(error))
        self._named: dict[str, list[Module]] = defaultdict(list)
        for module in self.modules:
            package = module.path.name == "__init__"
            self._named[(module.path.parent if package else module.path).name].append(module)
        supplied = source.Cell(f"the supplied {support.name}.py", None, support.text)
        if support.name and support.name not in self._named:
            self._named[support.name] = [Module(f"{support.name}.py", [supplied])]
        elif support.wins:
            for module in self._named[support.name]:
                module.cells.append(supplied)
        self._folders = {part for module in self.modules for part in module.path.parent.parts}

    def find(self, dotted: str, importer: Module) -> Module | None:
        """The file that an import means: beside the importer, or else the best match anywhere."""
        parts = dotted.split(".")
        if parts[0] in _NEVER_LOCAL or not self._folders.issuperset(parts[:-1]):
            return None
        return min(
            (module for module in self._named.get(parts[-1], []) if module is not importer),
            key=lambda m: (
                not set(parts) <= set(m.path.parts),
                m.path.parent != importer.path.parent,
                m.file.endswith(".ipynb"),
                len(m.path.parts),
            ),
            default=None,
        )

    def is_package(self, dotted: str) -> bool:
        parts = dotted.split(".")
        return not dotted or (parts[0] not in _NEVER_LOCAL and self._folders.issuperset(parts))

    def imported(
        self, node: ast.Import | ast.ImportFrom, importer: Module
    ) -> Iterator[tuple[Module, str | None]]:
        """The submission's own modules that a statement imports, each with the name it takes."""
        for alias in node.names:
            base = "" if isinstance(node, ast.Import) else node.module or ""
            if whole := self.find(f"{base}.{alias.name}".lstrip("."), importer):
                yield whole, None
            if base and (module := self.find(base, importer)):
                yield module, alias.name
