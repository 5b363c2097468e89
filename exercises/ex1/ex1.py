"""ex1: linear regression. The handout is exercises/ex1/README.md."""

import numpy as np


def warmUpExercise() -> np.ndarray:
    """The 5 x 5 identity matrix."""
    raise NotImplementedError  # Replace this line with your code.


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """The cost of a straight line.

    X: shape (m, 2). Its first column is already all ones.
    y: shape (m,).
    theta: shape (2,), the intercept and the slope.
    Returns J, a number.
    """
    raise NotImplementedError  # Replace this line with your code.


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Take num_iters steps of gradient descent, with learning rate alpha.

    X: shape (m, 2). Its first column is already all ones.
    y: shape (m,).
    theta: shape (2,), where to start. Do not change the caller's array.
    Returns the final theta, and J_history, the cost after each of the num_iters steps.
    """
    raise NotImplementedError  # Replace this line with your code.


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Optional. Shift and scale every column to mean 0 and standard deviation 1.

    X: shape (m, n), with no column of ones. Do not change it.
    Returns X_norm, of shape (m, n), and the means mu and the standard deviations sigma of the
    columns of X, each of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


def computeCostMulti(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Optional. The cost, for any number of features.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    theta: shape (n,).
    Returns J, a number.
    """
    raise NotImplementedError  # Replace this line with your code.


def gradientDescentMulti(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Optional. Gradient descent, for any number of features.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    theta: shape (n,), where to start. Do not change the caller's array.
    Returns the final theta, and J_history, the cost after each of the num_iters steps.
    """
    raise NotImplementedError  # Replace this line with your code.


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Optional. The theta with the lowest cost, found without any steps.

    X: shape (m, n). Its first column is already all ones.
    y: shape (m,).
    Returns theta, of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


# Generated stub c9eb7f64. Once you edit this file, it is never overwritten.
