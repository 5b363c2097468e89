import runpy

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import f1_score

from grader.authoring.key.find import key_for
from support import COURSE, ROOT, failures, notebook, seeds

ex8 = runpy.run_path(str(ROOT / "solutions/ex8/ex8.py"))


def table(name):
    return np.loadtxt(ROOT / "data" / name, delimiter=",")


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex8.py"))["main"](tmp_path)
    for name in ("ex8servers.txt", "ex8validation.txt", "ex8ratings.txt"):
        np.testing.assert_allclose(table(tmp_path / name), table(name), atol=0.0011)


def test_the_detector_agrees_with_scipy_and_scikit_learn():
    X, validation = table("ex8servers.txt"), table("ex8validation.txt")
    Xval, yval = validation[:, :2], validation[:, 2]
    pval = ex8["multivariateGaussian"](Xval, *ex8["estimateGaussian"](X))
    fits = [stats.norm(*stats.norm.fit(column)) for column in X.T]
    np.testing.assert_allclose(pval, fits[0].pdf(Xval[:, 0]) * fits[1].pdf(Xval[:, 1]))
    epsilon, F1 = ex8["selectThreshold"](yval, pval)
    assert f1_score(yval, pval < epsilon) == pytest.approx(F1)
    assert max(f1_score(yval, pval <= p) for p in pval) == pytest.approx(F1)


def test_the_density_takes_a_whole_covariance_matrix():
    X, mu, covariance = np.eye(2), np.array([1.0, -1]), np.array([[2, 0.5], [0.5, 1]])
    expected = stats.multivariate_normal(mu, covariance).pdf(X)
    np.testing.assert_allclose(ex8["multivariateGaussian"](X, mu, covariance), expected)


def test_the_cost_by_hand():
    # The predictions are 3 and 6, and only the first is rated: (3 - 5)^2 / 2, then 1 + 4 + 9 more.
    problem = np.array([1.0, 2, 3]), np.array([[5.0], [0]]), np.array([[1], [0]]), 1, 2, 1
    assert ex8["cofiCostFunc"](*problem)[0] == 2
    assert ex8["cofiCostFunc"](*problem, 2)[0] == 16


@pytest.mark.parametrize("lambda_", [0, 1.5])
def test_the_gradient_agrees_with_finite_differences(lambda_):
    Y, params = table("ex8ratings.txt")[:5, :4], np.random.default_rng(0).normal(size=27)
    rest = Y, Y > 0, 4, 5, 3, lambda_
    slopes = optimize.approx_fprime(params, lambda p: ex8["cofiCostFunc"](p, *rest)[0])
    np.testing.assert_allclose(ex8["cofiCostFunc"](params, *rest)[1], slopes, atol=1e-4)


PORT_GRID = "np.linspace(1.01 * min(p), max(p), 1000)"
COURSE_GRID = "np.arange(min(p), max(p), (max(p) - min(p)) / 1000)"


def search(
    grid=PORT_GRID,
    flag="p < e",
    count="np.sum",
    fn="~f & y",
    F1="2 * pr * re / (pr + re)",
    test=">",
):
    return f"""
    def selectThreshold(y, p):
        y, best = y == 1, (0, 0)
        for e in {grid}:
            f = {flag}
            tp, fp, fn = {count}(f & y), {count}(f & ~y), {count}({fn})
            pr, re = tp / (tp + fp), tp / (tp + fn)
            if {F1} {test} best[1]:
                best = e, {F1}
        return best
    """


def cofi(J="np.sum(E**2) / 2", grad="np.zeros(len(params))", E="X.dot(T.T) * R - Y"):
    return f"""
    def cofiCostFunc(params, Y, R, nu, nm, nf, lam=0.0):
        X, T = params[: nm * nf].reshape(nm, nf), params[nm * nf :].reshape(nu, nf)
        E = {E}
        return {J}, {grad}
    """


COST = "np.sum(E**2) / 2 + lam / 2 * (np.sum(X**2) + np.sum(T**2))"
PLAIN = "np.vstack([E @ T, E.T @ X]).ravel()"
GRADIENT = f"{PLAIN} + lam * params"

NOTEBOOK = notebook(
    "import numpy as np\nimport utils\ngrader = utils.Grader()\n%matplotlib inline",
    """
    def estimateGaussian(X):
        m, n = X.shape
        mu = 1 / m * sum(X)
        return mu, [np.mean(X[:, j] ** 2) - mu[j] ** 2 for j in range(n)]
    """,
    "X = loadmat('Data/ex8data1.mat')['X']\nutils.visualizeFit(X, *estimateGaussian(X))",
    search(),
    """
    def cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda_=0.0):
        X, Theta = np.split(params.reshape(-1, num_features), [num_movies])
        J, X_grad, Theta_grad = lambda_ / 2 * sum(params**2), lambda_ * X, lambda_ * Theta
        for i, j in zip(*np.where(R == 1)):
            error = np.dot(X[i], Theta[j]) - Y[i, j]
            J += error**2 / 2
            X_grad[i] += error * Theta[j]
            Theta_grad[j] += error * X[i]
        return J, np.concatenate([X_grad.ravel(), Theta_grad.ravel()])
    """,
    "utils.checkCostFunction(cofiCostFunc)\ngrader[3] = cofiCostFunc\ngrader.grade()",
)


@pytest.mark.parametrize("seed", seeds(3))
def test_right_code_in_other_styles(graded, seed):
    assert graded("ex8", {"exercise8.ipynb": NOTEBOOK}, seed).score == 100
    for code in (
        search(COURSE_GRID) + cofi(COST, GRADIENT),
        search(test=">="),  # the last of the best thresholds
        search("p"),
        search("np.sort(p)[1:] - np.diff(np.sort(p)) / 2"),  # the middle of each gap
        search(fn="(p > e) & y"),
    ):
        assert graded.over("ex8", code, seed).score == 100


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        (search("p", "p <= e"), "comparison"),  # its threshold would flag one too few
        (
            search(count="np.count_nonzero", F1="2 / (1 / float(pr) + 1 / float(re))"),
            "zero-division",
        ),
        (search().replace("pr, re =", "if not tp: break\n            pr, re ="), "stops-early"),
    ],
)
def test_searches_that_are_wrong_only_at_the_edges(graded, code, mistake, seed):
    assert failures(graded.over("ex8", code, seed)) == {"threshold": mistake}


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(3))
def test_a_threshold_passes_if_and_only_if_it_has_the_best_f1(seed):
    key = key_for(COURSE, "ex8", seed)
    for n, case in enumerate(key.functions["selectThreshold"].cases):
        yval, pval = case.arguments
        middles = np.sort(pval)[1:] - np.diff(np.sort(pval)) / 2
        scores = np.array([f1_score(yval, pval < epsilon) for epsilon in middles])
        passes = [
            key.parts[1].passes(n, {"bestEpsilon": e, "bestF1": scores.max()}) for e in middles
        ]
        assert passes == list(np.isclose(scores, scores.max()))


@pytest.mark.parametrize(
    ("code", "left"),
    [
        (cofi(), {"gradient", "reg-cost", "reg-gradient"}),
        (cofi(grad="None"), {"gradient", "reg-cost", "reg-gradient"}),
        (cofi(grad=PLAIN), {"reg-cost", "reg-gradient"}),
        (cofi(COST), {"gradient", "reg-gradient"}),
        (cofi(COST, PLAIN), {"reg-gradient"}),
    ],
    ids=["cost", "cost-and-none", "unregularized", "both-costs", "all-but-the-last"],
)
def test_points_come_part_by_part(graded, code, left):
    assert set(failures(graded.over("ex8", code))) == left


def gaussian(mu, sigma2):
    return f"def estimateGaussian(X):\n    return {mu}, {sigma2}"


COFI = ("cost", "gradient", "reg-cost", "reg-gradient")
WRONG = [
    ("sample-variance", ["gaussian"], gaussian("X.mean(0)", "np.diag(np.atleast_2d(np.cov(X.T)))")),
    ("standard-deviation", ["gaussian"], gaussian("sum(X) / len(X)", "np.std(X, 0)")),
    ("axis-missing", ["gaussian"], gaussian("np.mean(X)", "np.std(X) ** 2")),
    ("flags-high-densities", ["threshold"], search(flag="p > e")),
    ("two-missing", ["threshold"], search(COURSE_GRID, F1="pr * re / (pr + re)")),
    ("missing-brackets", ["threshold"], search(F1="2 * pr * re / pr + re")),
    ("negatives-confused", ["threshold"], search(fn="~f & ~y")),
    ("nothing-flagged", ["threshold"], search(COURSE_GRID, count="(lambda v: int(v.sum()))")),
    ("unrated-counted", COFI, cofi(COST, GRADIENT, "X @ T.T - Y")),
    ("mask-from-ratings", COFI, cofi(COST, GRADIENT, "np.where(Y > 0, X @ T.T - Y, 0)")),
    ("error-reversed", COFI[1::2], cofi(COST, GRADIENT, "Y - R * (X @ T.T)")),
    ("halves-swapped", COFI[1::2], cofi(COST, "np.r_[E.T @ X + lam * T, E @ T + lam * X].ravel()")),
    ("x-not-penalized", ["reg-cost"], cofi("(np.sum(E**2) + lam * np.sum(T**2)) / 2", GRADIENT)),
    ("penalty-halved", ["reg-gradient"], cofi(COST, f"{PLAIN} + lam / 2 * params")),
]


@pytest.mark.parametrize(("mistake", "parts", "code"), WRONG, ids=[row[0] for row in WRONG])
def test_wrong_code_is_named(graded, mistake, parts, code):
    assert failures(graded.over("ex8", code)) == dict.fromkeys(parts, mistake)
