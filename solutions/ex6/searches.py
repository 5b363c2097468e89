"""Data on which the search for C and sigma has a known answer, whichever solver trains the SVMs."""

import functools
import itertools

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from .ex6 import solveDual

VALUES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
PAIRS = np.array(list(itertools.product(VALUES, repeat=2)))  # C, sigma
DOUBT = 0.02  # a score this near 0 may have the other sign with another solver

Search = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # X, y, Xval, yval


def kernel(A: np.ndarray, B: np.ndarray, sigma: float) -> np.ndarray:
    return np.asarray(np.exp(-cdist(A, B, "sqeuclidean") / (2 * sigma**2)))


@functools.lru_cache(64)
def _models(X: tuple[tuple[float, ...], ...], y: tuple[float, ...]) -> tuple[np.ndarray, ...]:
    rows, labels = np.array(X), np.array(y)
    models = {}
    for sigma in VALUES:
        K = kernel(rows, rows, sigma)
        is_limited = True  # once no weight reaches C, a larger C gives the same model
        for C in VALUES:
            if is_limited:
                weights, b = solveDual(K, labels, C)
                is_limited = abs(weights).max() >= C
            models[C, sigma] = weights, b
    return tuple(map(np.array, zip(*(models[C, sigma] for C, sigma in PAIRS), strict=True)))


def scores(X: np.ndarray, y: np.ndarray, points: np.ndarray) -> np.ndarray:
    """What the SVM of each pair says of each point: one row to a pair, and 0 on its boundary."""
    weights, b = _models(tuple(map(tuple, X)), tuple(y))
    said = np.empty((len(PAIRS), len(points)))
    for sigma in VALUES:
        own = PAIRS[:, 1] == sigma
        said[own] = weights[own] @ kernel(X, points, sigma) + b[own, None]
    return said


def errors(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray, doubt: float = 0
) -> np.ndarray:
    """Each pair's count of validation errors, and of right answers within `doubt` of being one."""
    return np.asarray(np.sum(scores(X, y, Xval) * (2 * yval - 1) < doubt, axis=1))


def best_pairs(search: Search) -> np.ndarray:
    counts = errors(*search)
    return np.asarray(PAIRS[counts == counts.min()])


def is_settled(search: Search) -> bool:
    """Whether the best pairs stay the same however the doubtful scores fall."""
    least, most = errors(*search, -DOUBT), errors(*search, DOUBT)
    contenders = least <= most.min()
    return bool((least == most)[contenders].all())


def tripping(margins: np.ndarray, winner: int) -> list[int]:
    """A few points that the winner surely gets right, with a sure error for every rival it can."""
    trips, picked = (margins < -DOUBT) & (margins[winner] > DOUBT), []
    while trips.any():
        picked.append(trips.sum(axis=0).argmax())
        trips[trips[:, picked[-1]]] = False
    return picked


def can_beat_smaller(
    X: np.ndarray, y: np.ndarray, pool: np.ndarray, C: float, sigma: float
) -> bool:
    """Whether the next smaller C surely labels some point differently. It trains only these two."""
    K, to_pool = kernel(X, X, sigma), kernel(pool, X, sigma)
    said = []
    for each in (C, VALUES[VALUES.index(C) - 1]):
        weights, b = solveDual(K, y, each)
        said.append(to_pool @ weights + b)
    return bool(tripping(np.array(said) * np.sign(said[0]), winner=0))


def won_by(rng: Generator, C: float, sigma: float, m: int, n: int) -> Search:
    """A search that this pair wins, perhaps in a tie with larger values of C.

    The winner labels the validation set. m must be odd: with classes of equal size, a narrow kernel
    gives scores of 0 nearly everywhere.
    """
    winner = PAIRS.tolist().index([C, sigma])
    while True:
        X, pool = ((sigma * rng.integers(-15, 16, (rows, n)) / 10).round(3) for rows in (m, 200))
        y = rng.permutation((np.arange(m) + rng.integers(2)) % 2).astype(float)
        if not can_beat_smaller(X, y, pool, C, sigma):
            continue
        said = scores(X, y, pool)
        signs = np.where(said[winner] > 0, 1.0, -1.0)
        if not (picked := tripping(said * signs, winner)):
            continue
        plain = abs(said[winner]).argsort()[-40::13]  # four that are far from the boundary
        rows = [*picked, *plain, plain[0]]
        yval = (signs[rows] + 1) / 2
        yval[-1] = 1 - yval[-1]  # noise, so that even the winner makes an error
        order = rng.permutation(len(rows))
        search = X, y, pool[rows][order], yval[order]
        best = best_pairs(search)
        if is_settled(search) and best[0, 0] == C and (best[:, 1] == sigma).all():
            return search
