"""Right code earns its points under other conventions, and wrong code does not."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring.key.find import key_for
from grader.grading import grade_files
from grader.model.conventions import Convention
from support import COURSE, failures, part, run, solution, write

SIGMOID = "import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp(-z))\n"
LOSS = "-np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))"
COLUMNS = f"""{SIGMOID}
def costFunction(theta, X, y):
    h = sigmoid(X @ theta.reshape(-1, 1))
    return {LOSS}, X.T @ (h - y) / len(y)
"""
RIGHT_COSTS = {
    "with `y` as a column": COLUMNS,
    "in the order (X, y, theta)": f"""{SIGMOID}
def costFunction(X, y, theta):
    h = sigmoid(X @ theta)
    return {LOSS}, X.T @ (h - y) / len(y)
""",
    "under the name `objective`; with the arguments in the order (y, data, w)": f"""{SIGMOID}
def objective(y, data, w):
    h = sigmoid(data @ w)
    return {LOSS}, data.T @ (h - y) / len(y)
""",
    "as the functions `costFunction` and `slope`": f"""{SIGMOID}
def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    return {LOSS}
def slope(X, theta, y):
    return X.T @ (sigmoid(X @ theta) - y) / len(y)
""",
    "with `np.matrix` arguments": f"""{SIGMOID}
def costFunction(theta, X, y):
    h = sigmoid(X * theta.T)
    return -(y.T * np.log(h) + (1 - y).T * np.log(1 - h)) / len(y), X.T * (h - y) / len(y)
start = np.matrix([0, 0, 0])
""",
    "with more returned values": f"""{SIGMOID}
def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    return {LOSS}, X.T @ (h - y) / len(y), h
""",
    "returned values in another order": f"""{SIGMOID}
def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    J, grad = {LOSS}, X.T @ (h - y) / len(y)
    return grad, J
""",
}
CLOSEST = """
import numpy as np
def findClosestCentroids(X, centroids):
    return np.argmin(((X[:, None] - centroids) ** 2).sum(2), 1) + {first}
"""
MEANS = """
def computeCentroids(X, idx, K):
    return np.array([X[idx == k + {first}].mean(0) for k in range(K)])
"""


@pytest.mark.parametrize(("advice", "code"), RIGHT_COSTS.items(), ids=RIGHT_COSTS)
def test_a_right_cost_earns_its_points_with_one_line_of_advice(graded, advice, code):
    report = graded("ex2", code)
    assert report.score == 65
    (said,) = report.advice[1:]  # the first is about the sigmoid's overflow
    assert advice in said


@pytest.mark.parametrize("code", RIGHT_COSTS.values(), ids=RIGHT_COSTS)
def test_a_strict_exercise_accepts_none_of_them(graded, code):
    key = msgspec.structs.replace(key_for(COURSE, "ex2"), conventions=False)
    report = grade_files(key, lambda: {"ex2.py": code.encode()}, graded.backends)
    assert part(report, "gradient").score == 0


def test_a_bug_is_named_under_the_convention_that_fits(graded):
    report = graded("ex2", COLUMNS.replace("(h - y) / len(y)", "(y - h) / len(y)"))
    wrong = part(report, "gradient")
    assert (report.score, wrong.mistake) == (35, "error-reversed")
    assert "y = np.array([[" in wrong.example.call


REGULARIZED = f"""{SIGMOID}
def costFunction(theta, X, y, strength=0):
    h = sigmoid(X @ theta)
    return {LOSS} + strength * theta[1:] @ theta[1:] / (2 * len(y))
def gradient(theta, X, y, strength=0):
    return (X.T @ (sigmoid(X @ theta) - y) + strength * np.r_[0, theta[1:]]) / len(y)
"""


def test_one_function_may_be_both_the_plain_and_the_regularized_cost(graded):
    assert graded("ex2", REGULARIZED).score == 95


def test_two_files_may_use_the_same_names_for_different_functions(graded):
    plain = REGULARIZED.replace(", strength=0", "").replace("strength", "0")
    report = graded("ex2", {"plain.py": plain, "reg.py": REGULARIZED.replace("=0", "")})
    assert (report.score, report.attention) == (95, [])


def test_wrong_code_is_read_in_the_forms_of_the_right_functions(graded):
    regularized = """
def costFunctionReg(theta, X, y, lambda_):
    h = sigmoid(X @ theta.reshape(-1, 1))
    return 2 * np.sum(-y * np.log(h) - (1 - y) * np.log(1 - h)) / len(y)
"""
    report = graded("ex2", COLUMNS + regularized)
    assert "y = np.array([[" in part(report, "reg-cost").example.call


def test_a_second_function_that_fails_costs_only_its_part(graded):
    code = RIGHT_COSTS["as the functions `costFunction` and `slope`"].replace("X.T @ (", "X @ (")
    report = graded("ex2", code)
    assert (part(report, "cost").score, part(report, "gradient").score) == (30, 0)


def test_one_function_that_needs_columns_in_the_starting_file_is_a_mistake(graded):
    line = "X @ theta - y"
    head, _, rest = solution("ex1").partition(line)
    assert "def computeCost(" in head and "def gradientDescent(" in rest
    report = graded("ex1", f"{head}X @ theta.reshape(-1, 1) - y{rest}")
    assert part(report, "cost").score == 0


@pytest.mark.parametrize(
    ("closest", "means", "score"), [(0, 0, 60), (1, 1, 60), (1, 0, 30), (0, 1, 30)]
)
def test_counting_from_one_must_hold_for_every_function(graded, closest, means, score):
    code = CLOSEST.format(first=closest) + MEANS.format(first=means)
    assert graded("ex7", code).score == score


def test_one_part_alone_is_judged_as_in_the_whole_run(graded):
    files = {"ex7.py": (CLOSEST.format(first=1) + MEANS.format(first=0)).encode()}
    report = grade_files(key_for(COURSE, "ex7"), lambda: files, graded.backends, ["closest"])
    assert failures(report) == {"closest": "counts-from-one"}


@pytest.mark.parametrize(("penalty", "score"), [("strength", 70), ("3 * strength", 50)])
def test_unrolling_by_columns_with_a_right_or_a_wrong_penalty(graded, penalty, score):
    code = f"""
        import numpy as np
        def cofiCostFunc(params, Y, R, users, movies, features, strength):
            X = params[: movies * features].reshape((movies, -1), order="F")
            T = params[movies * features :].reshape((users, -1), order="F")
            E, strength = (X @ T.T - Y) * R, {penalty}
            grad = np.append((E @ T).ravel("F"), (E.T @ X).ravel("F")) + strength * params
            return ((E**2).sum() + strength * params @ params) / 2, grad
    """
    report = graded("ex8", code)
    assert report.score == score and "unrolled by columns" in report.advice[0]


def test_eigenvalues_as_a_diagonal_matrix(graded):
    code = """
        def pca(X):
            U, S, V = np.linalg.svd(X.T @ X / len(X))
            return U, np.diag(S), V
    """
    assert graded.over("ex7", code).score == 100


def test_the_history_may_be_left_out_but_not_be_wrong(graded):
    descent = """
        def gradientDescent(X, y, theta, alpha, num_iters):
            for _ in range(num_iters):
                theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
            return theta"""
    assert graded("ex1", descent).score == 50
    assert graded("ex1", descent + ", [1.0] * num_iters").score == 0


def test_a_supplied_function_is_not_taken_for_a_missing_one(graded):
    key = msgspec.structs.replace(key_for(COURSE, "ex2"))
    key.support = msgspec.structs.replace(key.support, names=["logistic"])
    files = {"ex2.py": SIGMOID.replace("sigmoid", "logistic").encode()}
    assert grade_files(key, lambda: files, graded.backends).score == 0
    assert graded("ex2", files["ex2.py"].decode()).score == 5


@pytest.mark.parametrize(
    ("cost", "score", "status"), [(0, 50, "passed"), (0.1, 45, "failed"), (1, 0, "failed")]
)
def test_the_author_says_what_a_changed_argument_costs(graded, cost, score, status):
    key = msgspec.structs.replace(key_for(COURSE, "ex1"), changed_argument_cost=cost)
    code = b"""def gradientDescent(X, y, theta, alpha, num_iters):
        for _ in range(num_iters):
            theta -= alpha * X.T @ (X @ theta - y) / len(y)
        return theta"""
    result = part(grade_files(key, lambda: {"ex1.py": code}, graded.backends), "descent")
    assert (result.score, result.status) == (score, status)
    assert "changes its argument `theta`" in " ".join([result.hint or "", *result.advice])


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "...",
        "raise NotImplementedError()",
        "m = y.size; J = 0; grad = np.zeros(theta.shape); return J, grad",
        "history = []\n    for i in range(3):\n        pass\n    return theta, history",
        "grad = np.zeros((X.shape[1] - 1, 1)); return 0.0, np.concatenate([grad.ravel(), grad[0]])",
    ],
)
def test_the_stub_of_any_template_is_not_started(graded, body):
    report = graded("ex2", f"import numpy as np\ndef costFunction(theta, X, y):\n    {body}")
    assert {each.status for each in report.parts} == {"not-started"}


def test_work_that_gives_zeros_is_started(graded):
    code = "import numpy as np\ndef predict(theta, X): return (X @ theta > 1e9).astype(int)"
    assert part(graded("ex2", code), "predict").status == "failed"


@given(st.lists(st.integers(1, 5), min_size=3, max_size=3), st.booleans(), st.booleans())
def test_reading_undoes_writing(sizes, from_one, by_columns):
    function = EX4.functions["nnCostFunction"]
    inputs, hidden, labels = sizes
    weights = np.arange(hidden * (inputs + 1.0) + labels * (hidden + 1))
    arguments = [weights, inputs, hidden, labels]
    convention = Convention(from_one=from_one, by_columns=by_columns)
    for name in ("grad", "y"):
        written = convention.written(function, arguments, name, weights)
        assert np.array_equal(convention.read(function, arguments, name, written), weights)


EX4 = key_for(COURSE, "ex4")


@pytest.mark.slow
def test_the_walkthrough_works_under_the_same_conventions(tmp_path):
    split = """
def costFunction(X, y, theta):
    h = sigmoid(X @ theta.reshape(-1, 1))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(sigmoid(-X @ theta.reshape(-1, 1))))

def slope(X, y, theta):
    return X.T @ (sigmoid(X @ theta.reshape(-1, 1)) - y) / len(y)

def costFunctionReg(X, y, theta, strength):
    weights = np.r_[0, theta.ravel()[1:]][:, None]
    J = costFunction(X, y, theta) + strength / (2 * len(y)) * np.sum(weights**2)
    return J, slope(X, y, theta) + strength / len(y) * weights
"""
    write(tmp_path, {"ex2.py": solution("ex2") + split})
    result = run("run", "ex2", tmp_path / "ex2.py", "--out", tmp_path / "figures")
    assert result.returncode == 0, result.stdout
