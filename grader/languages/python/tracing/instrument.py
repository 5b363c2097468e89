"""Rewrites functions so that the value of each expression passes through a probe.

`c = sqrt(a + b)` becomes `c = probe(3, sqrt(probe(2, probe(0, a) + probe(1, b))))`.
The same pass notes where each value comes from. The original tree is left as it is.
"""

import ast
import copy
from collections.abc import Callable
from types import CodeType
from typing import Any

from grader.model.calls import Place
from grader.model.expressions import Expression, Role

PROBE = "__grade_probe__"
MAX_CODE = 200  # characters that are kept of an expression

_ENTRYWISE = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)
_PROBED = (
    ast.BinOp,
    ast.UnaryOp,
    ast.BoolOp,
    ast.Compare,
    ast.Call,
    ast.Subscript,
    ast.Attribute,
    ast.IfExp,
    ast.ListComp,
)
_IN_PLACE_METHODS = ("append", "extend", "insert", "remove", "reverse", "sort", "fill", "update")
_COPYING = ("sorted", "reversed", "list", "tuple", "reshape", "transpose", "flatten", "astype")
_COPYING_IN_NUMPY = ("append", "insert", "delete", "concatenate", "hstack", "vstack")
_LEFT_ALONE = (ast.Lambda, ast.JoinedStr, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Instrumenter:
    """Numbers the expressions of one or more functions in one list."""

    def __init__(self) -> None:
        self.expressions: list[Expression] = []
        self._functions: dict[str, _Function] = {}

    def add(
        self, node: ast.FunctionDef, filename: str, lines: list[str], place: Callable[[int], Place]
    ) -> CodeType:
        """The code of a function, with probes. `lines` is the text that `node` was parsed from."""
        function = _Function(node, lines, place, self.expressions)
        self._functions[node.name] = function
        probed = copy.copy(node)
        probed.body = function.block(node.body)
        module = compile(ast.Module([probed], []), filename, "exec", dont_inherit=True)
        return [code for code in module.co_consts if isinstance(code, CodeType)][-1]

    def connect_calls(self) -> None:
        """Once all functions are added: a call's value comes from the callee's `return`."""
        for caller in self._functions.values():
            for call, name in caller.calls:
                callee = self._functions.get(name)
                if callee and callee is not caller:
                    self.expressions[call].inputs += callee.returns


class _Function:
    """One pass over a function. A method that takes `inputs` adds the probes it made to it."""

    def __init__(
        self,
        node: ast.FunctionDef,
        lines: list[str],
        place: Callable[[int], Place],
        expressions: list[Expression],
    ) -> None:
        self.name, self.lines, self.place, self.expressions = node.name, lines, place, expressions
        self.calls: list[tuple[int, str]] = []
        self.returns: list[int] = []
        # For each local variable, the expressions that may have given it its present value.
        self.sources: dict[str, list[int]] = {}
        for parameter in node.args.posonlyargs + node.args.args + node.args.kwonlyargs:
            self.sources[parameter.arg] = []
        self.conditions: list[int] = []  # those that decide whether the present statement runs
        self.loops = 0

    # Statements

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        probed = []
        for statement in statements:
            probed += self.statement(statement)
        return probed

    def statement(self, original: ast.stmt) -> list[ast.stmt]:
        node = copy.copy(original)
        match node:
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                return self.assignment(node)
            case ast.For() | ast.While():
                return self.loop(node)
            case ast.If():
                self.branch(node)
            case ast.Return():
                self.result(node)
            case ast.Expr():
                self.bare_expression(node)
            case ast.With():
                node.body = self.block(node.body)
            case ast.Try():
                node.body = self.block(node.body)
                node.handlers = [copy.copy(handler) for handler in node.handlers]
                for handler in node.handlers:
                    handler.body = self.block(handler.body)
                node.orelse = self.block(node.orelse)
        return [node]

    def assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.stmt]:
        if node.value is None:
            return [node]
        inputs: list[int] = []
        if isinstance(node.value, ast.List):  # elsewhere, a list only gathers a call's arguments
            items: list[int] = []
            probed = self.operands(node.value, items)
            node.value = self.probe(probed, node.value, "operation", items, inputs)
        else:
            node.value = self.value(node.value, inputs)
        if isinstance(node, ast.Assign):
            node.targets = [self.target(target, inputs) for target in node.targets]
            target = node.targets[0]
        elif isinstance(node, ast.AnnAssign):
            target = node.target = self.target(node.target, inputs)
        else:
            target = node.target = self.target(node.target, inputs, replaces=False)

        name = _variable_of(target)
        whole = isinstance(target, ast.Name)
        if _is_probe(node.value):
            self.expressions[inputs[0]].is_stored = True
            self.expressions[inputs[0]].variable = name
            self.expressions[inputs[0]].is_whole = whole and not isinstance(node, ast.AugAssign)
        if whole and not isinstance(node, ast.AugAssign):
            return [node]
        if name not in self.sources or (self.loops and not whole):
            return [node]
        return [node, self.variable_after(node, name, "changed")]

    def target(self, node: Any, inputs: list[int], replaces: bool = True) -> Any:
        """Note that what is assigned to gets its value from `inputs`."""
        if isinstance(node, ast.Tuple | ast.List):
            node = copy.copy(node)
            paired = len(node.elts) == len(inputs)
            node.elts = [
                self.target(item, [inputs[n]] if paired else inputs)
                for n, item in enumerate(node.elts)
            ]
            return node
        sources = inputs + self.conditions
        if isinstance(node, ast.Subscript):
            node = copy.copy(node)
            node.slice = self.value(node.slice, sources)
        name = _variable_of(node)
        if replaces and isinstance(node, ast.Name):
            self.sources[name] = sources
        elif name in self.sources:
            self.sources[name] = self.sources[name] + sources
        return node

    def bare_expression(self, node: ast.Expr) -> None:
        """A method that is called for its effect, such as `append`, may change its object."""
        call = node.value
        inputs: list[int] = []
        node.value = self.value(call, inputs)
        if _is_probe(node.value) and _has_no_effect(call):
            self.expressions[-1].is_dropped = True
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            self.target(call.func, inputs, replaces=False)

    def result(self, node: ast.Return) -> None:
        if node.value is None:
            node.value = ast.Constant(None, **_position(node))
        several = isinstance(node.value, ast.Tuple | ast.List)
        node.value = copy.copy(node.value)
        items = list(getattr(node.value, "elts", [])) if several else [node.value]
        for position, item in enumerate(items):
            inputs = list(self.conditions)
            items[position] = self.value(item, inputs)
            if not _is_probe(items[position]):
                items[position] = self.probe(items[position], item, "operation", inputs, [])
            self.expressions[-1].returned = position
            self.returns.append(len(self.expressions) - 1)
        if isinstance(node.value, ast.Tuple | ast.List):
            node.value.elts = items
        else:
            node.value = items[0]

    def branch(self, node: ast.If) -> None:
        outer, before = self.conditions, dict(self.sources)
        self.conditions = list(outer)
        node.test = self.value(node.test, self.conditions)
        node.body = self.block(node.body)
        after_body, self.sources = self.sources, before
        node.orelse = self.block(node.orelse)
        self.merge(after_body)
        self.conditions = outer

    def loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        outer, before = self.conditions, dict(self.sources)
        self.conditions = list(outer)
        if isinstance(node, ast.For):
            node.iter = self.value(node.iter, self.conditions)
            if _is_probe(node.iter):
                self.expressions[-1].variable = _variable_of(node.target)
            node.target = self.target(node.target, [])
        first = len(self.expressions)
        self.loops += 1
        if isinstance(node, ast.While):
            node.test = self.value(node.test, self.conditions)
        node.body = self.block(node.body)
        self.loops -= 1
        self.conditions = outer

        for expression in self.expressions[first:]:  # a later pass reads what an earlier one left
            if expression.role == "variable":
                expression.inputs = _union(expression.inputs, self.sources.get(expression.code, []))
        changed = [name for name in before if self.sources[name] != before[name]]
        self.merge(before)
        node.orelse = self.block(node.orelse)
        return [node] + [self.variable_after(node, name, "looped") for name in changed]

    def merge(self, other: dict[str, list[int]]) -> None:
        for name, sources in other.items():
            self.sources[name] = _union(self.sources.get(name, []), sources)

    def variable_after(self, statement: ast.stmt, name: str, role: Role) -> ast.stmt:
        """`name = probe(name)`, unless the variable turns out to have no value."""
        at = _position(statement)
        made: list[int] = []
        read = self.probe(
            ast.Name(name, ast.Load(), **at), statement, role, self.sources[name], made
        )
        self.expressions[-1].code = self.expressions[-1].variable = name
        self.expressions[-1].is_whole = True
        self.sources[name] = made
        assign = ast.Assign([ast.Name(name, ast.Store(), **at)], read, **at)
        unbound = ast.Name("NameError", ast.Load(), **at)
        handler = ast.ExceptHandler(unbound, None, [ast.Pass(**at)], **at)
        return ast.Try([assign], [handler], [], [], **at)

    # Expressions

    def value(self, node: Any, inputs: list[int]) -> Any:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, int | float) and not isinstance(node.value, bool):
                probed = self.probe(node, node, "literal", [], inputs)
                self.expressions[-1].number = float(min(node.value, 1e300))
                return probed
            return node
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                return node
            return self.probe(node, node, "variable", self.sources.get(node.id, []), inputs)
        if isinstance(node, _LEFT_ALONE) or not node._fields:
            return node
        if isinstance(node, ast.Attribute) and self.is_library(node):
            return node
        if not isinstance(node, _PROBED) or isinstance(getattr(node, "ctx", None), ast.Store):
            return self.operands(node, inputs)

        operands: list[int] = []
        probed = self.operands(node, operands)
        role: Role = "operation"
        if isinstance(node, ast.BinOp) and isinstance(node.op, _ENTRYWISE):
            role = "entrywise"
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            role = "entrywise"
        probed = self.probe(probed, node, role, operands, inputs)
        if isinstance(node, ast.Call):
            callee = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            self.calls.append((inputs[-1], callee))
            is_method = isinstance(node.func, ast.Attribute) and not self.is_library(node.func)
            gives_nothing = callee in _IN_PLACE_METHODS if is_method else callee == "print"
            self.expressions[-1].gives_nothing = gives_nothing
        return probed

    def operands(self, original: Any, inputs: list[int]) -> Any:
        """A copy of a node, with probes on what is inside it."""
        node = copy.copy(original)
        repeats = hasattr(node, "generators")
        self.loops += repeats
        for field, child in ast.iter_fields(original):
            if field == "func":
                node.func = self.callee(child, inputs)
            elif isinstance(child, ast.AST):
                setattr(node, field, self.value(child, inputs))
            elif isinstance(child, list):
                setattr(node, field, [item and self.value(item, inputs) for item in child])
        self.loops -= repeats
        return node

    def callee(self, node: ast.expr, inputs: list[int]) -> ast.expr:
        """What is called is not a value to record, but the object of a method is."""
        if isinstance(node, ast.Attribute) and not self.is_library(node):
            method: ast.expr = self.operands(node, inputs)
            return method
        return node

    def is_library(self, node: ast.expr) -> bool:
        """Whether this is a dotted name that starts outside the function, like `np.linalg.inv`."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self.sources

    def probe(
        self, probed: ast.expr, original: Any, role: Role, operands: list[int], inputs: list[int]
    ) -> ast.expr:
        position = len(self.expressions)
        place = self.place(original.lineno)
        self.expressions.append(
            Expression(
                role, self.code(original), place, self.name, list(operands), in_loop=self.loops > 0
            )
        )
        inputs.append(position)
        at = _position(original)
        arguments = [ast.Constant(position, **at), probed]
        return ast.Call(ast.Name(PROBE, ast.Load(), **at), arguments, [], **at)

    def code(self, node: Any) -> str:
        """The student's own text, on one line. The parser counts columns in bytes."""
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]]
        if isinstance(node, ast.stmt) or not lines:
            return ""
        if len(lines) > 1:
            return ast.unparse(node)[:MAX_CODE]
        return lines[0][node.col_offset : node.end_col_offset].decode(errors="replace")[:MAX_CODE]


def _position(node: Any) -> dict[str, Any]:
    return {
        "lineno": node.lineno,
        "col_offset": node.col_offset,
        "end_lineno": node.end_lineno,
        "end_col_offset": node.end_col_offset,
    }


def _variable_of(node: ast.expr) -> str:
    """`grad`, for `grad`, `grad[1:]` and `grad.shape` alike."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _has_no_effect(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        is_numpy = _variable_of(node.func) in ("np", "numpy")
        return name in _COPYING or (is_numpy and name in _COPYING_IN_NUMPY)
    return isinstance(node, ast.BinOp | ast.Compare | ast.Subscript | ast.Attribute | ast.UnaryOp)


def _is_probe(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == PROBE


def _union(first: list[int], second: list[int]) -> list[int]:
    return list(dict.fromkeys(first + second))
