"""ex2: logistic regression. The handout is exercises/ex2/README.md."""

import matplotlib.pyplot as plt
import numpy as np


def sigmoid(z: float | np.ndarray) -> np.ndarray:
    """The sigmoid of every entry.

    z: a plain number, a vector or a matrix.
    Returns g, of the same shape as z.
    """
    raise NotImplementedError  # Replace this line with your code.


def plotData(X: np.ndarray, y: np.ndarray) -> None:
    """Optional. Draw every example as a point, so that the two classes look different.

    X: shape (m, 2), with no column of ones. Column 0 is the horizontal axis.
    y: shape (m,), each 0 or 1.
    """
    raise NotImplementedError  # Replace this line with your code.


def costFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The logistic regression cost and its gradient.

    theta: shape (n,).
    X: shape (m, n). Its first column is already all ones.
    y: shape (m,), each 0 or 1.
    Returns J, a number, and grad, of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


def predict(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The predicted class of every example: 1 where the probability is at least 0.5, else 0.

    theta: shape (n,).
    X: shape (m, n). Its first column is already all ones.
    Returns p, of shape (m,).
    """
    raise NotImplementedError  # Replace this line with your code.


def costFunctionReg(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    """The regularized cost and its gradient. theta[0] is not penalized.

    theta: shape (n,). Do not change it.
    X: shape (m, n). Its first column is already all ones.
    y: shape (m,), each 0 or 1.
    lambda_: the strength of the penalty, 0 or more.
    Returns J, a number, and grad, of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


def mapFeature(x1: np.ndarray, x2: np.ndarray, degree: int = 6) -> np.ndarray:
    """Supplied. Every product of powers of x1 and x2 up to a total degree.

    x1, x2: shape (m,).
    Returns shape (m, 28) for degree 6: 1, x1, x2, x1^2, x1 x2, x2^2, x1^3, ..., x2^6.
    """
    columns = [x1 ** (d - k) * x2**k for d in range(degree + 1) for k in range(d + 1)]
    return np.stack(columns, axis=-1)


# Generated stub 4ce4c925. Once you edit this file, it is never overwritten.
