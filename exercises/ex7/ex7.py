"""ex7: k-means and principal component analysis. The handout is exercises/ex7/README.md."""

import numpy as np


def findClosestCentroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """For every example, the index of its nearest centroid. In a tie, either is right.

    X: shape (m, n), one example to a row.
    centroids: shape (K, n), one centroid to a row.
    Returns idx, of shape (m,), with whole numbers from 0 to K - 1.
    """
    raise NotImplementedError  # Replace this line with your code.


def computeCentroids(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    """The new centroid of every cluster. One with no examples gets a row of zeros.

    X: shape (m, n).
    idx: shape (m,), the cluster of each example, from 0 to K - 1.
    K: the number of clusters.
    Returns centroids, of shape (K, n).
    """
    raise NotImplementedError  # Replace this line with your code.


def pca(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The principal components of X, and the variance along each, largest first.

    X: shape (m, n). Its columns already have mean 0. Do not rescale them.
    Returns U, of shape (n, n), with one component to a column, and S, of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


def projectData(X: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    """The coordinates of every example along the first K components.

    X: shape (m, n).
    U: shape (n, n), as pca returns it.
    K: the number of components to keep, from 1 to n.
    Returns Z, of shape (m, K).
    """
    raise NotImplementedError  # Replace this line with your code.


def recoverData(Z: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    """The points of the original space that the coordinates in Z stand for.

    Z: shape (m, K), as projectData returns it.
    U: shape (n, n), as pca returns it.
    K: the number of components that were kept.
    Returns X_rec, of shape (m, n).
    """
    raise NotImplementedError  # Replace this line with your code.


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Supplied. Shift and scale every column to mean 0 and sample standard deviation 1.

    X: shape (m, n).
    Returns the new X, and the means and standard deviations that it had, each of shape (n,).
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


# Generated stub 733a9d79. Once you edit this file, it is never overwritten.
