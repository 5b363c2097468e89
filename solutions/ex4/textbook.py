"""Textbook versions of ex4. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

from .ex4 import sigmoid

NAMES = {
    "Y": "the labels as rows of 0 and 1",
    "a1": "the input layer with its bias unit",
    "hidden": "the activations of the hidden layer",
    "a2": "the hidden layer with its bias unit",
    "h": "the output layer",
    "data_term": "the cost without the penalty",
    "penalty": "the penalty",
    "delta3": "the error of the output layer",
    "delta2": "the error of the hidden layer",
    "sum1": "the gradient of Theta1, added up over the examples",
    "sum2": "the gradient of Theta2, added up over the examples",
    "grad1": "the gradient of Theta1",
    "grad2": "the gradient of Theta2",
}


def nnCostFunction(
    nn_params: np.ndarray,
    hidden_layer_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    m = len(y)
    a1 = np.insert(X, 0, 1, axis=1)
    split = hidden_layer_size * a1.shape[1]
    Theta1 = nn_params[:split].reshape(hidden_layer_size, -1)
    Theta2 = nn_params[split:].reshape(num_labels, -1)
    Y = np.eye(num_labels)[y]

    z2 = a1 @ Theta1.T
    hidden = sigmoid(z2)
    a2 = np.insert(hidden, 0, 1, axis=1)
    h = sigmoid(a2 @ Theta2.T)
    positive, negative = Y * np.log(h), (1 - Y) * np.log(1 - h)
    losses = -positive - negative
    data_term = 1 / m * np.sum(losses)
    _other_sums = losses.sum(axis=0), losses.sum(axis=1), positive.sum(), negative.sum()
    weights1 = np.insert(Theta1[:, 1:], 0, 0, axis=1)
    weights2 = np.insert(Theta2[:, 1:], 0, 0, axis=1)
    squares = np.sum(weights1**2) + np.sum(weights2**2)
    penalty = lambda_ * squares / (2 * m)

    delta3 = h - Y
    padded = sigmoid(np.insert(z2, 0, 1, axis=1))
    delta2 = (delta3 @ Theta2 * (padded * (1 - padded)))[:, 1:]
    _other_forms = delta3 @ Theta2 * (a2 * (1 - a2)), 1 - sigmoid(z2)
    sum1 = delta2.T @ a1
    sum2 = delta3.T @ a2
    grad1 = sum1 / m + lambda_ / m * weights1
    grad2 = sum2 / m + lambda_ / m * weights2
    _without_biases = grad1[:, 1:], grad2[:, 1:]
    return data_term + penalty, np.append(grad1, grad2)


def sigmoidGradient(z: np.ndarray) -> np.ndarray:
    g = 1 / (1 + np.exp(-z))
    slope: np.ndarray = g * (1 - g)
    return slope
