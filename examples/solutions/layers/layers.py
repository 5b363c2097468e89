"""The layers of a neural network. Keep in each cache whatever your backward pass needs."""

import numpy as np


def sigmoid(z):
    """1 / (1 + exp(-z)) for each entry."""
    return 1 / (1 + np.exp(-z))


def dense_forward(x, W, b):
    """Return (out, cache), where out = sigmoid(x W + b). x has one example in each row."""
    out = sigmoid(x @ W + b)
    cache = (x, W, out)
    return out, cache


def dense_backward(dout, cache):
    """Return (dx, dW, db), from the gradient for out and the cache of dense_forward."""
    x, W, out = cache
    dz = dout * out * (1 - out)
    return dz @ W.T, x.T @ dz, dz.sum(axis=0)
