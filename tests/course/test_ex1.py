import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

from support import ROOT, failures, notebook, part, run, seeds, solution, write

ex1 = runpy.run_path(str(ROOT / "solutions/ex1/ex1.py"))
SEEDS = seeds(5)


def table(path):
    return np.loadtxt(path, delimiter=",")


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def assert_published_checkpoints(folder):
    x, y = table(folder / "ex1data1.txt").T
    X = with_ones(x)
    assert ex1["computeCost"](X, y, np.zeros(2)) == pytest.approx(32.07, abs=0.005)
    assert ex1["computeCost"](X, y, np.array([-1, 2])) == pytest.approx(54.24, abs=0.005)
    theta, _ = ex1["gradientDescent"](X, y, np.zeros(2), 0.01, 1500)
    assert theta == pytest.approx([-3.6303, 1.1664], abs=0.00005)


def test_our_data_gives_the_published_checkpoints():
    assert_published_checkpoints(ROOT / "data")


def test_the_original_data_gives_the_published_checkpoints(course_data):
    assert_published_checkpoints(course_data)


def test_both_methods_price_the_original_house_as_scikit_learn_does(course_data):
    data, house = table(course_data / "ex1data2.txt"), np.array([1650, 3])
    X, y = data[:, :2], data[:, 2]
    price = pytest.approx(LinearRegression().fit(X, y).predict([house])[0])
    X_norm, mu, sigma = ex1["featureNormalize"](X)
    theta, _ = ex1["gradientDescentMulti"](with_ones(X_norm), y, np.zeros(3), 0.3, 400)
    assert theta @ [1, *(house - mu) / sigma] == price
    assert ex1["normalEqn"](with_ones(X), y) @ [1, *house] == price


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex1.py"))["main"](tmp_path)
    for name in ("ex1data1.txt", "ex1data2.txt"):
        np.testing.assert_allclose(table(tmp_path / name), table(ROOT / "data" / name), atol=2e-6)


@given(st.integers(0, 2**32), st.integers(8, 30), st.integers(1, 4))
def test_the_reference_agrees_with_scikit_learn_and_finite_differences(seed, m, n):
    rng = np.random.default_rng(seed)
    features, y, theta = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n + 1)
    X = with_ones(features)
    assert ex1["computeCostMulti"](X, y, theta) == pytest.approx(
        mean_squared_error(y, X @ theta) / 2
    )

    slope = approx_fprime(theta, lambda t: ex1["computeCostMulti"](X, y, t))
    stepped, J_history = ex1["gradientDescentMulti"](X, y, theta, 0.1, 1)
    assert stepped == pytest.approx(theta - 0.1 * slope, abs=1e-5)
    assert J_history == pytest.approx([ex1["computeCostMulti"](X, y, stepped)])

    model, scaler = LinearRegression().fit(features, y), StandardScaler().fit(features)
    assert ex1["normalEqn"](X, y) == pytest.approx([model.intercept_, *model.coef_])
    expected = (scaler.transform(features), scaler.mean_, scaler.scale_)
    for ours, theirs in zip(ex1["featureNormalize"](features), expected, strict=True):
        assert ours == pytest.approx(theirs)


def test_the_parts_and_points_are_the_courses(graded):
    report = graded("ex1", solution("ex1"))
    assert [p.score for p in report.parts] == [10, 40, 50, 0, 0, 0, 0]
    assert failures(report) == {}


LOOPS = """
    import statistics
    import numpy as np

    def warmUpExercise():
        return [[int(i == j) for j in range(5)] for i in range(5)]

    def computeCost(X, y, theta):
        return sum((theta[0] + theta[1] * x - t) ** 2 for x, t in zip(X[:, 1], y)) / 2 / len(y)

    def gradientDescent(X, y, theta, alpha, num_iters):
        (a, b), history = theta, []
        for _ in range(num_iters):
            errors = a + b * X[:, 1] - y
            a, b = a - alpha * errors.mean(), b - alpha * (errors * X[:, 1]).mean()
            history.append(computeCost(X, y, (a, b)))
        return (a, b), history

    def featureNormalize(X):
        mu, sigma = [statistics.mean(c) for c in X.T], [statistics.stdev(c) for c in X.T]
        return [[(x - a) / b for x, a, b in zip(row, mu, sigma)] for row in X], mu, sigma

    def computeCostMulti(X, y, theta):
        return sum((sum(row * theta) - t) ** 2 for row, t in zip(X, y)) / (2 * len(y))

    def gradientDescentMulti(X, y, theta, alpha, num_iters):
        theta, history = theta.copy(), []
        for _ in range(num_iters):
            errors = X.dot(theta) - y
            for j in range(len(theta)):
                theta[j] -= alpha * np.mean(errors * X[:, j])
            history.append(computeCostMulti(X, y, theta))
        return theta, history

    def normalEqn(X, y):
        return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)
"""

COLUMNS = """
    import numpy as np

    def warm_up_exercise():
        return np.diag(np.ones(5, dtype=int))

    def compute_cost(X, y, theta):
        error = X @ theta.reshape(-1, 1) - y.reshape(-1, 1)
        return error.T @ error / (2 * len(y))

    def gradient_descent(X, y, theta, alpha, num_iters):
        theta, history = theta[:, None], np.zeros((num_iters, 1))
        for i in range(num_iters):
            theta = theta + alpha / len(y) * X.T @ (y[:, None] - X @ theta)
            history[i] = compute_cost(X, y, theta)
        return theta, history

    def feature_normalize(X):
        mu, sigma = X.mean(0, keepdims=True), X.std(0, keepdims=True)
        return (X - mu) / sigma, mu, sigma

    computeCostMulti, gradientDescentMulti = compute_cost, gradient_descent

    def normal_eqn(X, y):
        return np.linalg.pinv(X.T @ X) @ X.T @ y[:, None]
"""

NOTEBOOK = notebook(
    "import os\nimport numpy as np\nimport utils\ngrader = utils.Grader()\n%matplotlib inline",
    "def warmUpExercise():\n    A = np.identity(5)\n    return A",
    "grader[1] = warmUpExercise\ngrader.grade()",
    """
    data = np.loadtxt(os.path.join('Data', 'ex1data1.txt'), delimiter=',')
    X, y = data[:, 0], data[:, 1]
    m = y.size
    """,
    """
    def computeCost(X, y, theta):
        m = y.size
        return np.sum(np.square(np.dot(X, theta) - y)) / (2 * m)
    """,
    """
    def gradientDescent(X, y, theta, alpha, num_iters):
        theta, J_history = theta.copy(), []
        for i in range(num_iters):
            theta -= alpha / y.size * (np.dot(X, theta) - y).dot(X)
            J_history.append(computeCost(X, y, theta))
        return theta, J_history
    """,
    "theta, J_history = gradientDescent(X, y, np.zeros(2), 0.01, 1500)",
    """
    def featureNormalize(X):
        X_norm, mu, sigma = X.copy(), np.mean(X, axis=0), np.std(X, axis=0, ddof=1)
        X_norm -= mu
        return X_norm / sigma, mu, sigma

    def computeCostMulti(X, y, theta):
        return computeCost(X, y, theta)

    def gradientDescentMulti(X, y, theta, alpha, num_iters):
        return gradientDescent(X, y, theta, alpha, num_iters)

    def normalEqn(X, y):
        return np.linalg.lstsq(X, y)[0]
    """,
)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "work", [LOOPS, COLUMNS, {"exercise1.ipynb": NOTEBOOK}], ids=["loops", "columns", "notebook"]
)
def test_right_answers_pass(graded, work, seed):
    assert failures(graded("ex1", work, seed)) == {}


def descent(step, steps="range(num_iters)", before="pass", after="pass"):
    return f"""
        def gradientDescent(X, y, theta, alpha, num_iters):
            theta, m, J = theta.copy(), len(y), []
            for i in {steps}:
                {before}
                {step}
                {after}
            return theta, J
    """


STEP = "theta -= alpha * (X @ theta - y) @ X / m"
RECORD = "J.append(computeCost(X, y, theta))"
IN_TURN = "for j in 0, 1: theta[j] -= alpha * np.mean((X @ theta - y) * X[:, j])"
COST = "def computeCost(X, y, theta): return "
NORMALIZE = "def featureNormalize(X): return "

WRONG = [
    ("warm-up", "all-ones", "def warmUpExercise(): return [[1] * 5] * 5"),
    ("cost", "half-missing", COST + "np.mean((y - X.dot(theta)) ** 2)"),
    ("cost", "times-m", COST + "1 / 2 * len(y) * sum((X @ theta - y) ** 2)"),
    ("descent", "not-simultaneous", descent(IN_TURN, after=RECORD)),
    ("descent", "not-simultaneous", descent(IN_TURN, before=RECORD)),
    ("descent", "cost-before-step", descent(STEP, before=RECORD)),
    ("descent", "no-history", descent(STEP)),
    ("descent", "step-count", descent(STEP, "range(1, num_iters)", after=RECORD)),
    ("descent", "uphill", descent(STEP.replace("-=", "+="), after=RECORD)),
    ("descent", "changed-arguments", descent(STEP, after=RECORD).replace(".copy()", "")),
    ("normalize", "no-axis", NORMALIZE + "(X - np.mean(X)) / np.std(X), np.mean(X), np.std(X)"),
    ("normal-eqn", "entrywise-inverse", "def normalEqn(X, y): return 1 / (X.T @ X) @ (y @ X)"),
]


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize(("id", "mistake", "code"), WRONG, ids=[row[1] for row in WRONG])
def test_mistakes_are_named_however_they_are_spelled(graded, id, mistake, code, seed):
    result = part(graded.over("ex1", code, seed), id)
    score = 0.9 * result.max_score if mistake == "changed-arguments" else 0
    assert (result.status, result.score, result.mistake) == ("failed", score, mistake)


def test_the_two_deviations_may_not_be_mixed(graded):
    mixed = NORMALIZE + "(X - X.mean(0)) / X.std(0), X.mean(0), X.std(0, ddof=1)"
    report = graded.over("ex1", mixed)
    assert list(failures(report)) == ["normalize"]
    assert report.passed  # the part is optional


def test_a_wrong_cost_is_named_once(graded):
    report = graded.over("ex1", COST + "np.mean((X @ theta - y) ** 2)")
    assert failures(report)["descent"] == "root-cause"


@pytest.mark.slow
def test_the_walkthrough_accepts_octaves_deviation(tmp_path):
    write(tmp_path, {"ex1.py": solution("ex1").replace("X.std(axis=0)", "X.std(0, ddof=1)")})
    assert "ddof" in (tmp_path / "ex1.py").read_text()
    result = run("run", "ex1", tmp_path / "ex1.py", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stdout
    figures = {path.name for path in (tmp_path / "out").glob("*.png")}
    assert figures == {"line.png", "valley.png", "learning-rates.png"}
