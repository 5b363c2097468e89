"""Small changes that should make a right solution wrong. They test an exercise's cases."""

import ast
import copy
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.languages.edits import Edit
from grader.languages.python.editing.draft import Draft
from grader.languages.python.loading.methods import definitions

_OPERATORS = {
    "+": ["-"],
    "-": ["+"],
    "*": ["/"],
    "/": ["*", "//"],
    "//": ["*"],
    "**": ["*"],
    "@": ["*"],
    "&": ["|"],
    "|": ["&"],
}
_CONDITIONS = {
    "and": ["or"],
    "or": ["and"],
    "<": ["<=", ">"],
    "<=": ["<", ">="],
    ">": [">=", "<"],
    ">=": [">", "<="],
    "==": ["!="],
    "!=": ["=="],
    "in": ["not in"],
}


class Mutant(NamedTuple):
    """A solution with one small change."""

    function: str
    change: str  # where and what, for the author to read
    source: str  # the whole file


def _rules() -> list[str]:
    rules = ["-A -> A", "not A -> A", "~A -> A", "A.T -> A", "True -> False", "False -> True"]
    for old, others in (_OPERATORS | _CONDITIONS).items():
        for new in others:
            rules.append(f"A {old} B -> A {new} B")
            if old in _OPERATORS:
                rules.append(f"A {old}= B -> A {new}= B")
    return rules


def mutants(source: bytes, spared: Collection[str]) -> Iterator[Mutant]:
    """Every small change to one of a file's functions, except to those that are spared."""
    module = ast.parse(source)
    pieces = [ast.unparse(statement) for statement in module.body]
    for position, statement in enumerate(module.body):
        for name, function in definitions([statement]).items():
            if name in spared or name.partition(".")[0] in spared:
                continue
            for change, text in _changes(function):
                if function is not statement:
                    text = _with_method(statement, function, text)
                changed = [*pieces[:position], text, *pieces[position + 1 :]]
                yield Mutant(name, change, "\n".join(changed))


def _changes(function: ast.FunctionDef) -> Iterator[tuple[str, str]]:
    """The description and the text of each changed version."""
    draft = Draft(function)
    edits = list(_numbers_and_slices(draft))
    for found in draft.rewrites({"mutant": _rules()}):
        edits += found
    for edit in sorted(edits, key=lambda edit: edit.splices):
        ((start, end, new),) = edit.splices
        change = f"line {edit.line}: {draft.between(start, end)}  ->  {_tidy(new)}"
        yield change, draft.edited(edit.splices)


def _with_method(owner: ast.stmt, method: ast.FunctionDef, text: str) -> str:
    """The text of a class in which a method is replaced."""
    assert isinstance(owner, ast.ClassDef)
    changed = copy.copy(owner)
    changed.body = [ast.parse(text).body[0] if each is method else each for each in owner.body]
    return ast.unparse(changed)


def _numbers_and_slices(draft: Draft) -> Iterator[Edit]:
    """These depend on the value that is there, so they are not patterns."""
    for statement in draft.tree.body:
        for node in ast.walk(statement):
            for other in _other_versions(node):
                yield draft.replaced("mutant", node, ast.unparse(other))


def _other_versions(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Constant(bool()):
            return []
        case ast.Constant(int(whole)):
            return [ast.Constant(whole + 1), ast.Constant(whole - 1)]
        case ast.Constant(float(number)):
            return [ast.Constant(number * 1.1 if number else 1.0)]
        case ast.Slice(lower, upper, step):
            other_lower = None if lower else ast.Constant(1)
            other_upper = None if upper else ast.Constant(-1)
            return [ast.Slice(other_lower, upper, step), ast.Slice(lower, other_upper, step)]
    return []


def _tidy(code: str) -> str:
    """Without the brackets that splicing adds. A slice is no code by itself, and has none."""
    try:
        return ast.unparse(ast.parse(code))
    except SyntaxError:
        return code
