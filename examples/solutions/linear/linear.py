"""Numerical linear algebra."""

import numpy as np
from scipy import sparse


def substitute(T, b, *, lower=False):
    """Solve T x = b for a triangular T. Raise ValueError if its diagonal holds a zero."""
    if not np.diag(T).all():
        raise ValueError("the matrix is singular")
    x = np.zeros(len(b))
    for i in range(len(b)) if lower else reversed(range(len(b))):
        x[i] = (b[i] - T[i] @ x) / T[i, i]
    return x


def null_vector(A):
    """Any vector v of length 1 with A v = 0. A has fewer rows than columns."""
    return np.linalg.svd(A).Vh[-1]


def laplacian(n):
    """A sparse n by n matrix with 2 on its diagonal, and -1 just above and below it."""
    return 2 * sparse.eye_array(n) - sparse.eye_array(n, k=1) - sparse.eye_array(n, k=-1)
