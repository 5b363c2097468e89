"""Tells the stub of any template from work that was begun, by its text alone."""

import ast
from collections.abc import Iterator

# Functions and methods that templates call to set things up. Their arguments may do arithmetic.
SET_UP = {
    "array",
    "asarray",
    "astype",
    "concatenate",
    "copy",
    "flatten",
    "hstack",
    "c_",
    "ravel",
    "reshape",
    "shape",
    "size",
    "zeros",
    "zeros_like",
    "ones",
    "empty",
    "linspace",
    "arange",
    "append",
    "compile",
    "format",
    "join",
    "lower",
    "split",
    "stem",
    "strip",
    "sub",
    "figure",
    "min",
    "max",
    "PorterStemmer",
    "getVocabList",
}
_SIZED_BY_ARGUMENTS = {"zeros", "ones", "empty", "reshape", "linspace", "arange", "range"}


def is_idle(node: ast.stmt) -> bool:
    """Whether a function computes nothing, and at most sets up placeholders."""
    if not isinstance(node, ast.FunctionDef):
        return False
    return not any(_computes(statement) for statement in node.body) and not _searches(node)


def _searches(function: ast.FunctionDef) -> bool:
    """Whether a loop or an `if` returns, collects or compares items. A template's never does."""
    for block in ast.walk(function):
        for node in ast.walk(block) if isinstance(block, ast.For | ast.While | ast.If) else []:
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            compares_items = any(_is_item(side) for side in sides)
            is_append = isinstance(node, ast.Call) and _called(node) == "append"
            if isinstance(node, ast.Return) or compares_items:
                return True
            if is_append and isinstance(block, ast.If):
                return True
            if isinstance(block, ast.For) and isinstance(node, ast.If) and _picks(block, node):
                return True
    return False


def _picks(loop: ast.For, choice: ast.If) -> bool:
    """Whether an `if` tests the loop's item, and does more than skip it."""
    looped = {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
    tested = {node.id for node in ast.walk(choice.test) if isinstance(node, ast.Name)}
    return bool(looped & tested) and not isinstance(choice.body[0], ast.Continue | ast.Pass)


def _is_item(node: ast.AST) -> bool:
    """Such as `items[n]`, but not `X.shape[0]`."""
    return isinstance(node, ast.Subscript) and not isinstance(node.value, ast.Attribute)


def only_raises(node: ast.stmt) -> bool:
    """Whether an idle function raises NotImplementedError, with no code of the student's below."""
    if not isinstance(node, ast.FunctionDef) or not is_idle(node):
        return False
    statements = [inner for inner in ast.walk(node) if isinstance(inner, ast.stmt)]
    for raising in statements:
        if isinstance(raising, ast.Raise) and "NotImplementedError" in ast.unparse(raising):
            below = [inner for inner in statements if inner.lineno > raising.lineno]
            return not any(_calls(inner) for inner in below)
    return False


def _calls(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Call) for node in ast.walk(statement))


def _computes(root: ast.AST) -> bool:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.BinOp | ast.AugAssign | ast.UnaryOp | ast.Compare):
            return True
        is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if is_method and _called(node) not in SET_UP:
            return True
        pending += _parts_that_count(node)
    return False


def _parts_that_count(node: ast.AST) -> Iterator[ast.AST]:
    """All but conditions, indices and sizes, in which templates do arithmetic too."""
    if isinstance(node, ast.Subscript):
        yield node.value
    elif isinstance(node, ast.If):
        yield from node.body + node.orelse
        yield from (inner for inner in ast.walk(node.test) if isinstance(inner, ast.Call))
    elif not isinstance(node, ast.Call) or _called(node) not in _SIZED_BY_ARGUMENTS:
        yield from ast.iter_child_nodes(node)


def _called(call: ast.AST) -> str:
    assert isinstance(call, ast.Call)
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))
