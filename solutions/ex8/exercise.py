"""The parts of ex8, and their cases."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from grader import Between, Case, Exercise

from . import ex8

exercise = Exercise(
    "Anomaly Detection and Recommender Systems",
    sizes={"m": lambda X: len(X), "n": lambda X: X.shape[1], "ratings": lambda R: int(R.sum())},
    supplied=[ex8.multivariateGaussian, ex8.normalizeRatings],
    supplied_as="utils",
    time_limit=10,  # a thousand calls of scikit-learn's f1_score take seconds
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.masks(ex8.cofiCostFunc, "R")
MATRICES = [("num_movies", "num_features"), ("num_users", "num_features")]
exercise.unrolled(ex8.cofiCostFunc, "params", "grad", shapes=MATRICES)

Problem = tuple[np.ndarray, np.ndarray, np.ndarray, int, int, int]  # all but lambda_

# The inputs on which the original course graded.
SUBMITTED_X = np.sin(np.arange(1, 21)).reshape(5, 4).T
SUBMITTED_THETA = np.cos(np.arange(1, 16)).reshape(5, 3).T
SUBMITTED_Y = np.sin(np.arange(1, 24, 2)).reshape(3, 4).T


def short(rng: Generator, *shape: int) -> np.ndarray:
    """Short numbers, none near 0."""
    return np.asarray(rng.choice([-1, 1], shape) * rng.integers(2, 20, shape) / 10)


def gaussian_cases(rng: Generator) -> Iterator[Case]:
    """n is never 2, where a mean and a variance of the whole of X would look like mu alone."""
    yield Case(rng.choice(np.arange(1.0, 10), (2, 3), replace=False))
    for m, n in ((4, 4), (3, 5), (7, 1), (5, 3), (int(rng.integers(9, 30)), 6)):
        yield Case(short(rng, m, n) + rng.integers(1, 9, n))
    yield Case(SUBMITTED_X)


def cut_scores(yval: np.ndarray, pval: np.ndarray) -> np.ndarray:
    """The F1 score of flagging the lowest density, the lowest two, and so on."""
    found = np.cumsum(yval[np.argsort(pval)])
    return np.asarray(2 * found / (np.arange(1, len(yval) + 1) + yval.sum()))


def best_gap(yval: np.ndarray, pval: np.ndarray) -> tuple[float, float]:
    """Above the last density that the best cut flags, and up to the next."""
    low, high = np.sort(pval)[cut_scores(yval, pval).argmax() :][:2]
    return np.nextafter(low, high), high


def validation(rng: Generator, m: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels and densities with one best cut, which flags some examples but not all.

    Densities are at least 1% of their range apart, so any grid of 1000 steps tries every cut. The
    range is a prime, so no step lands on a density, where rounding would decide.
    """
    pval = np.r_[1, np.sort(rng.choice(np.arange(2, 98), m - 2, replace=False)), 98] / 100
    while True:
        yval = (rng.random(m) < np.linspace(1, 0, m) ** 2).astype(int)
        scores = cut_scores(yval, pval)
        if np.sum(scores > scores.max() - 1e-3) == 1 and scores.max() < 1:
            order = rng.permutation(m)
            return yval[order], pval[order]


def threshold_cases(rng: Generator) -> Iterator[Case]:
    yield Case(*validation(rng, 5))
    yield Case(*validation(rng, int(rng.integers(15, 30))))
    yval, pval = validation(rng, 12)
    yield Case(yval, pval * 1e-18)  # as small as densities are with many features
    # The lowest density is a normal example's, so tp stays 0 at first; or it alone is to flag.
    for labels in ([0, 1, 1, 0, 0, 0], [1, 0, 0, 0, 0, 1]):
        order = rng.permutation(6)
        yield Case(np.array(labels)[order], np.array([1, 2, 4, 5, 7, 8])[order] / 10)
    # F1 falls and rises again, to its best at six flagged. Accuracy would stop at one.
    yval = np.array([1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1])
    order = rng.permutation(len(yval))
    yield Case(yval[order], (order + 1) / 4)
    pval = np.append(abs(SUBMITTED_Y.T), [0.001, 1])
    yield Case(np.append(SUBMITTED_Y.T > 0.5, [1, 0]), pval)
    data, model = exercise.table("ex8validation.txt"), exercise.table("ex8servers.txt")
    pval = ex8.multivariateGaussian(data[:, :2], *ex8.estimateGaussian(model))
    digits = {"bestEpsilon": 6, "bestF1": 3}
    yield Case(data[:, 2].astype(int), pval, checkpoint="on the servers", digits=digits)


def rated(rng: Generator, movies: int, users: int, features: int) -> Problem:
    """Y is 0 wherever R is, as in the course, so masking only the predictions is right too."""
    R = rng.permutation(np.arange(movies * users) % 3 != 1).reshape(movies, users).astype(int)
    Y = rng.integers(1, 6, R.shape).astype(float) * R
    return short(rng, (movies + users) * features), Y, R, users, movies, features


def problems(rng: Generator) -> Iterator[Problem]:
    for shape in ((3, 2, 2), (3, 3, 3), (2, 5, 3), (3, 6, 2), (6, 2, 3), (5, 4, 1), (7, 5, 4)):
        yield rated(rng, *shape)
    params, Y, R, *_ = rated(rng, 6, 4, 2)
    R[0], R[:, 0], R[1, 1:], Y[1, 1:] = 0, 0, 1, [2, 3, 4]  # a new movie and a new user
    yield params, ex8.normalizeRatings(Y, R)[0], R, 4, 6, 2  # ratings below 0, and of exactly 0
    R = (SUBMITTED_Y > 0.5).astype(int)
    yield np.append(SUBMITTED_X, SUBMITTED_THETA), SUBMITTED_Y * R, R, 3, 4, 5


def plain_cases(rng: Generator) -> Iterator[Case]:
    """lambda is 0 throughout, so these points do not wait for the penalty."""
    for problem in problems(rng):
        yield Case(*problem, 0.0)
    yield Case(*rated(rng, 1, 6, 2), 0.0, advice="size-one")
    yield Case(*rated(rng, 6, 1, 3), 0.0, advice="size-one")


def regularized_cases(rng: Generator) -> Iterator[Case]:
    strengths = [*(rng.choice(np.arange(21, 95), 5, replace=False) / 10), 0.0, 10, 0.5, 1.5]
    for problem, lambda_ in zip(problems(rng), strengths, strict=True):
        yield Case(*problem, lambda_)


gaussian = exercise.part(
    "gaussian", "Estimate Gaussian Parameters", 15, ex8.estimateGaussian, gaussian_cases
)
threshold = exercise.part(
    "threshold",
    "Select Threshold",
    15,
    ex8.selectThreshold,
    threshold_cases,
    compare={"bestEpsilon": Between(best_gap)},
)
cost = exercise.part(
    "cost", "Collaborative Filtering Cost", 20, ex8.cofiCostFunc, plain_cases, output="J"
)
gradient = exercise.part(
    "gradient", "Collaborative Filtering Gradient", 30, ex8.cofiCostFunc, plain_cases, output="grad"
)
reg_cost = exercise.part(
    "reg-cost", "Regularized Cost", 10, ex8.cofiCostFunc, regularized_cases, output="J"
)
reg_gradient = exercise.part(
    "reg-gradient", "Regularized Gradient", 10, ex8.cofiCostFunc, regularized_cases, output="grad"
)
