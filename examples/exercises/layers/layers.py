"""The layers of a neural network. Keep in each cache whatever your backward pass needs."""

import numpy as np


def sigmoid(z):
    """1 / (1 + exp(-z)) for each entry."""
    raise NotImplementedError  # Replace this line with your code.


def dense_forward(x, W, b):
    """Return (out, cache), where out = sigmoid(x W + b). x has one example in each row."""
    raise NotImplementedError  # Replace this line with your code.


def dense_backward(dout, cache):
    """Return (dx, dW, db), from the gradient for out and the cache of dense_forward."""
    raise NotImplementedError  # Replace this line with your code.


# Generated stub bc63bbd2. Once you edit this file, it is never overwritten.
