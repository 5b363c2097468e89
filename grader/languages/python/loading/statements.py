"""A cell as top-level statements. A syntax error costs only the statement that holds it."""

import ast
import copy
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from grader.languages.python.loading import names
from grader.languages.python.loading.newer_syntax import NewerSyntaxError, version_needed
from grader.languages.python.loading.source import Cell

_DEFINES = re.compile(r"(?m)^(?:(?:def|class)\s+(?P<function>\w+)|(?P<variable>\w+)\s*=(?!=))")
_IMPORTS = re.compile(r"(?:import|from)\s[^#\n]{0,200}\b(?P<variable>\w+)")
_SURE_START = re.compile(r"def \w|class \w|import \w|from \S+ import ")
_CONTINUES = {"else", "elif", "except", "finally", ")", "]", "}"}


@dataclass(eq=False)
class Statement:
    """One top-level statement, with where it stands."""

    cell: Cell
    line: int
    node: ast.stmt
    error: SyntaxError | None = None  # then `node` only stands for the name that was being defined
    guarded: bool = False  # under `if __name__ == "__main__"`

    @property
    def id(self) -> str:
        """A name for its position, which is the same in every worker."""
        return f"{self.cell.filename}{self.line}:{self.node.col_offset}"

    @cached_property
    def uses(self) -> names.Uses:
        """What it does with names."""
        return names.scan([self.node])

    @cached_property
    def binds(self) -> set[str]:
        """The names that it gives a value. For a plain `def`, that needs no scan."""
        if self.is_plain_def:
            assert isinstance(self.node, ast.FunctionDef)
            return {self.node.name}
        return self.uses.binds

    @cached_property
    def is_plain_def(self) -> bool:
        """A function whose definition runs nothing, so its body can wait to be scanned."""
        return isinstance(self.node, ast.FunctionDef) and not self.node.decorator_list


def parse(cell: Cell) -> list[Statement]:
    """Every statement of the cell. One that Python cannot read has an `error`."""
    try:
        return _statements(cell, _parse_lines(cell, 1, len(cell.lines) + 1))
    except SyntaxError:
        return _parse_piece_by_piece(cell)


def _text(cell: Cell, start: int, stop: int) -> str:
    """Lines count from 1, and `stop` is not included."""
    return "\n".join(cell.lines[start - 1 : stop - 1])


def _parse_lines(cell: Cell, start: int, stop: int) -> list[ast.stmt]:
    """Line numbers in the result, or in the SyntaxError, count from the top of the cell."""
    above = start - 1
    try:
        tree = ast.parse(_text(cell, start, stop), cell.filename)
        if above:
            ast.increment_lineno(tree, above)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + above
        error.msg = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + above), error.msg)
        raise
    except (RecursionError, MemoryError):
        raise SyntaxError("nested too deeply", (cell.filename, start, 0, "")) from None
    return tree.body


def _statements(cell: Cell, nodes: list[ast.stmt], guarded: bool = False) -> list[Statement]:
    found = []
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node.test):
            found += _statements(cell, node.body, guarded=True)
            found += _statements(cell, node.orelse)
        elif isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            for alias in node.names:  # one absent package must not take the others with it
                single = ast.copy_location(copy.copy(node), alias)
                single.names = [alias]
                found.append(Statement(cell, node.lineno, single, guarded=guarded))
        else:
            found.append(Statement(cell, node.lineno, node, guarded=guarded))
    return found


def _is_main_guard(test: ast.expr) -> bool:
    """True for `__name__ == "__main__"`, either way round, with `in`, or followed by `and`."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(_is_main_guard(value) for value in test.values)
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq | ast.In):
        return False
    text = ast.unparse(test)
    return "__name__" in text and "'__main__'" in text


def _parse_piece_by_piece(cell: Cell) -> list[Statement]:
    found = []
    end = len(cell.lines) + 1
    first = 1
    while first < end:
        starts = _statement_starts(cell, first)
        first = end
        for start, stop in pairwise([*starts, end]):
            try:
                found += _statements(cell, _parse_lines(cell, start, stop))
            except SyntaxError as error:
                # An open string or bracket swallows what is below it, so look for that.
                swallowed = _next_sure_start(cell, start, stop)
                found.append(_broken(cell, start, swallowed or stop, error))
                if swallowed:
                    first = swallowed
                    break
    return found


def _statement_starts(cell: Cell, first: int) -> list[int]:
    """The lines, from `first` on, at which parso's recovering parser sees a top-level statement."""
    import parso

    tree = parso.parse(_text(cell, first, len(cell.lines) + 1))  # type: ignore[no-untyped-call]
    starts = [first]
    after_decorator = False
    for node in tree.children:
        leaf = node.get_first_leaf()
        line, column = leaf.start_pos
        if column == 0 and leaf.value.strip() and leaf.value not in _CONTINUES:
            if line > 1 and not after_decorator:
                starts.append(line + first - 1)
            after_decorator = leaf.value == "@" and node.type != "decorated"
    return starts


def _next_sure_start(cell: Cell, start: int, stop: int) -> int | None:
    """The first line within a broken statement that looks like the start of another."""
    in_decorators = cell.lines[start - 1].startswith("@")
    for line in range(start + 1, stop):
        if _SURE_START.match(cell.lines[line - 1]):
            if not in_decorators:
                return line
            in_decorators = False  # this is the `def` that they belong to
    return None


def _broken(cell: Cell, start: int, stop: int, error: SyntaxError) -> Statement:
    """A stand-in for lines that cannot be parsed. It binds the name that they seem to define."""
    try:
        _parse_lines(cell, start, stop)
    except SyntaxError as own:
        error = own
    text = _text(cell, start, stop)
    line = error.lineno or start
    version = version_needed(text, _text(cell, line, line + 1))
    if version:
        error = NewerSyntaxError(version, (cell.filename, line, 0, ""))

    defined = _DEFINES.search(text)
    if defined and defined["function"]:
        function = ast.parse("def _(*_): ...").body[0]
        assert isinstance(function, ast.FunctionDef)
        function.name = defined["function"]
        return Statement(cell, start, function, error)
    assignment = ast.parse("_ = _").body[0]
    assert isinstance(assignment, ast.Assign)
    defined = defined or _IMPORTS.match(text)
    if defined:
        assignment.targets = [ast.Name(defined["variable"], ast.Store())]
    return Statement(cell, start, assignment, error)
