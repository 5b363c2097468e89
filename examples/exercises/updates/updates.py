"""Functions that work in place."""

import numpy as np


def momentum(w, dw, config):
    """Return the next w. You may change w in place.

    The new velocity is momentum * velocity - learning_rate * dw. Store it in config["velocity"].
    """
    velocity = config.get("velocity", np.zeros_like(w))
    raise NotImplementedError  # Replace this line with your code.
    return w + velocity


def lu(A):
    """Overwrite A with its LU factors, without pivoting. L's diagonal of ones is not stored."""
    for k in range(len(A) - 1):
        raise NotImplementedError  # Replace this line with your code.


# Generated stub 098cad92. Once you edit this file, it is never overwritten.
