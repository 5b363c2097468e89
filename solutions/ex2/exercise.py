"""The parts of ex2, and their cases."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from grader import Case, Exact, Exercise, Figure

from . import ex2

exercise = Exercise(
    "Logistic Regression",
    sizes={"m": lambda X: len(X), "n": lambda theta: len(theta)},
    supplied=[ex2.mapFeature],
    supplied_as="utils",
    conventions=True,
    changed_argument_cost=0.1,
)

Model = tuple[np.ndarray, np.ndarray, np.ndarray]  # theta, X, y

# A guard against log(0) of up to 1e-6 is right, whether it is added or used to clip.
GUARDS = (1e-6, float(np.finfo(np.float32).eps), 1e-7, 1e-8, 1e-9, 1e-10, 1e-11)


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def submitted() -> Model:
    """The one input on which the original course graded."""
    i = np.arange(1, 21)
    X = with_ones(np.column_stack([np.e * np.sin(i), np.sqrt(np.e) * np.cos(i)]))
    return np.array([0.25, 0.5, -0.5]), X, (np.sin(X[:, 0] + X[:, 1]) > 0).astype(float)


def admissions() -> tuple[np.ndarray, np.ndarray]:
    data = exercise.table("ex2data1.txt")
    return with_ones(data[:, :2]), data[:, 2]


def draw(rng: Generator, m: int | np.integer, n: int) -> Model:
    """Short numbers, none near 0, and |z| below 8, where the textbook formulas are accurate."""
    theta = rng.choice([-1, 1], n) * rng.choice(np.arange(3, 12), n, replace=False) / 10
    X = with_ones(rng.choice([-1, 1], (m, n - 1)) * rng.integers(2, 15, (m, n - 1)) / 10)
    return theta, X, rng.permutation(np.arange(m) % 2).astype(float)


def models(rng: Generator) -> Iterator[tuple[Model, str]]:
    """Each comes with the id of its advice, if failing on it costs no points."""
    for m, n in ((2, 4), (4, 4), (7, 2), (rng.integers(5, 9), 3), (rng.integers(9, 30), 5)):
        yield draw(rng, m, n), ""
    for m, label in ((1, 1.0), (5, 1.0), (6, 0.0)):  # one row, and one class
        theta, X, _ = draw(rng, m, 4)
        yield (theta, X, np.full(m, label)), "one-example" if m == 1 else ""
    # A very wrong prediction, at z = -15, on which a guard against log(0) shows.
    X = np.array([[1.0, 2, -1, 3, 1], [1, -1, 1, 2, -1], [1, 0.5, 2, -1, -1]])
    yield (np.array([-3.0, -4.0, 2.0, -1.0, 1.0]), X, np.array([1.0, 0, 1])), ""


def sigmoid_cases(rng: Generator) -> Iterator[Case]:
    yield Case(round(rng.uniform(0.5, 3), 1))
    yield Case(0)
    yield Case(rng.uniform([-4, 0.5, -2], [-1, 4, 2]).round(1))
    yield Case(rng.uniform(-6, 6, (2, 3)).round(1))
    yield Case(rng.uniform(-6, 6, (3, 3)).round(1))
    yield Case(np.array([-30, -12, -1, 0, 2, 12, 30]))
    yield Case(submitted()[1])
    yield Case(np.array([-1000.0, 1000.0]), advice="overflow")


def plot_cases(rng: Generator) -> Iterator[Case]:
    scores = rng.choice(np.arange(30.0, 100), (13, 2), replace=False)
    yield Case(scores, rng.permutation(np.arange(13) < 8).astype(float))


def cost_cases(rng: Generator) -> Iterator[Case]:
    for model, advice in models(rng):
        yield Case(*model, advice=advice)
    yield Case(*submitted())
    X, y = admissions()
    yield Case(np.zeros(3), X, y, checkpoint="at theta = 0", digits={"grad": 4})
    yield Case(np.array([-24, 0.2, 0.2]), X, y, checkpoint="at theta = (-24, 0.2, 0.2)")


def predict_cases(rng: Generator) -> Iterator[Case]:
    for m, n in ((4, 4), (1, 5), (rng.integers(20, 40), 3)):
        theta, X, _ = draw(rng, m, n)
        theta[0] += 0.005  # no z within rounding error of the boundary
        yield Case(theta, X)
    tie = float(rng.integers(2, 9))  # whole numbers, so that z is exactly 0 in any order of adding
    yield Case(np.array([-tie, 1]), with_ones(tie + np.array([-1, 0, 1])))
    yield Case(np.array([-tie, 1]), with_ones(tie + np.array([-0.3, -1e-3, 1e-3, 0.3, 0.7])))
    yield Case(*submitted()[:2])
    X, y = admissions()
    fitted = np.array([-25.161, 0.206, 0.201])
    yield Case(fitted, X, checkpoint="training accuracy at the fitted theta", digits=1, truth=y)


def regularized_cases(rng: Generator) -> Iterator[Case]:
    strengths = [*(rng.choice(np.arange(15, 95), 4, replace=False) / 10), 0.0, 3, 0.5, 10.0, 0.1]
    for (model, advice), lambda_ in zip(models(rng), strengths, strict=True):
        yield Case(*model, lambda_, advice=advice)
    yield Case(*submitted(), 0.1)
    data = exercise.table("ex2data2.txt")
    X, y = ex2.mapFeature(data[:, 0], data[:, 1]), data[:, 2]
    yield Case(np.zeros(28), X, y, 1.0, checkpoint="at zeros, lambda 1", digits={"grad": 4})
    digits = {"J": 2, "grad": 4}
    yield Case(np.ones(28), X, y, 10.0, checkpoint="at ones, lambda 10", digits=digits)


sigmoid = exercise.part("sigmoid", "Sigmoid Function", 5, ex2.sigmoid, sigmoid_cases)
plot = exercise.part("plot", "Plot the Data", 0, ex2.plotData, plot_cases, compare=Figure())
cost = exercise.part(
    "cost", "Logistic Regression Cost", 30, ex2.costFunction, cost_cases, output="J"
)
gradient = exercise.part(
    "gradient", "Logistic Regression Gradient", 30, ex2.costFunction, cost_cases, output="grad"
)
predict = exercise.part("predict", "Predict", 5, ex2.predict, predict_cases, compare=Exact())
reg_cost = exercise.part(
    "reg-cost",
    "Regularized Logistic Regression Cost",
    15,
    ex2.costFunctionReg,
    regularized_cases,
    output="J",
)
reg_gradient = exercise.part(
    "reg-gradient",
    "Regularized Logistic Regression Gradient",
    15,
    ex2.costFunctionReg,
    regularized_cases,
    output="grad",
)


def guarded_cost(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, eps: float, clip: bool, lambda_: float = 0
) -> float:
    """The cost, with `eps` added inside each logarithm, or with h clipped by it."""
    chance = ex2.sigmoid(np.where(y == 1, 1, -1) * (X @ theta))  # of the right label
    guarded = chance.clip(eps, 1 - eps) if clip else chance + eps
    return float(np.sum(-np.log(guarded)) + lambda_ / 2 * np.sum(theta[1:] ** 2)) / len(y)


for guard in GUARDS:
    for clipped in (False, True):
        cost.also_right(partial(guarded_cost, eps=guard, clip=clipped))
        reg_cost.also_right(partial(guarded_cost, eps=guard, clip=clipped))
