"""Textbook versions of ex2. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {
    "h": "the predicted probabilities",
    "losses": "the cost of each example",
    "data_term": "the cost without the penalty",
    "penalty": "the penalty",
}


def sigmoid(z: np.ndarray) -> np.ndarray:
    g: np.ndarray = 1 / (1 + np.exp(-z))
    return g


def costFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    m = len(y)
    z = X @ theta
    h = 1 / (1 + np.exp(-z))
    positive, negative = y * np.log(h), (1 - y) * np.log(1 - h)
    losses = -positive - negative
    data_term = 1 / m * np.sum(losses)
    _other_forms = np.sum(positive) / m, np.sum(negative) / m, losses / m, X * theta
    grad = np.sum((h - y)[:, None] * X, axis=0) / m
    return data_term, grad


def predict(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    h = 1 / (1 + np.exp(-(X @ theta)))
    _other_forms = h < 0.5
    p: np.ndarray = (h >= 0.5).astype(int)
    return p


def costFunctionReg(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    data_term, slope = costFunction(theta, X, y)
    weights = np.append(0, theta[1:])
    squares = np.sum(weights**2)
    penalty = lambda_ / (2 * m) * squares
    grad = slope + lambda_ / m * weights
    _other_forms = lambda_ * squares, lambda_ / 2 * squares, squares / (2 * m), lambda_ * weights
    _in_two_pieces = slope[0], slope[1:], grad[1:], m * slope[0], m * slope[1:], m * grad
    return data_term + penalty, grad
