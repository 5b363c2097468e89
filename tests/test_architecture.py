"""Imports follow the table in docs/architecture.md."""

import ast
import re

from support import ROOT


def imported(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "grader":
            yield from (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_go_one_way():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*?) \|", page)
    level = {name: n for n, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    backwards = [
        (str(file.relative_to(ROOT)), name)
        for file in ROOT.glob("grader/**/*.py")
        if (own := file.relative_to(ROOT).parts[1].removesuffix(".py"))[0] != "_"
        for name in imported(file)
        if name != "__version__" and level[name] > level[own]
    ]
    assert backwards == []
