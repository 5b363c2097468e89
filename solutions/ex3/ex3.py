"""ex3: one-vs-all and a feed-forward network. The handout is exercises/ex3/README.md."""

import numpy as np
from scipy import optimize, special


def sigmoid(z: float | np.ndarray) -> np.ndarray:
    """Supplied. The sigmoid of every entry of z."""
    g: np.ndarray = special.expit(z)
    return g


def lrCostFunction(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    """The regularized logistic regression cost and its gradient. theta[0] is not penalized.

    theta: shape (n,). Do not change it.
    X: shape (m, n). Its first column is already all ones.
    y: shape (m,), each 0 or 1.
    lambda_: the strength of the penalty, 0 or more.
    Returns J, a number, and grad, of shape (n,).
    """
    m, z = len(y), X @ theta
    J = np.mean(np.logaddexp(0, z) - y * z) + lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    grad = X.T @ (sigmoid(z) - y) / m
    grad[1:] += lambda_ / m * theta[1:]
    return J, grad


def oneVsAll(X: np.ndarray, y: np.ndarray, num_labels: int, lambda_: float) -> np.ndarray:
    """Train one logistic regression for each class, to separate it from all the others.

    X: shape (m, n), with no column of ones.
    y: shape (m,), each from 0 to num_labels - 1.
    lambda_: the strength of the penalty, 0 or more.
    Returns all_theta, of shape (num_labels, n + 1). Row c is the theta of class c, intercept first.
    """
    X = _with_ones(X)
    all_theta = np.zeros((num_labels, X.shape[1]))
    for c in range(num_labels):
        problem = (X, (y == c).astype(float), lambda_)
        all_theta[c] = optimize.minimize(lrCostFunction, all_theta[c], problem, "TNC", jac=True).x
    return all_theta


def predictOneVsAll(all_theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """For every example, the class whose classifier gives it the highest probability.

    all_theta: shape (num_labels, n + 1), as oneVsAll returns it.
    X: shape (m, n), with no column of ones.
    Returns p, of shape (m,), each from 0 to num_labels - 1.
    """
    p: np.ndarray = np.argmax(_with_ones(X) @ all_theta.T, axis=1)
    return p


def predict(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    """For every example, the class whose output unit in the network is the largest.

    Theta1: shape (hidden, n + 1), a row for each hidden unit, bias first.
    Theta2: shape (num_labels, hidden + 1), a row for each output unit, bias first.
    X: shape (m, n), with no column of ones.
    Returns p, of shape (m,), each from 0 to num_labels - 1.
    """
    hidden = sigmoid(_with_ones(X) @ Theta1.T)
    p: np.ndarray = np.argmax(_with_ones(hidden) @ Theta2.T, axis=1)
    return p


def _with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])
