"""Rewriting rules of the form "pattern -> replacement", and how they match code.

In a pattern, A to D stand for any expression, N and M for a variable, K for a number, L for a
literal, and F for whatever is called. P and Q stand for sizes that are not written as numbers. In a
replacement, V stands for each of the function's variables in turn. A pattern that ends in a
semicolon is an expression that stands alone on its line.
"""

import ast
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

_HOLE = re.compile(r"\b[A-DFKLMNPQV]\b")


class Rewrite:
    """One pattern with its replacement."""

    def __init__(self, text: str) -> None:
        pattern, self.replacement = text.split(" -> ")
        (statement,) = ast.parse(pattern).body
        self.pattern: ast.AST = statement
        if isinstance(statement, ast.Expr) and not pattern.endswith(";"):
            self.pattern = statement.value
        self.pattern_text = pattern
        self.node_type = ast.Constant if pattern == "K" else type(self.pattern)
        self.uses_variable = "V" in _HOLE.findall(self.replacement)
        # The names that code must hold for the rule to fit: a quick way to skip most rules.
        self.words = set(re.findall(r"\b[a-z]\w*", pattern))

    def match(self, node: ast.AST, variables: Collection[str]) -> dict[str, ast.AST] | None:
        """What each letter of the pattern stands for, or None if the code does not fit."""
        holes: dict[str, ast.AST] = {}
        return holes if _fits(self.pattern, node, holes, variables) else None

    def fill(self, holes: dict[str, ast.AST], variable: str, code: Callable[[Any], str]) -> str:
        """The replacement's text. `code` gives the text of a node."""

        def text(letter: re.Match[str]) -> str:
            if letter[0] == "V":
                return variable
            node = holes[letter[0]]
            if isinstance(node, ast.Name | ast.Slice) or _holds_slice(node):
                return code(node)
            return f"({code(node)})"

        return _HOLE.sub(text, self.replacement)


@cache
def parsed(text: str) -> Rewrite:
    """The same object for the same text, so that each is parsed once."""
    return Rewrite(text)


def _fits(pattern: Any, node: Any, holes: dict[str, ast.AST], variables: Collection[str]) -> bool:
    if isinstance(pattern, ast.Name) and len(pattern.id) == 1 and pattern.id.isupper():
        if not isinstance(node, ast.AST):
            return False
        holes[pattern.id] = node
        if pattern.id in "NM":
            return isinstance(node, ast.Name) and node.id in variables
        if pattern.id == "L":
            return isinstance(node, ast.Constant | ast.List | ast.Tuple)
        if pattern.id == "K":
            return isinstance(node, ast.Constant) and type(node.value) in (int, float)
        return pattern.id not in "PQ" or not _is_written_size(node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = list(zip(pattern, node, strict=False))
        if len(pattern) != len(node):
            return False
    elif isinstance(pattern, ast.AST):
        fields = [name for name in pattern._fields if name != "ctx"]
        pairs = [(getattr(pattern, name), getattr(node, name)) for name in fields]
    else:
        return bool(pattern == node)
    return all(_fits(expected, actual, holes, variables) for expected, actual in pairs)


def _is_written_size(node: ast.AST) -> bool:
    if isinstance(node, ast.Tuple | ast.List):
        return any(map(_is_written_size, node.elts))
    return isinstance(node, ast.Constant | ast.UnaryOp)


def _holds_slice(node: ast.AST) -> bool:
    """A slice cannot stand in brackets, also not as part of `1:, 0`."""
    return isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts)
