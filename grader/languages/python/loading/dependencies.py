"""Which functions give the same results in every run, and a digest of the code that they use.

The answers come from the text alone. In doubt, a function has no digest, and so is always called.
"""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterable

from grader.languages.python.loading.methods import first_line
from grader.languages.python.loading.names import ANY, RANDOM, SETS_ATTRIBUTE, words_of_import
from grader.languages.python.loading.plan import Plan
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Digest
from grader.model.graph import closure

# What these libraries return depends on their arguments alone, except for the names below.
_PREDICTABLE_LIBRARIES = {
    "__future__",
    "collections",
    "copy",
    "functools",
    "itertools",
    "math",
    "matplotlib",
    "numpy",
    "operator",
    "pandas",
    "re",
    "scipy",
    "string",
    "typing",
}
_UNPREDICTABLE_NAMES = {RANDOM, "datetime64", "hash", "id", "now", "today"}
# With these, one function can leave something behind for another: a setting, a file, or a change
# to a library. So it can with any name that begins with two underscores.
_LASTING_NAMES = {
    SETS_ATTRIBUTE,
    "delattr",
    "filterwarnings",
    "open",
    "rc",
    "rcParams",
    "save",
    "savetxt",
    "savez",
    "set_option",
    "set_printoptions",
    "setattr",
    "seterr",
    "setrecursionlimit",
    "simplefilter",
    "style",
    "to_csv",
}
_CONSTANT_PARTS = (
    ast.Constant
    | ast.Name
    | ast.Attribute
    | ast.Tuple
    | ast.BinOp
    | ast.UnaryOp
    | ast.operator
    | ast.unaryop
    | ast.expr_context
)


class Dependencies:
    """Follows names through the statements of a plan. A name counts in every file that has it."""

    def __init__(self, project: Project, plan: Plan) -> None:
        self._files = [module.file for module in project.modules]
        self._statements: list[Statement] = []  # in a fixed order
        self._unpredictable: set[Statement] = set()
        for module in sorted(plan.statements, key=lambda module: module.file):
            for position in sorted(plan.statements[module]):
                statement = module.statements[position]
                self._statements.append(statement)
                imports = statement.uses.imports
                foreign = [node for node in imports if not project.imported(node, module)]
                if not _is_predictable(statement, foreign):
                    self._unpredictable.add(statement)

        self._setting: dict[str, list[Statement]] = defaultdict(list)  # by the name that they set
        for statement in self._statements:
            for name in statement.binds | statement.uses.stores:
                self._setting[name].append(statement)
        self._has_lasting_effects = any(map(_has_lasting_effect, self._statements))

    @property
    def is_stateless(self) -> bool:
        """Whether no call of any function can affect a later call."""
        return not self._has_lasting_effects and not self._unpredictable

    def digest(self, name: str, definition: Statement) -> Digest | None:
        """None if the function may give other results next time, with no change to its code."""
        used = self._used_by([name])
        if self._has_lasting_effects or not used.isdisjoint(self._unpredictable):
            return None
        code: list[object] = [self._files, name, definition.cell.file]
        layout: list[object] = []
        for statement in self._statements:
            # Any statement that does something at the top level counts, whether it is used or not.
            if statement in used or not statement.is_plain_def:
                code.append(_text(statement))
            if statement in used:
                layout.append(statement.id)
        return Digest(_hashed(code), _hashed(layout))

    def _used_by(self, names: Iterable[str]) -> set[Statement]:
        """The statements that code which reads these names may depend on."""
        used = set()
        for name in closure({*names, ANY}, self._names_behind):
            used.update(self._setting[name])
        return used

    def used_when_calling(self, functions: set[str]) -> set[Statement]:
        """The statements that these functions depend on, or that the top level does."""
        names = set(functions)
        for statement in self._statements:
            names |= statement.uses.reads
        return self._used_by(names)

    def _names_behind(self, name: str) -> set[str]:
        names = set()
        for statement in self._setting[name]:
            names |= names_in(statement)
        return names


def names_in(statement: Statement) -> set[str]:
    """Every variable, attribute and imported name that a statement mentions."""
    uses = statement.uses
    names = uses.reads | uses.later_reads | uses.words
    for node in uses.imports:
        names |= words_of_import(node)
    return names


def _has_lasting_effect(statement: Statement) -> bool:
    """Whether it may let one function change what another one does."""
    uses = statement.uses
    if uses.later_stores - {RANDOM}:  # every call starts from a seed of its own
        return True
    if isinstance(statement.node, ast.Import | ast.ImportFrom):  # it may give them other names
        return any(alias.name in _LASTING_NAMES for alias in statement.node.names)
    return any(name in _LASTING_NAMES or name.startswith("__") for name in names_in(statement))


def _is_predictable(statement: Statement, imports: list[ast.Import | ast.ImportFrom]) -> bool:
    """Whether it only imports a known library, or sets a constant or a function without state."""
    if statement.error or not _UNPREDICTABLE_NAMES.isdisjoint(names_in(statement)):
        return False
    for node in imports:
        modules = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            modules = [node.module or ""]
        if any(module.partition(".")[0] not in _PREDICTABLE_LIBRARIES for module in modules):
            return False
    match statement.node:
        case ast.Import() | ast.ImportFrom():
            return True
        case ast.FunctionDef(args=args, decorator_list=[]) | ast.Assign(value=ast.Lambda(args)):
            return _are_constants([*args.defaults, *args.kw_defaults])
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return _are_constants([value])
    return False


def _are_constants(expressions: list[ast.expr | None]) -> bool:
    """Whether they make no object that a call could change."""
    for expression in filter(None, expressions):
        if not all(isinstance(part, _CONSTANT_PARTS) for part in ast.walk(expression)):
            return False
    return True


def _text(statement: Statement) -> object:
    """The statement as it runs, and as a report would quote it."""
    node, cell = statement.node, statement.cell
    lines = slice(min(statement.line, first_line(node)) - 1, node.end_lineno)
    return cell.file, node.col_offset, cell.lines[lines], cell.typed_lines[lines]


def _hashed(facts: list[object]) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
