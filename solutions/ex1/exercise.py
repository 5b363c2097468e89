"""The parts of ex1, and their cases."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from grader import Case, Close, Exercise

from . import ex1

exercise = Exercise(
    "Linear Regression",
    sizes={"m": lambda X: len(X), "n": lambda X: np.shape(X)[1]},
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.optional(ex1.gradientDescent, "J_history")
exercise.optional(ex1.gradientDescentMulti, "J_history")

Model = tuple[np.ndarray, np.ndarray, np.ndarray]  # X, y, theta

# Rows and columns. The one-variable parts get two columns only, since code that spells out
# theta[0] + theta[1] * x is right for them.
LINES = [(3, 2), (2, 2), (4, 2), (5, 2), (8, 2), (17, 2)]
PLANES = [(2, 3), (4, 4), (3, 5), (5, 2), (8, 3), (17, 6)]


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def submitted(columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The data on which the original course graded, with 2 columns or 4."""
    x = np.e + np.e**2 * np.linspace(0.1, 2, 20)
    y = x + np.sin(1) + np.cos(x)
    if columns == 2:
        return with_ones(x), y
    return with_ones(np.column_stack([x, x**0.5, x**0.25])), y + y**0.5


def short(rng: Generator, count: int) -> np.ndarray:
    """Different numbers with one decimal, none near 0."""
    sizes: np.ndarray = rng.choice(np.arange(3, 30), count, replace=False) / 10
    return np.where(rng.random(count) < 0.5, -sizes, sizes)


def draw(rng: Generator, m: int, n: int) -> Model:
    X = with_ones(np.column_stack([short(rng, m) for _ in range(n - 1)]))
    return X, short(rng, m), short(rng, n)


def descents(rng: Generator, shapes: list[tuple[int, int]]) -> Iterator[Case]:
    """The drawn steps are too small to diverge and too few to converge, so that each shows."""
    rates = rng.choice(np.arange(2, 10), len(shapes), replace=False) / 100
    for shape, alpha, num_iters in zip(shapes, rates, (2, 3, 1, 7, 4, 12), strict=True):
        yield Case(*draw(rng, *shape), alpha, num_iters)
    # Stopping early, at the minimum or when the cost rises, is sensible, but not what was asked.
    X, y = with_ones(np.array([-1.0, 0, 1, 2])), np.array([1.0, 0, 3, 2])
    yield Case(X, y, np.array([1.2, 0.6]), 0.1, 5, advice="fewer-steps")
    yield Case(X, y, np.array([0.5, 2.0]), 1.5, 5, advice="fewer-steps")


def warm_up_cases(rng: Generator) -> Iterator[Case]:
    yield Case()


def cost_cases(rng: Generator) -> Iterator[Case]:
    yield from (Case(*draw(rng, *shape)) for shape in LINES)
    yield Case(*draw(rng, 1, 2), advice="one-example")
    yield Case(*submitted(2), np.array([0.5, -0.5]))
    data = exercise.table("ex1data1.txt")
    X, y = with_ones(data[:, 0]), data[:, 1]
    yield Case(X, y, np.zeros(2), checkpoint="at theta = (0, 0)", digits=2)
    yield Case(X, y, np.array([-1.0, 2.0]), checkpoint="at theta = (-1, 2)", digits=2)


def descent_cases(rng: Generator) -> Iterator[Case]:
    yield from descents(rng, LINES)
    yield Case(*draw(rng, 1, 2), 0.1, 2, advice="one-example")
    yield Case(*submitted(2), np.array([0.5, -0.5]), 0.01, 10)


def normalize_cases(rng: Generator) -> Iterator[Case]:
    """No constant column, and so no single row: their deviation is 0."""
    for m, n in ((3, 2), (3, 3), (2, 4), (7, 1), (5, 3), (12, 5)):
        yield Case(np.column_stack([short(rng, m) * 10.0**j for j in range(n)]).round(1))
    yield Case(submitted(4)[0][:, 1:])
    yield Case(exercise.table("ex1data2.txt")[:, :2])


def cost_multi_cases(rng: Generator) -> Iterator[Case]:
    yield from (Case(*draw(rng, *shape)) for shape in PLANES)
    yield Case(*draw(rng, 1, 6), advice="one-example")
    yield Case(*submitted(4), np.array([0.1, 0.2, 0.3, 0.4]))


def descent_multi_cases(rng: Generator) -> Iterator[Case]:
    yield from descents(rng, PLANES)
    yield Case(*draw(rng, 1, 6), 0.02, 2, advice="one-example")
    yield Case(*submitted(4), np.array([-0.1, -0.2, -0.3, -0.4]), 0.01, 10)


def normal_cases(rng: Generator) -> Iterator[Case]:
    """Well-conditioned, so that every way of solving gives the same digits."""
    for m, n in ((3, 2), (3, 3), (5, 2), (6, 3), (9, 4), (20, 6)):
        X, y, _ = draw(rng, m, n)
        while np.linalg.cond(X) > 30:
            X, y, _ = draw(rng, m, n)
        yield Case(X, y)
    yield Case(*submitted(4))


warm_up = exercise.part("warm-up", "Warm-up Exercise", 10, ex1.warmUpExercise, warm_up_cases)
cost = exercise.part("cost", "Computing Cost (One Variable)", 40, ex1.computeCost, cost_cases)
descent = exercise.part(
    "descent", "Gradient Descent (One Variable)", 50, ex1.gradientDescent, descent_cases
)
normalize = exercise.part(
    "normalize", "Feature Normalization", 0, ex1.featureNormalize, normalize_cases
)
cost_multi = exercise.part(
    "cost-multi", "Computing Cost (Multiple Variables)", 0, ex1.computeCostMulti, cost_multi_cases
)
descent_multi = exercise.part(
    "descent-multi",
    "Gradient Descent (Multiple Variables)",
    0,
    ex1.gradientDescentMulti,
    descent_multi_cases,
)
# The course's own input has nearly dependent columns, on which right methods share fewer digits.
normal_eqn = exercise.part(
    "normal-eqn", "Normal Equations", 0, ex1.normalEqn, normal_cases, compare=Close(rtol=1e-4)
)


def as_in_octave(X: np.ndarray) -> tuple[np.ndarray, ...]:
    """Octave's std divides by m - 1, and NumPy's by m."""
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


normalize.also_right(as_in_octave)
