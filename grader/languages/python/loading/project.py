"""The files of a submission as modules, and which of them an import means."""

import ast
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from grader.errors import SubmissionError
from grader.languages.python.loading import source
from grader.languages.python.loading.magics import identifier
from grader.languages.python.loading.methods import Stub
from grader.languages.python.loading.module import Module
from grader.languages.python.loading.names import ANY
from grader.model.definitions import Support, Unreadable

# A student's `numpy.py` is a stray file, not NumPy.
_NEVER_LOCAL = {"numpy", "scipy", "matplotlib", "pandas", "sklearn", "math", "os", "sys"}


class Project:
    """All the Python of one submission."""

    def __init__(self, files: dict[str, bytes], support: Support) -> None:
        self.unreadable: list[Unreadable] = []
        self.modules = self._read(files)
        self._named: dict[str, list[Module]] = defaultdict(list)  # by their names in an import
        self._folders: set[str] = set()
        for module in self.modules:
            is_package = module.path.name == "__init__"
            name = module.path.parent.name if is_package else module.path.name
            self._named[identifier(name)].append(module)
            self._folders.update(identifier(folder) for folder in module.path.parent.parts)
        self.stub = Stub([support.stub, support.text, *support.modules.values()])
        self._add_support(support)
        for module in self.modules:
            self._link_inserted_files(module)

    def find(self, dotted: str, importer: Module, taken: Sequence[str] = ()) -> Module | None:
        """The file that an import means: beside the importer, or else the best match anywhere.

        `taken` are the names after `from dotted import`.
        """
        parts = dotted.split(".")
        if parts[0] in _NEVER_LOCAL:
            return None
        candidates = [other for other in self._named.get(parts[-1], []) if other is not importer]
        if candidates and not self._folders.issuperset(parts[:-1]):
            # `from week2.sigmoid import sigmoid`, but only what was in `week2` was handed in.
            if not taken or _is_installed(parts[0]):
                return None
            candidates = [other for other in candidates if _offers(other, taken)]

        def distance(module: Module) -> tuple[bool, bool, bool, int]:
            return (
                not set(parts) <= {identifier(part) for part in module.path.parts},
                module.path.parent != importer.path.parent,
                module.file.endswith(".ipynb"),
                len(module.path.parts),
            )

        return min(candidates, key=distance, default=None)

    def is_package(self, dotted: str) -> bool:
        """Whether the name means a folder of the submission. The empty name is `from . import`."""
        parts = dotted.split(".")
        return not dotted or (parts[0] not in _NEVER_LOCAL and self._folders.issuperset(parts))

    def imported(
        self, node: ast.Import | ast.ImportFrom, importer: Module
    ) -> list[tuple[Module, str | None]]:
        """The own modules that a statement imports, each with the name taken, or None for all."""
        base = node.module if isinstance(node, ast.ImportFrom) else None
        found: list[tuple[Module, str | None]] = []
        for alias in node.names:
            whole = self.find(f"{base}.{alias.name}" if base else alias.name, importer)
            if whole:
                found.append((whole, None))
            holder = self.find(base, importer, [alias.name]) if base else None
            if holder:
                found.append((holder, alias.name))
        return found

    def _read(self, files: dict[str, bytes]) -> list[Module]:
        cells: dict[str, list[source.Cell]] = {}
        written: dict[str, list[source.Cell]] = {}
        for file, data in files.items():
            if not source.is_python(file):
                continue
            try:
                code = source.read(file, data)
            except SubmissionError as error:
                reason: Any = error.id
                self.unreadable.append(Unreadable(reason, **error.facts))
                continue
            cells[file] = code.cells
            written.update(code.written)
        cells.update(written)  # running a notebook replaces the files that it writes
        return [Module(file, cells[file]) for file in sorted(cells)]

    def _add_support(self, support: Support) -> None:
        for file, text in support.modules.items():
            helper = Module(file, [source.Cell(f"the supplied {file}", None, text)])
            self._named.setdefault(helper.path.name, [helper])
        if not support.name:
            return
        supplied = source.Cell(f"the supplied {support.name}.py", None, support.text)
        if support.name not in self._named:
            self._named[support.name] = [Module(f"{support.name}.py", [supplied])]
        elif support.wins:
            for module in self._named[support.name]:
                module.cells.append(supplied)

    def _link_inserted_files(self, module: Module) -> None:
        for cell in module.cells:
            for line, dotted in cell.inserts.items():
                other = self.find(dotted, module, [ANY])
                if other:
                    module.inserted[cell, line] = other


def _is_installed(package: str) -> bool:
    return package in sys.modules or importlib.util.find_spec(package) is not None


def _offers(module: Module, taken: Sequence[str]) -> bool:
    return all(name == ANY or name in module.binders for name in taken)
