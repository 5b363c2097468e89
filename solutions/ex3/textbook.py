"""Textbook versions of ex3. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

from .ex3 import sigmoid

NAMES = {
    "h": "the predicted probabilities",
    "data_term": "the cost without the penalty",
    "penalty": "the penalty",
    "hidden": "the activations of the hidden layer",
    "a2": "the hidden layer with its bias unit",
    "a3": "the output layer",
}


def lrCostFunction(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    h = sigmoid(X @ theta)
    positive, negative = y * np.log(h), (1 - y) * np.log(1 - h)
    data_term = 1 / m * np.sum(-positive - negative)
    weights = np.append(0, theta[1:])
    squares = np.sum(weights**2)
    penalty = lambda_ / (2 * m) * squares
    slope = np.sum((h - y)[:, None] * X, axis=0) / m
    grad = slope + lambda_ / m * weights
    _other_forms = np.sum(positive), np.sum(negative), lambda_ * squares, lambda_ * weights
    _in_two_pieces = slope[0], slope[1:], grad[1:], m * slope[0], m * slope[1:], m * grad
    return data_term + penalty, grad


def predictOneVsAll(all_theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    h = sigmoid(np.insert(X, 0, 1, axis=1) @ all_theta.T)
    p: np.ndarray = np.argmax(h, axis=1)
    return p


def predict(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    a1 = np.insert(X, 0, 1, axis=1)
    hidden = sigmoid(a1 @ Theta1.T)
    a2 = np.insert(hidden, 0, 1, axis=1)
    a3 = sigmoid(a2 @ Theta2.T)
    p: np.ndarray = np.argmax(a3, axis=1)
    return p
