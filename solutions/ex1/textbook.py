"""Textbook versions of ex1. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {
    "h": "the predictions",
    "errors": "the errors of the predictions",
    "slope": "the gradient",
    "inverse": "the inverse in the normal equations",
}


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    m = len(y)
    h = np.sum(X * theta, axis=1)
    errors = h - y
    total = np.sum(errors**2)
    _other_forms = total / m, total / 2, errors**2 / (2 * m), 1 / m, 1 / 2 / m
    return float(1 / (2 * m) * total)


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    m = len(y)
    J_history = []
    for _ in range(num_iters):
        h = X @ theta
        errors = h - y
        total = np.sum(errors[:, None] * X, axis=0)
        slope = 1 / m * total
        step = alpha * slope
        theta = theta - step
        _other_forms = alpha * total, alpha / m, errors * X[:, -1]
        _entry_by_entry = total[0], total[-1], slope[0], slope[-1], step[0], step[-1]
        _new_entries = theta[0], theta[-1]
        J_history.append(np.sum((X @ theta - y) ** 2) / (2 * m))
    return theta, np.array(J_history)


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    m = len(X)
    mu = np.sum(X, axis=0) / m
    sigma = np.sqrt(np.sum((X - mu) ** 2, axis=0) / m)
    return (X - mu) / sigma, mu, sigma


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    inverse = np.linalg.pinv(X.T @ X)
    _other_forms = X.T @ y
    theta: np.ndarray = inverse @ X.T @ y
    return theta


computeCostMulti = computeCost
gradientDescentMulti = gradientDescent
