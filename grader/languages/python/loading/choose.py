"""Which definition of a function is graded. docs/students.md states the rules."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from grader.languages.python import placeholders
from grader.languages.python.loading.module import Module
from grader.languages.python.loading.names import ANY
from grader.languages.python.loading.project import Project
from grader.languages.python.loading.statements import Statement
from grader.model.calls import LIVE_NOTEBOOK
from grader.model.definitions import Choice, Criterion, Wanted, spelling

OLD_FOLDERS = {"old", "backup"}
MAX_RIVALS = 5

_DEF = re.compile(r"(?m)^def +(\w{1,99}) *\(([^)]{0,999})")


class Likelihood(IntEnum):
    """How likely it is that a statement gives its name a function."""

    RESULT = 0  # `predict = model.predict(X)`
    POSSIBLE = 1  # `sigmoid = expit`, an import, or a class
    FUNCTION = 2  # `def` or `lambda`


class Completeness(IntEnum):
    """How much work a definition holds."""

    EMPTY = 0  # a docstring, `pass` or `raise`
    PLACEHOLDERS = 1  # it sets up arrays and computes nothing, as the stubs of other templates do
    STARTED = 2


@dataclass(eq=False)
class Definition:
    """A statement that may define a wanted function. The last three fields are for a chosen one."""

    module: Module
    name: str
    statement: Statement
    choice: Choice | None = None
    rivals: list[Wanted] = field(default_factory=list)
    outranked: list[Wanted] = field(default_factory=list)

    def import_after(self) -> Statement | None:
        """An import that may bind the name again, after the student has defined it."""
        binders = self.module.binders
        last_import = None
        for position in sorted({*binders[self.name], *binders.get(ANY, [])}, reverse=True):
            statement = self.module.statements[position]
            if not isinstance(statement.node, ast.ImportFrom):
                is_own_work = statement.is_plain_def and _progress(statement) > Completeness.EMPTY
                return last_import if is_own_work else None
            last_import = last_import or statement
        return None


def choose(project: Project, exercise: str, wanted: list[Wanted]) -> dict[str, Definition]:
    """The definition to grade, for each wanted function that the submission has."""
    chooser = _Ranking(project, exercise, wanted)
    chosen = {}
    for want in wanted:
        definition = chooser.best(want)
        if definition:
            chosen[want.name] = definition
    return chosen


def other_functions(project: Project) -> Iterator[Wanted]:
    """Every function of every file: one of them may be a wanted one under another name."""
    for module in project.modules:
        for name, parameters in dict(_DEF.findall(module.text)).items():  # the last one counts
            each = [part for part in parameters.split(",") if part.strip()]
            required = len([part for part in each if "=" not in part and "*" not in part])
            label = f"{name} in {module.file}"
            yield Wanted(label, len(each), module.file, required=required, defined_as=name)


class _Ranking:
    def __init__(self, project: Project, exercise: str, wanted: list[Wanted]) -> None:
        self._project = project
        self._exercise = exercise
        # Searching the text first spares parsing the files that have nothing to do with it.
        self._texts = {module: spelling(module.text) for module in project.modules}
        self._candidates = {want.name: self._find(want) for want in wanted}
        self._functions_in: Counter[Module] = Counter()
        for definitions in self._candidates.values():
            self._functions_in.update(definition.module for definition in definitions)

    def best(self, want: Wanted) -> Definition | None:
        candidates = self._candidates[want.name]
        if len(candidates) < 2:
            return candidates[0] if candidates else None

        suppliers = self._imported_from(want)
        merits = {each: self._merits(each, want, suppliers) for each in candidates}
        best, *others = sorted(candidates, key=lambda d: list(merits[d].values()), reverse=True)
        # Empty stubs, and mere variables beside a function, are not worth a word in the report.
        others = [other for other in others if merits[other]["started"]]
        if merits[best]["is-function"]:
            others = [other for other in others if merits[other]["is-function"]]
        if not others:
            return best

        rule = _deciding_rule(merits[best], merits[others[0]])
        best.choice = Choice(rule, [other.module.file for other in others[:3]])
        for other in others[:MAX_RIVALS]:
            exactly_that = Wanted(other.name, want.arity, other.module.file)
            if merits[other] == merits[best]:
                best.rivals.append(exactly_that)
            else:
                best.outranked.append(exactly_that)
        return best

    def _find(self, want: Wanted) -> list[Definition]:
        """One definition from each file that has one."""
        found: dict[Statement, Definition] = {}
        for module, text in self._texts.items():
            if want.file not in (None, module.file) or spelling(want.own_name) not in text:
                continue
            definition = self._last_in(module, want)
            # A file that a notebook runs with `%run -i` is graded as part of that notebook.
            if definition and (definition.statement not in found or module.inserted):
                found[definition.statement] = definition
        return list(found.values())

    def _last_in(self, module: Module, want: Wanted) -> Definition | None:
        """The last definition counts. Of two spellings, a stub never displaces real work."""
        found = []
        for name in module.binders:
            matches = (
                name == want.own_name if want.file else spelling(name) == spelling(want.own_name)
            )
            if not matches:
                continue
            every = module.definitions(name)
            functions = [each for each in every if _likelihood(each) > Likelihood.RESULT]
            last = (functions or every)[-1]
            if not self._only_imports(last, module):
                found.append(Definition(module, name, last))
        if len(found) < 2:
            return found[0] if found else None

        def rank(definition: Definition) -> tuple[Likelihood, Completeness, int]:
            statement = definition.statement
            return _likelihood(statement), _progress(statement), module.statements.index(statement)

        return max(found, key=rank)

    def _only_imports(self, statement: Statement, module: Module) -> bool:
        """True for `from sigmoid import sigmoid` or `import sigmoid`: another file defines it."""
        node = statement.node
        if not isinstance(node, ast.Import | ast.ImportFrom) or node.names[0].asname:
            return False
        return bool(self._project.imported(node, module))

    def _imported_from(self, want: Wanted) -> set[Module]:
        """The files from which other files take this function, by its name or with the module."""
        suppliers = set()
        for importer, text in self._texts.items():
            if spelling(want.own_name) not in text:
                continue
            for statement in importer.statements:
                if not isinstance(statement.node, ast.Import | ast.ImportFrom):
                    continue
                for module, taken in self._project.imported(statement.node, importer):
                    if taken in (None, ANY) or spelling(taken or "") == spelling(want.own_name):
                        suppliers.add(module)
        return suppliers.intersection(each.module for each in self._candidates[want.name])

    def _merits(
        self, found: Definition, want: Wanted, suppliers: set[Module]
    ) -> dict[Criterion, int]:
        """How a definition does under each rule, in the order in which the rules decide."""
        module = found.module
        stem = spelling(module.path.name)
        is_stub = self._project.stub.has(found.statement.node)
        is_abandoned = bool(suppliers) and module not in suppliers
        return {
            "is-function": _likelihood(found.statement),
            "not-old": OLD_FOLDERS.isdisjoint(module.path.parent.parts),
            "started": Completeness.EMPTY if is_stub else _progress(found.statement),
            "live": module.file == LIVE_NOTEBOOK,
            "arguments": _takes(found.statement, want.arity),
            "named-after-function": stem == spelling(want.own_name) and not is_abandoned,
            "named-after-exercise": stem == spelling(self._exercise),
            "imported": module in suppliers,
            "most-functions": self._functions_in[module],
        }


def _deciding_rule(best: dict[Criterion, int], second: dict[Criterion, int]) -> Criterion:
    for rule in best:
        if best[rule] != second[rule]:
            return rule
    return "first-by-name"


def _likelihood(statement: Statement) -> Likelihood:
    node = statement.node
    if isinstance(node, ast.FunctionDef):
        return Likelihood.FUNCTION
    if not isinstance(node, ast.Assign) or isinstance(node.value, ast.Name | ast.Attribute):
        return Likelihood.POSSIBLE
    return Likelihood.FUNCTION if isinstance(node.value, ast.Lambda) else Likelihood.RESULT


def _progress(statement: Statement) -> Completeness:
    node = statement.node
    if statement.error or not isinstance(node, ast.FunctionDef):
        return Completeness.STARTED
    if all(_is_empty(line) for line in node.body):
        return Completeness.EMPTY
    match node.body[-1]:
        case ast.Return(ast.Call(ast.Name())):  # it leaves the work to another function
            return Completeness.STARTED
    return Completeness.PLACEHOLDERS if placeholders.is_idle(node) else Completeness.STARTED


def _is_empty(line: ast.stmt) -> bool:
    is_docstring = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
    return is_docstring or isinstance(line, ast.Pass | ast.Raise)


def _takes(statement: Statement, count: int) -> bool:
    """False only if it surely cannot be called with that many arguments."""
    if statement.error or not isinstance(statement.node, ast.FunctionDef):
        return True
    parameters = statement.node.args
    most = len(parameters.posonlyargs) + len(parameters.args)
    fewest = most - len(parameters.defaults)
    return fewest <= count and (count <= most or parameters.vararg is not None)
