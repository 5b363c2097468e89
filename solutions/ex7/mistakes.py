"""The mistakes that learners make in ex7. Their hints are in hints.toml."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import ex7
from .ex7 import findClosestCentroids as nearest
from .exercise import closest, means, pca, project, recover

Change = Callable[[np.ndarray], Any]


def squares(X: np.ndarray, centroids: np.ndarray) -> Any:
    return np.sum((X[:, None] - centroids) ** 2, axis=2)


def nearest_by(distance: Change) -> Callable[..., Any]:
    """With another distance, given the differences, of shape (m, K, n)."""
    return lambda X, centroids: distance(X[:, None] - centroids).argmin(axis=1)


closest.mistake("counts-from-one", lambda X, centroids: nearest(X, centroids) + 1)
closest.mistake("farthest", lambda X, centroids: squares(X, centroids).argmax(axis=1))
closest.mistake("per-centroid", lambda X, centroids: squares(X, centroids).argmin(axis=0))
for power in (1, 0.5):
    closest.mistake(
        "distances", lambda X, centroids, p=power: squares(X, centroids).min(axis=1) ** p
    )
    closest.mistake(  # stored in an array of integers
        "distances",
        lambda X, centroids, p=power: (squares(X, centroids).min(axis=1) ** p).astype(int),
    )
closest.mistake("not-squared", nearest_by(lambda d: d.sum(axis=2)))
closest.mistake("square-of-sum", nearest_by(lambda d: d.sum(axis=2) ** 2))
closest.mistake("city-blocks", nearest_by(lambda d: abs(d).sum(axis=2)))
closest.mistake("two-features", nearest_by(lambda d: d[..., 0] ** 2 + d[..., 1] ** 2))
closest.mistake("two-features", nearest_by(lambda d: (d[..., :2] ** 2).sum(axis=2)))
closest.mistake("always-last", lambda m, K: np.full(m, K - 1))
closest.mistake(
    "last-centroid-skipped", lambda X, centroids, K: nearest(X, centroids[: max(K - 1, 1)])
)


def each_cluster(summary: Change, first: int = 0) -> Callable[..., Any]:
    """With another summary of each cluster's rows, stored in a row of the result."""

    def version(X: np.ndarray, idx: np.ndarray, K: int, n: int) -> np.ndarray:
        return np.array([np.broadcast_to(summary(X[idx == first + k]), n) for k in range(K)])

    return version


sums = each_cluster(lambda rows: rows.sum(axis=0))
means.mistake("not-averaged", sums)
means.mistake("divided-by-m", lambda X, idx, K, m, n: sums(X, idx, K, n) / m)
means.mistake("divided-by-k", lambda X, idx, K, n: sums(X, idx, K, n) / K)
means.mistake("axis-missing", each_cluster(np.mean))
means.mistake("axis-missing", each_cluster(lambda rows: rows.sum() / len(rows)))
means.mistake("counts-from-one", each_cluster(lambda rows: rows.mean(axis=0), first=1))
means.mistake("all-examples", lambda X, K: np.tile(X.mean(axis=0), (K, 1)))
means.mistake(
    "cluster-skipped",
    lambda X, idx, K, end: ex7.computeCentroids(X, idx, K) * (np.arange(K) != end % K)[:, None],
    end=[0, -1],
)


def components(change: Callable[[np.ndarray, np.ndarray, int, int], Any]) -> Callable[..., Any]:
    """Something else made from the right U and S, and the shape of X."""
    return lambda X: change(*ex7.pca(X), *X.shape)


def decomposed(matrix: Change) -> Callable[..., Any]:
    """With another matrix in place of the covariance."""
    return lambda X: np.linalg.svd(matrix(X))[:2]


pca.mistake("not-averaged", components(lambda U, S, m, n: (U, S * m)))
pca.mistake("sample-covariance", components(lambda U, S, m, n: (U, S * m / (m - 1))))
pca.mistake("divided-by-n", components(lambda U, S, m, n: (U, S * m / n)))
pca.mistake("smallest-first", components(lambda U, S, m, n: (U[:, ::-1], S[::-1])))
pca.mistake("half-sorted", components(lambda U, S, m, n: (U[:, ::-1], S)))
pca.mistake("half-sorted", components(lambda U, S, m, n: (U, S[::-1])))
pca.mistake("rows-reversed", components(lambda U, S, m, n: (U[::-1, ::-1], S)))
pca.mistake("components-in-rows", components(lambda U, S, m, n: (U.T, S)))
# A row's sign depends on the routine, and UpToSign frees only the columns.
pca.mistake("components-in-rows", lambda X, m: np.linalg.svd(X.T @ X / m)[:0:-1])
pca.mistake("components-in-rows", lambda X: (np.linalg.svd(X).Vh, ex7.pca(X)[1]))
pca.mistake("diagonal-matrix", components(lambda U, S, m, n: (U, np.diag(S))))
pca.mistake("singular-values", components(lambda U, S, m, n: (U, np.sqrt(S * m))))
pca.mistake("unsorted", lambda X, m: np.linalg.eig(X.T @ X / m)[::-1])
pca.mistake("covariance-skipped", decomposed(lambda X: X))
pca.mistake("examples-by-examples", decomposed(lambda X: X @ X.T / len(X)))
pca.mistake("rescaled", lambda X: ex7.pca(ex7.featureNormalize(X)[0]))
pca.mistake("rescaled", lambda X: ex7.pca(X / X.std(axis=0)))

project.mistake("all-components", lambda X, U: X @ U)
project.mistake("one-column", lambda X, U, K: X @ U[:, K])
project.mistake("one-column", lambda X, U, K: X @ U[:, K - 1])
project.mistake("slice-end", lambda X, U, K, extra: X @ U[:, : K + extra], extra=[-1, 1])
project.mistake("first-component-skipped", lambda X, U, K: X @ U[:, 1:K])
project.mistake("first-component-skipped", lambda X, U, K: X @ U[:, 1 : K + 1])
project.mistake("last-components", lambda X, U, K: X @ U[:, -K:])
project.mistake("rows-of-u", lambda X, U, K: X @ U[:K].T)

recover.mistake("rows-of-u", lambda Z, U, K: Z @ U[:K])
recover.mistake("corner-of-u", lambda Z, U, K: Z @ U[:K, :K].T)
recover.mistake("last-components", lambda Z, U, K: Z @ U[:, -K:].T)

for product in (np.matmul, np.dot):  # these raise, and each words its error in its own way
    project.mistake("rows-of-u", lambda X, U, K, times=product: times(X, U[:K]))
    recover.mistake("transpose-missing", lambda Z, U, K, times=product: times(Z, U[:, :K]))
    recover.mistake("all-components", lambda Z, U, times=product: times(Z, U.T))
