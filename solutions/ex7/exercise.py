"""The parts of ex7, and their cases."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from grader import Case, Exact, Exercise, UpToSign

from . import ex7

exercise = Exercise(
    "K-means Clustering and PCA",
    sizes={"m": lambda X: len(X), "n": lambda X: X.shape[1], "K": lambda centroids: len(centroids)},
    supplied=[ex7.featureNormalize],
    supplied_as="utils",
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.indices(ex7.findClosestCentroids, "result")
exercise.indices(ex7.computeCentroids, "idx")
exercise.diagonals(ex7.pca, "S")

# The input on which the original course graded. Its rank is 2, so nine of its eleven principal
# components are arbitrary, and it is no case for pca.
SUBMITTED = np.sin(np.arange(1, 166)).reshape(11, 15).T
START = np.array([[3, 3], [6, 2], [8, 5]])
TURN = np.array([[0.6, -0.8], [0.8, 0.6]])


def points(rng: Generator, m: int, n: int) -> np.ndarray:
    """Short numbers, none near 0."""
    return np.asarray(rng.choice([-1, 1], (m, n)) * rng.integers(2, 21, (m, n)) / 10)


def untied(rng: Generator, m: int, n: int, K: int) -> tuple[np.ndarray, np.ndarray]:
    """Examples and centroids. No example is as far from one centroid as from another."""
    while True:
        X, centroids = points(rng, m, n), points(rng, K, n)
        distances = np.sum((X[:, None] - centroids) ** 2, axis=2)
        if (np.diff(np.sort(distances)) > 0.005).all():
            return X, centroids


def closest_cases(rng: Generator) -> Iterator[Case]:
    shapes = (3, 2, 2), (4, 4, 4), (1, 5, 3), (5, 1, 3), (6, 3, 1), (2, 3, 5), (7, 2, 4), (4, 3, 2)
    for m, n, K in (*shapes, (int(rng.integers(12, 20)), 5, 3)):
        yield Case(*untied(rng, m, n, K), advice="size-one" if 1 in (m, n, K) else "")
    X, centroids = untied(rng, 4, 5, 3)
    yield Case(np.r_[centroids[::-1], X], centroids)  # as k-means starts: distances of exactly 0
    yield Case(SUBMITTED, np.cos(np.arange(1, 122)).reshape(11, 11).T[:5])
    yield Case(exercise.table("ex7data2.txt"), START, checkpoint="at the start", digits=0)
    yield Case(np.array([[9e6, 0], [-9e6, 0]]), np.array([[-1e6, 0], [1e6, 0]]), advice="far-away")


def centroid_cases(rng: Generator) -> Iterator[Case]:
    """No scored case has an empty cluster, for which there are several good rules."""
    yield Case(points(rng, 3, 2), np.array([1, 0, 1]), 2)
    for m, n, K in ((4, 4, 4), (5, 3, 1), (7, 1, 3), (6, 6, 2), (9, 3, 3), (1, 8, 1), (20, 2, 5)):
        idx = rng.permutation(np.r_[np.arange(K), rng.integers(0, K, m - K)])
        yield Case(points(rng, m, n), idx, K)
    yield Case(SUBMITTED, np.arange(1, 16) % 3, 3)
    X = exercise.table("ex7data2.txt")
    yield Case(X, ex7.findClosestCentroids(X, START), 3, checkpoint="after one round")
    yield Case(points(rng, 4, 2), np.array([0, 2, 2, 0]), 3, advice="empty-cluster")


def centred(rng: Generator, m: int, n: int) -> np.ndarray:
    """Columns with mean 0, so that centring them again changes nothing.

    Nearly equal eigenvalues leave their eigenvectors to rounding, so such data is drawn again.
    """
    while True:
        X = points(rng, m, n)
        X[:] = (X - np.roll(X, 1, axis=0)).round(1)
        S = ex7.pca(X)[1]
        if X.any(axis=0).all() and (-np.diff(S) > 0.02 * S[0]).all():
            return X


def normalized() -> np.ndarray:
    return ex7.featureNormalize(exercise.table("ex7data1.txt"))[0]


def pca_cases(rng: Generator) -> Iterator[Case]:
    for m, n in ((3, 2), (4, 4), (5, 3), (6, 2), (9, 4), (int(rng.integers(10, 30)), 5)):
        yield Case(centred(rng, m, n))
    # Uncorrelated columns, the widest in the middle: np.linalg.eig leaves them in that order.
    signs = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    yield Case(signs * np.array([2.0, rng.integers(3, 9), 1.0]))
    yield Case(normalized(), checkpoint="of the normalized data")


def bases(rng: Generator) -> Iterator[tuple[int, np.ndarray, int]]:
    """m, an orthonormal U that is not its own transpose, and K."""
    yield 3, TURN, 1
    shapes = (4, 4, 2), (3, 3, 3), (1, 4, 3), (2, 5, 2), (6, 3, 1), (7, 5, 4), (15, 11, 5)
    for m, n, K in shapes:
        yield m, np.linalg.qr(rng.normal(size=(n, n))).Q, K


def projection_cases(rng: Generator) -> Iterator[Case]:
    for m, U, K in bases(rng):
        yield Case(points(rng, m, len(U)), U, K)


def recovery_cases(rng: Generator) -> Iterator[Case]:
    for m, U, K in bases(rng):
        yield Case(points(rng, m, K), U, K)


closest = exercise.part(
    "closest",
    "Find Closest Centroids (k-Means)",
    30,
    ex7.findClosestCentroids,
    closest_cases,
    compare=Exact(),
)
means = exercise.part(
    "means", "Compute Centroid Means (k-Means)", 30, ex7.computeCentroids, centroid_cases
)
pca = exercise.part("pca", "PCA", 20, ex7.pca, pca_cases, compare={"U": UpToSign()})
project = exercise.part("project", "Project Data (PCA)", 10, ex7.projectData, projection_cases)
recover = exercise.part("recover", "Recover Data (PCA)", 10, ex7.recoverData, recovery_cases)
