"""Functions that work in place."""

import numpy as np


def momentum(w, dw, config):
    """Return the next w. You may change w in place.

    The new velocity is momentum * velocity - learning_rate * dw. Store it in config["velocity"].
    """
    velocity = config.get("velocity", np.zeros_like(w))
    # BEGIN SOLUTION
    velocity = config["momentum"] * velocity - config["learning_rate"] * dw
    config["velocity"] = velocity
    # END SOLUTION
    return w + velocity


def lu(A):
    """Overwrite A with its LU factors, without pivoting. L's diagonal of ones is not stored."""
    for k in range(len(A) - 1):
        # BEGIN SOLUTION
        A[k + 1 :, k] /= A[k, k]
        A[k + 1 :, k + 1 :] -= np.outer(A[k + 1 :, k], A[k, k + 1 :])
        # END SOLUTION
