"""Numerical linear algebra."""

import numpy as np
from scipy import sparse


def substitute(T, b, *, lower=False):
    """Solve T x = b for a triangular T. Raise ValueError if its diagonal holds a zero."""
    raise NotImplementedError  # Replace this line with your code.


def null_vector(A):
    """Any vector v of length 1 with A v = 0. A has fewer rows than columns."""
    raise NotImplementedError  # Replace this line with your code.


def laplacian(n):
    """A sparse n by n matrix with 2 on its diagonal, and -1 just above and below it."""
    raise NotImplementedError  # Replace this line with your code.


# Generated stub b4b189f8. Once you edit this file, it is never overwritten.
