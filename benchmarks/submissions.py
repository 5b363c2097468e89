"""A synthetic class for ex2: every file differs in its code, and a third have one mistake."""

import random
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

SOURCE = """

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


class Student(NamedTuple):
    name: str
    files: dict[str, str]  # what `grade` gets
    script: str  # the functions alone, for the graders that can read nothing else
    is_right: bool
    follows_handout: bool = True  # if not, only `grade` can give the right mark


def filled(template: str, slots: dict[str, str]) -> str:
    """The template with code in each slot. That code may have slots too."""
    indented = {name: code.replace("\n", "\n    ") for name, code in slots.items()}
    while "$" in template:
        template = Template(template).substitute(indented)
    return template


def submission(**slots: str) -> str:
    """One file's source: the given slots, and the textbook's style for the others."""
    slots = {name: ways[0] for name, ways in STYLES.items()} | slots
    imports = "import numpy as np\nfrom matplotlib import pyplot as plt\n"
    if "expit" in slots["sigmoid"]:
        imports += "from scipy.special import expit\n"
    return imports + filled(SOURCE, slots)


def textbook_class(count: int, seed: int = 0) -> list[Student]:
    """A smaller class with the same seed is the start of a larger one."""
    rng = random.Random(seed)
    students: dict[str, Student] = {}  # by their code, so that no two have the same
    while len(students) < count:
        number = len(students)
        slots = {name: rng.choice(ways) for name, ways in STYLES.items()}
        # Mistakes and the costly SciPy import come in turn, so a small sample has its share.
        slots["sigmoid"] = STYLES["sigmoid"][number % len(STYLES["sigmoid"])]
        is_right = number % 3 != 1
        if not is_right:
            slots |= rng.choice(MISTAKES)
        code = submission(**slots)
        students.setdefault(code, Student(f"student{number:04}", {"ex2.py": code}, code, is_right))
    return list(students.values())


def write_files(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_class(folder: Path, students: Sequence[Student]) -> Path:
    """A folder for each student."""
    for student in students:
        write_files(folder / student.name, student.files)
    return folder
