"""Helper modules: the files beside a solution that it imports. Students get them whole."""

import ast
from pathlib import Path

from grader.authoring import markers
from grader.errors import ExerciseError

_PRIVATE = ("exercise", "mistakes", "textbook", "walkthrough")


def modules(folder: Path) -> dict[str, str]:
    """The text of each module that the solution imports, directly or not, by its file's name."""
    found: dict[str, str] = {}
    pending = [folder / f"{folder.name}.py"]
    while pending:
        file = pending.pop()
        for line, name in _imports(file):
            helper = folder / f"{name}.py"
            if not helper.is_file() or helper.name in found:
                continue
            if name in (folder.name, *_PRIVATE):
                raise ExerciseError(f"{file}, line {line}: students do not get {helper.name}.")
            if name.startswith("_") or markers.is_marked(helper.read_bytes()):
                raise ExerciseError(
                    f"{file}, line {line}: students would get all of {helper.name}. An underscore "
                    "in its name does not hide it, and nor does `# BEGIN SOLUTION`. "
                    f"Move secret code to {folder.name}.py."
                )
            found[helper.name] = helper.read_text("utf-8-sig")
            pending.append(helper)
    return dict(sorted(found.items()))


def _imports(file: Path) -> list[tuple[int, str]]:
    """The line and the top-level module of each import."""
    found = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            raise ExerciseError(
                f"{file}, line {node.lineno}: students cannot run a relative import. Import a "
                "module beside this file by its name alone, as in `import helpers`."
            )
        if isinstance(node, ast.Import | ast.ImportFrom):
            found += [(node.lineno, name) for name in imported_by(node)]
    return found


def imported_by(node: ast.AST) -> list[str]:
    """The top-level modules that a node imports, if it is an import."""
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        return [node.module.partition(".")[0]]
    return []
