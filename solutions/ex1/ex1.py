"""ex1: linear regression. The handout is exercises/ex1/README.md."""

import numpy as np


def warmUpExercise() -> np.ndarray:
    """The 5 x 5 identity matrix."""
    return np.eye(5)


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """The cost of a straight line.

    X: shape (m, 2). Its first column is already all ones.
    y: shape (m,).
    theta: shape (2,), the intercept and the slope.
    Returns J, a number.
    """
    error = X @ theta - y
    return float(error @ error) / (2 * len(y))


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Take num_iters steps of gradient descent, with learning rate alpha.

    X: shape (m, 2). Its first column is already all ones.
    y: shape (m,).
    theta: shape (2,), where to start. Do not change the caller's array.
    Returns the final theta, and J_history, the cost after each of the num_iters steps.
    """
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        J_history[step] = computeCost(X, y, theta)
    return theta, J_history


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Optional. Shift and scale every column to mean 0 and standard deviation 1.

    X: shape (m, n), with no column of ones. Do not change it.
    Returns X_norm, of shape (m, n), and the means mu and the standard deviations sigma of the
    columns of X, each of shape (n,).
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    X_norm = (X - mu) / sigma
    return X_norm, mu, sigma


def computeCostMulti(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Optional. The cost, for any number of features.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    theta: shape (n,).
    Returns J, a number.
    """
    return computeCost(X, y, theta)


def gradientDescentMulti(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Optional. Gradient descent, for any number of features.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    theta: shape (n,), where to start. Do not change the caller's array.
    Returns the final theta, and J_history, the cost after each of the num_iters steps.
    """
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        J_history[step] = computeCostMulti(X, y, theta)
    return theta, J_history


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Optional. The theta with the lowest cost, found without any steps.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    Returns theta, of shape (n,).
    """
    return np.linalg.solve(X.T @ X, X.T @ y)
