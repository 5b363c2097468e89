"""The text of a solution, and the pieces of it that students may see."""

from __future__ import annotations

import ast
import io
import tokenize
from typing import TYPE_CHECKING

from grader.authoring import helpers, markers
from grader.errors import ExerciseError
from grader.languages.python.loading import names
from grader.languages.python.loading.methods import definitions, first_line
from grader.model.graph import closure

if TYPE_CHECKING:
    from grader.authoring.exercise import Exercise

BODY = "raise NotImplementedError  # Replace this line with your code."


class Solution:
    """Nothing of it is shown unless it is an import, is supplied, or is needed by what is shown."""

    def __init__(self, exercise: Exercise) -> None:
        self.file = exercise.solution_file
        helpers.modules(exercise.folder)  # refuses an import that students could not make
        self.text = self.file.read_text("utf-8-sig")
        self._lines = self.text.split("\n")
        self.body = ast.parse(self.text).body
        self._blocks = markers.blocks(self.text, self.file)
        self._given = set(exercise.supplied)
        self._unfinished = set(exercise.graded)  # the functions and classes that students write
        for node in self.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and self._blocks_in(node):
                self._unfinished.add(node.name)
        self._unfinished -= self._given

    def stub(self) -> str:
        """The text that students start from."""
        return self._extract(self._unfinished | self._given)

    def supplied(self) -> str:
        """The text of the supplied functions alone, with what they need."""
        return self._extract({name for name in self._given if "." not in name})

    def left_to_students(self) -> dict[str, ast.FunctionDef]:
        """The functions and methods whose bodies the stub leaves out, wholly or in part."""
        found = {}
        for name, node in definitions(self.body).items():
            is_unfinished = name.partition(".")[0] in self._unfinished and name not in self._given
            if is_unfinished and ("." not in name or self._is_listed(node)):
                found[name] = node
        return found

    def _extract(self, roots: set[str]) -> str:
        """The docstring, the imports, these definitions and what they need."""
        uses = {node: names.scan([node]) for node in self.body}
        pieces: dict[ast.stmt, str] = {}

        def piece(node: ast.stmt) -> str:
            if node not in pieces:
                pieces[node] = self._shown(node)
            return pieces[node]

        def needed_by(name: str) -> set[str]:
            needed: set[str] = set()
            for node, use in uses.items():
                if name in use.binds and (not _is_code(node) or name in roots | self._unfinished):
                    needed |= self._names_read(node, piece(node))
            return needed

        kept = closure(roots, needed_by)
        imported: set[str] = set()
        for node, use in uses.items():
            imported |= names.scan(use.imports).binds
            private = use.binds & (kept - self._unfinished - self._given)
            if private and _is_code(node):
                raise self._would_show(node, min(private))

        text = ""
        for node, use in uses.items():
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            is_docstring = node is self.body[0] and isinstance(node, ast.Expr)
            if is_import and any(node.lineno in block for block in self._blocks):
                continue
            fills = kept.intersection(use.stores | use.touches) - imported - self._unfinished
            if is_import or is_docstring or kept & use.binds or fills:
                text += (self._gap_above(node) if text else "") + piece(node)
        return text + "\n"

    def _shown(self, node: ast.stmt) -> str:
        """A top-level statement as students get it."""
        if isinstance(node, ast.FunctionDef) and node.name in self._unfinished:
            return self._unfinished_function(node)
        if isinstance(node, ast.ClassDef) and node.name in self._unfinished:
            return self._unfinished_class(node)
        return self._whole(node)

    def _whole(self, node: ast.stmt) -> str:
        lines = range(first_line(node), _last_line(node) + 1)
        for block in self._blocks:
            if block.start <= lines[-1] and lines.start <= block[-1]:
                raise ExerciseError(
                    f"{self.file}, line {block.start}: this is marked as solution, but students "
                    f"need all of line {lines.start} and what belongs to it."
                )
        return "\n".join(self._lines[number - 1] for number in lines)

    def _unfinished_function(self, node: ast.FunctionDef) -> str:
        blocks = self._blocks_in(node)
        if not blocks:
            return self._head(node) + f"\n{self._indent(node)}{BODY}"
        lines = []
        for number in range(first_line(node), _last_line(node) + 1):
            line = self._lines[number - 1]
            block = next((each for each in blocks if number in each), None)
            if not block:
                lines.append(line)
            elif number == block.start:
                lines.append(self._indent_of(block) + BODY)
        return "\n".join(lines)

    def _unfinished_class(self, node: ast.ClassDef) -> str:
        text, left_out = self._head(node), []
        for member in node.body[1:] if ast.get_docstring(node) else node.body:
            if not _is_code(member) or f"{node.name}.{getattr(member, 'name', '')}" in self._given:
                shown = self._whole(member)
            elif isinstance(member, ast.FunctionDef) and self._is_listed(member):
                shown = self._unfinished_function(member)
            else:
                left_out.append(member)
                continue
            text += self._gap_above(member) + shown
        words = names.scan([self._parsed(node, text)]).words
        for member in left_out:
            for name in names.scan([member]).binds & words:
                raise self._would_show(member, f"{node.name}.{name}")
        return text

    def _is_listed(self, method: ast.FunctionDef) -> bool:
        """Whether a method stands in the stub. A private one is the author's own business."""
        is_private = method.name.startswith("_") and not method.name.endswith("__")
        return not is_private or bool(self._blocks_in(method))

    def _head(self, node: ast.FunctionDef | ast.ClassDef) -> str:
        """The decorators, the signature and the docstring."""
        lines = self._lines[node.lineno - 1 : _last_line(node)]
        depth = 0
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
            depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
            if token.string == ":" and not depth:
                break
        row, column = token.end
        head = self._lines[first_line(node) - 1 : node.lineno - 1]
        head += [*lines[: row - 1], lines[row - 1][:column]]
        if ast.get_docstring(node):
            head.append(f"{self._indent(node)}{ast.get_source_segment(self.text, node.body[0])}")
        return "\n".join(head)

    def _indent(self, node: ast.FunctionDef | ast.ClassDef) -> str:
        """The indentation of a body, even if it stands on the line of its `def`."""
        first = node.body[0]
        before = self._lines[first.lineno - 1][: first.col_offset]
        if before.isspace():
            return before
        return self._lines[node.lineno - 1][: node.col_offset] + "    "

    def _indent_of(self, block: range) -> str:
        """That of the block's first line of code, wherever its markers stand."""
        lines = [self._lines[number - 1] for number in block]
        code = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
        first = (code or lines)[0]
        return first[: len(first) - len(first.lstrip())]

    def _blocks_in(self, node: ast.stmt) -> list[range]:
        """The marked blocks in a definition. The last marker may stand after its last statement."""
        blocks = [block for block in self._blocks if node.lineno < block.start < _last_line(node)]
        for block in self._blocks:
            if block.start < node.lineno < block[-1] < _last_line(node):
                raise ExerciseError(
                    f"{self.file}, line {block.start}: put both markers inside one function."
                )
        return blocks

    def _gap_above(self, node: ast.stmt) -> str:
        """The line break and the empty lines before a statement, up to two."""
        gap = "\n"
        for line in reversed(self._lines[: first_line(node) - 1]):
            if line or len(gap) == 3:
                break
            gap += "\n"
        return gap

    def _names_read(self, node: ast.stmt, shown: str) -> set[str]:
        tree = self._parsed(node, shown)
        annotations: list[ast.AST] = []  # `scan` ignores them
        for function in definitions([tree]).values():
            annotations += [function.args, *filter(None, [function.returns])]
        use = names.scan([tree, *annotations])
        return use.reads | use.later_reads

    def _parsed(self, node: ast.stmt, shown: str) -> ast.stmt:
        try:
            return ast.parse(shown).body[0]
        except SyntaxError:
            raise ExerciseError(
                f"{self.file}, line {node.lineno}: its stub would not be valid Python. Put the "
                "markers around whole statements, and leave a class at least one public method."
            ) from None

    def _would_show(self, node: ast.stmt, name: str) -> ExerciseError:
        return ExerciseError(
            f"{self.file}, line {node.lineno}: the stub needs {name}, so students would see it. If "
            "they may, add it to `supplied`."
        )


def _is_code(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Lambda)
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)


def _last_line(node: ast.stmt) -> int:
    assert node.end_lineno
    return node.end_lineno
