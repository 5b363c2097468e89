"""A cell as top-level statements. A syntax error costs only the statement that holds it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from grader.languages.python.loading import names
from grader.languages.python.loading.source import Cell

_DEFINES = re.compile(r"(?m)^(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))")
_STARTS = re.compile(r"def \w|class \w|import \w|from \S+ import ")
_CONTINUES = {"else", "elif", "except", "finally", ")", "]", "}"}


@dataclass(eq=False)
class Statement:
    cell: Cell
    line: int
    node: ast.stmt
    error: SyntaxError | None = None  # then `node` only stands for the name that was being defined
    guarded: bool = False  # under `if __name__ == "__main__"`

    @property
    def id(self) -> str:
        return f"{self.cell.filename}{self.line}:{self.node.col_offset}"

    @cached_property
    def uses(self) -> names.Uses:
        return names.scan([self.node])

    @cached_property
    def binds(self) -> set[str]:
        return {self.node.name} if self.is_plain_def else self.uses.binds  # type: ignore[attr-defined]

    @cached_property
    def is_plain_def(self) -> bool:
        """A function whose definition runs nothing, so its body can wait to be scanned."""
        return isinstance(self.node, ast.FunctionDef) and not self.node.decorator_list


def parse(cell: Cell) -> Iterator[Statement]:
    try:
        yield from _statements(cell, _parse(cell, 1, len(cell.lines) + 1))
    except SyntaxError:
        yield from _recover(cell)


def _parse(cell: Cell, start: int, stop: int) -> list[ast.stmt]:
    text = "\n".join(cell.lines[start - 1 : stop - 1])
    try:
        tree = ast.parse(text, cell.filename)
        return (ast.increment_lineno(tree, start - 1) if start > 1 else tree).body
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + start - 1
        error.msg = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + start - 1), error.msg)
        raise
    except (RecursionError, MemoryError):
        raise SyntaxError("nested too deeply", (cell.filename, start, 0, "")) from None


def _statements(cell: Cell, nodes: list[ast.stmt], guarded: bool = False) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node.test):
            yield from _statements(cell, node.body, guarded=True)
            yield from _statements(cell, node.orelse)
        elif isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            for alias in node.names:  # one absent package must not take the others with it
                single = type(node)(**{**vars(node), "names": [alias]})
                yield Statement(cell, node.lineno, ast.copy_location(single, alias), None, guarded)
        else:
            yield Statement(cell, node.lineno, node, None, guarded)


def _is_main_guard(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _recover(cell: Cell) -> Iterator[Statement]:
    end = len(cell.lines) + 1
    first = 1
    while first < end:
        spans, first = pairwise([*_starts(cell, first), end]), end
        for start, stop in spans:
            try:
                yield from _statements(cell, _parse(cell, start, stop))
            except SyntaxError as error:
                # An open string swallows what is below it: start afresh at the next sure start.
                below = (n for n in range(start + 1, stop) if _STARTS.match(cell.lines[n - 1]))
                if cell.lines[start - 1].startswith("@"):
                    next(below, None)
                first = next(below, end)
                yield _broken(cell, start, min(first, stop), error)
                if first < end:
                    break


def _starts(cell: Cell, first: int) -> list[int]:
    """The lines, from `first` on, at which parso's recovering parser sees a top-level statement."""
    import parso

    starts, decorated = [first], False
    for node in parso.parse("\n".join(cell.lines[first - 1 :])).children:  # type: ignore[no-untyped-call]
        leaf = node.get_first_leaf()
        line, column = leaf.start_pos
        if column == 0 and leaf.value.strip() and leaf.value not in _CONTINUES:
            if line > 1 and not decorated:
                starts.append(line + first - 1)
            decorated = leaf.value == "@" and node.type != "decorated"
    return starts


def _broken(cell: Cell, start: int, stop: int, error: SyntaxError) -> Statement:
    try:
        _parse(cell, start, stop)
    except SyntaxError as own:
        error = own
    match = _DEFINES.search("\n".join(cell.lines[start - 1 : stop - 1]))
    name = (match[1] or match[2]) if match else "_"
    node = ast.parse("def _(*_): ..." if match and match[1] else "_ = _").body[0]
    if isinstance(node, ast.FunctionDef):
        node.name = name
    elif isinstance(node, ast.Assign):
        node.targets = [ast.Name(name, ast.Store())]
    return Statement(cell, start, node, error)
