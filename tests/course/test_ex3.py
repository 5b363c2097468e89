import os
import runpy
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier

from support import ROOT, failures, notebook, part, run, seeds, slow, solution, write

ex3 = runpy.run_path(str(ROOT / "solutions/ex3/ex3.py"))
FILES = ("ex3data1.txt", "ex3theta1.txt", "ex3theta2.txt")
DIGITS, THETA1, THETA2 = (np.loadtxt(ROOT / "data" / name, delimiter=",") for name in FILES)
IMAGES, LABELS = DIGITS[:, :-1], DIGITS[:, -1].astype(int)
SEEDS = seeds(3)


def test_the_published_checkpoint():
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    J, grad = ex3["lrCostFunction"](np.array([-2.0, -1, 1, 2]), X, np.array([1, 0, 1, 0, 1]), 3)
    published = [2.534819, 0.146561, -0.548558, 0.724722, 1.398003]
    assert [J, *grad] == pytest.approx(published, abs=5e-7)


@pytest.mark.slow
def test_the_data_is_what_its_script_makes(tmp_path):
    env = os.environ | {"OMP_NUM_THREADS": "1"}  # BLAS threads crawl on a busy machine
    subprocess.run([sys.executable, ROOT / "data/make_ex3.py", tmp_path], env=env, check=True)
    for name, shipped in zip(FILES, (DIGITS, THETA1, THETA2), strict=True):
        np.testing.assert_allclose(np.loadtxt(tmp_path / name, delimiter=","), shipped, atol=0.0011)


@given(st.integers(0, 2**32), st.integers(1, 20), st.integers(1, 5), st.floats(0, 10))
def test_the_cost_agrees_with_scikit_learn_and_finite_differences(seed, m, n, lambda_):
    rng = np.random.default_rng(seed)
    theta, X, y = rng.uniform(-1, 1, n), rng.normal(size=(m, n)), rng.integers(0, 2, m)
    J, grad = ex3["lrCostFunction"](theta, X, y, lambda_)
    penalty = lambda_ * theta[1:] @ theta[1:] / (2 * m)
    assert pytest.approx(log_loss(y, expit(X @ theta), labels=[0, 1]) + penalty) == J
    slope = approx_fprime(theta, lambda t: ex3["lrCostFunction"](t, X, y, lambda_)[0])
    assert grad == pytest.approx(slope, abs=1e-5)


def test_one_vs_all_agrees_with_scikit_learn():
    X, y = IMAGES[:200], LABELS[:200]
    half = {0: 0.5, 1: 0.5}  # the same as lambda = 2
    binary = LogisticRegression(class_weight=half, solver="newton-cholesky", tol=1e-10)
    model = OneVsRestClassifier(binary).fit(X, y)
    theirs = np.array([[*each.intercept_, *each.coef_[0]] for each in model.estimators_])
    np.testing.assert_allclose(ex3["oneVsAll"](X, y, 10, 2), theirs, atol=0.01)
    np.testing.assert_array_equal(ex3["predictOneVsAll"](theirs, IMAGES), model.predict(IMAGES))


def test_the_network_agrees_with_scikit_learn():
    model = MLPClassifier([25], activation="logistic")
    model.partial_fit(IMAGES, LABELS, classes=range(10))
    model.intercepts_ = [THETA1[:, 0], THETA2[:, 0]]
    model.coefs_ = [THETA1[:, 1:].T, THETA2[:, 1:].T]
    p = ex3["predict"](THETA1, THETA2, IMAGES)
    np.testing.assert_array_equal(p, model.predict(IMAGES))


def test_the_parts_and_points_are_the_courses(graded):
    assert [p.score for p in graded("ex3", solution("ex3")).parts] == [30, 20, 20, 30]


def cost(loss="-y * np.log(h) - (1 - y) * np.log(1 - h)", temp="np.append(0, theta[1:])"):
    return textwrap.dedent(f"""
        def lrCostFunction(theta, X, y, lambda_):
            m, h = y.size, 1 / (1 + np.exp(-X.dot(theta)))
            temp = {temp}
            J = np.sum({loss}) / m + lambda_ / (2 * m) * temp.dot(temp)
            return J, (h - y).dot(X) / m + lambda_ / m * temp
    """)


def guarded(eps):
    return cost(f"-y * np.log(h + {eps}) - (1 - y) * np.log(1 - h + {eps})")


def minimize(method, **options):
    return f"optimize.minimize(lrCostFunction, t, args, {method!r}, True, options={options}).x"


def training(fit=None, classes="range(num_labels)", args="(y == c) * 1, lambda_"):
    """The textbook cost, and a oneVsAll in which `fit` goes from t to the best theta."""
    return cost() + textwrap.dedent(f"""
        def oneVsAll(X, y, num_labels, lambda_):
            X = np.insert(X, 0, 1, axis=1)
            all_theta = np.zeros((num_labels, X.shape[1]))
            for c in {classes}:
                t, args = np.zeros(X.shape[1]), (X, {args})
                all_theta[c] = {fit or minimize("CG")}
            return all_theta
    """)


OPTIMIZERS = {
    **{method: minimize(method, maxiter=50) for method in ("TNC", "CG", "BFGS", "L-BFGS-B")},
    "TNC-50-calls": minimize("TNC", maxfun=50),  # a stricter reading of the port's limit
    "no-gradient": "optimize.minimize(lambda t: lrCostFunction(t, *args)[0], t).x",
    "descent": "[t := t - 0.5 * lrCostFunction(t, *args)[1] for _ in range(1000)][-1]",
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_any_sound_optimizer_passes(graded, optimizer, seed):
    assert failures(graded.over("ex3", training(OPTIMIZERS[optimizer]), seed)) == {}


LOOPS = """
    import math

    def unit(weights, inputs):
        return 1 / (1 + math.exp(-weights[0] - sum(w * x for w, x in zip(weights[1:], inputs))))

    def lrCostFunction(theta, X, y, lambda_):
        J, grad = lambda_ / 2 * sum(t * t for t in theta[1:]), [0, *(lambda_ * theta[1:])]
        for row, label in zip(X, y):
            h = unit(theta, row[1:])
            J -= math.log(h if label else 1 - h)
            grad = [g + (h - label) * x for g, x in zip(grad, row)]
        return J / len(y), np.array(grad) / len(y)

    def last_best(Theta, inputs):
        return max((unit(weights, inputs), c) for c, weights in enumerate(Theta))[1]

    def predictOneVsAll(all_theta, X):
        return [last_best(all_theta, x) for x in X]

    def predict(Theta1, Theta2, X):
        return [last_best(Theta2, [unit(weights, x) for weights in Theta1]) for x in X]
"""

COLUMNS = """
    def predictOneVsAll(all_theta, X):
        return (all_theta[:, 1:] @ X.T + all_theta[:, :1]).argmax(0)[:, None]

    def predict(Theta1, Theta2, X):
        a = X.T
        for Theta in Theta1, Theta2:
            a = sigmoid(Theta @ np.vstack([np.ones(len(X)), a]))
        return a.argmax(0).astype(float)
"""


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "code", [LOOPS, COLUMNS, guarded(1e-12)], ids=["loops", "columns", "small-guard"]
)
def test_other_styles_pass(graded, code, seed):
    assert failures(graded.over("ex3", code, seed)) == {}


NOTEBOOK = notebook(
    """
    import numpy as np
    from scipy import optimize
    from scipy.io import loadmat
    import utils
    grader = utils.Grader()
    %matplotlib inline
    """,
    "data = loadmat('Data/ex3data1.mat')\nX, y = data['X'], data['y'].ravel()",
    "utils.displayData(X[:100])",
    training(OPTIMIZERS["BFGS"]),
    "all_theta = oneVsAll(X, y, 10, 0.1)\ngrader[2] = oneVsAll\ngrader.grade()",
    """
    def predictOneVsAll(all_theta, X):
        return np.argmax(utils.sigmoid(np.c_[np.ones(len(X)), X].dot(all_theta.T)), axis=1)
    """,
    """
    def predict(Theta1, Theta2, X):
        return predictOneVsAll(Theta2, utils.sigmoid(np.c_[np.ones(len(X)), X].dot(Theta1.T)))
    """,
)


def test_a_notebook_in_the_ports_style_passes_without_its_utils_or_data(graded):
    assert failures(graded("ex3", {"exercise3.ipynb": NOTEBOOK})) == {}


CLASSIFY = "def predictOneVsAll(all_theta, X): return "
NETWORK = "ones = lambda A: np.c_[np.ones(len(A)), A]\ndef predict(T1, T2, X): return "

WRONG = [
    ("cost", "penalized-intercept", cost(temp="theta")),
    ("cost", "changed-arguments", cost(temp="theta; temp[0] = 0")),
    ("cost", "cost-sign", cost("y * np.log(h) + (1 - y) * np.log(1 - h)")),
    ("cost", "large-guard", guarded(1e-5)),
    ("train", "class-zero-skipped", training(classes="range(1, num_labels)")),
    ("train", "all-but-one", training(args="(y != c) * 1, lambda_")),
    slow("train", "ignored-argument", training(args="(y == c) * 1, 0.1")),
    ("train", "boolean-labels", training(args="y == c, lambda_")),
    ("train", "jac-missing", training("optimize.minimize(lrCostFunction, t, args).x")),
    ("classify", "labels-from-one", CLASSIFY + "1 + (all_theta @ _with_ones(X).T).argmax(0)"),
    ("classify", "intercept-dropped", CLASSIFY + "[np.argmax(all_theta[:, 1:] @ x) for x in X]"),
    ("network", "hidden-sigmoid-missing", NETWORK + "(ones(ones(X) @ T1.T) @ T2.T).argmax(1)"),
    (
        "network",
        "bias-through-sigmoid",
        NETWORK + "(sigmoid(ones(ones(X) @ T1.T)) @ T2.T).argmax(1)",
    ),
]


@pytest.mark.parametrize("seed", SEEDS[:2])
@pytest.mark.parametrize(("id", "mistake", "code"), WRONG, ids=lambda value: value[:24])
def test_mistakes_are_named_however_they_are_spelled(graded, id, mistake, code, seed):
    result = part(graded.over("ex3", code, seed), id)
    score = 0.9 * result.max_score if mistake == "changed-arguments" else 0
    assert (result.score, result.mistake) == (score, mistake)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_an_optimizer_that_stops_far_too_soon_fails_and_is_pointed_at(graded, seed):
    result = part(graded.over("ex3", training(minimize("CG", maxiter=2)), seed), "train")
    assert result.score == 0
    assert "optimizer" in result.hint


@pytest.mark.slow
def test_the_walkthrough_accepts_an_optimizer_of_50_iterations(tmp_path):
    write(tmp_path, {"exercise3.ipynb": NOTEBOOK})
    result = run("run", "ex3", tmp_path / "exercise3.ipynb", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stdout
    figures = {path.name for path in (tmp_path / "out").glob("*.png")}
    assert figures == {"digits.png", "classifiers.png", "misread.png"}
