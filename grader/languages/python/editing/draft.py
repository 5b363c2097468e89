"""A function's text without comments or layout, and the edits that rules make to it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from grader.languages.edits import Edit, Splice
from grader.languages.python.editing import patterns


class Draft:
    """One function as `ast.unparse` writes it. Ranges count the bytes of that text."""

    def __init__(self, original: ast.FunctionDef) -> None:
        self._text = ast.unparse(original).encode()
        tree = ast.parse(self._text).body[0]
        assert isinstance(tree, ast.FunctionDef)
        self.tree = tree
        self._line_starts = [0, *accumulate(map(len, self._text.splitlines(True)))]
        self._original_lines: dict[int, int] = {}
        for own, theirs in zip(statements(self.tree), statements(original), strict=True):
            self._original_lines[own.lineno] = theirs.lineno

        self.variables = [parameter.arg for parameter in self.tree.args.args]
        self._parents: dict[ast.AST, ast.AST] = {}
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        for statement in self.tree.body:
            for node in ast.walk(statement):
                self._index(node)

    def _index(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            self._parents[child] = node
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            if node.id not in self.variables:
                self.variables.append(node.id)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            self._nodes[type(node)].append(node)

    def rewrites(
        self, rules: Mapping[str, Sequence[str]], lines: set[int] | None = None
    ) -> Iterator[list[Edit]]:
        """For each rule, its edits at every place where it fits; or only on these lines."""
        words = set(re.findall(r"\w+", self._text.decode()))
        matches: dict[str, list[tuple[Any, dict[str, ast.AST]]]] = {}  # many rules share a pattern
        for kind, texts in rules.items():
            for rule in map(patterns.parsed, texts):
                if not rule.words <= words:
                    continue
                if rule.pattern_text not in matches:
                    matches[rule.pattern_text] = self._matches(rule, lines)
                if not rule.uses_variable:
                    yield self._apply(kind, rule, matches[rule.pattern_text], "")
                    continue
                for variable in self.variables:
                    yield self._apply(kind, rule, matches[rule.pattern_text], variable)

    def _matches(
        self, rule: patterns.Rewrite, lines: set[int] | None
    ) -> list[tuple[Any, dict[str, ast.AST]]]:
        found = []
        for node in self._nodes[rule.node_type]:
            if lines is None or self.original_line(node) in lines:
                holes = rule.match(node, self.variables)
                if holes is not None:
                    found.append((node, holes))
        return found

    def _apply(
        self,
        kind: str,
        rule: patterns.Rewrite,
        matches: list[tuple[Any, dict[str, ast.AST]]],
        variable: str,
    ) -> list[Edit]:
        edits = []
        for node, holes in matches:
            if getattr(holes.get("N"), "id", None) == variable:
                continue
            edits.append(self.replaced(kind, node, rule.fill(holes, variable, self.code)))
        return edits

    def replaced(self, kind: str, node: Any, text: str) -> Edit:
        """The edit that puts other text in place of a node."""
        if isinstance(node, ast.expr) and not isinstance(node, ast.Slice):
            text = f"({text})"
        return self.edit(kind, node, Splice(*self.span(node), text))

    def edited(self, splices: Iterable[Splice]) -> str:
        """The function's text with these changes. Of two that overlap, one is made."""
        text, limit = self._text, len(self._text)
        for start, end, new in sorted(splices, reverse=True):
            if end <= limit:
                text = text[:start] + new.encode() + text[end:]
                limit = start
        return text.decode()

    def edit(self, kind: str, node: Any, *splices: Splice) -> Edit:
        """An edit that is blamed on `node`."""
        line = self.original_line(node)
        while isinstance(node, ast.Constant | ast.UnaryOp | ast.Tuple | ast.Slice):
            if not hasattr(self._parents[node], "lineno"):  # such as the `if` of a comprehension
                break
            node = self._parents[node]  # "0" alone says too little
        return Edit(kind, line, self.code(node).partition("\n")[0], splices)

    def original_line(self, node: Any) -> int:
        """Where the node's statement starts in the original text."""
        return self._original_lines.get(node.lineno, self._original_lines[self.tree.lineno])

    def span(self, node: Any) -> tuple[int, int]:
        """The range of a node."""
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[node.end_lineno - 1] + node.end_col_offset

    def line_span(self, node: Any) -> tuple[int, int]:
        """The whole lines of a statement, with their indentation and line ends."""
        return self._line_starts[node.lineno - 1], self._line_starts[node.end_lineno]

    def code(self, node: Any) -> str:
        """The text of a node."""
        return self.between(*self.span(node))

    def between(self, start: int, end: int) -> str:
        """The text of a range."""
        return self._text[start:end].decode()


def statements(tree: ast.AST) -> list[Any]:
    """Every statement in a tree, at any depth."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
