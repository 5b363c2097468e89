import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import PolynomialFeatures

from support import ROOT, failures, notebook, part, run, seeds, write

ex5 = runpy.run_path(str(ROOT / "solutions/ex5/ex5.py"))
linearRegCostFunction = ex5["linearRegCostFunction"]
LAMBDAS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]


def table(name, folder=ROOT / "data"):
    return np.loadtxt(folder / f"ex5{name}.txt", delimiter=",")


def dam(degree):
    """X, y, Xval and yval, with normalized powers of the water level."""
    train, val = table("train"), table("val")
    X, mu, sigma = ex5["featureNormalize"](ex5["polyFeatures"](train[:, :1], degree))
    Xval = (ex5["polyFeatures"](val[:, :1], degree) - mu) / sigma
    return np.insert(X, 0, 1, 1), train[:, 1], np.insert(Xval, 0, 1, 1), val[:, 1]


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex5.py"))["main"](tmp_path)
    for name in ("train", "val", "test"):
        np.testing.assert_allclose(table(name, tmp_path), table(name), atol=1e-3)


def test_the_parts_are_those_of_the_course(graded):
    assert [part.score for part in graded.over("ex5", "").parts] == [25, 25, 20, 10, 20]


def test_the_checkpoints_of_the_course():
    x, y = table("train").T
    J, grad = linearRegCostFunction(np.c_[np.ones(12), x], y, np.array([1, 1]), 1)
    np.testing.assert_allclose([J, *grad], [303.993192, -15.303016, 598.250744], atol=1e-4)


def test_the_data_shows_bias_and_variance():
    line_train, line_val = (errors[-1] for errors in ex5["learningCurve"](*dam(1)))
    lambdas, train, val = ex5["validationCurve"](*dam(8))
    assert 5 * val.min() < line_train < line_val < 2 * line_train
    assert val[0] > 100 * train[0]
    assert lambdas[val.argmin()] == 1  # as the handout says


@given(st.integers(1, 6), st.integers(1, 6), st.floats(0, 10))
def test_the_gradient_agrees_with_finite_differences(m, n, lambda_):
    rng = np.random.default_rng([m, n])
    X, y, theta = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n)
    slopes = optimize.approx_fprime(theta, lambda t: linearRegCostFunction(X, y, t, lambda_)[0])
    np.testing.assert_allclose(linearRegCostFunction(X, y, theta, lambda_)[1], slopes, atol=1e-4)


def test_the_curves_agree_with_scikit_learn():
    X, y, Xval, yval = sets = dam(8)

    def errors(i, lambda_):
        model = Ridge(lambda_, solver="svd").fit(X[:i, 1:], y[:i])
        pairs = (X[:i], y[:i]), (Xval, yval)
        return [mean_squared_error(b, model.predict(A[:, 1:])) / 2 for A, b in pairs]

    expected = np.transpose([errors(i, 2) for i in range(1, 13)])
    np.testing.assert_allclose(ex5["learningCurve"](*sets, 2), expected, atol=1e-9)
    expected = [LAMBDAS, *np.transpose([errors(12, lambda_) for lambda_ in LAMBDAS])]
    np.testing.assert_allclose(ex5["validationCurve"](*sets), expected, rtol=1e-5)


def test_the_powers_agree_with_scikit_learn():
    x = table("train")[:, :1]
    expected = PolynomialFeatures(8, include_bias=False).fit_transform(x)
    np.testing.assert_allclose(ex5["polyFeatures"](x, 8), expected)


@pytest.mark.parametrize("m", range(1, 6))
def test_too_few_examples_give_the_shortest_theta(m):
    X, y = (array[:m] for array in dam(8)[:2])
    theta = ex5["trainLinearReg"](linearRegCostFunction, X, y)
    np.testing.assert_allclose(theta, np.linalg.pinv(X) @ y, atol=1e-6)


def trainer(theta):
    return f"""
import numpy as np
from scipy import optimize

def trainLinearReg(cost, X, y, lambda_=0.0, maxiter=200):
    f, start = lambda t: cost(X, y, t, lambda_), np.zeros(X.shape[1])
    A = X.T @ X + lambda_ * np.diag(np.arange(len(start)) > 0)
    return {theta}
"""


TNC = "optimize.minimize(f, start, jac=True, method='TNC', options={'maxiter': maxiter}).x"
TRAINERS = {
    "tnc": TNC,
    "bfgs": "optimize.minimize(f, start, jac=True).x",
    "cg": "optimize.fmin_cg(lambda t: f(t)[0], start, lambda t: f(t)[1], disp=False)",
    "random-start": "optimize.fmin_l_bfgs_b(f, np.random.randn(len(start)))[0]",
    "slsqp": "optimize.minimize(f, start, jac=True, method='SLSQP').x",
    "pinv": "np.linalg.pinv(A) @ X.T @ y",
}


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("name", TRAINERS)
def test_any_sound_optimizer_passes(graded, name, seed):
    report = graded.over("ex5", trainer(TRAINERS[name]), seed)
    assert report.score == 100
    assert not part(report, "learning-curve").advice


def test_inverting_a_singular_matrix_only_gets_advice(graded):
    report = graded.over("ex5", trainer("np.linalg.inv(A) @ X.T @ y"))
    assert report.score == 100
    assert "no inverse" in part(report, "learning-curve").advice[0]


@pytest.mark.slow
def test_an_optimizer_that_stops_far_too_early_fails(graded):
    report = graded.over("ex5", trainer(TNC.replace("'maxiter': maxiter", "'maxfun': 3")))
    assert set(failures(report)) == {"learning-curve", "validation-curve"}


def cost(J="lam * t[1:].dot(t[1:])", grad="lam * np.r_[0, t[1:]]", error="X.dot(t) - y"):
    return f"""
    def linearRegCostFunction(X, y, t, lam=0.0):
        e = {error}
        return (sum(e**2) + {J}) / 2 / y.size, (e.dot(X) + {grad}) / y.size
    """


def learning(
    sizes="range(1, y.size + 1)",
    fit="X[:i], y[:i], lambda_=lam",
    train="X[:i], y[:i], t, 0",
    val="Xval, yval, t, 0",
):
    return f"""
    import utils
    def learningCurve(X, y, Xval, yval, lam=0):
        a, b = np.zeros(y.size), np.zeros(y.size)
        for i in {sizes}:
            t = utils.trainLinearReg(linearRegCostFunction, {fit})
            a[i - 1], b[i - 1] = linearRegCostFunction({train})[0], linearRegCostFunction({val})[0]
        return a, b
    """


def powers(result="np.cumprod(np.repeat(X, p, axis=1), axis=1)"):
    return f"def polyFeatures(X, p):\n    return {result}"


def validation(fit="lam", measure="0"):
    return f"""
    import utils
    def validationCurve(X, y, Xval, yval):
        lambdas, a, b = {LAMBDAS}, [], []
        for i, lam in enumerate(lambdas):
            t = utils.trainLinearReg(linearRegCostFunction, X, y, {fit})
            a.append(linearRegCostFunction(X, y, t, {measure})[0])
            b.append(linearRegCostFunction(Xval, yval, t, {measure})[0])
        return lambdas, a, b
    """


NOTEBOOK = notebook(
    "import numpy as np\nfrom scipy.io import loadmat\nimport utils\n%matplotlib inline",
    "grader = utils.Grader()\ndata = loadmat('Data/ex5data1.mat')\nX, y = data['X'], data['y']",
    cost(),
    "theta = utils.trainLinearReg(linearRegCostFunction, X, y, lambda_=0)",
    learning(),
    powers(),
    "X_poly, mu, sigma = utils.featureNormalize(polyFeatures(X, 8))",
    validation(),
    "grader[5] = validationCurve\ngrader.grade()",
)
# The port's utils.py trains with TNC, and imports a module from the folder above.
UTILS = f"""
import sys
sys.path.append('..')
from submission import SubmissionBase
{trainer(TNC)}
class Grader(SubmissionBase):
    pass
"""


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("beside", [{}, {"utils.py": UTILS}], ids=["alone", "with-utils"])
def test_a_notebook_of_the_port_passes(graded, beside, seed):
    assert graded("ex5", {"exercise5.ipynb": NOTEBOOK, **beside}, seed).score == 100


CURVES = {"learning-curve": "root-cause", "validation-curve": "root-cause"}
WRONG = [
    ("penalized-intercept", "cost", cost(J="lam * t.dot(t)")),
    ("one-weight", "cost", cost(J="lam * t[1] * t[1]")),
    ("penalty-in-error", "learning-curve", learning(val="Xval, yval, t, lam")),
    ("trained-without-penalty", "learning-curve", learning(fit="X[:i], y[:i]")),
    ("validation-subset", "learning-curve", learning(val="Xval[:i], yval[:i], t")),
    ("whole-training-error", "learning-curve", learning(train="X, y, t")),
    ("last-size-missing", "learning-curve", learning(sizes="range(1, y.size)")),
    ("no-examples", "learning-curve", learning(sizes="range(y.size)")),
    ("from-power-zero", "poly", powers("np.vander(X.ravel(), p, increasing=True)")),
    ("highest-first", "poly", powers("np.vander(X.ravel(), p + 1)[:, :-1]")),
    ("penalty-in-error", "validation-curve", validation(measure="lam")),
    ("index-for-lambda", "validation-curve", validation(fit="i")),
]


@pytest.mark.parametrize(("mistake", "id", "code"), WRONG, ids=[row[0] for row in WRONG])
def test_wrong_code_is_named(graded, mistake, id, code):
    assert failures(graded.over("ex5", code)) == {id: mistake}


def test_a_mistake_is_named_with_another_optimizer_too(graded):
    code = notebook("import numpy as np", cost(), learning(train="X, y, t"), validation(fit="i"))
    found = failures(graded("ex5", {"exercise5.ipynb": code, "utils.py": trainer(TNC)}))
    assert found["learning-curve"] == "whole-training-error"
    assert found["validation-curve"] == "index-for-lambda"


def test_a_wrong_gradient_is_blamed_for_the_curves(graded):
    found = failures(graded.over("ex5", cost(grad="lam * t")))
    assert found == {"gradient": "penalized-intercept", **CURVES}


@pytest.mark.slow
def test_the_walkthrough_agrees_with_the_optimizer_of_the_port(tmp_path):
    work = write(tmp_path / "work", {"exercise5.ipynb": NOTEBOOK, "utils.py": trainer(TNC)})
    result = run("run", "ex5", work, "--out", tmp_path)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count(" ok\n") + result.stdout.count(" close enough\n") == 10
    assert len(list(tmp_path.glob("*.png"))) == 4
