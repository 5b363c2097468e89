"""Records the history of a call, with a probe at each statement of the student's functions."""

import ast
import contextlib
import copy
import re
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MappingProxyType
from typing import Any

from grader.languages.python.loading import statements
from grader.languages.python.loading.source import Cell
from grader.model.history import MAX_EVENTS, MAX_VALUES, Event, History, Role, Statement
from grader.model.kinds import Opaque

PROBE = "__grade_event__"
MAX_LINES = 300  # in one function
MAX_TEXT = 200
_CHANGING_METHODS = (set(dir(list)) | set(dir(set)) | set(dir(dict))) - (
    set(dir(tuple)) | set(dir(frozenset)) | set(dir(MappingProxyType))
)
_SURROGATE = re.compile("[\ud800-\udfff]")  # text with one of these cannot be sent


class _Stop(BaseException):
    """Not an Exception, so that the student's `except` cannot swallow it."""


class Recorder:
    """Adds the probes once. After that, each recording is a plain call."""

    def __init__(self, functions: list[tuple[FunctionType, statements.Statement]]) -> None:
        self._statements: list[Statement] = []
        self._probed: dict[FunctionType, CodeType] = {}
        for function, statement in functions:
            node = statement.node
            if not isinstance(node, ast.FunctionDef) or function.__closure__:
                continue
            if (node.end_lineno or 0) - node.lineno < MAX_LINES:
                self._probed[function] = self._compiled(function, node, statement.cell)

    @contextlib.contextmanager
    def recording(self) -> Iterator[History]:
        """Yields a history, which grows while the block runs."""
        history = History(self._statements, [])
        probe = _Probe(history)
        originals = {function: function.__code__ for function in self._probed}
        for function, code in self._probed.items():
            function.__code__ = code
            function.__globals__[PROBE] = probe
        try:
            yield history
        finally:
            for function, code in originals.items():
                function.__code__ = code

    def _compiled(self, function: FunctionType, node: ast.FunctionDef, cell: Cell) -> CodeType:
        module = ast.Module(self._probed_block([copy.deepcopy(node)], None, cell), [])
        code = compile(ast.fix_missing_locations(module), function.__code__.co_filename, "exec")
        return [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]

    def _probed_block(self, block: list[ast.stmt], parent: int | None, cell: Cell) -> list[Any]:
        probed: list[ast.stmt] = []
        for node in block:
            position = len(self._statements)
            self._statements.append(_describe(node, parent, cell))
            for owner in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
                for name in ("body", "orelse", "finalbody"):
                    if hasattr(owner, name) and not isinstance(node, ast.ClassDef):
                        # The `else` of a loop comes after the loop, and is not part of it.
                        is_after = name == "orelse" and isinstance(node, ast.For | ast.While)
                        inside = parent if is_after else position
                        setattr(owner, name, self._probed_block(getattr(owner, name), inside, cell))
            probed += _with_probes(node, position)
        return probed


def _describe(node: ast.stmt, parent: int | None, cell: Cell) -> Statement:
    place = cell.place(node.lineno)
    if isinstance(node, ast.FunctionDef):
        parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        return Statement("function", place, node.name, parent, [], parameters)
    role: Role = "other"
    shown: ast.AST = node
    assigns: list[str] = []
    if isinstance(node, ast.For):
        role, shown, assigns = "for", node.iter, _names(node.target, ast.Store)
    elif isinstance(node, ast.While | ast.If):
        role, shown = "while" if isinstance(node, ast.While) else "if", node.test
    elif isinstance(node, ast.Return | ast.Break):
        role = "return" if isinstance(node, ast.Return) else "break"
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            assigns += _names(target, ast.Store)
    reads = _names(shown, ast.Load)
    if isinstance(node, ast.AugAssign):
        assigns = _names(node.target, ast.Store)
        reads = list(dict.fromkeys(assigns + reads))
    code = ast.unparse(shown)[:MAX_TEXT]
    may_change = assigns + _changed_in_place(shown)
    return Statement(role, place, code, parent, reads, assigns, may_change, _indices(shown))


def _indices(tree: ast.AST) -> dict[str, list[str]]:
    """Only an index that is a variable, or a sum that starts with one: not `a[len(b)]`."""
    indices: dict[str, list[str]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
            index = node.slice.left if isinstance(node.slice, ast.BinOp) else node.slice
            used = indices.setdefault(node.value.id, [])
            if isinstance(index, ast.Name):
                used.append(index.id)
    return indices


def _changed_in_place(tree: ast.AST) -> list[str]:
    names = []
    for node in ast.walk(tree):
        is_method = isinstance(node, ast.Attribute) and node.attr in _CHANGING_METHODS
        is_item = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.Attribute | ast.Subscript) and (is_method or is_item):
            names += _names(node.value, ast.Load)[:1]
    return names


def _names(tree: ast.AST, use: type) -> list[str]:
    """In the order in which they are written."""
    nodes = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]
    nodes.sort(key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.id for node in nodes))


def _with_probes(node: ast.stmt, position: int) -> list[ast.stmt]:
    def probe(value: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(position), value], [])
        return ast.copy_location(call, node)

    ran = ast.copy_location(ast.Expr(probe(ast.Constant(True))), node)
    ended = ast.copy_location(ast.Expr(probe(ast.Constant(False))), node)
    if isinstance(node, ast.FunctionDef):
        handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ended, ast.Raise()])
        node.body = [ran, ast.Try(node.body, [handler], [], [])]
    elif isinstance(node, ast.For):
        node.body.insert(0, ran)
        node.orelse.insert(0, ended)
    elif isinstance(node, ast.While | ast.If):
        node.test = probe(node.test)
    elif isinstance(node, ast.Return):
        node.value = probe(node.value or ast.Constant(None))
    elif isinstance(node, ast.Break | ast.Continue):
        return [ran, node]
    elif not hasattr(node, "body"):
        return [node, ran]
    return [node]


class _Probe:
    """Notes an event, and hands its value on."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._calls: dict[int, int] = {}  # by the id of a running frame
        self._variables: list[dict[str, Any]] = []  # for each call

    def __call__(self, position: int, value: Any) -> Any:
        if len(self._history.events) == MAX_EVENTS:
            raise _Stop
        frame, role = sys._getframe(1), self._history.statements[position].role
        holds = role == "return" or bool(value)
        if role == "function" and holds:
            self._calls[id(frame)] = len(self._variables)
            self._variables.append({})
        call = self._calls[id(frame)]
        known, changed = self._variables[call], {}
        for name, variable in frame.f_locals.items():
            now = _snapshot(variable)
            if name not in known or known[name] != now:
                known[name] = changed[name] = now
        self._history.events.append(Event(position, call, holds, changed))
        return value if role == "return" else holds


def _snapshot(variable: Any) -> Any:
    """A copy, if it is small and made of Python's own kinds. It runs no code of the student's."""
    left = MAX_VALUES

    def copied(value: Any) -> Any:
        nonlocal left
        kind = type(value)
        left -= 1
        if left < 0:
            raise ValueError
        if kind in (list, tuple, set):
            return kind([copied(item) for item in value])
        if kind is dict:
            return {copied(key): copied(item) for key, item in value.items()}
        is_small = kind is int and value.bit_length() < MAX_TEXT
        is_short = kind is str and len(value) < MAX_TEXT and not _SURROGATE.search(value)
        if value is None or kind in (bool, float) or is_small or is_short:
            return value
        raise ValueError

    try:
        return copied(variable)
    except (ValueError, RecursionError):
        return Opaque(type(variable).__name__[:100])
