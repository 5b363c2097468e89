"""Textbook versions of ex7. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {"Sigma": "the covariance matrix", "U_reduce": "the first K components"}


def findClosestCentroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    squares = np.sum((X[:, None] - centroids) ** 2, axis=2)
    _other_forms = squares.min(axis=1)
    idx: np.ndarray = np.argmin(np.sqrt(squares), axis=1)
    return idx


def computeCentroids(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    members = idx == np.arange(K)[:, None]
    centroids: np.ndarray = members @ X / np.maximum(members.sum(axis=1), 1)[:, None]
    return centroids


def pca(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    Sigma = 1 / len(X) * (X.T @ X)
    U, S, _ = np.linalg.svd(Sigma)
    return U, S


def projectData(X: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    U_reduce = U[:, :K]
    Z: np.ndarray = X @ U_reduce
    return Z


def recoverData(Z: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    U_reduce = U[:, :K]
    X_rec: np.ndarray = Z @ U_reduce.T
    return X_rec
