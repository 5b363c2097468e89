"""Generate the two data sets of ex2: python data/make_ex2.py [OUT_DIR].

The data is synthetic. The course's own files have no licence, and none of their rows is used here.
Seeded random points are nudged until logistic regression on them gives the course's checkpoint
figures, so that a student can still compare results with the handout.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

Array = NDArray[np.float64]

# Not every seed reaches the figures. These do, and leave natural-looking clouds.
EXAM_SEED = 124
CHIP_SEED = 53


def features(points: Array, degree: int) -> Array:
    """Return the monomials up to `degree`, in the order 1, x1, x2, x1^2, x1 x2, x2^2, ..."""
    x1, x2 = polyvander(points.T, degree)
    total, k = np.tril_indices(degree + 1)
    return np.asarray(x1[:, total - k] * x2[:, k], dtype=float)


def cost(theta: Array, X: Array, y: Array, lambda_: float = 0) -> float:
    z = X @ theta
    return float(np.sum(np.logaddexp(0, z) - y * z) + lambda_ / 2 * theta[1:] @ theta[1:]) / len(y)


def gradient(theta: Array, X: Array, y: Array, lambda_: float = 0) -> Array:
    return np.asarray((X.T @ (expit(X @ theta) - y) + lambda_ * np.r_[0, theta[1:]]) / len(y))


def optimum(X: Array, y: Array, lambda_: float = 0) -> Array:
    """Minimise the cost by Newton's method, which is precise enough to differentiate through."""
    theta = np.zeros(X.shape[1])
    penalty = lambda_ * np.diag(np.arange(len(theta)) > 0)
    for _ in range(50):
        h = expit(X @ theta)
        hessian = (X.T * (h * (1 - h)) @ X + penalty) / len(y)
        step = np.linalg.solve(hessian, gradient(theta, X, y, lambda_))
        theta -= step
        if np.abs(step).max() < 1e-8:
            return theta
    raise RuntimeError("Newton's method did not converge")


def accuracy_misfit(z: Array, y: Array, wrong: int, clearance: float) -> Array:
    """Return zeros when exactly `wrong` points are misclassified and every |z| >= `clearance`."""
    margins = np.sort((2 * y - 1) * z)
    margins[:wrong] *= -1
    # Aim well past the clearance: a point left on the threshold would amplify rounding errors.
    return np.where(margins < clearance, margins - 2 * clearance, 0)


def exam_misfit(points: Array, y: Array) -> Array:
    """Return the distance from each checkpoint of the unregularised exercise."""
    X = features(points, 1)
    probe, best = np.array([-24, 0.2, 0.2]), np.array([-25.161334, 0.2062317, 0.2014716])
    misfits: list[ArrayLike] = [
        gradient(np.zeros(3), X, y) - [-0.1, -12.009217, -11.262842],
        cost(probe, X, y) - 0.218330,
        gradient(probe, X, y) - [0.042903, 2.566234, 2.646797],
        cost(best, X, y) - 0.203498,
        gradient(best, X, y),  # zero, which makes `best` the optimum
        accuracy_misfit(X @ best, y, wrong=11, clearance=0.05),  # 89%, also with theta rounded
    ]
    return np.hstack(misfits)


def chip_misfit(points: Array, y: Array) -> Array:
    """Return the distance from each checkpoint of the regularised exercise."""
    X = features(points, 6)
    zeros, ones, best = np.zeros(28), np.ones(28), optimum(X, y, 1)
    misfits: list[ArrayLike] = [
        # The intercept's entry, 0.008475, follows from the labels alone.
        gradient(zeros, X, y, 1)[1:5] - [0.018788, 0.000078, 0.050345, 0.011501],
        cost(ones, X, y, 10) - 3.164509,
        gradient(ones, X, y, 10)[:5] - [0.346045, 0.161352, 0.194796, 0.226863, 0.092186],
        cost(best, X, y, 1) - 0.529003,
        accuracy_misfit(X @ best, y, wrong=20, clearance=0.02),  # 83.05%
        accuracy_misfit(X @ optimum(X, y, 10), y, wrong=30, clearance=0.011),  # 74.58%
        # 61.02%. This fit is so flat that a wider clearance would cut a ring out of the cloud.
        accuracy_misfit(X @ optimum(X, y, 100), y, wrong=46, clearance=0.0005),
    ]
    return np.hstack(misfits)


def label_highest(merit: Array, count: int) -> Array:
    return np.asarray(merit >= np.sort(merit)[-count], float)


def draw_exams(seed: int) -> tuple[Array, Array]:
    """Draw 100 pairs of scores and admit 60, favouring those who did well in both exams."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(31, 99, (100, 2))
    merit = np.log(points - 15).sum(axis=1) + rng.normal(0, 0.08, 100)
    return points, label_highest(merit, 60)


def draw_chips(seed: int) -> tuple[Array, Array]:
    """Draw 118 pairs of test results in a tilted oval and accept 58, favouring its middle."""
    rng = np.random.default_rng(seed)
    radius, angle = rng.uniform(0.01, 1, 118) ** 0.4, rng.uniform(0, 2 * np.pi, 118)
    disc = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    points = disc @ [[0.92, -0.12], [-0.12, 0.92]] + [0.07, 0.18]
    return points, label_highest(rng.normal(0, 0.1, 118) - radius, 58)


def nudge(
    points: Array, y: Array, misfit: Callable[[Array, Array], Array], bounds: tuple[float, float]
) -> Array:
    """Move the points until the misfit vanishes, and return the rows `x1, x2, label`.

    Each Gauss-Newton step is the shortest that would fit, and is capped at 2% of the range.
    """
    span = bounds[1] - bounds[0]
    delta = 1e-5 * span
    shifts = delta * np.eye(points.size).reshape(-1, *points.shape)
    for _ in range(50):
        residual = misfit(points, y)
        if np.abs(residual).max() < 1e-9:
            return np.column_stack([points, y])
        slopes = [(misfit(points + s, y) - misfit(points - s, y)) / (2 * delta) for s in shifts]
        step = np.linalg.lstsq(np.transpose(slopes), residual)[0].reshape(points.shape)
        points = np.clip(points - step * min(1, 0.02 * span / np.abs(step).max()), *bounds)
    raise RuntimeError(f"{misfit.__name__} did not vanish; try another seed")


def main(out: Path) -> None:
    tables = {
        "ex2data1.txt": nudge(*draw_exams(EXAM_SEED), exam_misfit, bounds=(30, 100)),
        "ex2data2.txt": nudge(*draw_chips(CHIP_SEED), chip_misfit, bounds=(-1, 1.1)),
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        np.savetxt(out / name, rows, fmt="%.6f,%.6f,%d")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
