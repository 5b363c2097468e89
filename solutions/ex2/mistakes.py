"""The mistakes that learners make in ex2. Their hints are in hints.toml."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from . import ex2
from .ex2 import sigmoid as g
from .exercise import cost, gradient, guarded_cost, plot, predict, reg_cost, reg_gradient, sigmoid

sigmoid.mistake("exponent-sign", lambda z: 1 / (1 + np.exp(z)))
sigmoid.mistake("missing-brackets", lambda z: 1 / 1 + np.exp(-z))
sigmoid.mistake("minus-in-denominator", lambda z: 1 / (1 - np.exp(-z)))
sigmoid.mistake("one-inside-exp", lambda z: 1 / np.exp(1 - z))
sigmoid.mistake("one-missing", lambda z: 1 / np.exp(-z))
sigmoid.mistake(
    "other-base", lambda z, base: 1 / (1 + base**-z), base=[2.0, 10.0, 2.7, 2.71, 2.718]
)


def scatter(X: np.ndarray, *classes: np.ndarray) -> None:
    for rows, marker in zip(classes, "+o", strict=False):
        plt.plot(X[rows, 0], X[rows, 1], marker)


plot.mistake("axes-swapped", lambda X, y: scatter(X[:, ::-1], y == 1, y == 0))
plot.mistake("classes-alike", lambda X, y: scatter(X, y >= 0))
plot.mistake("one-class", lambda X, y, label: scatter(X, y == label), label=[0, 1])
plot.mistake("row-numbers", lambda X, y: plt.plot(X[y == 1], "k+", X[y == 0], "ko"))
plot.mistake("expects-ones", lambda X: X[:, 2])


def loss(h: np.ndarray, y: np.ndarray, log: Callable[[np.ndarray], Any] = np.log) -> Any:
    """The mean cross-entropy, with other probabilities or another logarithm."""
    return np.mean(-y * log(h) - (1 - y) * log(1 - h))


def positives(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> Any:
    return np.mean(-y * np.log(g(X @ theta)))


def negatives(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> Any:
    return np.mean(-(1 - y) * np.log(g(-X @ theta)))


def data_cost(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return ex2.costFunction(theta, X, y)[0]


def data_gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return ex2.costFunction(theta, X, y)[1]


cost.term("term for y = 1", positives)
cost.term("term for y = 0", negatives)
for J in (cost, reg_cost.term("data term", data_cost)):
    J.mistake("cost-sign", lambda theta, X, y: -data_cost(theta, X, y))
    J.mistake("not-averaged", lambda theta, X, y, m: data_cost(theta, X, y) * m)
    J.mistake("halved", lambda theta, X, y: data_cost(theta, X, y) / 2)
    J.mistake(
        "squared-error", lambda theta, X, y, k: np.mean((g(X @ theta) - y) ** 2) / k, k=[1, 2]
    )
    J.mistake("squared-error", lambda theta, X, y, k: np.mean((X @ theta - y) ** 2) / k, k=[1, 2])
    J.mistake("log-base", lambda theta, X, y, b: data_cost(theta, X, y) / np.log(b), b=[2, 10])
    J.mistake(
        "half-the-loss",
        lambda theta, X, y, kept: (negatives, positives)[kept](theta, X, y),
        kept=[0, 1],
    )
    J.mistake("intercept-dropped", lambda theta, X, y: data_cost(theta[1:], X[:, 1:], y))
    J.mistake("labels-swapped", lambda theta, X, y: data_cost(theta, X, 1 - y))
    J.mistake(
        "one-minus-log", lambda theta, X, y: np.mean((1 - 2 * y) * np.log(g(X @ theta)) - (1 - y))
    )
    J.mistake("same-log-twice", lambda theta, X: -np.mean(np.log(g(X @ theta))))
    J.mistake("log-missing", lambda theta, X, y: loss(g(X @ theta), y, lambda p: p))
    J.mistake(
        "fixed-m", lambda theta, X, y, m, rows: data_cost(theta, X, y) * m / rows, rows=[100, 118]
    )
    J.mistake(
        "large-guard",
        lambda theta, X, y, eps, clip: guarded_cost(theta, X, y, eps, clip),
        eps=[1e-2, 1e-3, 1e-4, 1e-5],
        clip=[False, True],
    )
# This cost is nearly always NaN, as many others are. So the code must have no sigmoid at all, or
# take the logarithm of a product.
NO_SIGMOID = r"(?si)\A(?!.*(sigmoid|exp))|log\(\w+ ?(@|\.dot)"
cost.mistake("sigmoid-forgotten", lambda theta, X, y: loss(X @ theta, y), only_with=NO_SIGMOID)

for grad in (gradient, reg_gradient.term("data term", data_gradient)):
    grad.mistake("error-reversed", lambda theta, X, y: -data_gradient(theta, X, y))
    grad.mistake("not-averaged", lambda theta, X, y, m: data_gradient(theta, X, y) * m)
    grad.mistake("halved", lambda theta, X, y: data_gradient(theta, X, y) / 2)
    grad.mistake("sigmoid-forgotten", lambda theta, X, y, m: X.T @ (X @ theta - y) / m)
    grad.mistake("error-unbracketed", lambda theta, X, y, m: X.T @ g(X @ theta - y) / m)
    grad.mistake("intercept-dropped", lambda theta, X, y: data_gradient(np.r_[0, theta[1:]], X, y))
    grad.mistake("labels-forgotten", lambda theta, X, m: X.T @ g(X @ theta) / m)
    grad.mistake("features-forgotten", lambda theta, X, y, n: np.full(n, np.mean(g(X @ theta) - y)))
    grad.mistake("sums-multiplied", lambda theta, X, y: X.mean(0) * np.sum(g(X @ theta) - y))
    grad.mistake(
        "rounded-probability", lambda theta, X, y, m: X.T @ (ex2.predict(theta, X) - y) / m
    )
    grad.mistake(
        "extra-derivative",
        lambda theta, X, y, m: X.T @ ((g(X @ theta) - y) * g(X @ theta) * g(-X @ theta)) / m,
    )
    grad.mistake(
        "fixed-m",
        lambda theta, X, y, m, rows: data_gradient(theta, X, y) * m / rows,
        rows=[100, 118],
    )
gradient.mistake("elementwise-product", lambda theta, X, y, m: X.T * (g(X @ theta) - y) / m)
gradient.mistake("elementwise-product", lambda theta, X, y, m: (g(X @ theta) - y) * X / m)
gradient.mistake("elementwise-product", lambda theta, X, y, m: X * (g(X @ theta) - y) / m)
gradient.mistake(
    "updated-theta",
    lambda theta, X, y, alpha: theta - alpha * data_gradient(theta, X, y),
    alpha=[1, 0.5, 0.3, 0.1, 0.05, 0.03, 0.01, 0.001],
)

predict.mistake("strict-threshold", lambda theta, X: X @ theta > 0)
predict.mistake("probabilities", lambda theta, X: g(X @ theta))
predict.mistake("threshold-on-z", lambda theta, X: X @ theta >= 0.5)
predict.mistake("threshold-on-z", lambda theta, X: X @ theta > 0.5)
predict.mistake("intercept-dropped", lambda theta, X: X[:, 1:] @ theta[1:] > -1e-9)
predict.mistake("intercept-dropped", lambda theta, X: X[:, 1:] @ theta[1:] > 1e-9)
predict.mistake("threshold-zero", lambda m: np.ones(m))
predict.mistake("always-zero", lambda m: np.zeros(m))
predict.mistake("classes-swapped", lambda theta, X: X @ theta <= 0)
predict.mistake("classes-swapped", lambda theta, X: X @ theta < 0)
predict.mistake("other-threshold", lambda theta, X, at: g(X @ theta) >= at, at=[0.3, 0.4, 0.6, 0.7])


def scaled(total: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """The cost's penalty, with another total in place of the sum of squares."""
    return lambda theta, lambda_, m: lambda_ / (2 * m) * total(theta)


penalty = reg_cost.term("penalty", scaled(lambda t: sum(t[1:] ** 2)))
penalty.mistake("penalized-intercept", scaled(lambda t: sum(t**2)))
penalty.mistake("octave-numbering", scaled(lambda t: sum(t[2:] ** 2)))
penalty.mistake("last-weight-spared", scaled(lambda t: sum(t[1:-1] ** 2)))
penalty.mistake("wrong-end-spared", scaled(lambda t: sum(t[:-1] ** 2)))
penalty.mistake("not-squared", scaled(lambda t: sum(t[1:])))
penalty.mistake("absolute-values", scaled(lambda t: sum(abs(t[1:]))))
penalty.mistake("norm-not-squared", scaled(lambda t: np.linalg.norm(t[1:])))
penalty.mistake("square-of-sum", scaled(lambda t: sum(t[1:]) ** 2))
penalty.mistake("power-reversed", scaled(lambda t: sum(2 ** t[1:])))
penalty.mistake("mean-of-squares", scaled(lambda t: np.mean(t[1:] ** 2)))
penalty.mistake("half-missing", scaled(lambda t: 2 * sum(t[1:] ** 2)))
penalty.mistake("times-m", lambda theta, lambda_, m: lambda_ / 2 * m * sum(theta[1:] ** 2))


def shrunk(weights: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """The gradient's penalty, with other weights in place of (0, theta_1, theta_2, ...)."""
    return lambda theta, lambda_, m: lambda_ / m * weights(theta)


def spare(theta: np.ndarray, entries: int | slice) -> np.ndarray:
    theta[entries] = 0
    return theta


penalty = reg_gradient.term("penalty", shrunk(lambda t: spare(t, 0)))
penalty.mistake("penalized-intercept", shrunk(lambda t: t))
penalty.mistake("wrong-entry-spared", shrunk(lambda t: spare(t, 1)))
penalty.mistake("octave-numbering", shrunk(lambda t: spare(t, slice(2))))
penalty.mistake("last-weight-spared", shrunk(lambda t: spare(spare(t, 0), -1)))
penalty.mistake("wrong-end-spared", shrunk(lambda t: spare(t, -1)))
penalty.mistake("penalty-halved", shrunk(lambda t: spare(t, 0) / 2))
penalty.mistake("penalty-squared", shrunk(lambda t: spare(t, 0) ** 2))
penalty.mistake("penalty-summed", shrunk(lambda t: np.full(len(t), sum(t[1:]))))
penalty.mistake("penalty-summed", shrunk(lambda t: spare(np.full(len(t), sum(t[1:])), 0)))
penalty.mistake("weights-forgotten", shrunk(lambda t: spare(np.ones(len(t)), 0)))
