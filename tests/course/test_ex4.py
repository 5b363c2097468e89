import re
import runpy
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from support import ROOT, failures, notebook, part, run, seeds, slow, write

ex4 = runpy.run_path(str(ROOT / "solutions/ex4/ex4.py"))
nnCostFunction = ex4["nnCostFunction"]


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex4.py"))["main"](tmp_path)
    made, kept = (np.loadtxt(f / "ex4data1.txt", delimiter=",") for f in (tmp_path, ROOT / "data"))
    np.testing.assert_allclose(made, kept, atol=0.0011)


def test_the_parts_are_those_of_the_course(graded):
    report = graded.over("ex4", "")
    assert [part.score for part in report.parts] == [30, 15, 5, 0, 40, 10]
    assert not failures(report)


def test_the_sigmoid_gradient_is_the_logistic_density():
    z = np.linspace(-40, 40, 161)
    np.testing.assert_allclose(ex4["sigmoidGradient"](z), stats.logistic.pdf(z))
    assert ex4["sigmoidGradient"](np.zeros(1)) == pytest.approx(0.25)


def test_the_cost_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, 2)), np.arange(9) % 3
    Y = np.eye(3)[y]  # with a matrix of targets, its outputs are separate sigmoids too
    net = MLPClassifier((4,), "logistic", random_state=0).partial_fit(X, Y, classes=range(3))
    Thetas = [np.c_[b, W.T] for b, W in zip(net.intercepts_, net.coefs_, strict=True)]
    loss = sum(map(log_loss, Y.T, net.predict_proba(X).T))
    squares = sum(np.sum(W**2) for W in net.coefs_)
    assert nnCostFunction(np.append(*Thetas), 2, 4, 3, X, y)[0] == pytest.approx(loss)
    J, _ = nnCostFunction(np.append(*Thetas), 2, 4, 3, X, y, 18)
    assert pytest.approx(loss + squares) == J


@given(st.tuples(*[st.integers(1, 5)] * 4), st.floats(0, 10))
def test_the_gradient_agrees_with_finite_differences(sizes, lambda_):
    (m, n, s, K), rng = sizes, np.random.default_rng(sizes)
    rest = n, s, K, rng.normal(size=(m, n)), rng.integers(K, size=m), lambda_
    params = rng.normal(size=s * (n + 1) + K * (s + 1))
    slopes = optimize.approx_fprime(params, lambda p: nnCostFunction(p, *rest)[0])
    np.testing.assert_allclose(nnCostFunction(params, *rest)[1], slopes, atol=1e-4)


@pytest.mark.parametrize("lambda_", [0, 3])
def test_the_gradient_check_of_the_course(lambda_):
    def weights(rows, columns):
        return np.sin(1 + np.arange(rows * columns)).reshape(columns, rows).T / 10

    def cost(params):
        return nnCostFunction(params, 3, 5, 3, weights(5, 3), np.arange(1, 6) % 3, lambda_)

    params = np.append(weights(5, 4), weights(3, 6))
    grad, estimate = cost(params)[1], ex4["computeNumericalGradient"](cost, params)
    assert np.linalg.norm(grad - estimate) < 1e-9 * np.linalg.norm(grad + estimate)


def network(
    Y="y[:, None] == np.arange(K)",
    loss="-np.where(Y, np.log(h), np.log(1 - h)).sum() / m",
    penalty="lam * ((A[:, 1:] ** 2).sum() + (B[:, 1:] ** 2).sum()) / 2 / m",
    slope="a * (1 - a)",
    shrink="lam * np.insert(T[:, 1:], 0, 0, 1)",
    result="J, np.hstack([G.ravel() for G in grads])",
):
    return dedent(f"""
    def nnCostFunction(p, n, s, K, X, y, lam=0):
        A, B, m = p[: s * (n + 1)].reshape(s, -1), p[s * (n + 1) :].reshape(K, -1), len(X)
        Y = {Y}
        a = 1 / (1 + np.exp(-A[:, 0] - X.dot(A[:, 1:].T)))
        h = 1 / (1 + np.exp(-B[:, 0] - a.dot(B[:, 1:].T)))
        J = {loss} + {penalty}
        back = (h - Y).dot(B[:, 1:]) * {slope}
        layers = (A, back, X), (B, h - Y, a)
        grads = [(np.c_[d.sum(0), d.T.dot(x)] + {shrink}) / m for T, d, x in layers]
        return {result}
    """)


def guarded(eps):
    return network(loss=f"-np.log(np.where(Y, h, 1 - h) + {eps}).sum() / m")


def initial(W):
    return f"def randInitializeWeights(i, o, e=0.12):\n    return {W}"


def slope(g):
    return f"def sigmoidGradient(z):\n    return {g}"


NOTEBOOK = notebook(
    "import numpy as np\nfrom scipy.io import loadmat\nimport utils\n%matplotlib inline",
    "data = loadmat('Data/ex4data1.mat')\nX, y = data['X'], data['y'].ravel()\nm = y.size",
    """
    def nnCostFunction(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y,
                       lambda_=0.0):
        cut = hidden_layer_size * (input_layer_size + 1)
        T1 = np.reshape(nn_params[:cut], (hidden_layer_size, -1))
        T2 = np.reshape(nn_params[cut:], (num_labels, -1))
        J, D1, D2 = 0, lambda_ * T1, lambda_ * T2
        D1[:, 0] = D2[:, 0] = 0
        J += (np.sum(D1 * T1) + np.sum(D2 * T2)) / 2
        for x, label in zip(X, y):
            target = np.zeros(num_labels)
            target[label] = 1
            a1 = np.append(1, x)
            a2 = np.append(1, utils.sigmoid(T1 @ a1))
            h = utils.sigmoid(T2 @ a2)
            J -= target @ np.log(h) + (1 - target) @ np.log(1 - h)
            D2 += np.outer(h - target, a2)
            D1 += np.outer((T2.T @ (h - target))[1:] * sigmoidGradient(T1 @ a1), a1)
        return J / y.size, np.append(D1, D2) / y.size
    """,
    "grader = utils.Grader()\ngrader[1] = nnCostFunction\ngrader.grade()",
    """
    def sigmoidGradient(z):
        g = np.zeros(z.shape)
        g += utils.sigmoid(z) * (1 - utils.sigmoid(z))
        return g
    """,
    initial("np.random.rand(o, 1 + i) * 2 * e - e"),
    "utils.checkNNGradients(nnCostFunction)",
)


@pytest.mark.parametrize("seed", seeds(3))
def test_right_code_in_other_styles(graded, seed):
    assert not failures(graded("ex4", {"exercise4.ipynb": NOTEBOOK}, seed))
    for code in (
        network(),
        guarded(1e-12),
        network(result="np.array([J]), np.vstack([G.reshape(-1, 1) for G in grads])"),
        slope("0.25 / np.cosh(z / 2) ** 2"),
        slope("np.exp(-z) / (1 + np.exp(-z)) ** 2"),
        initial("e * np.random.default_rng().uniform(-1, 1, (i + 1, o)).T"),
    ):
        assert not failures(graded.over("ex4", code, seed))


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (network(penalty="0", result="J"), 30),
        slow(network(penalty="0", result="J, None"), 30),
        (network(penalty="0", result="J, np.zeros(p.shape)"), 30),
        (network(result="J"), 45),
        (network(penalty="0", shrink="0"), 70),
        (network(shrink="0"), 85),
        (network(), 95),
    ],
    ids=["cost", "and-none", "and-zeros", "both-costs", "unregularized", "all-but-one", "all"],
)
def test_points_come_part_by_part(graded, code, score):
    stub = (ROOT / "exercises/ex4/ex4.py").read_text("utf-8")
    assert graded("ex4", stub + code).score == score


COSTS, GRADIENTS = ("cost", "reg-cost"), ("gradient", "reg-gradient")
WRONG = [
    ("mean-over-labels", COSTS, network(loss="-np.log(np.where(Y, h, 1 - h)).mean()")),
    ("true-label-only", COSTS, network(loss="-np.log(h[range(m), y]).mean()")),
    ("large-guard", COSTS, guarded(1e-5)),
    ("penalized-bias", ["reg-cost"], network(penalty="lam * p.dot(p) / (2 * m)")),
    ("penalized-bias", ["reg-gradient"], network(shrink="lam * T")),
    ("slope-forgotten", GRADIENTS, network(slope="1")),
    ("slope-of-activation", GRADIENTS, network(slope="sigmoidGradient(a)")),
    ("unrolled-by-column", GRADIENTS, network(result="J, np.hstack([G.T.ravel() for G in grads])")),
    ("sigmoid-forgotten", ["sigmoid-gradient"], network() + slope("z - z**2")),
    ("only-positive", ["initialize"], initial("np.random.default_rng().uniform(0, e, (o, i + 1))")),
    ("bell-curve", ["initialize"], initial("np.random.normal(0, e, (o, i + 1))")),
    ("no-bias", ["initialize"], initial("e - 2 * e * np.random.random((o, i))")),
]


@pytest.mark.parametrize(("mistake", "parts", "code"), WRONG, ids=[row[0] for row in WRONG])
def test_wrong_code_is_named(graded, mistake, parts, code):
    assert failures(graded.over("ex4", code)) == dict.fromkeys(parts, mistake)


@pytest.mark.parametrize("drawn", ["(o, 1)", "(1, i + 1)"])
def test_repeated_weights_fail_but_cost_no_points(graded, drawn):
    report = graded.over("ex4", initial(f"np.random.uniform(-e, e, {drawn}) * np.ones((o, i + 1))"))
    assert (report.score, part(report, "initialize").status) == (100, "failed")


@pytest.mark.parametrize("labels", ["np.unique(y)", "np.arange(y.max() + 1)"])
def test_counting_the_classes_in_y_only_gets_advice(graded, labels):
    report = graded.over("ex4", network(Y=f"y[:, None] == {labels}"))
    assert report.score == 100
    assert "num_labels" in str(part(report, "cost").advice)


def test_a_wrong_sigmoid_gradient_is_blamed_for_backpropagation(graded):
    assert failures(graded.over("ex4", slope("sigmoid(z)"))) == {
        "sigmoid-gradient": "sigmoid-itself",
        "gradient": "root-cause",
        "reg-gradient": "root-cause",
    }


@pytest.mark.slow
def test_the_walkthrough_agrees_with_the_textbook_formulas(tmp_path):
    rest = slope("1 / (2 + 2 * np.cosh(z))"), initial("np.random.uniform(-e, e, (o, i + 1))")
    write(tmp_path, {"ex4.ipynb": notebook("import numpy as np", network(), *rest)})
    result = run("run", "ex4", tmp_path / "ex4.ipynb", "--out", tmp_path)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count(" ok\n") == 7
    scores = re.findall(r"lambda = [\d.]+: (\d+)% in training, (\d+)% on new", result.stdout)
    overfit, good, _ = np.array(scores, int)
    assert overfit[0] > good[0] + 4 and overfit[1] < good[1] - 4
    assert {file.stem for file in tmp_path.glob("*.png")} == {"gradient-check", "regions"}
