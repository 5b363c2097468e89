"""Softmax regression. A column of X is one example, and a column of Y is its one-hot label."""

from activations import softmax


def gradients(parameters, X, Y):
    """The gradients of the mean cross-entropy, as {"dW": ..., "db": ...}.

    parameters["W"] has shape (k, n) and parameters["b"] has shape (k, 1). So have their gradients.
    """
    dZ = softmax(parameters["W"] @ X + parameters["b"]) - Y
    m = X.shape[1]
    return {"dW": dZ @ X.T / m, "db": dZ.sum(axis=1, keepdims=True) / m}
