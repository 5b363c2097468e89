import numpy as np
import scipy.linalg
import scipy.sparse


class Singular(ValueError):
    pass


def substitute(T, b, lower=False):
    if not lower:
        return substitute(T[::-1, ::-1], b[::-1], True)[::-1]
    x = []
    for i, row in enumerate(T):
        if row[i] == 0:
            raise Singular
        x.append((b[i] - np.dot(row[:i], x)) / row[i])
    return x


def null_vector(A):
    return -scipy.linalg.null_space(A)[:, :1]


def laplacian(n):
    return scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n), format="csc")
