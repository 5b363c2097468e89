"""Edits that move whole statements, which no pattern can express."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from grader.languages.edits import Edit, Splice
from grader.languages.python.editing.draft import Draft, statements

_LOOPS = (ast.For, ast.While)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)
_INDENT = 4
MAX_MOVED = 4  # statements at the end of a block
MAX_UNINDENTED = 8
REPEATS = 20  # of a loop that may have to run more than once
# These also make up for slips that other edits name better, so they come after the specific ones.
LATE = ("one-pass", "if-for-while", "extra-branch")


def edits(draft: Draft) -> Iterator[Edit]:
    """Every move that fits the function."""
    every = statements(draft.tree)
    for parent in every:
        for block in (getattr(parent, "body", []), getattr(parent, "orelse", [])):
            for position, statement in enumerate(block):
                yield from _swap(draft, statement, block[position + 1 : position + 2])
                if isinstance(statement, ast.For | ast.While | ast.If):
                    yield from _indentation(draft, statement, block[position + 1 : position + 2])
    for loop in every:
        if isinstance(loop, _LOOPS):
            yield from _early_returns(draft, loop)
            yield from _breaks(draft, loop)
            if isinstance(loop, ast.For) and isinstance(loop.iter, ast.Name):
                copied = Splice(*draft.span(loop.iter), f"list({loop.iter.id})")
                yield draft.edit("changed-while-looping", loop, copied)
            yield from _resets(draft, loop, every)


def plain_edits(draft: Draft) -> Iterator[Edit]:
    """Further moves, for code that works on no arrays."""
    for parent in statements(draft.tree):
        for block in (getattr(parent, "body", []), getattr(parent, "orelse", [])):
            for first, second in pairwise(block):
                yield from _neighbours(draft, first, second)
        if isinstance(parent, ast.If):
            yield from _keywords(draft, parent)
        if isinstance(parent, _LOOPS) and isinstance(parent.body[-1], ast.If):
            yield from _out_of_two_blocks(draft, parent, parent.body[-1].body)
    for node in ast.walk(draft.tree):
        if isinstance(node, ast.BoolOp):
            yield from _bare_values(draft, node)
    for loop in draft.tree.body:
        if isinstance(loop, ast.For):
            repeated = f"{' ' * _INDENT}for _ in range({REPEATS}):\n"
            repeated += _indented(draft, loop, 2 * _INDENT)
            yield draft.edit("one-pass", loop, Splice(*draft.line_span(loop), repeated))


def _bare_values(draft: Draft, joined: ast.BoolOp) -> Iterator[Edit]:
    """`a == b or c or d` as a test of `a` against each of the others."""
    first, *others = joined.values
    are_values = all(isinstance(each, ast.Constant | ast.List | ast.Tuple) for each in others)
    if are_values and isinstance(first, ast.Compare):
        test = "not in" if isinstance(first.ops[0], ast.NotEq) else "in"
        values = ", ".join(draft.code(each) for each in [*first.comparators, *others])
        yield draft.replaced("or-value", joined, f"{draft.code(first.left)} {test} ({values})")


def _neighbours(draft: Draft, first: ast.stmt, second: ast.stmt) -> Iterator[Edit]:
    """Two `if` statements as one, or two assignments at once."""
    if isinstance(first, ast.If) and isinstance(second, ast.If) and not first.orelse:
        start = draft.span(second)[0]
        yield draft.edit("if-for-elif", second, Splice(start, start, "el"))
    if not isinstance(first, ast.Assign) or not isinstance(second, ast.Assign):
        return
    if _assigned(first) & _variables(second.value):
        targets = f"{draft.code(first.targets[0])}, {draft.code(second.targets[0])}"
        both = f"{targets} = ({draft.code(first.value)}), ({draft.code(second.value)})"
        whole = Splice(draft.span(first)[0], draft.span(second)[1], both)
        yield draft.edit("old-value-lost", first, whole)


def _keywords(draft: Draft, choice: ast.If) -> Iterator[Edit]:
    """`if` for `elif`, `while` for `if`, or no such branch at all."""
    yield draft.edit("extra-branch", choice, Splice(*draft.span(choice.test), "False"))
    start = draft.span(choice)[0]
    if draft.code(choice).startswith("elif"):
        yield draft.edit("elif-for-if", choice, Splice(start, start + len("el"), ""))
    elif not choice.orelse:
        yield draft.edit("if-for-while", choice, Splice(start, start + len("if"), "while"))


def _out_of_two_blocks(draft: Draft, loop: Any, branch: list[ast.stmt]) -> Iterator[Edit]:
    """The last statements of an `if` at the end of a loop, moved to after the loop."""
    end = draft.line_span(loop)[1]
    for count in range(1, min(len(branch), MAX_MOVED + 1)):
        tail = branch[-count:]
        removed = Splice(draft.line_span(tail[0])[0], draft.line_span(tail[-1])[1], "")
        text = "".join(_indented(draft, statement, loop.col_offset) for statement in tail)
        yield draft.edit("belongs-after-loop", tail[0], removed, Splice(end, end, "\n" + text))


def _indentation(draft: Draft, block: Any, following: list[ast.stmt]) -> Iterator[Edit]:
    """The first or the last statements of a block moved out of it, or the next one moved in."""
    first, last = block.body[0], block.body[-1]
    start, end = draft.line_span(block)
    if first is not last:
        yield draft.edit("indented-too-far", last, *_moved(draft, last, end, block.col_offset))
    for count in range(2, min(len(block.body), MAX_UNINDENTED + 1)):
        tail = block.body[-count:]
        removed = Splice(draft.line_span(tail[0])[0], draft.line_span(last)[1], "")
        text = "".join(_indented(draft, statement, block.col_offset) for statement in tail)
        yield draft.edit("indented-too-far", tail[0], removed, Splice(end, end, "\n" + text))
    if first is not last and isinstance(block, _LOOPS) and isinstance(first, _SIMPLE):
        yield draft.edit("reset-in-loop", first, *_moved(draft, first, start, block.col_offset))
    for statement in following:
        inside = _indented(draft, statement, block.col_offset + _INDENT)
        yield draft.edit("not-indented", statement, Splice(*draft.line_span(statement), inside))


def _swap(draft: Draft, first: ast.stmt, following: list[ast.stmt]) -> Iterator[Edit]:
    """Two simple statements in the other order, if they have a variable in common."""
    for second in following:
        is_simple = isinstance(first, _SIMPLE) and isinstance(second, _SIMPLE)
        if not is_simple or _assigned(first) & _assigned(second):
            continue  # the other order would only undo one of them
        if _variables(first) & _variables(second) & set(draft.variables):
            earlier = Splice(*draft.span(first), draft.code(second))
            later = Splice(*draft.span(second), draft.code(first))
            yield draft.edit("statement-order", first, earlier, later)


def _assigned(statement: ast.stmt) -> set[str]:
    """The variable that an assignment gives a value, whole or in part."""
    if not isinstance(statement, ast.Assign):
        return set()
    target = statement.targets[0]
    return _variables(target.value if isinstance(target, ast.Subscript) else target)


def _variables(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _early_returns(draft: Draft, loop: Any) -> Iterator[Edit]:
    """The `return` in the last `else` of a loop, moved to after the loop."""
    last = loop.body[-1]
    while isinstance(last, ast.If) and last.orelse:
        last = last.orelse[-1]
    if isinstance(last, ast.Return) and last is not loop.body[-1]:
        end = draft.line_span(loop)[1]
        after = Splice(end, end, "\n" + _indented(draft, last, loop.col_offset))
        yield draft.edit("returns-early", last, Splice(*draft.span(last), "pass"), after)


def _breaks(draft: Draft, loop: Any) -> Iterator[Edit]:
    """A `break` at the end of each branch of an `if` in a loop."""
    branches = [statement for statement in loop.body if isinstance(statement, ast.If)]
    for branch in branches:
        branches += [statement for statement in branch.orelse if isinstance(statement, ast.If)]
        last = branch.body[-1]
        if isinstance(last, _SIMPLE):
            end = draft.span(last)[1]
            yield draft.edit("goes-on", last, Splice(end, end, "; break"))


def _resets(draft: Draft, loop: Any, every: list[Any]) -> Iterator[Edit]:
    """An assignment above a loop, repeated at the start of each pass."""
    top = draft.line_span(loop.body[0])[0]
    for statement in every:
        if not isinstance(statement, ast.Assign) or statement.lineno >= loop.lineno:
            continue
        if _variables(statement.targets[0]) & _variables(loop):
            starts_a_total = isinstance(statement.value, ast.Constant | ast.List | ast.Tuple)
            again = Splice(top, top, _indented(draft, statement, loop.body[0].col_offset))
            yield draft.edit("not-reset" if starts_a_total else "stale-value", statement, again)


def _moved(draft: Draft, statement: ast.stmt, to: int, column: int) -> tuple[Splice, Splice]:
    removed = Splice(*draft.line_span(statement), "")
    return removed, Splice(to, to, "\n" + _indented(draft, statement, column))


def _indented(draft: Draft, statement: ast.stmt, column: int) -> str:
    """A statement's lines, shifted so that it starts in this column."""
    lines = draft.between(*draft.line_span(statement)).splitlines()
    return "".join(f"{' ' * column}{line[statement.col_offset :]}\n" for line in lines)
