"""ex5: bias and variance. The handout is exercises/ex5/README.md."""

from collections.abc import Callable

import numpy as np


def linearRegCostFunction(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float = 0.0
) -> tuple[float, np.ndarray]:
    """The regularized cost of linear regression, and its gradient. theta[0] is not penalized.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    theta: shape (n,). Do not change it.
    lambda_: the strength of the penalty, 0 or more.
    Returns J, a number, and grad, of shape (n,).
    """
    m = len(y)
    error = X @ theta - y
    weights = np.append(0, theta[1:])
    J = (error @ error + lambda_ * weights @ weights) / (2 * m)
    grad = (X.T @ error + lambda_ * weights) / m
    return J, grad


def learningCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray, lambda_: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """The errors of models that are trained on the first 1, 2, ..., m examples.

    X, y: the training set, of shapes (m, n) and (m,).
    Xval, yval: the validation set, of any length. X and Xval already have their column of ones.
    lambda_: the strength of the penalty in training.
    Returns error_train and error_val, each of shape (m,). Entry 0 is for one example.
    """
    error_train, error_val = np.zeros(len(y)), np.zeros(len(y))
    for i in range(1, len(y) + 1):
        theta = trainLinearReg(linearRegCostFunction, X[:i], y[:i], lambda_)
        error_train[i - 1] = linearRegCostFunction(X[:i], y[:i], theta)[0]
        error_val[i - 1] = linearRegCostFunction(Xval, yval, theta)[0]
    return error_train, error_val


def polyFeatures(X: np.ndarray, p: int) -> np.ndarray:
    """The powers 1 to p of a single feature.

    X: shape (m, 1), a column.
    Returns X_poly, of shape (m, p), with no column of ones.
    """
    X_poly: np.ndarray = X ** np.arange(1, p + 1)
    return X_poly


def validationCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The errors of models that are trained on all of X and y, one for each value of lambda.

    The values are 0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10.
    X, y, Xval, yval: as for learningCurve.
    Returns lambda_vec, error_train and error_val, each of shape (10,).
    """
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    thetas = [trainLinearReg(linearRegCostFunction, X, y, lambda_) for lambda_ in lambda_vec]
    error_train = np.array([linearRegCostFunction(X, y, theta)[0] for theta in thetas])
    error_val = np.array([linearRegCostFunction(Xval, yval, theta)[0] for theta in thetas])
    return lambda_vec, error_train, error_val


def trainLinearReg(
    linearRegCostFunction: Callable[..., tuple[float, np.ndarray]],
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float = 0.0,
    maxiter: int = 200,
) -> np.ndarray:
    """Supplied. The theta, of shape (n,), that minimizes your cost function on X and y.

    The cost is quadratic, so one step of Newton's method finds its minimum, and maxiter is not
    used. If many thetas are equally good, this is the shortest. Normalize the features first if
    their scales are far apart.
    """
    if len(y) == 0:
        raise ValueError("there are no examples to train on")

    def gradient(theta: np.ndarray) -> np.ndarray:
        return np.ravel(linearRegCostFunction(X, y, theta, lambda_)[1])

    slope = gradient(np.zeros(X.shape[1]))
    curvature = np.column_stack([gradient(step) - slope for step in np.eye(X.shape[1])])
    return np.asarray(np.linalg.lstsq(curvature, -slope, rcond=1e-12)[0])


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Supplied. X with each column at mean 0 and standard deviation 1, and the old mu and sigma."""
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma
