"""The student's starting file, generated from the solution."""

from __future__ import annotations

import ast
import hashlib
import io
import re
import tokenize
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import ExerciseError
from grader.languages.python.loading import names
from grader.languages.python.loading.graph import closure

if TYPE_CHECKING:
    from grader.authoring.exercise import Exercise

BODY = "raise NotImplementedError  # Replace this line with your code."
_SEAL = "# Generated stub {}. Once you edit this file, it is never overwritten.\n"


def generate(exercise: Exercise) -> str:
    text = _extract(exercise, {part.function.__name__ for part in exercise.parts})
    return f"{text}\n\n{_seal(text)}"


def supplied(exercise: Exercise) -> str:
    """A module of the supplied functions alone."""
    return _extract(exercise, set())


def write(exercise: Exercise, file: Path) -> bool:
    """Write the stub, unless the file holds somebody's work."""
    if file.exists() and not is_untouched(file):
        return False
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(generate(exercise), "utf-8")
    return True


def is_untouched(file: Path) -> bool:
    """Whether a file is exactly some generated stub, and so holds nobody's work."""
    text, _, seal = file.read_text("utf-8", "replace").rpartition("\n\n")
    return seal == _seal(text)


def _seal(text: str) -> str:
    return _SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:8])


def _extract(exercise: Exercise, emptied: set[str]) -> str:
    """The docstring, library imports, emptied functions and supplied code. Nothing else."""
    file = exercise.folder / f"{exercise.folder.name}.py"
    text = file.read_text("utf-8-sig")
    lines, body = text.split("\n"), ast.parse(text).body
    uses = {node: names.scan([node]) for node in body}
    for node in body:
        if isinstance(node, ast.ImportFrom) and node.level:
            raise ExerciseError(f"{file}, line {node.lineno}: a solution must stand alone.")

    graded = {part.function.__name__ for part in exercise.parts}
    needs: dict[str, set[str]] = {}
    for node, use in uses.items():
        pieces_kept: list[ast.AST] = [node]
        if isinstance(node, ast.FunctionDef):  # with its annotations, which `scan` passes over
            head = [node.args, *filter(None, [node.returns]), *node.decorator_list]
            pieces_kept = [*head] if node.name in graded else [node, *head]
        needed = names.scan(pieces_kept)
        for name in use.binds:
            needs.setdefault(name, set()).update(needed.reads, needed.later_reads)
    given = {function.__name__ for function in exercise.supplied}
    kept = closure(emptied | given, needs.get)
    for node, use in uses.items():
        is_code = isinstance(node, ast.FunctionDef | ast.ClassDef)
        is_code |= isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
        if is_code and (private := use.binds & (kept - graded - given)):
            raise ExerciseError(
                f"{file}, line {node.lineno}: the stub needs {min(private)}, so students would see "
                "it. If they may, define it with `def` and add it to `supplied`."
            )

    imported = {
        name for use in uses.values() for i in use.imports for name in names.scan([i]).binds
    }
    pieces: list[str] = []
    for node, use in uses.items():
        start = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])]) - 1
        piece = "\n".join(lines[start : node.end_lineno])
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        is_docstring = node is body[0] and isinstance(node, ast.Expr)
        fills = kept.intersection(use.stores | use.touches) - imported - graded
        if not (is_import or is_docstring or kept & use.binds or fills):
            continue
        if isinstance(node, ast.FunctionDef) and node.name in graded:
            piece = _emptied(node, piece, text)
        gap = re.search(r"\n*$", "\n".join(lines[:start]) + "\n")
        pieces.append((gap[0][:3] if gap and pieces else "") + piece)
    return "".join(pieces) + "\n"


def _emptied(node: ast.FunctionDef, source: str, text: str) -> str:
    depth, lines = 0, source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        if token.string == ":" and not depth:
            row, column = token.end
            break
    head = "\n".join([*lines[: row - 1], lines[row - 1][:column]])
    indent = " " * node.body[0].col_offset if node.body[0].lineno > node.lineno else "    "
    docstring = [ast.get_source_segment(text, node.body[0])] if ast.get_docstring(node) else []
    return "\n".join([head, *(f"{indent}{line}" for line in [*docstring, BODY])])
