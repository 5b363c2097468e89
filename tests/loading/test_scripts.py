"""Scripts as learners write them: only what the graded functions need is run."""

import pytest

from support import failures, part, slow, solution

SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
REST = solution("ex2").replace("def sigmoid", "def unused")

NEEDLESS = [
    "data = np.loadtxt('missing.txt', delimiter=',')\nX, y = data[:, :2], data[:, 2]",
    "while True:\n    pass",
    "name = input('Login: ')\nimport requests\nrequests.post(server, name)",
    "import tensorflow as tf, math",
    "from absent import *",
    "import sys\nsys.exit()",
    "import os\nos._exit(1)",
    "theta = np.zeros(3)\nwhile theta.size:\n    theta -= sigmoid(theta)",
    "plt.figure()\nplt.plot(sigmoid(np.arange(9)))\nplt.show()\nimport time\ntime.sleep(99)",
    "def main():\n    while True: sigmoid(0)\nif __name__ == '__main__':\n    main()",
    "print 'Python 2'",
    "%matplotlib inline\n!pip install pandas",
    "def broken(:\n    pass",
    "def broken():\n    return '''never closed",
    "predict = model.predict(X)",
    "import utils\ngrader = utils.Grader()\ngrader[1] = sigmoid\ngrader.grade()",
]


@pytest.mark.parametrize("code", NEEDLESS)
def test_code_that_no_function_needs_costs_nothing(graded, code):
    for text in (f"{code}\n{solution('ex2')}", f"{solution('ex2')}\n{code}\n"):
        report = graded("ex2", text)
        assert (failures(report), report.remarks) == ({}, [])


NEEDED = [
    "ONE = 1\nTWO = ONE + ONE\ndef sigmoid(z): return ONE / (TWO - 1 + np.exp(-z))",
    "from numpy import *\ndef sigmoid(z): return 1 / (1 + exp(-z))",
    "try:\n    from absent import expit\nexcept ImportError:\n"
    "    expit = lambda z: 1 / (1 + np.exp(-z))\nsigmoid = expit",
    "class Curve:\n    top = 1\n    def __call__(self, z): return self.top / (1 + np.exp(-z))\n"
    "sigmoid = Curve()",
    "def flipped(f):\n    return lambda z: f(-z)\n"
    "@flipped\ndef sigmoid(z): return 1 / (1 + np.exp(z))",
    "TABLE = {}\nfor k in range(3):\n    TABLE[k] = k\n"
    "def sigmoid(z): return TABLE[1] / (1 + np.exp(-z))",
    "ONES = []\ndef fill(into): into.append(1)\nfill(ONES)\n"
    "def sigmoid(z): return ONES[0] / (1 + np.exp(-z))",
    "def set_up():\n    global ONE\n    ONE = 1\nset_up()\n"
    "def sigmoid(z): return ONE / (1 + np.exp(-z))",
    "import functools\ndef curve(top, z): return top / (1 + np.exp(-z))\n"
    "sigmoid = functools.partial(curve, 1)",
    "def sigmoid(z: Undefined) -> 'Also':\n    import utils\n    utils.mapFeature\n"
    "    return 1 / (1 + np.exp(-z))",
    "from dataclasses import dataclass\n@dataclass\nclass Top:\n    value: int = 1\n"
    "def sigmoid(z): return Top().value / (1 + np.exp(-z))",
    f"def sigmoid(z): return 0\n{SIGMOID}",
    SIGMOID.replace("sigmoid", "Sig_moid") + "sigmoid = Sig_moid",
]


@pytest.mark.parametrize("code", NEEDED)
def test_code_that_a_function_needs_is_run(graded, code):
    assert failures(graded("ex2", f"{REST}\n{code}\n")) == {}


def test_a_syntax_error_costs_the_function_that_holds_it(graded):
    code = solution("ex2").replace(">= 0.5, 1, 0)", ">= 0.5, 1, 0")
    line = code.split("\n").index("    return np.where(sigmoid(X @ theta) >= 0.5, 1, 0") + 1
    report = graded("ex2", code)
    assert failures(report) == {"predict": "unclosed-bracket"}
    assert str(part(report, "predict").place) == f"ex2.py, line {line}"


@pytest.mark.parametrize(
    ("top", "mistake"),
    [
        ("half = np.loadtxt('half.txt')", "top-level-failed"),
        slow("half = sum(iter(int, 1))", "top-level-failed"),
        ("from absent import half", "missing-package"),
    ],
)
def test_a_needed_statement_that_fails_costs_only_those_that_need_it(graded, top, mistake):
    report = graded.over("ex2", f"{top}\ndef predict(theta, X): return sigmoid(X @ theta) >= half")
    assert failures(report) == {"predict": mistake}
    assert part(report, "predict").place.text == top


def test_an_import_that_cannot_be_read_is_named_as_the_cause(graded):
    report = graded("ex2", f"import\u00a0numpy as np\n{SIGMOID}")
    assert failures(report)["sigmoid"] == "pasted-punctuation"
    assert part(report, "sigmoid").place.line == 1
