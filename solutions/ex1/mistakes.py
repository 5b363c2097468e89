"""The mistakes that learners make in ex1. Their hints are in hints.toml."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .ex1 import computeCost, gradientDescent, normalEqn
from .exercise import (
    cost,
    cost_multi,
    descent,
    descent_multi,
    normal_eqn,
    normalize,
    warm_up,
    with_ones,
)

Function = Callable[..., Any]

warm_up.mistake("other-size", lambda size: np.eye(size), size=[2, 3, 4, 6])
warm_up.mistake("all-ones", lambda: np.ones((5, 5)))
warm_up.mistake("only-diagonal", lambda: np.ones(5))


def charged(total: Function) -> Function:
    """The cost, with another total of the predictions h and y in place of the sum of squares."""
    return lambda X, y, theta, m: total(X @ theta, y) / (2 * m)


for J in (cost, cost_multi):
    J.mistake("half-missing", lambda X, y, theta: computeCost(X, y, theta) * 2)
    J.mistake("not-averaged", lambda X, y, theta, m: computeCost(X, y, theta) * m)
    J.mistake("times-m", lambda X, y, theta, m: computeCost(X, y, theta) * m**2)
    J.mistake("divided-twice", lambda X, y, theta, m: computeCost(X, y, theta) / m)
    J.mistake(
        "fixed-m", lambda X, y, theta, m, rows: computeCost(X, y, theta) * m / rows, rows=[47, 97]
    )
    J.mistake("not-squared", charged(lambda h, y: sum(h - y)))
    J.mistake("not-squared", charged(lambda h, y: sum(y - h)))
    J.mistake("doubled-not-squared", charged(lambda h, y: sum((h - y) * 2)))
    J.mistake("absolute-errors", charged(lambda h, y: sum(abs(h - y))))
    J.mistake("norm-not-squared", charged(lambda h, y: np.linalg.norm(h - y)))
    J.mistake("square-of-sum", charged(lambda h, y: sum(h - y) ** 2))
    J.mistake("squared-apart", charged(lambda h, y: sum(h - y**2)))
    J.mistake("squared-apart", charged(lambda h, y: sum(h**2 - y**2)))
    J.mistake("all-pairs", charged(lambda h, y: np.sum((h[:, None] - y) ** 2)))
    J.mistake("intercept-forgotten", lambda X, y, theta: computeCost(X[:, 1:], y, theta[1:]))
    J.mistake("terms-not-added", lambda X, y, theta, m: np.sum(((X * theta).T - y) ** 2) / (2 * m))
cost.mistake("parameters-swapped", lambda X, y, theta: computeCost(X, y, theta[::-1]))
cost_multi.mistake("one-feature", lambda X, y, theta: computeCost(X[:, :2], y, theta[:2]))


def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Any:
    return X.T @ (X @ theta - y) / len(y)


def stepping(slope: Function) -> Function:
    """Gradient descent along another slope. `late` is 1 if each cost is taken after its step."""

    def run(
        X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int, late: int
    ) -> Any:
        path = [theta]
        for _ in range(num_iters):
            path.append(path[-1] - alpha * slope(X, y, path[-1], start=theta, alpha=alpha))
        return path[-1], [computeCost(X, y, t) for t in path[late : late + num_iters]]

    return run


def one_by_one(X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, **_: Any) -> Any:
    """Each entry's slope is taken after the entries before it have moved."""
    slope = np.zeros(len(theta))
    for j in range(len(theta)):
        slope[j] = gradient(X, y, theta - alpha * slope)[j]
    return slope


def recording(history: Function) -> Function:
    """The right steps, with another history made of the first cost and the later ones."""

    def run(X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int) -> Any:
        final, costs = gradientDescent(X, y, theta, alpha, num_iters)
        return final, history(computeCost(X, y, theta), costs)

    return run


def returned_early(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int, padded: bool
) -> Any:
    final, costs = gradientDescent(X, y, theta, alpha, 1)
    return final, np.pad(costs, (0, num_iters - 1)) if padded else costs


SLOPES: list[tuple[str, Function]] = [
    ("not-simultaneous", one_by_one),
    ("uphill", lambda X, y, t, **_: -gradient(X, y, t)),
    ("step-not-averaged", lambda X, y, t, **_: gradient(X, y, t) * len(y)),
    ("step-divided-twice", lambda X, y, t, **_: gradient(X, y, t) / len(y)),
    ("step-halved", lambda X, y, t, **_: gradient(X, y, t) / 2),
    ("step-doubled", lambda X, y, t, **_: gradient(X, y, t) * 2),
    ("stale-error", lambda X, y, t, start, **_: gradient(X, y, start)),
    ("features-forgotten", lambda X, y, t, **_: np.mean(X @ t - y)),
    ("gradient-summed", lambda X, y, t, **_: sum(gradient(X, y, t))),
    ("error-squared", lambda X, y, t, **_: X.T @ (X @ t - y) ** 2 / len(y)),
    ("never-moves", lambda X, y, t, **_: 0),
]

for steps in (descent, descent_multi):
    for id, slope in SLOPES:
        steps.mistake(id, stepping(slope), late=[1, 0])
    steps.mistake("cost-before-step", recording(lambda first, costs: [first, *costs[:-1]]))
    steps.mistake("starting-cost-kept", recording(lambda first, costs: [first, *costs]))
    steps.mistake("last-cost-only", recording(lambda first, costs: costs[-1]))
    steps.mistake("no-history", recording(lambda first, costs: []))
    steps.mistake("no-history", recording(lambda first, costs: 0 * costs))
    steps.mistake("return-in-loop", returned_early, padded=[False, True])
    steps.mistake(
        "step-count",
        lambda X, y, theta, alpha, num_iters, extra: gradientDescent(
            X, y, theta, alpha, num_iters + extra
        ),
        extra=[-1, 1],
    )
    steps.mistake(
        "starts-at-zero",
        lambda X, y, theta, alpha, num_iters: gradientDescent(X, y, 0 * theta, alpha, num_iters),
    )
descent_multi.mistake(
    "two-entries-move",
    stepping(lambda X, y, t, **_: gradient(X, y, t) * (np.arange(len(t)) < 2)),
    late=[1, 0],
)


def scaled(X: np.ndarray, mu: Any, sigma: Any) -> Any:
    return (X - mu) / sigma, mu, sigma


def combined(formula: Function) -> Function:
    """The right mu and sigma, in either convention, put to another use."""
    return lambda X, ddof: (
        formula(X, mu := X.mean(0), sigma := X.std(0, ddof=ddof)),
        mu,
        sigma,
    )


EITHER = [0, 1]
normalize.mistake("no-axis", lambda X, ddof: scaled(X, X.mean(), X.std(ddof=ddof)), ddof=EITHER)
normalize.mistake("no-axis", lambda X, ddof: scaled(X, X.mean(0), X.std(ddof=ddof)), ddof=EITHER)
normalize.mistake("no-axis", lambda X, ddof: scaled(X, X.mean(), X.std(0, ddof=ddof)), ddof=EITHER)
normalize.mistake("by-rows", lambda X: scaled(X, X.mean(1, keepdims=True), X.std(1, keepdims=True)))
normalize.mistake(
    "variance", lambda X, ddof: scaled(X, X.mean(0), X.var(0, ddof=ddof)), ddof=EITHER
)
normalize.mistake("range", lambda X: scaled(X, X.mean(0), np.ptp(X, axis=0)))
normalize.mistake("missing-brackets", combined(lambda X, mu, sigma: X - mu / sigma), ddof=EITHER)
normalize.mistake("not-centred", combined(lambda X, mu, sigma: X / sigma), ddof=EITHER)
normalize.mistake("not-scaled", combined(lambda X, mu, sigma: X - mu), ddof=EITHER)

normal_eqn.mistake("inverse-forgotten", lambda X, y: X.T @ X @ X.T @ y)
normal_eqn.mistake("entrywise-inverse", lambda X, y: (X.T @ X) ** -1 @ X.T @ y)
normal_eqn.mistake("inverse-of-x", lambda X, y: np.linalg.inv(X) @ y)
normal_eqn.mistake("ones-again", lambda X, y: np.linalg.pinv(with_ones(X)) @ y)
normal_eqn.mistake("predictions", lambda X, y: X @ normalEqn(X, y))
