"""Finds the places in a function where a rule fits, and compiles the function with edits made."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise, product
from types import CodeType
from typing import Any, NamedTuple

from grader.languages.python.editing.rules import RULES

Splice = tuple[int, int, str]  # from, to, and the text to put there


class Edit(NamedTuple):
    kind: str
    line: int  # in the student's own text
    code: str  # what is changed
    splices: tuple[Splice, ...]


class Draft:
    """A function's text without comments or layout, in which edits are spliced."""

    def __init__(self, original: ast.FunctionDef) -> None:
        self.text = ast.unparse(original).encode()
        tree: Any = ast.parse(self.text).body[0]
        self._starts = [0, *accumulate(map(len, self.text.splitlines(True)))]
        pairs = zip(_statements(tree), _statements(original), strict=True)
        self._lines = {own.lineno: theirs.lineno for own, theirs in pairs}
        self._tree, body = tree, [n for statement in tree.body for n in ast.walk(statement)]
        assigned = [n.id for n in body if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
        self._variables = list(dict.fromkeys([a.arg for a in tree.args.args] + assigned))
        self._parents = {child: node for node in body for child in ast.iter_child_nodes(node)}
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        for node in body:
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not _is_remark(node):
                self._nodes[type(node)].append(node)

    def edits(self) -> Iterator[Edit]:
        """Each rule at each place where it fits, and at all of them: slips are often repeated."""
        yield from self._indentation()
        yield from self._resets()
        words = set(re.findall(r"\w+", self.text.decode()))
        for kind, rules in RULES.items():
            for rule in (rule for rule in rules if _words(rule) <= words):
                for variable in self._variables if "V" in rule else [""]:
                    yield from (found := list(self._apply(kind, rule, variable)))
                    if len(found) > 1 and not variable:
                        yield found[0]._replace(splices=tuple(e.splices[0] for e in found))

    def compile(self, splices: Iterable[Splice], filename: str) -> CodeType:
        text, limit = self.text, len(self.text)
        for start, end, new in sorted(splices, reverse=True):
            if end <= limit:  # of two that overlap, one is made
                text, limit = text[:start] + new.encode() + text[end:], start
        constants = compile(text, filename, "exec").co_consts
        return [code for code in constants if isinstance(code, CodeType)][-1]

    def _apply(self, kind: str, rule: str, variable: str) -> Iterator[Edit]:
        pattern, replacement = _parse(rule)
        bare = isinstance(pattern, ast.Name) and pattern.id == "K"
        for node in self._nodes[ast.Constant if bare else type(pattern)]:
            holes: dict[str, str] = {"V": variable}
            if self._fits(pattern, node, holes) and holes.get("N") != variable:
                new = re.sub(r"\b[A-DFKNV]\b", lambda hole: holes[hole[0]], replacement)  # noqa: B023
                new = f"({new})" if isinstance(node, ast.expr) else new
                yield self._edit(kind, node, (*self._span(node), new))

    def _fits(self, pattern: Any, node: Any, holes: dict[str, str]) -> bool:
        if isinstance(pattern, ast.Name) and pattern.id.isupper():
            holes[pattern.id] = f"({self._code(node)})"
            if pattern.id == "N":
                holes["N"] = getattr(node, "id", "")
                return holes["N"] in self._variables
            return pattern.id != "K" or type(getattr(node, "value", None)) in (int, float)
        if isinstance(pattern, list):
            pairs = zip(pattern, node, strict=False)
            return len(pattern) == len(node) and all(self._fits(*pair, holes) for pair in pairs)
        if type(pattern) is not type(node) or not isinstance(pattern, ast.AST):
            return bool(pattern == node)
        fields = [name for name in pattern._fields if name != "ctx"]
        return all(self._fits(getattr(pattern, f), getattr(node, f), holes) for f in fields)

    def _indentation(self) -> Iterator[Edit]:
        """The first or last statement of a block moved out of it, or the next one moved in."""
        for parent in _statements(self._tree):
            for block, following in pairwise([*getattr(parent, "body", []), None]):
                if not isinstance(block, ast.For | ast.If):
                    continue
                first, last = block.body[0], block.body[-1]
                if first is not last:
                    yield self._edit("indented-too-far", last, self._shifted(last, -4))
                    start, end, text = self._shifted(first, -4)
                    above = self._starts[block.lineno - 1]
                    yield self._edit("reset-in-loop", first, (start, end, ""), (above, above, text))
                if following:
                    yield self._edit("not-indented", following, self._shifted(following, 4))

    def _resets(self) -> Iterator[Edit]:
        """An assignment above a loop, repeated at the start of each pass."""
        for loop, start in product(self._nodes[ast.For], self._nodes[ast.Assign]):
            if start.lineno < loop.lineno:
                kind = (
                    "not-reset"
                    if isinstance(start.value, ast.Constant | ast.List)
                    else "stale-value"
                )
                first = self._span(loop.body[0])[0]
                text = f"{self._code(start)}\n{' ' * loop.body[0].col_offset}"
                yield self._edit(kind, start, (first, first, text))

    def _shifted(self, node: Any, by: int) -> Splice:
        start, end = self._starts[node.lineno - 1], self._starts[node.end_lineno]
        lines = self.text[start:end].decode().splitlines()
        return start, end, "".join(f"{' ' * by}{line[max(0, -by) :]}\n" for line in lines)

    def _edit(self, kind: str, node: Any, *splices: Splice) -> Edit:
        line = self._lines.get(node.lineno, self._lines[1])
        while isinstance(node, ast.Constant | ast.UnaryOp | ast.Tuple | ast.Slice):
            node = self._parents[node]  # "0" alone says too little
        return Edit(kind, line, self._code(node).partition("\n")[0], splices)

    def _span(self, node: Any) -> tuple[int, int]:
        return (
            self._starts[node.lineno - 1] + node.col_offset,
            self._starts[node.end_lineno - 1] + node.end_col_offset,
        )

    def _code(self, node: Any) -> str:
        return self.text[slice(*self._span(node))].decode() if node else ""


@cache
def _parse(rule: str) -> tuple[ast.AST, str]:
    """A pattern that ends in a semicolon is an expression that stands alone on its line."""
    pattern, replacement = rule.split(" -> ")
    (node,) = ast.parse(pattern).body
    return node.value if isinstance(node, ast.Expr) and pattern[-1] != ";" else node, replacement


@cache
def _words(rule: str) -> set[str]:
    """The names that a function must hold for the rule to fit: a quick way to skip most rules."""
    return set(re.findall(r"[a-z]\w*", rule.partition(" -> ")[0]))


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
