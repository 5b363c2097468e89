"""Small changes to the solution. One that keeps full marks is equivalent, or shows a hole."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

import msgspec

from grader.authoring.exercise import Exercise
from grader.languages.backends import Backends
from grader.model.key import Key
from grader.scoring.scorer import Scorer

OPERATORS: dict[type[ast.AST], list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
}


def survivors(exercise: Exercise, key: Key, backends: Backends) -> tuple[int, list[str]]:
    """How many mutants there are, and a description of each that passes every part."""
    file = f"{key.exercise}.py"
    hasty = msgspec.structs.replace(key, time_limit=key.time_limit / 2)
    supplied = {function.__name__ for function in exercise.supplied}
    total, alive = 0, []
    for function, change, source in _mutants((exercise.folder / file).read_bytes(), supplied):
        total += 1
        parts = sorted(key.parts, key=lambda part: part.function != function)
        with Scorer(hasty, {file: source.encode()}, backends) as scorer:
            if all(scorer.attempt(part).passed for part in parts):
                alive.append(f"{file}, {change}")
    return total, alive


def _mutants(source: bytes, supplied: set[str]) -> Iterator[tuple[str, str, str]]:
    tree = ast.parse(source)
    for function in tree.body:
        if not isinstance(function, ast.FunctionDef) or function.name in supplied:
            continue
        for node in [inner for statement in function.body for inner in ast.walk(statement)]:
            for replacement in _replacements(node):
                mutant = copy.deepcopy(tree, {id(node): replacement})
                change = f"line {node.lineno}: {ast.unparse(node)}  ->  {ast.unparse(replacement)}"  # type: ignore[attr-defined]
                yield function.name, change, ast.unparse(mutant)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: Any) -> ast.AST:
        return type(node)(**{name: getattr(node, name) for name in node._fields} | fields)

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[first, *rest]):
            yield from (changed(ops=[other(), *rest]) for other in OPERATORS.get(type(first), []))
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand) | ast.Attribute(
            operand, "T"
        ):
            yield operand
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(whole)):
            yield from (ast.Constant(other) for other in (whole + 1, whole - 1))
        case ast.Constant(float(number)):
            yield ast.Constant(number * 1.1 if number else 1.0)
        case ast.Slice(lower, upper):
            yield changed(lower=None if lower else ast.Constant(1))
            yield changed(upper=None if upper else ast.Constant(-1))
