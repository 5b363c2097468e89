"""Notebooks, folders and files as people save them, through the real command."""

import json
import shutil

import pytest

from support import failures, notebook, part, run, run_json, solution, write

RIGHT = solution("ex2")
WRONG = f"{RIGHT}\ndef predict(theta, X): return X @ theta > 0\n"
IMPORTS, *FUNCTIONS = RIGHT.split("\n\n\n")
SIGMOID, PLOT, COST, PREDICT, REGULARIZED, _ = FUNCTIONS


def test_a_notebook_in_the_ports_style_grades_as_it_is(tmp_path):
    cells = [
        "import os\nimport numpy as np\nfrom matplotlib import pyplot as plt\n"
        "from scipy import optimize\nimport utils\ngrader = utils.Grader()\n%matplotlib inline",
        "data = np.loadtxt(os.path.join('Data', 'ex2data1.txt'), delimiter=',')\n"
        "X, y = data[:, 0:2], data[:, 2]",
        "def sigmoid(z):\n    return np.zeros(z.shape)",
        *(f"{f}\n\ngrader[{n}] = sigmoid\ngrader.grade()" for n, f in enumerate(FUNCTIONS[:5])),
        "%%bash\nls -l",
        "%%time\nres = optimize.minimize(costFunction, np.zeros(3), (X, y), jac=True)",
        "X = utils.mapFeature(X[:, 0], X[:, 1])\nnp.exp?",
    ]
    client = "import sys\nsys.path.append('..')\nfrom submission import SubmissionBase\n"
    client += "class Grader(SubmissionBase):\n    def grade(self): input('Login (email): ')\n"
    write(tmp_path, {"exercise2.ipynb": notebook(*cells), "utils.py": client})
    for path in (tmp_path, tmp_path / "exercise2.ipynb"):
        report = run_json("ex2", path)
        assert {part["status"] for part in report["parts"]} == {"passed"}
        assert report["notes"] == report["attention"] == []


def test_an_error_in_a_notebook_is_placed_by_its_cell(graded):
    cells = [IMPORTS, *FUNCTIONS, "x = 1\ndef predict(theta, X):\n    print X"]
    report = graded("ex2", {"work.ipynb": notebook(*cells)})
    assert failures(report) == {"predict": "python2-print"}
    assert str(part(report, "predict").place) == "work.ipynb, cell 9, line 3"


def test_one_file_for_each_function(tmp_path):
    files = {
        "lib/sigmoid.py": f"import numpy as np\n{SIGMOID}",
        "plot_data.py": f"{IMPORTS}\n{PLOT}".replace("plotData", "plot_data"),
        "costFunction.py": f"import numpy as np\nfrom lib.sigmoid import sigmoid\n{COST}",
        "predict.py": f"import numpy as np\nfrom sigmoid import *\n{PREDICT}",
        "reg.py": "import numpy as np, costFunction as c\n"
        + REGULARIZED.replace("= costFunction(", "= c.costFunction("),
        "main.py": "from predict import predict\nwhile True: predict(input(), 0)",
        "numpy.py": "raise SystemExit",
        ".ipynb_checkpoints/ex2-checkpoint.py": WRONG,
        "__MACOSX/._ex2.py": b"\0\5\x16\7",
        "env/pyvenv.cfg": "",
        "env/lib/ex2.py": WRONG,
    }
    folder = write(tmp_path / "我的 work", files)
    for path in (
        folder,
        shutil.make_archive(tmp_path / "zipped", "zip", folder / "..", folder.name),
    ):
        report = run_json("ex2", path)
        assert (report["score"], report["attention"]) == (100, [])


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("ex2.py", "scratch.py", "named after the exercise"),
        ("final.py", "old/ex2.py", "old versions"),
    ],
)
def test_between_files_the_rule_is_given(graded, right, wrong, reason):
    report = graded("ex2", {right: RIGHT, wrong: WRONG})
    assert (report.score, report.attention) == (100, [])
    assert any(f"from {right}" in note and reason in note for note in report.notes)


def test_a_stub_never_displaces_work(graded):
    stub = "def predict(theta, X):\n    raise NotImplementedError"
    assert graded("ex2", {"ex2.py": stub, "mine.py": RIGHT}).score == 100


def test_a_choice_that_no_rule_settles_is_flagged_only_if_it_matters(graded):
    assert graded("ex2", {"a.py": RIGHT, "b.py": f"{RIGHT}\n# copy"}).attention == []
    (reason,) = graded("ex2", {"a.py": RIGHT, "b.py": WRONG}).attention
    assert "a.py and b.py define predict" in reason


SAVED = {
    "BOM and CRLF": RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": RIGHT.replace("\n", "\r").encode(),
    "θ and Chinese": ("# 逻辑回归\n" + RIGHT.replace("theta", "θ")).encode(),
    "tabs, no last newline": RIGHT.replace("    ", "\t").rstrip().encode(),
    "declared Latin-1": f"# coding: latin-1\n# régression\n{RIGHT}".encode("latin-1"),
}


@pytest.mark.parametrize("how", SAVED)
def test_how_a_file_was_saved_changes_nothing(tmp_path, how):
    assert run("ex2", write(tmp_path, {"my ex 2.PY": SAVED[how]}) / "my ex 2.PY").returncode == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ex2.py": RIGHT.encode("utf-16")}, "not UTF-8"),
        ({"ex2.py": f"{RIGHT}# 逻辑".encode("gbk")}, "not UTF-8"),
        ({"ex2.ipynb": notebook(RIGHT)[:-9]}, "not a valid Jupyter notebook"),
        ({"ex2.ipynb": json.dumps({"cells": 3})}, "not a valid Jupyter notebook"),
        ({}, "the folder is empty"),
        ({"ex2.pdf": "%PDF"}, "only ex2.pdf"),
        ({"ex2.py": "#" * 3 * 2**20}, "limit of 2 MB"),
        ({f"f{n}.py": "" for n in range(2001)}, "limit is 2,000"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, files, cause):
    result = run("ex2", write(tmp_path, files))
    assert (result.returncode, result.stderr) == (1, "")
    assert " ".join(result.stdout.split()).count(cause) == 1


def test_code_nested_past_what_python_reads_is_skipped_or_refused(graded):
    assert graded.over("ex2", f"x = {'(' * 5000}1{')' * 5000}").score == 100
    report = graded.over("ex2", f"x = {'-' * 50_000}1")
    assert report.attention == ["The submission is too complex to be read."]
