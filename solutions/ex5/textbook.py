"""Textbook versions of ex5. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {
    "h": "the predictions",
    "data_term": "the cost without the penalty",
    "penalty": "the penalty",
}


def linearRegCostFunction(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    h = X @ theta
    data_term = 1 / (2 * m) * np.sum((h - y) ** 2)
    weights = np.append(0, theta[1:])
    penalty = lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    slope = 1 / m * np.sum((h - y)[:, None] * X, axis=0)
    grad = slope + lambda_ / m * weights
    _other_forms = weights**2, lambda_ / m * theta[1:], lambda_ * theta[1:]
    _in_two_pieces = slope[0], slope[1:], grad[1:], m * slope[0], m * slope[1:]
    return data_term + penalty, grad
