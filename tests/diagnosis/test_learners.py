"""The mistakes that learners are known to make in ex2, each in at least two spellings."""

import pytest

from support import failures, part

H = "m = len(y); h = sigmoid(X @ theta)"
J = "np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))"
GRAD = "X.T @ (h - y) / m"
PENALTY = "lambda_ / (2 * m) * np.sum(theta[1:] ** 2)"
SHRINK = "lambda_ / m * np.r_[0, theta[1:]]"

FRAMES = {
    "sigmoid": "def sigmoid(z):\n    {}",
    "plot": "def plotData(X, y):\n    {}",
    "cost": f"def costFunction(theta, X, y):\n    {H}\n    J = {{}}\n    return J, {GRAD}",
    "gradient": f"def costFunction(theta, X, y):\n    {H}\n    grad = {{}}\n    return {J}, grad",
    "predict": "def predict(theta, X):\n    h = sigmoid(X @ theta)\n    {}",
    "reg-cost": f"def costFunctionReg(theta, X, y, lambda_):\n    {H}\n"
    f"    J = {J} + {{}}\n    return J, {GRAD} + {SHRINK}",
    "reg-gradient": f"def costFunctionReg(theta, X, y, lambda_):\n    {H}\n"
    f"    grad = {GRAD}\n    {{}}\n    return {J} + {PENALTY}, grad",
}

MISTAKES = {
    ("sigmoid", "exponent-sign"): ["return 1 / (1 + np.exp(z))", "return (np.e**z + 1) ** -1"],
    ("sigmoid", "missing-brackets"): ["return 1 / 1 + np.exp(-z)", "return 1.0 / 1.0 + np.e**-z"],
    ("sigmoid", "scalar-function"): [
        "import math; return 1 / (1 + math.exp(-z))",
        "from math import exp; e = exp(z); return e / (1 + e)",
    ],
    ("sigmoid", "number-as-array"): [
        "g = np.zeros(z.shape); return g + 1 / (1 + np.exp(-z))",
        "return np.reshape([1 / (1 + np.exp(-v)) for v in z.flatten()], z.shape)",
    ],
    ("cost", "cost-sign"): [f"-{J}", "(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m"],
    ("cost", "not-averaged"): [
        "-y @ np.log(h) - (1 - y) @ np.log(1 - h)",
        "sum(-np.log(p if t else 1 - p) for p, t in zip(h, y))",
    ],
    ("cost", "halved"): [f"{J} / 2", "-1 / (2 * m) * np.sum(np.log(np.where(y, h, 1 - h)))"],
    ("cost", "squared-error"): ["np.sum((h - y) ** 2) / (2 * m)", "(h - y) @ (h - y) / m"],
    ("cost", "log-base"): [J.replace("np.log", "np.log10"), J.replace("np.log", "np.log2")],
    ("cost", "half-the-loss"): ["-y @ np.log(h) / m", "np.mean((y - 1) * np.log(1 - h))"],
    ("cost", "not-reduced"): [
        "(-y * np.log(h) - (1 - y) * np.log(1 - h)) / m",
        "[-np.log(p if t else 1 - p) for p, t in zip(h, y)]",
    ],
    ("cost", "sigmoid-forgotten"): [
        J.replace("h)", "X @ theta)"),
        "-(y @ np.log(X.dot(theta)) + (1 - y) @ np.log(1 - X.dot(theta))) / m",
    ],
    ("cost", "large-guard"): [
        J.replace("h)", "h + 1e-5)"),
        "-np.log(np.where(y, h, 1 - h).clip(1e-5)).mean()",
    ],
    ("cost", "fixed-m"): [f"{J} * m / 100", "-0.01 * np.log(np.where(y, h, 1 - h)).sum()"],
    ("gradient", "error-reversed"): ["X.T @ (y - h) / m", "np.mean((y - h)[:, None] * X, 0)"],
    ("gradient", "not-averaged"): ["X.T @ (h - y)", "[sum((h - y) * x) for x in X.T]"],
    ("gradient", "transpose"): ["X @ (h - y) / m", "np.dot(h - y, X.T) / m"],
    ("gradient", "elementwise-product"): ["X.T * (h - y) / m", "(1 / m) * X.T * (h - y)"],
    ("gradient", "reduced"): ["np.sum(X.T * (h - y)) / m", "sum((h - y) @ X) / m"],
    ("gradient", "updated-theta"): [f"theta - {GRAD}", "theta - 0.01 / m * (h - y) @ X"],
    ("predict", "strict-threshold"): ["return h > 0.5", "return np.round(h)"],
    ("predict", "probabilities"): ["return h", "return list(1 / (1 + np.exp(-X @ theta)))"],
    ("predict", "threshold-on-z"): [
        "return X @ theta >= 0.5",
        "return [1 if x @ theta > 0.5 else 0 for x in X]",
    ],
    ("reg-cost", "penalized-intercept"): [
        "lambda_ / (2 * m) * np.sum(theta**2)",
        "0.5 * lambda_ * theta @ theta / m",
    ],
    ("reg-cost", "times-m"): [
        "lambda_ / 2 * m * np.sum(theta[1:] ** 2)",
        "(lambda_ / 2 * len(X)) * theta[1:].dot(theta[1:])",
    ],
    ("reg-cost", "half-missing"): [
        "lambda_ / m * np.sum(theta[1:] ** 2)",
        "sum(t * t * lambda_ for t in theta[1:]) / m",
    ],
    ("reg-cost", "not-squared"): [
        "lambda_ / (2 * m) * np.sum(theta[1:])",
        "lambda_ * (theta.sum() - theta[0]) / 2 / m",
    ],
    ("reg-cost", "square-of-sum"): [
        "lambda_ / (2 * m) * np.sum(theta[1:]) ** 2",
        "lambda_ * np.square(sum(theta[1:])) / m / 2",
    ],
    ("reg-cost", "power-reversed"): [
        "lambda_ / (2 * m) * np.sum(2 ** theta[1:])",
        "lambda_ * np.power(2, theta)[1:].sum() / m / 2",
    ],
    ("reg-cost", "octave-numbering"): [
        "lambda_ / (2 * m) * np.sum(theta[2:] ** 2)",
        "lambda_ * sum(theta[j] ** 2 for j in range(2, len(theta))) / m / 2",
    ],
    ("reg-cost", "caret-power"): [
        "lambda_ / (2 * m) * np.sum(theta[1:] ^ 2)",
        "sum(float(t) ^ 2 for t in theta[1:])",
    ],
    ("reg-gradient", "penalized-intercept"): [
        "grad += lambda_ / m * theta",
        "grad = [g + lambda_ * t / m for g, t in zip(grad, theta)]",
    ],
    ("reg-gradient", "wrong-entry-spared"): [
        "t = theta.copy(); t[1] = 0; grad += lambda_ / m * t",
        "kept = grad[1]; grad = grad + theta * lambda_ / m; grad[1] = kept",
    ],
    ("reg-gradient", "missing-term"): ["pass", f"grad + {SHRINK}"],
    ("reg-gradient", "penalty-halved"): [
        "grad[1:] += lambda_ / (2 * m) * theta[1:]",
        f"grad = grad + 0.5 * {SHRINK}",
    ],
    ("reg-gradient", "changed-arguments"): [
        "t = theta; t[0] = 0; grad += lambda_ / m * t",
        "t = theta[:]; t[:1] *= 0; grad += lambda_ / m * t",
    ],
    ("plot", "axes-swapped"): [
        "plt.scatter(X[:, 1], X[:, 0], c=y)",
        "[plt.plot(*X[y == k].T[::-1], s) for k, s in enumerate('ox')]",
    ],
    ("plot", "classes-alike"): [
        "plt.scatter(X[:, 0], X[:, 1])",
        "plt.plot(*X[y == 1].T, 'ko'); plt.plot(*X[y == 0].T, 'ko')",
    ],
    ("plot", "one-class"): ["plt.plot(*X[y == 1].T, 'k+')", "plt.scatter(*X[y == 0].T)"],
    ("plot", "expects-ones"): [
        "plt.scatter(X[:, 1], X[:, 2], c=y)",
        "pos = y == 1; plt.plot(X[pos, 1], X[pos, 2], '+')",
    ],
    ("gradient", "octave-transpose"): ["X' * (h - y) / m", "(h - y)' @ X / m"],
    ("cost", "octave-operator"): ["sum(-y .* np.log(h))", "sum(np.log(h)) ./ m"],
    ("reg-cost", "octave-index"): ["sum(theta(2:end) ** 2)", "theta(2:n) @ theta(2:n)"],
    ("reg-cost", "lambda-name"): ["lambda / (2 * m) * theta @ theta", "(theta @ theta * lambda)"],
    ("plot", "pasted-punctuation"): ["plt.plot(X[:, 0], X[:, 1], ‘o’)", "plt.plot（X，y）"],
    ("sigmoid", "python2-print"): ["print z", "if True: print 'z is', z"],
}


@pytest.mark.parametrize(("id", "mistake"), MISTAKES)
def test_a_known_mistake_is_named_however_it_is_written(graded, id, mistake):
    for spelling in MISTAKES[id, mistake]:
        report = graded.over("ex2", FRAMES[id].format(spelling))
        assert failures(report).get(id) == mistake, (spelling, part(report, id).hint)
        assert "{" not in part(report, id).hint


def test_two_mistakes_at_once_are_both_named(graded):
    report = graded.over("ex2", FRAMES["reg-cost"].format("lambda_ / m * theta @ theta"))
    assert failures(report) == {"reg-cost": "penalized-intercept"}
    hint = part(report, "reg-cost").hint
    assert "data term is right" in hint and "intercept" in hint and "2 times too large" in hint


def test_a_wrong_helper_is_named_once(graded):
    report = graded.over("ex2", FRAMES["sigmoid"].format("return 1 / (1 + np.exp(z))"))
    named = failures(report)
    assert named.pop("sigmoid") == "exponent-sign"
    assert set(named.values()) == {"root-cause"}
    assert "`sigmoid`" in part(report, "reg-cost").hint


def test_a_helper_that_fails_only_on_plain_numbers_is_not_blamed(graded):
    code = FRAMES["sigmoid"].format("z.shape; return 1 / (1 + np.exp(-z))")
    report = graded.over("ex2", f"{code}\n{FRAMES['predict'].format('return h')}")
    assert failures(report) == {"sigmoid": "number-as-array", "predict": "probabilities"}
