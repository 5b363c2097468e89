"""A synthetic class for ex2: every file differs in its code, and a third have one mistake."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from string import Template

SOURCE = """\
$imports


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    return $sigmoid


def plotData(X, y):
    $plot


def costFunction(theta, X, y):
    $m = $size
    $h = $hypothesis
    $cost
    $gradient
    return $J, $grad


def predict(theta, X):
    return $predict


def costFunctionReg(theta, X, y, lambda_):
    $m = $size
    $unregularized
    $reg_cost
    $reg_gradient
    return $J, $grad
"""

# The ways to fill each slot of SOURCE. The first is the textbook's.
STYLES = {
    "m": ["m", "n_rows", "count", "num_examples"],
    "h": ["h", "hypothesis", "probs", "y_hat"],
    "J": ["J", "cost", "loss"],
    "grad": ["grad", "gradient", "dJ"],
    "size": ["y.size", "len(y)", "X.shape[0]"],
    "hypothesis": ["sigmoid(X @ theta)", "sigmoid(X.dot(theta))", "sigmoid(np.dot(X, theta))"],
    "sigmoid": [
        "1 / (1 + np.exp(-z))",
        "1.0 / (1.0 + np.e ** -z)",
        "np.exp(-np.logaddexp(0, -z))",
        "np.reciprocal(np.exp(-z) + 1)",
        "expit(z)",
    ],
    "plot": [
        "plt.figure()\n$points",
        "$points",
        "$points\nplt.xlabel('Exam 1')\nplt.ylabel('Exam 2')",
        "plt.subplots(figsize=(6, 6))\n$points",
    ],
    "points": [
        "plt.plot(X[y == 1, 0], X[y == 1, 1], 'k+')\nplt.plot(X[y == 0, 0], X[y == 0, 1], 'yo')",
        "plt.scatter(*X[y == 1].T, marker='+')\nplt.scatter(*X[y == 0].T, marker='o')",
        "for label, style in (1, 'b+'), (0, 'ro'):\n    plt.plot(*X[y == label].T, style)",
        "plt.scatter(X[:, 0], X[:, 1], c=['k' if label else 'y' for label in y])",
    ],
    "cost": [
        "$J = np.mean(-y * np.log($h) - (1 - y) * np.log(1 - $h))",
        "$J = -(y @ np.log($h) + (1 - y) @ np.log(1 - $h)) / $m",
        "$J = np.sum(np.logaddexp(0, X @ theta) - y * (X @ theta)) / $m",
        "$J = 0.0\nfor i in range($m):\n    $J -= np.log($h[i] if y[i] else 1 - $h[i]) / $m",
    ],
    "gradient": [
        "$grad = X.T @ ($h - y) / $m",
        "$grad = (1 / $m) * ($h - y).dot(X)",
        "$grad = np.mean(($h - y)[:, None] * X, axis=0)",
        "$grad = 0.0 * theta\nfor i in range($m):\n    $grad += ($h[i] - y[i]) * X[i] / $m",
    ],
    "predict": [
        "($hypothesis >= 0.5).astype(int)",
        "X @ theta >= 0",
        "np.where($hypothesis < 0.5, 0, 1)",
        "[int(p >= 0.5) for p in $hypothesis]",
    ],
    "unregularized": [
        "$J, $grad = costFunction(theta, X, y)",
        "$h = $hypothesis\n$cost\n$gradient",
    ],
    "reg_cost": [
        "$J += lambda_ / (2 * $m) * np.sum(theta[1:] ** 2)",
        "$J = $J + 0.5 * lambda_ * (theta[1:] @ theta[1:]) / $m",
        "for weight in theta[1:]:\n    $J += lambda_ * weight**2 / (2 * $m)",
    ],
    "reg_gradient": [
        "$grad[1:] += lambda_ / $m * theta[1:]",
        "$grad = $grad + lambda_ * np.r_[0, theta[1:]] / $m",
        "for j in range(1, theta.size):\n    $grad[j] += lambda_ * theta[j] / $m",
    ],
}

MISTAKES = [
    {"sigmoid": "1 / (1 + np.exp(z))"},
    {"cost": "$J = np.sum(-y * np.log($h) - (1 - y) * np.log(1 - $h))"},
    {"cost": "$J = np.mean(y * np.log($h) + (1 - y) * np.log(1 - $h))"},
    {"cost": "$J = np.mean(-y * np.log10($h) - (1 - y) * np.log10(1 - $h))"},
    {"gradient": "$grad = X.T @ (y - $h) / $m"},
    {"gradient": "$grad = X.T @ ($h - y)"},
    {"gradient": "$grad = X @ ($h - y) / $m"},
    {"predict": "$hypothesis > 0.5"},
    {"predict": "X @ theta >= 0.5"},
    {"predict": "$hypothesis"},
    {"reg_cost": "$J += lambda_ / (2 * $m) * np.sum(theta**2)"},
    {"reg_cost": "$J += lambda_ / 2 * $m * np.sum(theta[1:] ** 2)"},
    {"reg_gradient": "$grad += lambda_ / $m * theta"},
    {"reg_gradient": "$grad[1:] += lambda_ * theta[1:]"},
]


def submission(pick: Callable[[Sequence[str]], str] = lambda ways: ways[0], **slots: str) -> str:
    """Return one file's source: the given slots, and `pick`'s choice of style for the others."""
    slots = {name: pick(ways) for name, ways in STYLES.items()} | slots
    imports = "import numpy as np\nfrom matplotlib import pyplot as plt"
    if "expit" in slots["sigmoid"]:
        imports += "\nfrom scipy.special import expit"
    slots = {name: code.replace("\n", "\n    ") for name, code in slots.items()}
    source = SOURCE
    while "$" in source:
        source = Template(source).substitute(slots, imports=imports)
    return source


def write_class(folder: Path, count: int, seed: int = 0) -> dict[Path, bool]:
    """Write one .py per student, and return for each file whether it deserves full marks.

    A smaller class with the same seed is the start of a larger one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rng = random.Random(seed)
    sources: dict[str, bool] = {}
    while len(sources) < count:
        # Mistakes and the costly SciPy import come in turn, so a small sample has its share.
        right = len(sources) % 3 != 1
        slots = {"sigmoid": STYLES["sigmoid"][len(sources) % len(STYLES["sigmoid"])]}
        if not right:
            slots |= rng.choice(MISTAKES)
        sources[submission(rng.choice, **slots)] = right
    files = {}
    for number, (source, right) in enumerate(sources.items()):
        file = folder / f"student{number:04}.py"
        file.write_text(source, encoding="utf-8")
        files[file] = right
    return files
