"""What runs in Jupyter, or in plain Python, gets its marks here."""

import json

import pytest

from grader import submission
from support import failures, notebook, part, run_json, solution, write

REST = solution("ex2").replace("def sigmoid", "def unused")
BODY = "return 1 / (1 + np.exp(-z))"
SIGMOID = f"import numpy as np\ndef sigmoid(z):\n    {BODY}\n"

CELLS = {
    "display": [f"def sigmoid(z):\n    display(z)\n    {BODY}"],
    "IPython's modules": [
        "from IPython.display import clear_output, Math\nfrom IPython import display as d",
        f"def sigmoid(z):\n    clear_output(wait=True)\n    d.display(Math('x'))\n    {BODY}",
    ],
    "%time": ["def sigmoid(z):\n    %time g = 1 / (1 + np.exp(-z))\n    return g"],
    "!pip": [
        "try:\n    from numpy import exp\nexcept ImportError:\n    !pip install numpy",
        "def sigmoid(z): return 1 / (1 + exp(-z))",
    ],
    "%%writefile": [f"%%writefile helpers.py\n{SIGMOID}", "from helpers import sigmoid"],
    "%%writefile -a": [
        "%%writefile lib/helpers.py\nimport numpy as np",
        f"%%writefile -a lib/helpers.py\ndef curve(z):\n    {BODY}",
        "import lib.helpers\ndef sigmoid(z): return lib.helpers.curve(z)",
    ],
    "%%writefile of data": [SIGMOID, "%%writefile notes.txt\ndef sigmoid(z): return 0"],
    "%%timeit": [SIGMOID, "%%timeit\ndef sigmoid(z): return 0"],
    "%pylab": ["%pylab inline", "def sigmoid(z): return 1 / (1 + exp(-numpy.array(z)))"],
}


@pytest.mark.parametrize("name", CELLS)
def test_a_notebook_that_runs_in_jupyter(graded, name):
    report = graded("ex2", {"work.ipynb": notebook(REST, *CELLS[name])})
    assert (failures(report), report.attention) == ({}, [])


@pytest.mark.parametrize(
    ("command", "file", "content"),
    [
        ('%run "my helpers.py"', "my helpers.py", SIGMOID),
        ("%run lib/helpers.py --fast", "lib/helpers.py", SIGMOID),
        ("%run .\\lib\\01-helpers.py", "lib/01-helpers.py", SIGMOID),
        ("%run ../shared/helpers", "helpers.py", SIGMOID),
        ("run helpers.py", "helpers.py", SIGMOID),
        ("%run -m lib.helpers", "lib/helpers.py", SIGMOID),
        # These see the notebook's own `np`.
        ("%run -i helpers.py", "helpers.py", f"def sigmoid(z):\n    {BODY}"),
        ("%run helpers.ipynb", "helpers.ipynb", notebook(f"def sigmoid(z):\n    {BODY}")),
        ("exec(open('helpers.py').read())", "helpers.py", f"def sigmoid(z):\n    {BODY}"),
    ],
)
def test_a_notebook_that_runs_another_file(graded, command, file, content):
    report = graded("ex2", {"work.ipynb": notebook(REST, command), file: content})
    assert (failures(report), report.remarks) == ({}, [])


@pytest.mark.slow
def test_one_notebook_brings_the_files_that_it_uses_but_no_solution(tmp_path):
    cells = [
        REST,
        '%run "my helpers.py"',
        "import sys\nsys.path.append('more')\nfrom top import TOP",
        "def sigmoid(z): return TOP * curve(z)",
        "from solutions.ex2.ex2 import unneeded\n%run ../outside.py",
    ]
    files = {
        "work/work.ipynb": notebook(*cells),
        "work/my helpers.py": "from lib.curves import sigmoid as curve",
        "work/lib/curves.py": SIGMOID,
        "work/more/top.py": "TOP = 1",
        "work/solutions/ex2/ex2.py": solution("ex2"),
        "outside.py": solution("ex2"),
    }
    path = write(tmp_path, files) / "work/work.ipynb"
    assert run_json("ex2", path)["score"] == 100
    assert set(submission.read(path)) == {
        "work.ipynb",
        "my helpers.py",
        "lib/curves.py",
        "more/top.py",
    }


def test_an_error_in_a_written_file_is_placed_in_its_cell(graded):
    cells = [REST, "%%writefile helpers.py\ndef sigmoid(z):\n    return z / 0 + missing"]
    report = graded("ex2", {"work.ipynb": notebook(*cells)})
    assert str(part(report, "sigmoid").place) == "work.ipynb, cell 3, line 3"


def test_a_place_shows_the_line_as_it_was_typed(graded):
    cells = [REST, "def sigmoid(z):\n    %time g = missing(z)\n    return g"]
    report = graded("ex2", {"work.ipynb": notebook(*cells)})
    assert part(report, "sigmoid").place.text == "%time g = missing(z)"


def test_outputs_and_metadata_may_hold_what_jupyter_writes(graded):
    content = json.loads(notebook(solution("ex2")))
    content["metadata"] = {"loss": float("inf"), "half a character": "\ud83d"}
    content["cells"][1]["outputs"] = [{"data": {"application/json": [float("nan")]}}]
    assert graded("ex2", {"work.ipynb": json.dumps(content)}).score == 100


def test_a_notebook_in_format_3(graded):
    cells = [{"cell_type": "code", "input": solution("ex2").splitlines(True)}]
    content = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]})
    assert graded("ex2", {"work.ipynb": content}).score == 100


USES_ONE = "def sigmoid(z): return ONE / (1 + np.exp(-z))\n"
GUARD = "if __name__ == '__main__':\n    "
MAP = "def sigmoid(z):\n    with {} as pool:\n        return list(pool.map(curve, [z]))[0]\n"
MAP += f"def curve(z): {BODY}"
SCRIPTS = {
    "set under the guard": f"{USES_ONE}{GUARD}ONE = 1\n    while True: pass",
    "placeholder, then guard": f"ONE = None\n{USES_ONE}{GUARD}ONE = 1",
    "a value outside the guard wins": f"ONE = 1\n{USES_ONE}{GUARD}ONE, other = 2, 3",
    "changed under the guard": f"{USES_ONE}{GUARD}ONE = np.zeros(())\n    ONE[()] = 1",
    "set by a call under the guard": f"def set_up():\n    global ONE\n    ONE = 1\n{USES_ONE}"
    f"{GUARD}set_up()",
    "set beside a known name": f"n = 5\n{USES_ONE}{GUARD}ONE, n = 1, 2",
    "exported from a notebook": "def sigmoid(z):\n"
    "    get_ipython().run_line_magic('time', 'g = 1 / (1 + np.exp(-z))')\n    return g",
    "ThreadPool": "from multiprocessing.pool import ThreadPool\n" + MAP.format("ThreadPool(64)"),
    "dummy.Pool": "from multiprocessing.dummy import Pool\n" + MAP.format("Pool()"),
    "Pool": "import multiprocessing as mp\n" + MAP.format("mp.Pool(2)"),
    "executor": "import concurrent.futures as f\n" + MAP.format("f.ProcessPoolExecutor()"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_that_runs_in_python(graded, name):
    assert failures(graded("ex2", f"{REST}\n{SCRIPTS[name]}\n")) == {}


def test_an_import_through_a_folder_that_was_not_handed_in(graded):
    files = {"ex2.py": f"from week2.sigmoid import sigmoid\n{REST}", "sigmoid.py": SIGMOID}
    assert failures(graded("ex2", files)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("decorator", ["njit(cache=True, parallel=True)", "vectorize(cache=True)"])
def test_numba_with_its_cache(graded, decorator):
    pytest.importorskip("numba")
    code = f"{REST}\nimport numba\n@numba.{decorator}\ndef curve(z): {BODY}\n"
    assert failures(graded("ex2", f"{code}def sigmoid(z): return curve(z)")) == {}
