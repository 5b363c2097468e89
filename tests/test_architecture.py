"""Imports follow the table in docs/architecture.md."""

import ast
import re

from support import ROOT


def imports():
    """Each import inside the package: the importing file's path, and the dotted name's pieces."""
    for file in ROOT.glob("grader/**/*.py"):
        path = file.relative_to(ROOT / "grader").with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "grader":
                for alias in node.names:
                    yield path, f"{node.module}.{alias.name}".split(".")[1:]


def test_imports_go_one_way():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*?) \|", page)
    level = {name: n for n, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    backwards = []
    for path, name in imports():
        if path[0][0] != "_" and name[0][0].islower() and level[name[0]] > level[path[0]]:
            backwards.append(("/".join(path), name[0]))
    assert backwards == []


def test_scoring_and_reports_know_no_language():
    """References are Python, so `authoring` and the commands that run one may use that package."""
    neutral = ("model", "sandbox", "scoring", "diagnosis", "formats", "grading")
    knowing = []
    for path, name in imports():
        is_one_language = name[0] == "languages" and (ROOT / "grader/languages" / name[1]).is_dir()
        if path[0] in neutral and is_one_language:
            knowing.append(("/".join(path), name[1]))
    assert knowing == []
