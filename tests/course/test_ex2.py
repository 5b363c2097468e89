import runpy
import textwrap

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.linear_model import LogisticRegression

from grader.authoring import load
from grader.authoring.key.build import KeyBuilder, build
from grader.scoring.scorer import Scorer
from solutions.ex2 import ex2
from support import COURSE, ROOT, failures, run_json, solution

# Each style replaces some of the solution's functions.
STYLES = {
    "textbook": """
        def sigmoid(z):
            return 1 / (1 + np.exp(-z))
        def costFunction(theta, X, y):
            h = sigmoid(X.dot(theta))
            return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), X.T.dot(h - y) / y.size
    """,
    "loops": """
        import math
        def costFunction(theta, X, y):
            J, grad = 0, np.zeros(len(theta))
            for row, label in zip(X, y):
                h = 1 / (1 + math.exp(-sum(t * x for t, x in zip(theta, row))))
                J -= math.log(h if label == 1 else 1 - h)
                for j, x in enumerate(row):
                    grad[j] += (h - label) * x
            return J / len(y), grad / len(y)
    """,
    "expit": """
        from scipy.special import expit
        sigmoid = expit
    """,
    "logaddexp": """
        def costFunction(theta, X, y):
            z = X @ theta
            return np.mean(np.logaddexp(0, z) - y * z), (sigmoid(z) - y) @ X / len(y)
        def predict(theta, X):
            return X @ theta >= 0
    """,
    "lists": """
        def predict(theta, X):
            return [1 if sigmoid(x @ theta) >= 0.5 else 0 for x in X]
        def costFunctionReg(theta, X, y, lambda_):
            J, grad = costFunction(theta, X, y)
            extra = [0] + [lambda_ * t / len(y) for t in theta[1:]]
            return [J + sum(extra * theta) / 2, [g + e for g, e in zip(grad, extra)]]
    """,
    "matrix": """
        def costFunctionReg(theta, X, y, lambda_):
            t, X, y = np.matrix(theta).T, np.matrix(X), np.matrix(y).T
            h, w = sigmoid(X * t), np.vstack([[0], t[1:]])
            J = -y.T * np.log(h) - (1 - y).T * np.log(1 - h) + lambda_ / 2 * w.T * w
            return J / len(y), ((h - y).T * X + lambda_ * w.T) / len(y)
    """,
    "columns": """
        def cost_function_reg(theta, X, y, lam):
            t, y, m = theta.reshape(-1, 1), y.reshape(-1, 1), len(X)
            h, w = sigmoid(X @ t), t * (np.arange(len(t)) > 0)[:, None]
            J = -(y * np.log(h) + (1 - y) * np.log(1 - h)).sum(0) + lam * (w**2).sum() / 2
            return J / m, (X.T @ (h - y) + lam * w) / m
    """,
    "guard": """
        def costFunction(theta, X, y):
            h = sigmoid(X @ theta)
            J = -np.mean(y * np.log(h + 1e-12) + (1 - y) * np.log(1 - h + 1e-12))
            return J, X.T @ (h - y) / len(y)
    """,
    "tanh and scatter": """
        def sigmoid(z):
            return 0.5 * (1 + np.tanh(z / 2))
        def plotData(X, y):
            figure, axes = plt.subplots()
            axes.scatter(X[:, 0], X[:, 1], c=y)
            plt.show()
    """,
    "vectorize and clip": """
        import math
        @np.vectorize
        def sigmoid(z):
            return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))
        def costFunction(theta, X, y):
            h = np.clip(sigmoid(X @ theta), 1e-15, 1 - 1e-15)
            return -np.log(np.where(y, h, 1 - h)).mean(), np.einsum("i,ij", h - y, X) / len(y)
    """,
}


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 50))
def test_on_200_seeds_the_stub_scores_0_and_every_right_style_100(graded, first):
    builder = KeyBuilder(load.exercise(COURSE.folder("ex2")))
    codes = {name: solution("ex2") + textwrap.dedent(code) for name, code in STYLES.items()}
    codes |= {"solution": solution("ex2"), "stub": (ROOT / "exercises/ex2/ex2.py").read_text()}
    for seed in range(first, first + 50):
        key = builder.build(seed, "scores")
        for name, code in codes.items():
            with Scorer(key, {"ex2.py": code.encode()}, graded.backends) as scorer:
                score = scorer.score()
            assert score == (0 if name == "stub" else 100), (name, seed)


@pytest.mark.parametrize("style", STYLES)
def test_a_right_style_passes_every_part(graded, style):
    assert failures(graded.over("ex2", STYLES[style])) == {}


def test_pandas_containers_pass(graded):
    code = """
        import pandas as pd
        def predict(theta, X):
            return pd.Series(X @ theta) >= 0
    """
    assert failures(graded.over("ex2", code)) == {}


@pytest.mark.slow
def test_answers_memorized_for_one_seed_fail_on_another(graded):
    key = build(load.exercise(COURSE.folder("ex2")), 0)
    code = ["import numpy as np", "from numpy import array"]
    for name in ("sigmoid", "costFunction", "predict", "costFunctionReg"):
        calls = [case.arguments for case in key.functions[name].cases]
        with np.printoptions(precision=17, threshold=10**6):
            memory = {str([np.sum(a) for a in c]): getattr(ex2, name)(*c) for c in calls}
            code.append(f"def {name}(*c):\n    return {memory!r}[str([np.sum(a) for a in c])]")
    assert graded("ex2", "\n".join(code), seed=0).score == 100
    assert graded("ex2", "\n".join(code), seed=1).score == 0


def test_the_report_shows_the_published_checkpoints():
    report = run_json("ex2", "solutions/ex2/ex2.py")
    assert [point["got"] for part in report["parts"] for point in part["checkpoints"]] == [
        *("0.693", "0.218", "-0.1000, -12.0092, -11.2628", "0.043, 2.566, 2.647", "89.0%"),
        *("0.693", "3.16", "0.0085, 0.0188, 0.0001, 0.0503, 0.0115, ..."),
        "0.3460, 0.1614, 0.1948, 0.2269, 0.0922, ...",
    ]
    assert [(part["id"], part["max_score"]) for part in report["parts"]] == [
        *(("sigmoid", 5), ("plot", 0), ("cost", 30), ("gradient", 30), ("predict", 5)),
        *(("reg-cost", 15), ("reg-gradient", 15)),
    ]


def fitted(X, y, lambda_):
    arguments = (X, y, lambda_)
    return minimize(ex2.costFunctionReg, 0 * X[0], arguments, jac=True, options={"gtol": 1e-9})


def checkpoints(folder):
    exams, chips = (np.loadtxt(folder / f"ex2data{n}.txt", delimiter=",") for n in (1, 2))
    X, y = np.c_[np.ones(100), exams[:, :2]], exams[:, 2]
    P, z = ex2.mapFeature(chips[:, 0], chips[:, 1]), chips[:, 2]
    best = fitted(X, y, 0)
    figures = [
        ([y.sum(), len(z), z.sum()], 0),
        (np.r_[ex2.costFunction(np.zeros(3), X, y)], 4),
        (np.r_[ex2.costFunction(np.array([-24, 0.2, 0.2]), X, y)], 3),
        ([best.fun, *best.x, ex2.sigmoid(best.x @ [1, 45, 85])], 3),
        ([100 * np.mean(ex2.predict(best.x, X) == y)], 1),
        (np.r_[ex2.costFunctionReg(np.zeros(28), P, z, 1)][:6], 4),
        (ex2.costFunctionReg(np.ones(28), P, z, 10)[:1], 2),
        (ex2.costFunctionReg(np.ones(28), P, z, 10)[1][:5], 4),
        ([100 * np.mean(ex2.predict(fitted(P, z, 1).x, P) == z)], 1),
    ]
    return [np.round(values, digits).tolist() for values, digits in figures]


PUBLISHED = [
    [60, 118, 58],
    [0.6931, -0.1, -12.0092, -11.2628],
    [0.218, 0.043, 2.566, 2.647],
    [0.203, -25.161, 0.206, 0.201, 0.776],
    [89.0],
    [0.6931, 0.0085, 0.0188, 0.0001, 0.0503, 0.0115],
    [3.16],
    [0.346, 0.1614, 0.1948, 0.2269, 0.0922],
    [83.1],
]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_our_data_gives_every_published_checkpoint():
    assert checkpoints(ROOT / "data") == PUBLISHED


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_original_data_gives_them_too_and_shares_no_row_with_ours(course_data):
    assert checkpoints(course_data) == PUBLISHED
    for name in ("ex2data1.txt", "ex2data2.txt"):
        ours, theirs = (np.loadtxt(f / name, delimiter=",") for f in (ROOT / "data", course_data))
        assert np.abs(ours[:, None] - theirs).max(axis=2).min() > 1e-4


@pytest.mark.slow
def test_the_generator_makes_the_shipped_data(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex2.py"))["main"](tmp_path)
    for name in ("ex2data1.txt", "ex2data2.txt"):
        made, shipped = (np.loadtxt(f / name, delimiter=",") for f in (tmp_path, ROOT / "data"))
        np.testing.assert_allclose(made, shipped, atol=2e-6, rtol=0)


def test_the_input_that_the_course_submitted():
    theta, X, y = load.module(COURSE.folder("ex2"), "exercise").submitted()
    assert np.round(ex2.sigmoid(X)[0], 5).tolist() == [0.73106, 0.90782, 0.70906]
    assert "".join(map(str, ex2.predict(theta, X))) == "11100011110011110001"
    plain, regularized = ex2.costFunction(theta, X, y), ex2.costFunctionReg(theta, X, y, 0.1)
    assert np.r_[plain].round(5).tolist() == [0.76584, 0.15835, 0.22155, -0.10491]
    assert np.r_[regularized].round(5).tolist() == [0.76709, 0.15835, 0.22405, -0.10741]


def test_the_reference_agrees_with_finite_differences_and_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, theta = (
        np.c_[np.ones(60), rng.normal(size=(60, 3))],
        rng.integers(2, size=60),
        [1, -1] * 2,
    )
    slope = approx_fprime(theta, lambda t: ex2.costFunctionReg(t, X, y, 3)[0])
    np.testing.assert_allclose(ex2.costFunctionReg(np.array(theta), X, y, 3)[1], slope, atol=1e-6)
    third = {0: 1 / 3, 1: 1 / 3}  # the same as lambda = 3
    model = LogisticRegression(class_weight=third, tol=1e-10).fit(X[:, 1:], y)
    best = fitted(X, y, 3).x
    np.testing.assert_allclose(best, np.r_[model.intercept_, model.coef_[0]], atol=1e-6)
    assert (ex2.predict(best, X) == model.predict(X[:, 1:])).all()
