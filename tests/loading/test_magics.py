"""IPython's syntax is read as IPython reads it. Its own transformer is the judge."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.python.loading.magics import translate_cell

# Each is one whole statement. Those that hold `%`, `!` or `?` only as Python must stay as they are.
PYTHON = [
    "a = 7 % 4",
    "a = (7\n% b)",
    "a = 7 \\\n%b",
    "a = [1\n!= 2]",
    "a = '''\n%time b = 1\n!ls\nwhy?\n'''",
    "print('a = %s' % a)",
    "f(a=1, b='%time')",
    "a %= b",
    "a = 1  # why?",
    "a = '?'  # b = !ls",
    "a = {'k':\n  b\n  %c}",
    "a = f'{b!r} = %d?'",
]
COMMANDS = [
    "%matplotlib inline",
    "%config InlineBackend.figure_format = 'retina'",
    "%load_ext autoreload",
    "%pip install it's (open",
    "!pip install -q numpy \\\n    scipy",
    "! ls",
    "!!ls '",
    "!./script.sh",
    "files = !ls *.txt",
    "table['k'], b = !ls",
    "best = %timeit -o f(1)",
    "%timeit f(1)",
    "%time a = f(1)",
    "%time   f(1) % 2",
    "a = %time f(1)",
    "%time a = \\\n  f(2)",
    "np.sum?",
    "np.*load*??",
    "?np.sum",
    "%time?",
]
BLOCKS = ["{}", "def g():\n{}", "try:\n    import h\nexcept ImportError:\n{}", "for k in b:\n{}"]


class WithoutIPython(ast.NodeTransformer):
    """Does to IPython's calls what the grader promises: `%time` runs, and the rest is dropped."""

    def visit_Expr(self, node):
        timed = self.timed(node.value)
        if timed:
            return timed
        return ast.Pass() if self.is_command(node.value) else node

    def visit_Assign(self, node):
        timed = self.timed(node.value)
        if self.is_command(node.value):
            node.value = timed.value if timed else ast.Constant(None)
        return node

    def is_command(self, node):
        return ast.unparse(node).startswith("get_ipython().")

    def timed(self, node):
        if self.is_command(node) and node.args[0].value == "time":
            return ast.parse(node.args[1].value.strip()).body[0]
        return None


def in_block(block, statements):
    indent = "" if block == "{}" else "    "
    return block.format("\n".join(indent + statement for statement in statements))


STATEMENTS = st.lists(st.sampled_from(PYTHON + COMMANDS), min_size=1, max_size=4)
CELLS = st.lists(st.builds(in_block, st.sampled_from(BLOCKS), STATEMENTS), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def transform():
    return pytest.importorskip("IPython.core.inputtransformer2").TransformerManager().transform_cell


def assert_read_alike(cell, transform):
    ours = translate_cell(cell).lines
    theirs = WithoutIPython().visit(ast.parse(transform(cell)))
    assert ast.unparse(ast.parse("\n".join(ours))) == ast.unparse(theirs)
    assert len(ours) == len(cell.split("\n"))


@settings(max_examples=150)
@given(CELLS)
def test_commands_are_found_where_ipython_finds_them(transform, blocks):
    assert_read_alike("\n".join(blocks), transform)


@pytest.mark.parametrize(
    "cell",
    [
        ">>> def f():\n...     return 1\n>>> a = f()",
        "In [3]: def f():\n   ...:     return 1",
        "\n\n    a = 1\n    %time b = 2",
    ],
)
def test_pasted_prompts_and_indentation_are_removed_as_by_ipython(transform, cell):
    assert_read_alike(cell, transform)


@pytest.mark.parametrize("magic", ["%%time", "%%capture --no-stderr out", "\n%%capture\n%%time"])
def test_the_body_of_a_cell_magic_is_the_one_that_ipython_passes_on(transform, magic):
    cell = body = f"{magic}\ndef f():\n    %time return 1\n"
    while "run_cell_magic" in transform(body):
        body = ast.parse(transform(body)).body[0].value.args[2].value
    assert translate_cell(cell).lines[magic.count("\n") + 1 :] == translate_cell(body).lines
