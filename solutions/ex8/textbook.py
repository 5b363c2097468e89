"""Textbook versions of ex8. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {
    "errors": "the errors on the rated movies",
    "data_term": "the cost without the penalty",
    "penalty": "the penalty",
    "X_grad": "the gradient of X",
    "Theta_grad": "the gradient of Theta",
}


def estimateGaussian(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    m = len(X)
    mu = 1 / m * np.sum(X, axis=0)
    sigma2 = 1 / m * np.sum((X - mu) ** 2, axis=0)
    _other_forms = np.sqrt(sigma2)
    return mu, sigma2


def cofiCostFunc(
    params: np.ndarray, Y: np.ndarray, R: np.ndarray, num_features: int, lambda_: float
) -> tuple[float, np.ndarray]:
    rows = params.reshape(-1, num_features)
    X, Theta = rows[: len(Y)], rows[len(Y) :]
    predictions = X @ Theta.T
    errors = predictions * R - Y * R
    data_term = np.sum((predictions - Y) ** 2 * R) / 2
    squares = np.sum(X**2) + np.sum(Theta**2)
    penalty = lambda_ / 2 * squares
    _other_forms = lambda_ / 2 * np.sum(X**2), lambda_ / 2 * np.sum(Theta**2)
    X_grad = errors @ Theta + lambda_ * X
    Theta_grad = errors.T @ X + lambda_ * Theta
    return data_term + penalty, np.append(X_grad.ravel(), Theta_grad.ravel())
