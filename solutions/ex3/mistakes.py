"""The mistakes that learners make in ex3. Their hints are in hints.toml."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize

from .ex3 import _with_ones as with_ones
from .ex3 import lrCostFunction
from .ex3 import sigmoid as g
from .exercise import classify, cost, feed_forward, train, with_guard

Function = Callable[..., Any]


def loss(h: np.ndarray, y: np.ndarray) -> Any:
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))


def spare(theta: np.ndarray, count: int = 1) -> np.ndarray:
    return np.where(np.arange(len(theta)) < count, 0, theta)


def regularized(
    data: Function = loss,
    squares: Function = lambda t, m: sum(t[1:] ** 2),
    errors: Function = lambda z, y: g(z) - y,
    weights: Function = lambda t, m: spare(t),
) -> Function:
    """The cost and its gradient, with any of their four terms replaced."""
    return lambda theta, X, y, lambda_, m: (
        data(g(X @ theta), y) + lambda_ / (2 * m) * squares(theta, m),
        X.T @ errors(X @ theta, y) / m + lambda_ / m * weights(theta, m),
    )


# Those that spoil one value come first, so that they are named when the other is wrong otherwise.
cost.mistake("intercept-in-cost", regularized(squares=lambda t, m: sum(t**2)))
cost.mistake("cost-unpenalized", regularized(squares=lambda t, m: 0))
cost.mistake("octave-numbering", regularized(squares=lambda t, m: sum(t[2:] ** 2)))
cost.mistake("not-squared", regularized(squares=lambda t, m: sum(t[1:])))
cost.mistake("square-of-sum", regularized(squares=lambda t, m: sum(t[1:]) ** 2))
cost.mistake("half-missing", regularized(squares=lambda t, m: 2 * sum(t[1:] ** 2)))
cost.mistake("times-m", regularized(squares=lambda t, m: m**2 * sum(t[1:] ** 2)))
cost.mistake("cost-sign", regularized(data=lambda h, y: -loss(h, y)))
cost.mistake("cost-not-averaged", regularized(data=lambda h, y: len(y) * loss(h, y)))
cost.mistake("cost-halved", regularized(data=lambda h, y: loss(h, y) / 2))
cost.mistake("labels-swapped", regularized(data=lambda h, y: loss(h, 1 - y)))
cost.mistake("large-guard", with_guard, eps=[1e-2, 1e-3, 1e-4, 1e-5], clip=[False, True])
cost.mistake("intercept-in-gradient", regularized(weights=lambda t, m: t))
cost.mistake("gradient-unpenalized", regularized(weights=lambda t, m: 0))
cost.mistake("octave-numbering", regularized(weights=lambda t, m: spare(t, 2)))
cost.mistake("penalty-halved", regularized(weights=lambda t, m: spare(t) / 2))
cost.mistake("penalty-not-averaged", regularized(weights=lambda t, m: spare(t) * m))
cost.mistake("penalty-summed", regularized(weights=lambda t, m: sum(t[1:])))
cost.mistake("penalty-summed", regularized(weights=lambda t, m: spare(0 * t + sum(t[1:]))))
cost.mistake("error-reversed", regularized(errors=lambda z, y: y - g(z)))
cost.mistake("sigmoid-forgotten", regularized(errors=lambda z, y: z - y))
cost.mistake("gradient-not-averaged", regularized(errors=lambda z, y: len(y) * (g(z) - y)))
cost.mistake(
    "penalized-intercept", regularized(squares=lambda t, m: sum(t**2), weights=lambda t, m: t)
)
cost.mistake("unpenalized", lambda theta, X, y: lrCostFunction(theta, X, y, 0))
cost.mistake(
    "intercept-zeroed", lambda theta, X, y, lambda_: lrCostFunction(spare(theta), X, y, lambda_)
)


def fit(X: np.ndarray, y: np.ndarray, num_labels: int, lambda_: float) -> np.ndarray:
    """A theta for each class, on X as it is. Newton's method is far quicker here than SciPy."""
    penalty = lambda_ * np.diag(spare(np.ones(X.shape[1])))
    all_theta = np.zeros((num_labels, X.shape[1]))
    for c, theta in enumerate(all_theta):
        for _ in range(8):
            h = g(X @ theta)
            hessian = X.T * (h * (1 - h)) @ X + penalty
            theta -= np.linalg.lstsq(hessian, X.T @ (h - (y == c)) + penalty @ theta)[0]
    return all_theta


def stored(change: Function) -> Function:
    """The right classifiers, put into all_theta in another way."""
    return lambda X, y, num_labels, lambda_: change(fit(with_ones(X), y, num_labels, lambda_))


def kept(rows: slice) -> Function:
    def change(all_theta: np.ndarray) -> np.ndarray:
        filled = np.zeros_like(all_theta)
        filled[rows] = all_theta[rows]
        return filled

    return stored(change)


def lowest_costs(X: np.ndarray, y: np.ndarray, num_labels: int, lambda_: float) -> Any:
    X = with_ones(X)
    rows = enumerate(fit(X, y, num_labels, lambda_))
    return [np.full_like(t, lrCostFunction(t, X, y == c, lambda_)[0]) for c, t in rows]


def ones_last(features: np.ndarray) -> np.ndarray:
    return np.roll(with_ones(features), -1, axis=1)


train.mistake("never-stored", lambda num_labels, n: np.zeros((num_labels, n + 1)))
train.mistake("class-zero-skipped", kept(slice(1, None)))
train.mistake("last-class-skipped", kept(slice(None, -1)))
train.mistake("first-class-only", kept(slice(None, 1)))
train.mistake("last-class-only", kept(slice(-1, None)))
train.mistake("last-class-only", stored(lambda all_theta: all_theta[-1]))
train.mistake("rows-shifted", stored(lambda all_theta: np.roll(all_theta, -1, axis=0)))
train.mistake("classes-in-columns", stored(np.transpose))
train.mistake("all-but-one", stored(np.negative))
train.mistake("cost-stored", lowest_costs)
train.mistake("ones-missing", fit)
train.mistake(
    "ones-last", lambda X, y, num_labels, lambda_: fit(ones_last(X), y, num_labels, lambda_)
)
train.mistake("boolean-labels", lambda y: -(y == 0))
train.mistake(
    "jac-missing",
    lambda X, y, n, lambda_: minimize(lrCostFunction, np.zeros(n), (X, y == 0, lambda_)),
)


def output(all_theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The probabilities of one layer, with a row for each example."""
    return g(with_ones(X) @ all_theta.T)


CHOICES: list[tuple[str, Function]] = [
    ("labels-from-one", lambda h: h.argmax(axis=1) + 1),
    ("wrong-axis", lambda h: h.argmax(axis=0)),
    ("no-axis", lambda h: h.argmax()),
    ("least-likely", lambda h: h.argmin(axis=1)),
    ("highest-value", lambda h: h.max(axis=1)),
    ("highest-value", lambda h: np.log(h / (1 - h)).max(axis=1)),
    ("all-probabilities", lambda h: h),
    ("thresholded", lambda h: (h >= 0.5).argmax(axis=1)),
    ("thresholded", lambda h: h >= 0.5),
    ("always-zero", lambda h: np.zeros(len(h))),
    ("last-class-ignored", lambda h: h[:, :-1].argmax(axis=1)),
]

for id, pick in CHOICES:
    classify.mistake(id, lambda all_theta, X, pick=pick: pick(output(all_theta, X)))
    feed_forward.mistake(
        id, lambda Theta1, Theta2, X, pick=pick: pick(output(Theta2, output(Theta1, X)))
    )

classify.mistake("intercept-dropped", lambda all_theta, X: (X @ all_theta[:, 1:].T).argmax(axis=1))
classify.mistake("ones-last", lambda all_theta, X: (ones_last(X) @ all_theta.T).argmax(axis=1))


def with_zeros(features: np.ndarray) -> np.ndarray:
    return np.insert(features, 0, 0, axis=1)


def layers(first: Function = with_ones, second: Function = lambda z: with_ones(g(z))) -> Function:
    """The network, with other inputs to Theta1 (made from X) or to Theta2 (made from z)."""
    return lambda Theta1, Theta2, X: (second(first(X) @ Theta1.T) @ Theta2.T).argmax(axis=1)


feed_forward.mistake("hidden-sigmoid-missing", layers(second=with_ones))
feed_forward.mistake("bias-through-sigmoid", layers(second=lambda z: g(with_ones(z))))
feed_forward.mistake("input-bias-dropped", layers(first=with_zeros))
feed_forward.mistake("hidden-bias-dropped", layers(second=lambda z: with_zeros(g(z))))
feed_forward.mistake("biases-dropped", layers(with_zeros, lambda z: with_zeros(g(z))))
feed_forward.mistake("ones-last", layers(first=ones_last))
feed_forward.mistake("ones-last", layers(second=lambda z: ones_last(g(z))))
feed_forward.mistake("ones-last", layers(ones_last, lambda z: ones_last(g(z))))
feed_forward.mistake("input-through-sigmoid", layers(first=lambda X: with_ones(g(X))))
feed_forward.mistake("input-through-sigmoid", layers(first=lambda X: g(with_ones(X))))
feed_forward.mistake("stops-at-hidden", lambda Theta1, X: output(Theta1, X).argmax(axis=1))
