"""The mistakes that learners make in ex5. Their hints are in hints.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import ex5
from .exercise import cost, gradient, learning, powers, validation


def of_errors(total: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """The cost's data term, with another total in place of the sum of squared errors."""
    return lambda X, y, theta, m: total(X @ theta - y) / (2 * m)


data = cost.term("data term", of_errors(lambda e: e @ e))
data.mistake("error-half-missing", of_errors(lambda e: 2 * e @ e))
data.mistake("not-averaged", of_errors(lambda e: len(e) * e @ e))
data.mistake("times-m", of_errors(lambda e: len(e) ** 2 * e @ e))
data.mistake("errors-not-squared", of_errors(np.sum))
data.mistake("sum-then-square", of_errors(lambda e: e.sum() ** 2))
data.mistake("sigmoid", lambda X, y, theta: np.mean((1 / (1 + np.exp(-X @ theta)) - y) ** 2) / 2)


def scaled(total: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """The cost's penalty, with another total in place of the sum of squares."""
    return lambda theta, lambda_, m: lambda_ / (2 * m) * total(theta)


penalty = cost.term("penalty", scaled(lambda t: sum(t[1:] ** 2)))
penalty.mistake("penalized-intercept", scaled(lambda t: sum(t**2)))
penalty.mistake("octave-numbering", scaled(lambda t: sum(t[2:] ** 2)))
penalty.mistake("one-weight", scaled(lambda t: t[1] ** 2))
penalty.mistake("not-squared", scaled(lambda t: sum(t[1:])))
penalty.mistake("square-of-sum", scaled(lambda t: sum(t[1:]) ** 2))
penalty.mistake("half-missing", scaled(lambda t: 2 * sum(t[1:] ** 2)))
penalty.mistake("times-m", lambda theta, lambda_, m: lambda_ / 2 * m * sum(theta[1:] ** 2))


def data_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return ex5.linearRegCostFunction(X, y, theta)[1]


data = gradient.term("data term", data_gradient)
data.mistake("error-reversed", lambda X, y, theta: -data_gradient(X, y, theta))
data.mistake("not-averaged", lambda X, y, theta, m: data_gradient(X, y, theta) * m)
data.mistake("halved", lambda X, y, theta: data_gradient(X, y, theta) / 2)
data.mistake("features-forgotten", lambda X, y, theta, n: np.full(n, np.mean(X @ theta - y)))
data.mistake("sigmoid", lambda X, y, theta, m: X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / m)


def shrunk(weights: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """The gradient's penalty, with other weights in place of (0, theta_1, theta_2, ...)."""
    return lambda theta, lambda_, m: lambda_ / m * weights(theta)


penalty = gradient.term("penalty", shrunk(lambda t: np.r_[0, t[1:]]))
penalty.mistake("penalized-intercept", shrunk(lambda t: t))
penalty.mistake("octave-numbering", shrunk(lambda t: np.r_[0, 0, t[2:]]))
penalty.mistake("one-weight", shrunk(lambda t: np.r_[0, t[1], 0 * t[2:]]))
penalty.mistake("penalty-halved", shrunk(lambda t: np.r_[0, t[1:] / 2]))
penalty.mistake("penalty-squared", shrunk(lambda t: np.r_[0, t[1:] ** 2]))
penalty.mistake("penalty-summed", shrunk(lambda t: np.r_[0, np.full(len(t) - 1, sum(t[1:]))]))

powers.mistake("from-power-zero", lambda X, p: X ** np.arange(p))
powers.mistake("ones-included", lambda X, p: X ** np.arange(p + 1))
powers.mistake("last-power-missing", lambda X, p: X ** np.arange(1, p))
powers.mistake("last-power-missing", lambda X, p: np.c_[X ** np.arange(1, p), 0 * X])
powers.mistake("first-column-empty", lambda X, p: np.c_[0 * X, X ** np.arange(1, p)])
powers.mistake("first-column-empty", lambda X, p: np.c_[0 * X, X ** np.arange(2, p + 1)])
powers.mistake("same-power", lambda X, p: np.tile(X**p, p))
powers.mistake("multiples", lambda X, p: X * np.arange(1, p + 1))
powers.mistake("highest-first", lambda X, p: X ** np.arange(p, 0, -1))


@dataclass
class Data:
    X: np.ndarray
    y: np.ndarray

    def __getitem__(self, rows: slice) -> "Data":
        return Data(self.X[rows], self.y[rows])

    def fit(self, lambda_: float) -> Any:
        penalty = lambda_ * np.diag(np.arange(self.X.shape[1]) > 0)
        return np.linalg.lstsq(self.X.T @ self.X + penalty, self.X.T @ self.y, rcond=1e-12)[0]

    def error(self, theta: np.ndarray, lambda_: float = 0) -> float:
        return ex5.linearRegCostFunction(self.X, self.y, theta, lambda_)[0]


def point(
    train: Data,
    val: Data,
    lambda_: float,
    *,
    trained_with: float | None = None,
    penalized: tuple[int, int] = (0, 0),
    refit: bool = False,
    times: tuple[float, float] = (1, 1),
) -> Any:
    """One model's training error and validation error. Each keyword is a way to go wrong."""
    strength = lambda_ if trained_with is None else trained_with
    theta = train.fit(strength)
    on_train = train.error(theta, lambda_ * penalized[0])
    on_val = val.error(val.fit(strength) if refit else theta, lambda_ * penalized[1])
    return np.multiply([on_train, on_val], times)


def over_sizes(errors: Callable[[Data, Data, float, int], Any]) -> Callable[..., Any]:
    """A learning curve, given the two errors for each number of examples."""
    return lambda X, y, Xval, yval, lambda_, m: tuple(
        np.transpose([errors(Data(X, y), Data(Xval, yval), lambda_, i) for i in range(1, m + 1)])
    )


def over_lambdas(errors: Callable[[Data, Data, float], Any]) -> Callable[..., Any]:
    """A validation curve, given the two errors for each lambda."""
    lambdas = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    return lambda X, y, Xval, yval: (
        lambdas,
        *np.transpose([errors(Data(X, y), Data(Xval, yval), lambda_) for lambda_ in lambdas]),
    )


def in_both(id: str, errors: Callable[[Data, Data, float], Any], **facts: Any) -> None:
    """A mistake in the errors of a single model, which either curve may have."""
    learning.mistake(id, over_sizes(lambda train, val, s, i: errors(train[:i], val, s)), **facts)
    validation.mistake(id, over_lambdas(errors), **facts)


in_both("penalty-in-error", partial(point, penalized=(1, 1)), where=["both errors"])
in_both("penalty-in-error", partial(point, penalized=(1, 0)), where=["the training error"])
in_both("penalty-in-error", partial(point, penalized=(0, 1)), where=["the validation error"])
in_both("trained-without-penalty", partial(point, trained_with=0))
in_both("trained-on-validation", partial(point, refit=True))
in_both("error-half-missing", partial(point, times=(2, 2)))
in_both("errors-swapped", lambda train, val, s: point(train, val, s)[::-1])
in_both("validated-on-training", lambda train, val, s: point(train, train, s))
in_both("fixed-lambda", partial(point, trained_with=1))

for id, errors in {
    "validation-subset": lambda train, val, s, i: point(train[:i], val[:i], s),
    "whole-training-error": lambda train, val, s, i: (
        train.error(theta := train[:i].fit(s)),
        val.error(theta),
    ),
    "trained-on-everything": lambda train, val, s, i: (
        train[:i].error(theta := train.fit(s)),
        val.error(theta),
    ),
    "flat-curve": lambda train, val, s, i: point(train, val, s),
    "single-example": lambda train, val, s, i: point(train[i - 1 : i], val, s),
    "last-size-missing": lambda train, val, s, i: point(train[:i], val, s) * (i < len(train.y)),
    "one-example-short": lambda train, val, s, i: (
        point(train[: i - 1], val, s) if i > 1 else (0, 0)
    ),
    "divided-by-m": lambda train, val, s, i: point(train[:i], val, s, times=(i / len(train.y), 1)),
}.items():
    learning.mistake(id, over_sizes(errors))
learning.mistake(
    "no-examples", lambda X, y: ex5.trainLinearReg(ex5.linearRegCostFunction, X[:0], y[:0])
)
validation.mistake(
    "divided-by-m",
    over_lambdas(lambda train, val, s: point(train, val, s, times=(1, len(val.y) / len(train.y)))),
)
validation.mistake(
    "index-for-lambda",
    lambda X, y, Xval, yval: (
        ex5.validationCurve(X, y, Xval, yval)[0],
        *np.transpose([point(Data(X, y), Data(Xval, yval), i) for i in range(10)]),
    ),
)
