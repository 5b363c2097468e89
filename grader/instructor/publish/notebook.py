"""An exercise as a Jupyter notebook: the handout's text, a cell for each function, and checks."""

import ast
import json
import re
from typing import Any, Literal, NamedTuple

from grader.instructor.publish import contents
from grader.languages.python.loading.methods import first_line
from grader.model.key import Key, graded_names

# A handout's section of this name explains working in an editor. The notebook has its own.
HOW_TO_WORK = "## How to work"

_FENCE = re.compile(r"(`{3,}|~{3,})\s*(\w*)")


class NotebookCell(NamedTuple):
    """A cell of the notebook that is being made."""

    kind: Literal["markdown", "code"]
    text: str


Section = list[NotebookCell]  # from one `##` heading to the next


def generate(key: Key, handout: str, stub: str, has_walkthrough: bool) -> bytes:
    """The notebook's file. Each function's cell stands in the section that is about it."""
    name = key.exercise
    graded = graded_names(key.functions.values())
    set_up, functions = _split_stub(stub, f"{name}.py", graded)
    handout = handout.replace(f"`grade run {name}`", f'`grader.run("{name}")`')
    sections = _sections(handout or f"# {name}")
    body = [section for section in sections[1:] if _heading(section) != HOW_TO_WORK]
    without_section: Section = []
    for function, code in functions.items():
        cells = [NotebookCell("code", code)]
        parts = _parts_finished_by(function, list(functions), key)
        if parts:
            cells.append(NotebookCell("code", f'grader.grade("{name}", parts={json.dumps(parts)})'))
        section = _section_about(function, body)
        if section is None:
            without_section += cells
        else:
            _insert(cells, function, section)

    instructions = contents.template("notebook/start.md", NAME=name).decode()
    notebook = [*sections[0], NotebookCell("markdown", instructions), NotebookCell("code", set_up)]
    for section in body:
        notebook += section
    notebook += without_section
    notebook.append(
        NotebookCell("markdown", contents.template("notebook/end.md", NAME=name).decode())
    )
    notebook.append(NotebookCell("code", f'grader.grade("{name}")'))
    if has_walkthrough:
        notebook.append(NotebookCell("markdown", contents.template("notebook/run.md").decode()))
        notebook.append(NotebookCell("code", f'grader.run("{name}")'))
    return _encode(notebook)


def _parts_finished_by(function: str, in_order: list[str], key: Key) -> list[str]:
    """The ids of the parts that need this function or class, and none that comes after it."""
    later = set(in_order[in_order.index(function) + 1 :])
    ids = []
    for part in key.parts:
        needed = graded_names([key.functions[part.function]])
        if function in needed and later.isdisjoint(needed):
            ids.append(part.id)
    return ids


def _split_stub(stub: str, file: str, graded: set[str]) -> tuple[str, dict[str, str]]:
    """The code that is given (imports and supplied functions), and each graded function."""
    lines = stub.split("\n")
    imports, supplied = [], []
    functions = {}
    for node in ast.parse(stub).body:
        code = "\n".join(lines[first_line(node) - 1 : node.end_lineno])
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in graded:
            functions[node.name] = code
        elif isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(code)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            supplied.append(code)
    header = "\n".join([*imports, "", "import grader"])
    if "__file__" in stub:
        header += f'\n\n__file__ = "{file}"  # A notebook does not set this name itself.'
    return "\n\n\n".join([header, *supplied]), functions


def _sections(handout: str) -> list[Section]:
    """A Python example that can be run becomes a code cell. Other fenced text stays text."""
    sections: list[Section] = [[]]
    text: list[str] = []

    def end_text() -> None:
        if "".join(text).strip():
            sections[-1].append(NotebookCell("markdown", "\n".join(text)))
        text.clear()

    lines = iter(handout.splitlines())
    for line in lines:
        fence = _FENCE.match(line)
        if not fence:
            if line.startswith("## "):
                end_text()
                sections.append([])
            text.append(line)
            continue
        inside = []
        for inner in lines:
            if inner.startswith(fence[1]):
                break
            inside.append(inner)
        if fence[2] == "python" and _is_python("\n".join(inside)):
            end_text()
            sections[-1].append(NotebookCell("code", "\n".join(inside)))
        else:
            text += [line, *inside, fence[1]]
    end_text()
    return sections


def _is_python(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def _heading(section: Section) -> str:
    return section[0].text.partition("\n")[0].strip()


def _section_about(function: str, sections: list[Section]) -> Section | None:
    """The first whose heading names the function, or else the first whose text does."""
    named = re.compile(rf"`{function}[`(]")
    for section in sections:
        if named.search(_heading(section)):
            return section
    for section in sections:
        if any(cell.kind == "markdown" and named.search(cell.text) for cell in section):
            return section
    return None


def _insert(cells: list[NotebookCell], function: str, section: Section) -> None:
    """Put a function's cells before the first example that needs it, or else at the end."""
    for position, cell in enumerate(section):
        if cell.kind != "code" or not re.search(rf"\b{function}\b", cell.text):
            continue
        # A paragraph such as "To see your plot:" stays with its example.
        before = section[position - 1]
        text, _, last_paragraph = before.text.rstrip().rpartition("\n\n")
        if before.kind == "markdown" and last_paragraph.endswith(":"):
            rest = [NotebookCell("markdown", text)] if text.strip() else []
            if rest or position > 1:  # a section still begins with its heading
                section[position - 1 : position] = [
                    *rest,
                    *cells,
                    NotebookCell("markdown", last_paragraph),
                ]
                return
        section[position:position] = cells
        return
    section += cells


def _encode(cells: list[NotebookCell]) -> bytes:
    """Format 4.5, laid out as Jupyter saves it. The same cells always give the same bytes."""
    stored = []
    for number, cell in enumerate(cells, 1):
        fields: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": {}}
        fields["source"] = cell.text.strip("\n").splitlines(keepends=True)
        if cell.kind == "code":
            fields.update(execution_count=None, outputs=[])
        stored.append(fields)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    notebook = {"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
