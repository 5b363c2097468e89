"""Generate the two data sets of ex1: python data/make_ex1.py [OUT_DIR].

The data is synthetic. The course's own files have no licence, and none of their rows is used here.
The food trucks are seeded random points, stretched until they give the checkpoints that the course
publishes. The houses are seeded random points and match no published figure.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import root

# The cost at (0, 0) and at (-1, 2), then theta after 1500 steps of size 0.01 from (0, 0).
PUBLISHED = [32.0727, 54.24, -3.630291, 1.166362]


def checkpoints(rows: np.ndarray) -> np.ndarray:
    m = len(rows)
    X, y = np.column_stack([np.ones(m), rows[:, 0]]), rows[:, 1]
    costs = [np.mean((X @ theta - y) ** 2) / 2 for theta in ([0, 0], [-1, 2])]
    best = np.linalg.lstsq(X, y)[0]
    step = np.eye(2) - 0.01 * X.T @ X / m  # what each step does to the distance from the best
    return np.hstack([costs, best - np.linalg.matrix_power(step, 1500) @ best])


def trucks(rng: np.random.Generator) -> np.ndarray:
    """97 rows of population and profit. Four checkpoints fix the four free numbers."""
    size, noise = rng.gamma(0.8, size=97), rng.normal(size=97)

    def rows(free: np.ndarray) -> np.ndarray:
        spread, intercept, slope, scatter = free
        population = 5 + spread * size
        return np.column_stack([population, intercept + slope * population + scatter * noise])

    fit = root(lambda free: checkpoints(rows(free)) - PUBLISHED, [4, -4, 1, 3], tol=1e-12)
    if np.abs(fit.fun).max() > 1e-8:
        raise RuntimeError("the checkpoints were not reached; try another seed")
    return rows(fit.x)


def houses(rng: np.random.Generator) -> np.ndarray:
    """47 rows of area in square feet, bedrooms and price in dollars."""
    area = rng.lognormal(7.5, 0.35, 47).round()
    bedrooms = (1.5 + area / 1100 + rng.normal(0, 0.6, 47)).round().clip(1, 5)
    price = 60_000 + 125 * area + 9_000 * bedrooms + rng.normal(0, 45_000, 47)
    return np.column_stack([area, bedrooms, price.round(-2)])


def main(out: Path) -> None:
    rng = np.random.default_rng(1)
    out.mkdir(parents=True, exist_ok=True)
    np.savetxt(out / "ex1data1.txt", trucks(rng), fmt="%.6f", delimiter=",")
    np.savetxt(out / "ex1data2.txt", houses(rng), fmt="%d", delimiter=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
