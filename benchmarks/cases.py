"""The inputs and expected values of the other graders, computed once before anything is timed."""

from typing import Any

import numpy as np
from scipy.special import expit

PARTS = ("sigmoid", "plot", "cost", "gradient", "predict", "reg-cost", "reg-gradient")
SHAPES = [(20, 3), (1, 3), (4, 4), (5, 2), (8, 3), (12, 5), (30, 4), (50, 6), (100, 3), (6, 3)]


def cases() -> dict[str, list[tuple[Any, Any]]]:
    """Return (arguments, expected value) pairs by part: ten for each, and one figure."""
    rng = np.random.default_rng(0)
    table: dict[str, list[tuple[Any, Any]]] = {part: [] for part in PARTS}
    for index, (m, n) in enumerate(SHAPES):
        X = np.column_stack([np.ones(m), rng.normal(size=(m, n - 1))])
        y = rng.integers(2, size=m).astype(float)
        theta = rng.normal(size=n) if index else np.zeros(n)  # zeros: a tie for predict
        lambda_ = (0.0, 0.1, 1.0, 10.0)[index % 4]
        h = expit(X @ theta)
        cost = np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))
        gradient = X.T @ (h - y) / m
        weights = np.r_[0, theta[1:]]
        z = (X, X @ theta, theta[0])[index % 3]
        regularized = (theta, X, y, lambda_)
        table["sigmoid"].append(((z,), expit(z)))
        table["cost"].append(((theta, X, y), cost))
        table["gradient"].append(((theta, X, y), gradient))
        table["predict"].append(((theta, X), h >= 0.5))
        table["reg-cost"].append((regularized, cost + lambda_ * (weights @ weights) / (2 * m)))
        table["reg-gradient"].append((regularized, gradient + lambda_ * weights / m))
        if index == 0:
            table["plot"].append(((X[:, 1:], y), None))
    return table
