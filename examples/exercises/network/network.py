"""Softmax regression. A column of X is one example, and a column of Y is its one-hot label."""

from activations import softmax


def gradients(parameters, X, Y):
    """The gradients of the mean cross-entropy, as {"dW": ..., "db": ...}.

    parameters["W"] has shape (k, n) and parameters["b"] has shape (k, 1). So have their gradients.
    """
    raise NotImplementedError  # Replace this line with your code.


# Generated stub eaf862ae. Once you edit this file, it is never overwritten.
