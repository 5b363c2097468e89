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


def levels():
    """The row of each top-level module and package in the page's table."""
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*?) \|", page)
    found = {}
    for number, row in enumerate(rows):
        found |= dict.fromkeys(re.findall(r"\w+", row), number)
    return found


def test_the_table_lists_what_is_there():
    files = ROOT.glob("grader/**/*.py")
    there = {file.relative_to(ROOT / "grader").with_suffix("").parts[0] for file in files}
    assert set(levels()) == there - {"__init__", "__main__"}


def test_imports_go_one_way():
    level = levels()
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


def test_no_module_imports_a_private_name():
    assert [(path, name) for path, name in imports() if re.match("_[^_]", name[-1])] == []
