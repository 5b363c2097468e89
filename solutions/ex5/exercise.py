"""The parts of ex5, and their cases.

Every fit that carries points has one well-conditioned minimum, so all right ways of training agree.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from grader import Case, Close, Exercise

from . import ex5

exercise = Exercise(
    "Bias and Variance",
    sizes={"m": lambda X: len(X), "n": lambda X: X.shape[1], "m_val": lambda Xval: len(Xval)},
    supplied=[ex5.trainLinearReg, ex5.featureNormalize],
    supplied_as="utils",
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.optional(ex5.validationCurve, "lambda_vec")

TRAINED = Close(rtol=1e-2, atol=1e-4)  # room for an optimizer that stops at its default tolerance
Sets = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # X, y, Xval, yval


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def submitted() -> Sets:
    """The one input on which the original course graded."""
    i = np.arange(10)
    X, Xval = (with_ones(np.column_stack([np.sin(t), np.cos(t)])) for t in (1 + 1.5 * i, 1.5 * i))
    return X, np.sin(1 + 3 * i), Xval, np.sin(1 + i)


def short(rng: Generator, *shape: int) -> np.ndarray:
    """Numbers with one decimal, of size 0.3 to 1.9."""
    return np.asarray(rng.choice([-1, 1], shape) * rng.integers(3, 20, shape) / 10)


def sets(rng: Generator, m: int, n: int, m_val: int) -> Sets:
    """Noisy points near a plane. With enough rows, no column is nearly a mix of the others."""
    X = with_ones(short(rng, m, n - 1))
    while m >= n and np.linalg.cond(X) > 4:
        X = with_ones(short(rng, m, n - 1))
    Xval, theta = with_ones(short(rng, m_val, n - 1)), 2 * short(rng, n)
    y, yval = ((A @ theta + short(rng, len(A))).round(1) for A in (X, Xval))
    return X, y, Xval, yval


def cost_cases(rng: Generator) -> Iterator[Case]:
    shapes = (
        (3, 2),
        (4, 4),
        (2, 5),
        (int(rng.integers(5, 9)), 3),
        (int(rng.integers(13, 30)), 5),
        (1, 6),
    )
    strengths = [*(rng.choice(np.arange(15, 95), 5, replace=False) / 10), 3, 0.0]
    for (m, n), lambda_ in zip([*shapes, (6, 3)], strengths, strict=True):
        theta = rng.choice([-1, 1], n) * rng.choice(np.arange(3, 20), n, replace=False) / 10
        yield Case(with_ones(short(rng, m, n - 1)), short(rng, m), theta, lambda_)
    yield Case(*submitted()[:2], np.array([0.1, 0.2, 0.3]), 0.5)
    x, y = exercise.table("ex5train.txt").T
    yield Case(with_ones(x), y, np.ones(2), 1.0, checkpoint="at theta = (1, 1), lambda 1")


def learning_cases(rng: Generator) -> Iterator[Case]:
    """With lambda above 0 even one example settles theta, since only the intercept is free."""
    strengths = [*(rng.choice(np.arange(6, 40), 4, replace=False) / 10), 3]
    shapes = (3, 2, 2), (4, 4, 4), (2, 5, 6), (int(rng.integers(5, 8)), 3, 9), (1, 4, 5)
    for shape, lambda_ in zip(shapes, strengths, strict=True):
        yield Case(*sets(rng, *shape), lambda_)
    yield Case(*submitted(), 1.0)
    # Without a penalty, any line through the first point fits it. All those lines agree at its x,
    # so that is where we validate. A method that inverts X.T @ X stops, and is only advised.
    X, Xval = with_ones(np.array([1, 0, -1, 2])), with_ones(np.ones(2))
    yield Case(X, np.array([3.0, 1, 0, 4]), Xval, np.array([1.0, 4]), 0.0, advice="singular")


def power_cases(rng: Generator) -> Iterator[Case]:
    yield Case(np.array([[2.0], [-rng.integers(3, 6)]]), 3)
    for m, p in ((4, 4), (3, 1), (5, 2), (int(rng.integers(6, 10)), 5)):
        yield Case(short(rng, m, 1), p)
    yield Case(np.array([[1.5], [0.0], [-1.0]]), 10)
    yield Case(submitted()[0][1][:, None], 8)
    yield Case(np.array([[rng.integers(11, 20) / 10]]), 6)


def validation_cases(rng: Generator) -> Iterator[Case]:
    """No fewer rows than columns, so that theta is settled at lambda = 0 too."""
    for shape in ((3, 2, 2), (3, 3, 3), (6, 4, 3), (int(rng.integers(7, 12)), 3, 14)):
        yield Case(*sets(rng, *shape))
    yield Case(*submitted())


cost = exercise.part(
    "cost",
    "Regularized Linear Regression Cost Function",
    25,
    ex5.linearRegCostFunction,
    cost_cases,
    output="J",
)
gradient = exercise.part(
    "gradient",
    "Regularized Linear Regression Gradient",
    25,
    ex5.linearRegCostFunction,
    cost_cases,
    output="grad",
)
learning = exercise.part(
    "learning-curve", "Learning Curve", 20, ex5.learningCurve, learning_cases, compare=TRAINED
)
powers = exercise.part("poly", "Polynomial Feature Mapping", 10, ex5.polyFeatures, power_cases)
validation = exercise.part(
    "validation-curve",
    "Validation Curve",
    20,
    ex5.validationCurve,
    validation_cases,
    compare={"error_train": TRAINED, "error_val": TRAINED},
)
