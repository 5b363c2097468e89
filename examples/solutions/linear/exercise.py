import numpy as np
from scipy import sparse

from grader import Case, Exercise

from . import linear

exercise = Exercise("Linear Algebra")
SOLVERS = ["numpy.linalg", "scipy.linalg"]


def systems(rng):
    for n in (1, 2, 3, 5):
        A, b = rng.uniform(1, 3, (n, n)).round(1), rng.uniform(1, 3, n).round(1)
        yield np.triu(A), b
        yield Case(np.tril(A), b, lower=True)
    yield Case(np.triu(A) - np.diag(np.diag(A) * (np.arange(n) == 2)), b, raises=ValueError)


def wide(rng):
    return [(rng.normal(size=shape).round(1),) for shape in ((1, 3), (2, 3), (2, 5), (4, 6))]


def null_and_unit(A, result):
    product, length = A @ result, np.linalg.norm(result)
    return product, length


def sparse_laplacian(n):
    matrix = linear.laplacian(n)
    is_sparse = sparse.issparse(matrix)
    return matrix, is_sparse


exercise.part("substitute", "Substitution", 40, linear.substitute, systems, forbid=SOLVERS)
exercise.part("null", "Null Vector", 30, linear.null_vector, wide, properties=null_and_unit)
exercise.part(
    "laplacian", "Laplacian", 30, sparse_laplacian, lambda rng: [(2,), (int(rng.integers(3, 60)),)]
)
