"""What a statement does with names, judged from its text. In doubt, it may change them."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

ANY = "*"  # bound by a star import or `exec`; read by `eval`
RANDOM = "<random>"  # the hidden state of the random generators

_DYNAMIC = {"exec", "eval", "globals", "vars", "locals"}
_READ_ONLY_FUNCTIONS = {"print", "len", "range", "int", "float", "str", "repr", "abs", "round"}
_READ_ONLY_METHODS = {
    *("all", "any", "astype", "copy", "dot", "flatten", "format", "get", "index", "items", "keys"),
    *("max", "mean", "min", "ravel", "reshape", "std", "sum", "tolist", "transpose", "values"),
}
_PURE_LIBRARIES = {"math", "np", "numpy"}  # unless a call is made for its effect, or has `out=`
_SET_UP = {"array", "asarray", "figure", "len", "NotImplementedError", "zeros", "zeros_like"}
_SETTINGS = {"seterr", "setrecursionlimit"}


@dataclass
class Uses:
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)  # assigns into: `t[0] = 1`, `t.size = 1`
    touches: set[str] = field(default_factory=set)  # changes, if mutable: `t.pop()`, `fill(t)`
    # The same three for functions defined here; they take effect when those are called.
    later_reads: set[str] = field(default_factory=set)
    later_stores: set[str] = field(default_factory=set)
    later_touches: set[str] = field(default_factory=set)
    # Names whose object a name may share. "f()" stands for what f returns.
    shares: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    declared: set[str] = field(default_factory=set)  # `global`
    words: set[str] = field(default_factory=set)  # attributes, and strings that could name one
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    calls: bool = False
    loops: bool = False
    computes: bool = False

    @property
    def sets_options(self) -> bool:
        return not self.later_reads and not self.words.isdisjoint(_SETTINGS)


def closure(start: Iterable[str], edges: Mapping[str, set[str]]) -> set[str]:
    seen, pending = set(start), list(start)
    while pending:
        for name in edges.get(pending.pop(), set()) - seen:
            seen.add(name)
            pending.append(name)
    return seen


def scan(nodes: Iterable[ast.AST]) -> Uses:
    uses, pending = Uses(), list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            _name(uses, node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            pending += _function(uses, node)
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            own = scan(loop.target for loop in node.generators).binds
            _merge(uses, scan(ast.iter_child_nodes(node)), own, lazy=ast.GeneratorExp is type(node))
            pending.append(node.generators[0].iter)
            uses.loops = True
        elif isinstance(node, ast.ClassDef):
            body = scan(node.body)
            body.shares[node.name] |= body.reads
            body.shares[f"{node.name}()"].add(node.name)
            body.binds = {node.name}
            _merge(uses, body, set(), lazy=False)
            pending += [*node.decorator_list, *node.bases, *node.keywords]
            uses.calls = True
        elif isinstance(node, ast.operator | ast.cmpop):
            uses.computes = True
        elif not isinstance(node, ast.expr_context):
            _effect(uses, node)
            pending += ast.iter_child_nodes(node)
    if not (uses.reads | uses.words).isdisjoint(("random", "seed", "default_rng")):
        uses.reads.add(RANDOM)
        uses.stores.add(RANDOM)
    return uses


def _name(uses: Uses, node: ast.Name) -> None:
    (uses.reads if isinstance(node.ctx, ast.Load) else uses.binds).add(node.id)
    if isinstance(node.ctx, ast.Del):
        uses.reads.add(node.id)
    if node.id in _DYNAMIC:
        uses.reads.add(ANY)
        uses.stores.add(ANY)


def _function(
    uses: Uses, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
) -> list[ast.expr]:
    """Record a function's body, and return the expressions that its definition evaluates."""
    args = node.args
    inner = scan([node.body] if isinstance(node, ast.Lambda) else node.body)
    parameters = [*args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg]
    local = (inner.binds | {p.arg for p in parameters if p}) - inner.declared
    changed = inner.stores | inner.touches | inner.later_stores | inner.later_touches
    uses.later_reads |= (inner.reads | inner.later_reads) - local
    uses.later_stores |= (inner.stores | inner.later_stores) - local
    uses.later_stores |= inner.binds & inner.declared
    uses.later_touches |= closure(changed, inner.shares) - local
    uses.words |= inner.words
    uses.imports += inner.imports
    uses.loops |= inner.loops
    uses.computes |= inner.computes or inner.loops
    evaluated = [*args.defaults, *filter(None, args.kw_defaults)]
    uses.later_touches |= _sources(*evaluated)
    uses.later_reads |= _sources(*evaluated)
    if isinstance(node, ast.Lambda):
        return evaluated
    uses.binds.add(node.name)
    uses.shares[f"{node.name}()"] |= closure({"return"}, inner.shares) - local
    uses.touches |= _sources(*node.decorator_list)
    uses.calls |= bool(node.decorator_list)
    return evaluated + node.decorator_list


def _merge(uses: Uses, inner: Uses, own: set[str], lazy: bool) -> None:
    """Record a comprehension or a class body, whose `own` names are not the module's."""
    uses.binds |= inner.binds - own
    uses.reads |= inner.reads - own
    uses.stores |= inner.stores - own
    uses.touches |= closure(inner.touches | inner.stores, inner.shares) - own
    uses.later_reads |= (inner.later_reads | (inner.reads if lazy else set())) - own
    uses.later_stores |= inner.later_stores
    uses.later_touches |= inner.later_touches
    uses.words |= inner.words
    uses.imports += inner.imports
    uses.calls |= inner.calls
    for name in inner.shares.keys() - own:
        uses.shares[name] |= inner.shares[name]


def _effect(uses: Uses, node: ast.AST) -> None:
    match node:
        case ast.Constant(str(text)) if text.isidentifier():
            uses.words.add(text)
        case ast.Attribute(value) | ast.Subscript(value):
            if isinstance(node, ast.Attribute):
                uses.words.add(node.attr)
            if not isinstance(node.ctx, ast.Load):
                uses.stores |= _sources(value)
        case ast.Call(function, args, keywords):
            uses.calls = True
            uses.computes |= getattr(function, "attr", getattr(function, "id", "")) not in _SET_UP
            uses.touches |= _sources(*(k.value for k in keywords if k.arg == "out"))
            if _may_write(function):
                involved = [function, *args, *(k.value for k in keywords)]
                uses.touches |= _sources(*involved)
                for holder in involved:
                    _share(uses, holder, *involved)
        case ast.Expr(ast.Call(ast.Attribute(), args, keywords)):  # called for its effect
            uses.touches |= _sources(*args, *(k.value for k in keywords))
        case ast.Assign(targets, value):
            for assigned in targets:
                _share(uses, assigned, value)
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            _share(uses, target, value)
        case ast.For(target, value) | ast.comprehension(target, value):
            _share(uses, target, value)
            uses.loops = True
        case ast.withitem(value, ast.expr() as alias):
            _share(uses, alias, value)
        case ast.While():
            uses.loops = True
        case ast.AugAssign(target):
            uses.reads |= _sources(target)
            uses.touches |= _sources(target)
        case ast.Return(ast.expr() as value):
            uses.shares["return"] |= _sources(value)
        case ast.Global(declared):
            uses.declared.update(declared)
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            uses.imports.append(node)
            uses.binds.update(alias.asname or alias.name.partition(".")[0] for alias in aliases)
        case ast.ExceptHandler(_, str(name)) | ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
            uses.binds.add(name)


def _may_write(function: ast.expr) -> bool:
    if isinstance(function, ast.Attribute):
        return function.attr not in _READ_ONLY_METHODS and not _sources(function) & _PURE_LIBRARIES
    return getattr(function, "id", "") not in _READ_ONLY_FUNCTIONS


def _share(uses: Uses, target: ast.expr, *values: ast.expr) -> None:
    for name in _sources(target):
        uses.shares[name] |= _sources(*values)


def _sources(*nodes: ast.AST | None) -> set[str]:
    """The names whose objects these expressions may hold, or be a part of."""
    found: set[str] = set()
    for node in nodes:
        match node:
            case ast.Name(name):
                found.add(name)
            case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
                found |= _sources(value)
            case ast.Call(ast.Name(name), args, keywords) if name not in _READ_ONLY_FUNCTIONS:
                found |= {f"{name}()"} | _sources(*args, *(k.value for k in keywords))
            case ast.Call(ast.Attribute(value), args, keywords):
                found |= _sources(value, *args, *(k.value for k in keywords))
            case ast.Tuple(items) | ast.List(items) | ast.Dict(_, items) | ast.BoolOp(_, items):
                found |= _sources(*items)
            case ast.IfExp(_, left, right):
                found |= _sources(left, right)
            case ast.BinOp(left, ast.Add(), right) if ast.List in (type(left), type(right)):
                found |= _sources(left, right)
            case ast.ListComp(item) | ast.DictComp(_, item):
                found |= _sources(item, *(loop.iter for loop in node.generators))
    return found
