"""What a statement does with names, judged from its text. In doubt, it may change them."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.model.graph import closure

ANY = "*"  # stands for every name: a star import or `exec` binds it, and `eval` reads it
RANDOM = "<random>"  # stands for the hidden state of the random generators
SETS_ATTRIBUTE = "<attribute>"  # a word of any code that assigns to an attribute
RETURNED = "return"  # stands for what the function that is being scanned returns

_DYNAMIC = {"exec", "eval", "globals", "vars", "locals"}
_RANDOM_WORDS = {"random", "seed", "default_rng"}
_READ_ONLY_FUNCTIONS = {
    "abs",
    "display",
    "float",
    "int",
    "len",
    "print",
    "range",
    "repr",
    "round",
    "str",
}
_READ_ONLY_METHODS = {
    "all",
    "any",
    "astype",
    "copy",
    "dot",
    "flatten",
    "format",
    "get",
    "index",
    "items",
    "keys",
    "max",
    "mean",
    "min",
    "ravel",
    "reshape",
    "std",
    "sum",
    "tolist",
    "transpose",
    "values",
}
# Their functions change no argument, unless a call is made only for its effect, or has `out=`.
_PURE_LIBRARIES = {"math", "np", "numpy"}
# These change how all later code runs.
_SETTINGS = {"seterr", "setrecursionlimit"}

# The commonest nodes that only hold others.
_WITHOUT_EFFECT = {ast.BinOp, ast.Compare, ast.keyword, ast.List, ast.Slice, ast.Tuple, ast.UnaryOp}

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Uses:
    """The names that some code binds, reads and changes."""

    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)  # assigns into: `t[0] = 1`, `t.size = 1`
    touches: set[str] = field(default_factory=set)  # changes, if mutable: `t.pop()`, `fill(t)`
    # The same three for functions defined here; they take effect when those are called.
    later_reads: set[str] = field(default_factory=set)
    later_stores: set[str] = field(default_factory=set)
    later_touches: set[str] = field(default_factory=set)
    # For each name, the names whose object it may share. "f()" stands for what f returns.
    shares: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    declared: set[str] = field(default_factory=set)  # with `global`
    words: set[str] = field(default_factory=set)  # attributes, and strings that could name one
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    calls: bool = False
    loops: bool = False

    @property
    def sets_options(self) -> bool:
        """Whether it changes a setting of Python or NumPy at once."""
        return not self.later_reads and not self.words.isdisjoint(_SETTINGS)


def scan(nodes: Iterable[ast.AST]) -> Uses:
    """What these statements or expressions do with the names of the scope that they are in."""
    uses = Uses()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            _record_name(uses, node)
        elif isinstance(node, ast.Constant):
            if isinstance(node.value, str) and node.value.isidentifier():
                uses.words.add(node.value)
        elif type(node) in _WITHOUT_EFFECT:
            pending += _children(node)
        elif isinstance(node, _Function):
            pending += _record_function(uses, node)
        elif isinstance(node, _Comprehension):
            pending += _record_comprehension(uses, node)
        elif isinstance(node, ast.ClassDef):
            pending += _record_class(uses, node)
        else:
            _record_effect(uses, node)
            pending += _children(node)
    if not _RANDOM_WORDS.isdisjoint(uses.reads | uses.words):
        uses.reads.add(RANDOM)
        uses.stores.add(RANDOM)
    return uses


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, but without operators and contexts, and in half the time."""
    children = []
    for name in node._fields:
        if name in ("ctx", "op", "ops"):
            continue
        value = getattr(node, name, None)
        if isinstance(value, list):
            children += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            children.append(value)
    return children


def words_of_import(node: ast.Import | ast.ImportFrom) -> set[str]:
    """The names of the packages, modules and objects in an import."""
    words: set[str] = set()
    if isinstance(node, ast.ImportFrom) and node.module:
        words.update(node.module.split("."))
    for alias in node.names:
        words.update(alias.name.split("."))
    return words


def _record_name(uses: Uses, node: ast.Name) -> None:
    if not isinstance(node.ctx, ast.Store):
        uses.reads.add(node.id)
    if not isinstance(node.ctx, ast.Load):  # so `del` does both
        uses.binds.add(node.id)
    if node.id in _DYNAMIC:
        uses.reads.add(ANY)
        uses.stores.add(ANY)


# The next three record a scope of its own. Each returns the parts that run in the outer scope.


def _record_function(uses: Uses, node: _Function) -> list[ast.expr]:
    args = node.args
    inner = scan([node.body] if isinstance(node, ast.Lambda) else node.body)
    parameters = [*args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg]
    local = inner.binds | {parameter.arg for parameter in parameters if parameter}
    local -= inner.declared

    changed = inner.stores | inner.touches | inner.later_stores | inner.later_touches
    uses.later_reads |= (inner.reads | inner.later_reads) - local
    uses.later_stores |= (inner.stores | inner.later_stores) - local
    uses.later_stores |= inner.binds & inner.declared
    uses.later_touches |= closure(changed, inner.shares.get) - local
    uses.words |= inner.words
    uses.imports += inner.imports
    uses.loops |= inner.loops

    # A default value lives on between calls, and each call may read or change it.
    defaults = args.defaults + [default for default in args.kw_defaults if default]
    uses.later_touches |= _owners(*defaults)
    uses.later_reads |= _owners(*defaults)
    if isinstance(node, ast.Lambda):
        return defaults

    uses.binds.add(node.name)
    uses.shares[f"{node.name}()"] |= closure({RETURNED}, inner.shares.get) - local
    uses.touches |= _owners(*node.decorator_list)
    uses.calls |= bool(node.decorator_list)
    return defaults + node.decorator_list


def _record_comprehension(uses: Uses, node: _Comprehension) -> list[ast.expr]:
    own = scan(loop.target for loop in node.generators).binds
    inner = scan(ast.iter_child_nodes(node))
    _merge(uses, inner, own)
    if isinstance(node, ast.GeneratorExp):  # it runs only when something asks for its items
        uses.later_reads |= inner.reads - own
    uses.loops = True
    return [node.generators[0].iter]


def _record_class(uses: Uses, node: ast.ClassDef) -> list[ast.AST]:
    body = scan(node.body)
    body.shares[node.name] |= body.reads
    body.shares[f"{node.name}()"].add(node.name)
    body.binds = {node.name}
    _merge(uses, body, set())
    uses.calls = True
    return [*node.decorator_list, *node.bases, *node.keywords]


def _merge(uses: Uses, inner: Uses, own: set[str]) -> None:
    """Add what an inner scope does, except with its `own` names."""
    uses.binds |= inner.binds - own
    uses.reads |= inner.reads - own
    uses.stores |= inner.stores - own
    uses.touches |= closure(inner.touches | inner.stores, inner.shares.get) - own
    uses.later_reads |= inner.later_reads - own
    uses.later_stores |= inner.later_stores
    uses.later_touches |= inner.later_touches
    uses.words |= inner.words
    uses.imports += inner.imports
    uses.calls |= inner.calls
    for name in inner.shares.keys() - own:
        uses.shares[name] |= inner.shares[name]


def _record_effect(uses: Uses, node: ast.AST) -> None:
    """Record what this one node does. Its children are scanned separately."""
    match node:
        case ast.Attribute(value) | ast.Subscript(value):
            if isinstance(node, ast.Attribute):
                uses.words.add(node.attr)
            if not isinstance(node.ctx, ast.Load):
                uses.stores |= _owners(value)
                if isinstance(node, ast.Attribute):
                    uses.words.add(SETS_ATTRIBUTE)
        case ast.Call():
            _record_call(uses, node)
        case ast.Expr(ast.Call(ast.Attribute()) as call):  # called only for its effect
            uses.touches |= _owners(*_arguments(call))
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
            uses.reads |= _owners(target)
            uses.touches |= _owners(target)
        case ast.Return(ast.expr() as value):
            uses.shares[RETURNED] |= _owners(value)
        case ast.Global(declared):
            uses.declared.update(declared)
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            uses.imports.append(node)
            for imported in aliases:
                uses.binds.add(imported.asname or imported.name.partition(".")[0])
        case ast.ExceptHandler(_, str(name)) | ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
            uses.binds.add(name)


def _record_call(uses: Uses, call: ast.Call) -> None:
    uses.calls = True
    if isinstance(call.func, ast.Attribute):
        called = call.func.attr
        read_only = called in _READ_ONLY_METHODS or bool(_owners(call.func) & _PURE_LIBRARIES)
    else:
        called = call.func.id if isinstance(call.func, ast.Name) else ""
        read_only = called in _READ_ONLY_FUNCTIONS
    for keyword in call.keywords:
        if keyword.arg == "out":
            uses.touches |= _owners(keyword.value)
    if not read_only:
        # It may change any object that it is given, or put one of them inside another.
        involved = _owners(call.func, *_arguments(call))
        uses.touches |= involved
        for name in involved:
            uses.shares[name] |= involved


def _arguments(call: ast.Call) -> list[ast.expr]:
    return call.args + [keyword.value for keyword in call.keywords]


def _share(uses: Uses, target: ast.expr, value: ast.expr) -> None:
    for name in _owners(target):
        uses.shares[name] |= _owners(value)


def _owners(*nodes: ast.AST | None) -> set[str]:
    """The names whose objects these expressions may hold, or be a part of."""
    found: set[str] = set()
    for node in nodes:
        match node:
            case ast.Name(name):
                found.add(name)
            case ast.Constant():
                continue
            case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
                found |= _owners(value)
            case ast.Call(ast.Name(name)) if name not in _READ_ONLY_FUNCTIONS:
                found.add(f"{name}()")
                found |= _owners(*_arguments(node))
            case ast.Call(ast.Attribute(value)):
                found |= _owners(value, *_arguments(node))
            case ast.Tuple(items) | ast.List(items) | ast.Dict(_, items) | ast.BoolOp(_, items):
                found |= _owners(*items)
            case ast.IfExp(_, left, right):
                found |= _owners(left, right)
            case ast.BinOp(left, ast.Add(), right) if ast.List in (type(left), type(right)):
                found |= _owners(left, right)
            case ast.ListComp(item) | ast.DictComp(_, item):
                found |= _owners(item)
                for loop in node.generators:
                    found |= _owners(loop.iter)
    return found
