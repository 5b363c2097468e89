"""Activation functions. These are given to you."""

import numpy as np


def softmax(Z):
    """Turns each column into probabilities."""
    powers = np.exp(Z - Z.max(axis=0))
    return powers / powers.sum(axis=0)
