"""For a module that imports cleanly, a function gives what it gives after a plain import."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.python.loading.program import Program
from grader.languages.python.loading.project import Project
from grader.languages.python.messages import Load
from grader.model.definitions import Support, Wanted

# a, b and c hold lists; i and j numbers; f and g functions of no arguments.
START = """
import operator
class Box:
    items = [0]
    def put(self, value): self.items.append(value)
def push(into, value): into.append(value)
def same(value): return value
a, b, c = [1], [2], [3]
i = 1
j = 2
box, table = Box(), {"k": [4]}
def f(): return 0
g = lambda: 1
"""
TEMPLATES = [
    *("{n} = {m} + 1", "{n} += len({x})", "{n}, {m} = {m}, {n} + 3", "{n} = sum({x})"),
    *("{x} = {y}", "{x} = list({y})", "{x} = [{n}]", "{x} = same({y})", "{x} = {y} or {x}"),
    *("{x}.append({n})", "{x}[0] = {n}", "{x} += [{n}]", "{x}.reverse()", "push({x}, {n})"),
    *("{n} = {x}.pop(); {x}.append(7)", "operator.setitem({x}, 0, 9)", "{x}[0] += {f}()"),
    *("_ = operator.iadd({x}, [5])", "_ = list.append({x}, 6)", "_ = push({x}, 8)"),
    *("table['k'] = {x}", "{x} = table['k']", "table['k'].append({n})", "table.update(k={x})"),
    *("box.put({n})", "box.items = {x}", "{x} = box.items", "Box.items.append(3)"),
    *("setattr(box, 'items', {x})", "[{x}.append(k) for k in range(2)]", "print({x}, ({n} := 5))"),
    *("globals()['{n}'] = 11", "exec('{n} = 12')", "del {n}; {n} = 4", "{x}, = [{y}]"),
    *("def {f}(): return {n}", "def {f}(k={n}): return k", "{f} = lambda: len({x})"),
    *("{f}()", "{n} = {f}()", "f, g = g, f", "def {f}(k={x}): k.append(1); return len(k)"),
    "def {f}(): {x}.append(1); return 2",
    "def {f}():\n    global {n}\n    {n} += 1\n    return {n}",
    "def {f}():\n    own = {x}\n    own.append(2)\n    return 3",
    "for k in ({x}, {y}):\n    k.append({n})",
    "for {n} in range(3):\n    {x}.append({n})",
    "if {n} > 2:\n    {x} = {y}\nelse:\n    {m} = 9",
    "while len({x}) < 3:\n    {x}.append(0)",
    "try:\n    {n} = {x}[2]\nexcept IndexError:\n    {m} = -1",
    "class Other:\n    {x}.append(13)",
    "@same\ndef {f}(): return sum({x})",
    "add = {x}.append\nadd({n})",
    "list(map({x}.append, [1, 2]))",
]


def one_of(letters):
    return st.sampled_from(letters)


STATEMENTS = st.builds(
    str.format,
    one_of(TEMPLATES),
    **dict.fromkeys("xy", one_of("abc")),
    **dict.fromkeys("nm", one_of("ij")),
    f=one_of("fg"),
)


@pytest.mark.slow
@settings(max_examples=1500)
@given(
    st.lists(STATEMENTS, min_size=3, max_size=12),
    one_of(["a", "i", "f()", "box.items", "table", "(b, j, g())"]),
)
def test_running_only_what_is_needed_changes_no_result(statements, result):
    text = "\n".join([START, *statements, f"def graded(): return {result}"])
    exec(text, imported := {})
    load = Load("ex", {"ex.py": text.encode()}, Support(), [Wanted("graded", 0)], {})
    program = Program(load, Project(load.files, load.support))
    program.run(lambda _: None)
    assert program.functions["graded"]() == imported["graded"](), "\n".join(statements)
