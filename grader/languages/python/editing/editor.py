"""Calls a student's function with edits in place, in itself or in its helpers."""

import ast
import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from grader.languages.edits import MAX_EDITS, Edit, Splice, at_once
from grader.languages.python.editing import moves, rewrites
from grader.languages.python.editing.draft import Draft
from grader.languages.python.loading.statements import Statement
from grader.model.calls import EditScope, Place
from grader.model.definitions import Suspect

MAX_NODES = 1500  # in one function
MAX_PASSES = 1200  # of all `while` loops in one call, and of one loop over a list

# An edit can make a loop endless. These guards end it at once, where a timeout would cost a worker.
_PASSES, _LIMITED = "__grade_passes__", "__grade_limited__"
_WHILE = re.compile(r"^( +while )(.*):$", re.MULTILINE)
_FOR_VARIABLE = re.compile(r"^( +for .* in )(\w+):$", re.MULTILINE)


class _Owned(NamedTuple):
    """An edit, with the function that it changes."""

    function: FunctionType
    draft: Draft
    edit: Edit


class Editor:
    """The edits that can be made to some functions. Each is known by its position."""

    def __init__(self, functions: list[tuple[FunctionType, Statement]], scope: EditScope) -> None:
        self._edits: list[_Owned] = []
        self.suspects: list[Suspect] = []
        for function, statement in functions:
            node = statement.node
            if not isinstance(node, ast.FunctionDef) or function.__closure__:
                continue
            if len(list(ast.walk(node))) > MAX_NODES:
                continue
            lines = _lines(statement, scope.near) if scope.near else None
            if lines == set():
                continue
            draft = Draft(node)
            room = MAX_EDITS - len(self._edits)
            for edit in itertools.islice(_edits(draft, lines, scope.arrays), room):
                self._edits.append(_Owned(function, draft, edit))
                place = statement.cell.place(edit.line)
                self.suspects.append(Suspect(edit.kind, place, edit.code[:200], edit.is_repeated))

    @contextlib.contextmanager
    def edited(self, positions: list[int]) -> Iterator[None]:
        """Make these edits for the length of the block. One that is not valid is ignored."""
        splices: dict[tuple[FunctionType, Draft], list[Splice]] = {}
        for position in positions:
            function, draft, edit = self._edits[position]
            splices.setdefault((function, draft), []).extend(edit.splices)
        originals = {function: function.__code__ for function, _ in splices}
        passes = itertools.repeat(True, MAX_PASSES).__next__
        for (function, draft), changes in splices.items():
            function.__globals__.update({_PASSES: passes, _LIMITED: _limited})
            with contextlib.suppress(SyntaxError, ValueError):
                function.__code__ = _compiled(draft.edited(changes))
        try:
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code


def _edits(draft: Draft, lines: set[int] | None, arrays: bool) -> Iterator[Edit]:
    """Each rule at each place where it fits, and at all of them: a slip is often repeated."""
    moved = [*moves.edits(draft), *([] if arrays else moves.plain_edits(draft))]
    edits = [edit for edit in moved if lines is None or edit.line in lines]
    for found in draft.rewrites(rewrites.WITH_ARRAYS if arrays else rewrites.WITHOUT_ARRAYS, lines):
        edits += found + _together(found)
    turns = {kind: _turn(kind) for kind in {edit.kind for edit in edits}}
    edits.sort(key=lambda edit: turns[edit.kind])
    seen = set()
    for edit in edits:
        if edit.splices not in seen:
            seen.add(edit.splices)
            yield edit


def _turn(kind: str) -> int:
    """Moves are tried first, and then the rewrites in their own order, with a few exceptions."""
    order = list(rewrites.RULES)
    if kind in rewrites.BEFORE_MOVES:
        return -2
    if kind in moves.LATE:
        return order.index("wrong-number")
    return order.index(kind) if kind in order else -1


def _together(edits: list[Edit]) -> list[Edit]:
    """One rule's edits made at once: those that change the same code, and all of them."""
    if not edits or edits[0].kind in rewrites.NEVER_REPEATED:
        return []
    groups: dict[str, list[Edit]] = {}
    for edit in edits:
        groups.setdefault(edit.code, []).append(edit)
    joined = []
    for group in [*groups.values(), edits]:
        if len(group) > 1:
            joined.append(at_once(group)._replace(is_repeated=True))
    return joined


def _lines(statement: Statement, places: list[Place]) -> set[int]:
    """The first lines of the statements in this function that hold one of the places."""
    cell = statement.cell
    wanted = {p.line for p in places if (p.file, p.cell) == (cell.file, cell.number)}
    lines = set()
    for node in ast.walk(statement.node):
        if isinstance(node, ast.stmt) and node is not statement.node:
            body = getattr(node, "body", None)
            last = body[0].lineno - 1 if body else node.end_lineno or node.lineno
            if wanted.intersection(range(node.lineno, max(last, node.lineno) + 1)):
                lines.add(node.lineno)
    return lines


def _compiled(text: str) -> CodeType:
    text = _WHILE.sub(rf"\1{_PASSES}() and (\2):", text)
    text = _FOR_VARIABLE.sub(rf"\1{_LIMITED}(\2):", text)
    constants = compile(text, "<edited>", "exec").co_consts
    return [code for code in constants if isinstance(code, CodeType)][-1]


def _limited(items: Iterable[Any]) -> Iterable[Any]:
    """A list can grow while a loop runs over it."""
    if isinstance(items, list):
        return itertools.islice(items, len(items) + MAX_PASSES)
    return items
