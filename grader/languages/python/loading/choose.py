"""Which definition of a function is graded. docs/students.md states the rule."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.languages.python.loading.module import Module, Project
from grader.languages.python.loading.names import ANY
from grader.languages.python.loading.statements import Statement
from grader.model.definitions import Wanted

OLD_FOLDERS = {"old", "backup"}
REASONS = (
    "it is the one that is a function",
    "the other is in a folder of old versions",
    "it is the one that is started",
    "it takes the right number of arguments",
    "the file is named after the function",
    "the file is named after the exercise",
    "your other files import it",
    "that file defines the most graded functions",
)


@dataclass
class Definition:
    module: Module
    name: str
    statement: Statement
    choice: str = ""
    rivals: list["Definition"] = field(default_factory=list)

    def import_after(self) -> Statement | None:
        """An import that may bind the name again, after the student has defined it."""
        module = self.module
        positions = sorted({*module.binders[self.name], *module.binders.get(ANY, [])})
        last = None
        for statement in (module.statements[position] for position in reversed(positions)):
            if not isinstance(statement.node, ast.ImportFrom):
                return last if statement.is_plain_def and not _is_stub(statement.node) else None
            last = last or statement
        return None


def spelling(name: str) -> str:
    """Names match whatever their case and underscores."""
    return name.replace("_", "").lower()


def choose(project: Project, exercise: str, wanted: list[Wanted]) -> dict[str, Definition]:
    texts = {m: spelling("\n".join(cell.text for cell in m.cells)) for m in project.modules}
    candidates = {
        want.name: [
            definition
            for module, text in texts.items()
            if want.file in (None, module.file) and spelling(want.name) in text
            if (definition := _within(module, want, project))
        ]
        for want in wanted
    }

    def merits(found: Definition, want: Wanted) -> tuple[int, ...]:
        stem = spelling(found.module.path.name)
        importing = re.compile(rf"(?:from|import) +[\w.]*\b{re.escape(stem)}\b")
        is_function, *rest = _merits(found.statement, want)
        return (
            is_function,
            OLD_FOLDERS.isdisjoint(found.module.path.parent.parts),
            *rest,
            stem == spelling(want.name),
            stem == spelling(exercise),
            any(stem in text and importing.search(text) for text in texts.values()),
            sum(d.module is found.module for ds in candidates.values() for d in ds),
        )

    chosen = {}
    for want in wanted:
        if len(found := candidates[want.name]) == 1:
            chosen[want.name] = found[0]
        elif found:
            chosen[want.name] = _between([(merits(d, want), d) for d in found])
    return chosen


def _within(module: Module, want: Wanted, project: Project) -> Definition | None:
    """The last definition counts, in whatever spelling; a stub never displaces real work."""
    found = []
    for name in module.binders:
        if name == want.name if want.file else spelling(name) == spelling(want.name):
            every = module.definitions(name)
            last = max(reversed(every), key=lambda s: _is_function(s.node) > 0)
            if not _passes_on(last.node, module, project):
                found.append(Definition(module, name, last))
    return max(
        found,
        key=lambda d: (_merits(d.statement, want)[:2], module.statements.index(d.statement)),
        default=None,
    )


def _between(ranked: list[tuple[tuple[int, ...], Definition]]) -> Definition:
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    (top, best), (second, _) = ranked[:2]
    if not second[0] and top[0]:
        return best  # the others are mere variables of that name
    best.rivals = [definition for merits, definition in ranked[1:] if merits == top]
    reasons = (why for why, a, b in zip(REASONS, top, second, strict=True) if a != b)
    others = ", ".join(definition.module.file for _, definition in ranked[1:4])
    best.choice = (
        f"{best.name} was graded from {best.module.file}, not from {others}: "
        f"{next(reasons, 'no rule separates them, and it is first by name')}."
    )
    return best


def _passes_on(node: ast.stmt, module: Module, project: Project) -> bool:
    """True for `from sigmoid import sigmoid` or `import sigmoid`: another file defines it."""
    return (
        isinstance(node, ast.Import | ast.ImportFrom)
        and node.names[0].asname is None
        and any(project.imported(node, module))
    )


def _merits(statement: Statement, want: Wanted) -> tuple[int, bool, bool]:
    node = statement.node
    if not isinstance(node, ast.FunctionDef) or statement.error:
        return _is_function(node), True, True
    return _is_function(node), not _is_stub(node), takes(node, want.arity)


def _is_function(node: ast.stmt) -> int:
    """2 if it surely defines a function, 1 if it may, and 0 for what looks like a result."""
    if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Lambda):
        return int(isinstance(node.value, ast.Name | ast.Attribute))
    return 2 if isinstance(node, ast.FunctionDef | ast.Assign) else 1


def _is_stub(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in node.body
    )


def takes(node: ast.FunctionDef, count: int) -> bool:
    most = len(node.args.posonlyargs + node.args.args)
    return most - len(node.args.defaults) <= count and (count <= most or bool(node.args.vararg))


def other_functions(project: Project, chosen: dict[str, Definition]) -> Iterator[Wanted]:
    """Every function that is not graded: one of them may be a wanted one under another name."""
    graded = {spelling(name) for name in chosen}
    for module in project.modules:
        for cell in module.cells:
            for name, parameters in re.findall(r"(?m)^def +(\w{1,99}) *\(([^)]{0,999})", cell.text):
                if spelling(name) not in graded:
                    arity = len([part for part in parameters.split(",") if part.strip()])
                    yield Wanted(name, arity, module.file)
