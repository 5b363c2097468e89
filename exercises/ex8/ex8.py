"""ex8: anomaly detection and recommender systems. The handout is exercises/ex8/README.md."""

import numpy as np


def estimateGaussian(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the variance of every feature.

    X: shape (m, n), one example to a row.
    Returns mu and sigma2, each of shape (n,).
    """
    raise NotImplementedError  # Replace this line with your code.


def selectThreshold(yval: np.ndarray, pval: np.ndarray) -> tuple[float, float]:
    """The threshold with the best F1 score, when a density below it is flagged as an anomaly.

    yval: shape (m,), 1 for an anomaly and 0 for a normal example.
    pval: shape (m,), the density of each example.
    Returns bestEpsilon and bestF1, two numbers. Any threshold with that score is right.
    """
    raise NotImplementedError  # Replace this line with your code.


def cofiCostFunc(
    params: np.ndarray,
    Y: np.ndarray,
    R: np.ndarray,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float = 0.0,
) -> tuple[float, np.ndarray]:
    """The collaborative filtering cost and its gradient.

    params: X, of shape (num_movies, num_features), and then Theta, of shape
        (num_users, num_features), each unrolled row by row into this one vector.
    Y: shape (num_movies, num_users), the ratings, with 0 where there is none.
    R: the same shape, 1 where there is a rating and 0 elsewhere.
    lambda_: the strength of the penalty, 0 or more.
    Returns J, a number, and grad, laid out like params. Until you have grad, return zeros for it.
    """
    raise NotImplementedError  # Replace this line with your code.


def multivariateGaussian(X: np.ndarray, mu: np.ndarray, Sigma2: np.ndarray) -> np.ndarray:
    """Supplied. The Gaussian density at every row of X.

    X: shape (m, n).
    mu: shape (n,).
    Sigma2: the variances, of shape (n,), or a whole covariance matrix, of shape (n, n).
    Returns shape (m,).
    """
    covariance = np.diag(Sigma2) if Sigma2.ndim == 1 else Sigma2
    distances = np.sum((X - mu) * np.linalg.solve(covariance, (X - mu).T).T, axis=1)
    return np.asarray(np.exp(-distances / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance)))


def normalizeRatings(Y: np.ndarray, R: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Supplied. Subtract from every rating the mean rating of its movie.

    Y, R: shape (num_movies, num_users).
    Returns the new Y, still 0 where there is no rating, and the means, of shape (num_movies,).
    """
    Ymean = np.sum(Y * R, axis=1) / np.maximum(R.sum(axis=1), 1)
    return (Y - Ymean[:, None]) * R, Ymean


# Generated stub 39f9769d. Once you edit this file, it is never overwritten.
