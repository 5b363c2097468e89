"""Generate the three data sets of ex5: python data/make_ex5.py [OUT_DIR].

The data is synthetic: rows of `change in water level, outflow`, on a noisy parabola. None of the
course's rows is used. The training points are moved as little as possible to give the course's
checkpoint cost and gradient, so that a student can still compare results with other write-ups.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

SEED = 1253  # few sets of 12 points show both bias and variance as plainly as this one


def draw(rng: np.random.Generator, m: int) -> np.ndarray:
    x = rng.uniform(-48, 40, m)
    return np.column_stack([x, 2 + 0.008 * (x + 28) ** 2 + rng.normal(0, 1.8, m)])


def misfit(points: np.ndarray) -> np.ndarray:
    """The distance from the cost and gradient at theta = (1, 1) and lambda = 1."""
    x, y = points.reshape(-1, 2).T
    error, m = 1 + x - y, len(y)
    found = (error @ error + 1) / (2 * m), error.mean(), (error @ x + 1) / m
    return np.subtract(found, (303.993192, -15.303016, 598.250744))


def nudge(points: np.ndarray) -> np.ndarray:
    start = points.ravel()
    weights = np.tile([1, 25], len(points))  # move along x rather than off the parabola
    fit = minimize(
        lambda p: weights @ (p - start) ** 2,
        start,
        jac=lambda p: 2 * weights * (p - start),
        method="SLSQP",
        constraints={"type": "eq", "fun": misfit},
        options={"ftol": 1e-9, "maxiter": 500},
    )
    if np.abs(misfit(fit.x)).max() > 1e-7:
        raise RuntimeError("the checkpoints were not reached; try another seed")
    return np.asarray(fit.x).reshape(-1, 2)


def main(out: Path) -> None:
    rng = np.random.default_rng(SEED)
    tables = {"train": nudge(draw(rng, 12)), "val": draw(rng, 21), "test": draw(rng, 21)}
    out.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        np.savetxt(out / f"ex5{name}.txt", rows, fmt="%.6f", delimiter=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
