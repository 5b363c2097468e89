"""A synthetic class for ex2 that is shaped like real work.

Half of it is notebooks that load data, train and plot at the top level. A third follows other
conventions than the handout. 43% is wrong, mostly in ways that no author's list of mistakes has.
"""

import base64
import json
import random

from benchmarks.submissions import STYLES, Student, filled

IMPORTS = "import numpy as np\nfrom matplotlib import pyplot as plt"
EXTRA_IMPORTS = [
    "import os\nfrom scipy import optimize",
    "import pandas as pd\nimport scipy.optimize as optimize",
    "from scipy import optimize\nfrom sklearn.linear_model import LogisticRegression",
]

SHARED = [
    "def sigmoid(z):\n    return $sigmoid",
    "def plotData(X, y):\n    $plot",
]

HANDOUT = [
    """def costFunction(theta, X, y):
    $m = len(y)
    $h = sigmoid(X @ theta)
    $J = $scale * np.sum($positive - $negative)
    $grad = X.T @ ($error) / $m
    return $J, $grad""",
    "def predict(theta, X):\n    return (sigmoid(X @ theta) $threshold).astype(int)",
    """def costFunctionReg(theta, X, y, lambda_):
    $m = len(y)
    $J, $grad = costFunction(theta, X, y)
    $J = $J + $weight * np.sum($penalized ** 2)
    $grad[1:] = $grad[1:] + $decay * theta[1:]
    return $J, $grad""",
]

COLUMNS = [
    """def costFunction(theta, X, y):
    $m, n = X.shape
    $h = sigmoid(X.dot(theta)).reshape($m, 1)
    $J = $scale * np.sum($positive - $negative)
    $grad = X.T.dot($error) / $m
    return $J, $grad""",
    "def predict(theta, X):\n    return sigmoid(X.dot(theta))[:, 0] $threshold",
    """def costFunctionReg(theta, X, y, lambda_):
    $m = y.shape[0]
    $J, $grad = costFunction(theta, X, y)
    $J += $weight * np.sum($penalized ** 2)
    $grad[1:, 0] += $decay * theta[1:, 0]
    return $J, $grad""",
]

DATA_FIRST = [
    """def cost_function(X, y, theta):
    $m = X.shape[0]
    $h = sigmoid(np.dot(X, theta))
    $J = $scale * np.sum($positive - $negative)
    return $J, np.dot(X.T, $error) / $m""",
    "def predict(X, theta):\n    return sigmoid(np.dot(X, theta)) $threshold",
    """def cost_function_reg(X, y, theta, lambda_):
    $m = X.shape[0]
    $J, $grad = cost_function(X, y, theta)
    for j in range(1, len(theta)):
        $grad[j] += $decay * theta[j]
    return $J + $weight * np.sum($penalized ** 2), $grad""",
]

GRADIENT_APART = [
    """def costFunction(theta, X, y):
    $m = y.size
    $h = sigmoid(X @ theta)
    return $scale * np.sum($positive - $negative)""",
    """def gradient(theta, X, y):
    $h = sigmoid(X @ theta)
    return ($error) @ X / y.size""",
    "def predict(theta, X):\n    return [int(p $threshold) for p in sigmoid(X @ theta)]",
    """def costFunctionReg(theta, X, y, lambda_):
    $m = y.size
    return costFunction(theta, X, y) + $weight * np.sum($penalized ** 2)""",
    """def gradientReg(theta, X, y, lambda_):
    $m = y.size
    return gradient(theta, X, y) + $decay * np.r_[0, theta[1:]]""",
]

# Students take these in turn, so that a small sample has its share.
CONVENTIONS = [HANDOUT, COLUMNS, HANDOUT, HANDOUT, DATA_FIRST, HANDOUT]
CONVENTIONS += [HANDOUT, GRADIENT_APART, HANDOUT]

RIGHT = {
    "sigmoid": "1 / (1 + np.exp(-z))",
    "scale": "(1 / $m)",
    "positive": "-y * np.log($h)",
    "negative": "(1 - y) * np.log(1 - $h)",
    "error": "$h - y",
    "threshold": ">= 0.5",
    "weight": "lambda_ / (2 * $m)",
    "penalized": "theta[1:]",
    "decay": "lambda_ / $m",
}

MISTAKES = [
    # The exercise lists these, so they need no search.
    {"threshold": "> 0.5"},
    {"penalized": "theta"},
    {"weight": "lambda_ / 2 * $m"},
    {"threshold": "> 0.5", "penalized": "theta"},
    # These are found by calling the function again, with other inputs or edited.
    {"scale": "(1 / 100)"},
    {"penalized": "theta[2:]"},
    {"penalized": "theta[:-1]"},
    {"negative": "(1 + y) * np.log(1 - $h)"},
    {"negative": "(1 - y) * (1 - np.log($h))"},
    {"error": "X @ theta - y"},
    {"decay": "(lambda_ // $m)"},
    {"weight": "lambda_ / (2 * rows)"},
    {"sigmoid": "(1 / (1 + np.exp(-z))).reshape(z.shape)"},
    # No small edit fixes these, so every search runs to its end.
    {"positive": "np.sqrt($h) * np.cos(y)"},
    {"decay": "np.sqrt(lambda_ + len(theta))", "weight": "np.log1p(lambda_) / len(theta)"},
]

# What stands around the functions. None of it can run, since the data is not handed in.
BEFORE = [
    "data = np.loadtxt('data/scores.txt', delimiter=',')\nX, y = data[:, :2], data[:, 2]",
    "print(X[:5], y[:5])\nprint('There are {} examples'.format(len(y)))",
]
AFTER = [
    "plotData(X, y)\nplt.xlabel('First exam')\nplt.legend(['In', 'Out'])\nplt.show()",
    "X = np.concatenate([np.ones((len(X), 1)), X], axis=1)\nstart = np.zeros(X.shape[1])",
    "result = optimize.minimize(costFunction, start, (X, y), jac=True, method='TNC')",
    "theta = result.x\nprint('theta: [{:.3f}, {:.3f}, {:.3f}]'.format(*theta))",
    "p = predict(theta, X)\nprint('Accuracy: {:.1f}%'.format(np.mean(p == y) * 100))",
    "u = np.linspace(-1, 1.5, 50)\nz = np.zeros((50, 50))\nfor i in range(50):\n"
    "    for j in range(50):\n        z[i, j] = np.dot([1, u[i], u[j]], theta)\n"
    "plt.contour(u, u, z.T, levels=[0])",
]
EXPLANATION = "Here we compute the next step of logistic regression, and look at the result. " * 12


def realistic_class(count: int, seed: int = 0) -> list[Student]:
    """A smaller class with the same seed is the start of a larger one."""
    rng = random.Random(seed)
    students = []
    for number in range(count):
        is_right = number % 7 not in (1, 3, 5)
        convention = CONVENTIONS[number % len(CONVENTIONS)]
        slots = RIGHT if is_right else RIGHT | rng.choice(MISTAKES)
        for name in ("m", "h", "J", "grad", "plot", "points"):
            slots = slots | {name: rng.choice(STYLES[name])}
        functions = [filled(function, slots) for function in SHARED + convention]

        name = f"student{number:04}"
        imports = f"# {name}\n{IMPORTS}\n{rng.choice(EXTRA_IMPORTS)}"
        if number % 4 == 1:
            files = {"ex2.py": "\n\n".join([imports, *BEFORE, *functions, *AFTER])}
        elif number % 4 == 3:
            files = _one_file_each(imports, functions)
        else:
            cells = [f"{imports}\n%matplotlib inline", *BEFORE, *functions, *AFTER, *AFTER]
            files = {"exercise2.ipynb": _notebook(cells, rng)}
        script = "\n\n".join([IMPORTS, *functions])
        students.append(Student(name, files, script, is_right, convention is HANDOUT))
    return students


def _notebook(code: list[str], rng: random.Random) -> str:
    cells: list[dict[str, object]] = []
    for source in code:
        outputs = []
        if "plt." in source:
            outputs.append(
                {"data": {"image/png": base64.b64encode(rng.randbytes(15_000)).decode()}}
            )
        cells.append({"cell_type": "markdown", "source": EXPLANATION})
        cells.append({"cell_type": "code", "source": source.splitlines(True), "outputs": outputs})
    return json.dumps({"nbformat": 4, "cells": cells}, indent=1)


def _one_file_each(imports: str, functions: list[str]) -> dict[str, str]:
    """As in the original course: a file for each function, and a script that uses them all."""
    names = [function.removeprefix("def ").partition("(")[0] for function in functions]
    files = {}
    for own, function in zip(names, functions, strict=True):
        used = [name for name in names if name != own and f"{name}(" in function]
        own_imports = "".join(f"from {name} import {name}\n" for name in used)
        files[f"{own}.py"] = f"{IMPORTS}\n{own_imports}\n\n{function}\n"
    every_import = "".join(f"from {name} import {name}\n" for name in names)
    files["ex2.py"] = "\n\n".join([imports, every_import, *BEFORE, *AFTER])
    return files
