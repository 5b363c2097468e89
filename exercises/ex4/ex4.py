"""ex4: backpropagation. The handout is exercises/ex4/README.md."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit


def nnCostFunction(
    nn_params: np.ndarray,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float = 0.0,
) -> tuple[float, np.ndarray]:
    """The cost of a network with one hidden layer, and its gradient.

    Write it in the handout's four stages. Until you have a gradient, return J alone.

    nn_params: a vector that holds Theta1 row by row, and then Theta2. Do not change it.
        Theta1 is (hidden_layer_size, input_layer_size + 1).
        Theta2 is (num_labels, hidden_layer_size + 1).
        Column 0 of each holds the biases.
    X: shape (m, input_layer_size), with no column of ones.
    y: shape (m,), integers from 0 to num_labels - 1. Some labels may not occur.
    lambda_: the strength of the penalty, 0 or more. The biases are not penalized.
    Returns J, a number, and grad, a vector laid out like nn_params.
    """
    raise NotImplementedError  # Replace this line with your code.


def sigmoidGradient(z: np.ndarray) -> np.ndarray:
    """The derivative of the sigmoid at every entry.

    z: a vector or a matrix.
    Returns g, of the same shape as z.
    """
    raise NotImplementedError  # Replace this line with your code.


def randInitializeWeights(L_in: int, L_out: int, epsilon_init: float = 0.12) -> np.ndarray:
    """Optional. Random starting weights for a layer with L_in inputs and L_out units.

    Returns W, of shape (L_out, L_in + 1). Each entry is drawn on its own, uniformly between
    -epsilon_init and epsilon_init.
    """
    raise NotImplementedError  # Replace this line with your code.


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Supplied. 1 / (1 + exp(-z)) for every entry, without overflow."""
    g: np.ndarray = expit(z)
    return g


def computeNumericalGradient(
    J: Callable[[np.ndarray], tuple[float, np.ndarray]], theta: np.ndarray, e: float = 1e-4
) -> np.ndarray:
    """Supplied. The gradient at theta, estimated by moving each entry up and down by e.

    J: a function of theta alone that returns (cost, gradient). Only the cost is used.
    """
    steps = e * np.eye(len(theta))
    return np.array([(J(theta + step)[0] - J(theta - step)[0]) / (2 * e) for step in steps])


# Generated stub 2ac350df. Once you edit this file, it is never overwritten.
