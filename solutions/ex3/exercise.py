"""The parts of ex3, and their cases."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from grader import Case, Close, Exact, Exercise

from . import ex3
from .ex3 import _with_ones as with_ones
from .ex3 import sigmoid

exercise = Exercise(
    "One-vs-All and a Neural Network",
    sizes={"m": lambda X: len(X), "n": lambda X: np.shape(X)[1]},
    supplied=[sigmoid],
    supplied_as="utils",
    time_limit=5,  # hand-written gradient descent needs thousands of steps for each class
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.indices(ex3.oneVsAll, "y")
exercise.indices(ex3.predictOneVsAll, "result")
exercise.indices(ex3.predict, "result")

# A guard against log(0) of up to 1e-6 is right, whether it is added or used to clip.
GUARDS = (1e-6, float(np.finfo(np.float32).eps), 1e-7, 1e-8, 1e-9, 1e-10, 1e-11)

# What the original course graded parts 2 to 4 on: four clusters, and weights that are waves.
POINTS = np.column_stack(
    [
        [-1.0, -1, -2, -2, 1, 1, 2, 2, -1, -1, -2, -2, 1, 1, -2, -2],
        [-1.0, -2, -1, -2, 1, 2, 1, 2, 1, 2, 1, 2, -1, -2, -1, -2],
    ]
)
WAVES1 = np.sin(np.arange(1, 25, 2).reshape(3, 4).T)
WAVES2 = np.cos(np.arange(1, 41, 2).reshape(5, 4).T)


def short(rng: Generator, *shape: int) -> np.ndarray:
    """Numbers with one decimal, none near 0."""
    return np.asarray(rng.choice([-1, 1], shape) * rng.integers(2, 15, shape) / 10)


def cost_cases(rng: Generator) -> Iterator[Case]:
    """Drawn cases keep |z| below 8, where the textbook formulas are accurate."""
    shapes = [(3, 2), (4, 4), (2, 5), (int(rng.integers(5, 9)), 3), (int(rng.integers(9, 30)), 5)]
    labels = [rng.permutation(np.arange(m) % 2) for m, _ in shapes]
    labels += [np.full(1, 1), np.full(5, 1), np.full(6, 0)]  # one row, and one class
    columns = [n for _, n in shapes] + [5, 4, 3]
    strengths = [*(rng.choice(np.arange(15, 95), 4, replace=False) / 10), 0.0, 3, 0.5, 10.0]
    for y, n, lambda_ in zip(labels, columns, strengths, strict=True):
        theta = rng.choice([-1, 1], n) * rng.choice(np.arange(3, 12), n, replace=False) / 10
        X = with_ones(short(rng, len(y), n - 1))
        yield Case(theta, X, y.astype(float), lambda_, advice="one-example" if len(y) == 1 else "")
    # A very wrong prediction, at z = -15, on which a guard against log(0) shows.
    X = np.array([[1.0, 2, -1, 3, 1], [1, -1, 1, 2, -1], [1, 0.5, 2, -1, -1]])
    yield Case(np.array([-3.0, -4, 2, -1, 1]), X, np.array([1.0, 0, 1]), 0.1)

    i = np.arange(1, 21)  # the original course's input, and then its checkpoint
    X = with_ones(np.column_stack([np.e * np.sin(i), np.sqrt(np.e) * np.cos(i)]))
    yield Case(np.array([0.25, 0.5, -0.5]), X, (np.sin(1 + X[:, 1]) > 0).astype(float), 0.1)
    X, y = with_ones(np.arange(1, 16).reshape(3, 5).T / 10), np.array([1, 0, 1, 0, 1])
    yield Case(np.array([-2.0, -1, 1, 2]), X, y, 3, checkpoint="on the test case", digits=6)


def training_cases(rng: Generator) -> Iterator[Case]:
    """Each has one sharp minimum, which any good optimizer reaches within 50 iterations.

    That takes every class to be present, and either a penalty or classes that overlap.
    """
    for m, n, num_labels in ((4, 1, 3), (4, 4, 2), (7, 2, 3), (11, 3, 5)):
        y = rng.permutation(np.arange(m) % num_labels)
        X = short(rng, m, n) + short(rng, num_labels, n)[y]
        yield Case(X.round(1), y, num_labels, rng.integers(5, 30) / 10)
    overlap = np.repeat([-1.0, 1.0], 2)  # both classes at both ends
    X = np.hstack([overlap, short(rng, 5)])[:, None]
    yield Case(X, np.arange(9) % 2, 2, 0.0)
    yield Case(POINTS, np.arange(16) // 4, 4, 0.1)


def clear(scores: np.ndarray) -> bool:
    """Whether no two classes come near a tie on any example."""
    return bool(np.diff(np.sort(scores)).min() > 1e-4)


def spread(rng: Generator, inputs: np.ndarray, units: int, digits: int) -> np.ndarray:
    """A layer whose biases centre it on its inputs, so that no unit wins on every example."""
    weights = rng.uniform(-3, 3, (units, inputs.shape[1]))
    bias = rng.uniform(-0.5, 0.5, units) - weights @ inputs.mean(axis=0)
    return np.column_stack([bias, weights]).round(digits)


def classifiers(rng: Generator, m: int, n: int, num_labels: int) -> Case:
    digits = 1 if m < 10 else 4  # short enough to work by hand, or too long to tie by chance
    while True:
        X = rng.uniform(-0.5, 1.5, (m, n)).round(digits)
        all_theta = spread(rng, X, num_labels, digits)
        if clear(with_ones(X) @ all_theta.T):
            return Case(all_theta, X)


def network(rng: Generator, m: int, n: int, hidden: int, num_labels: int) -> Case:
    digits = 1 if m < 10 else 4
    while True:
        X = rng.uniform(-0.5, 1.5, (m, n)).round(digits)
        Theta1 = spread(rng, X, hidden, digits)
        activations = sigmoid(with_ones(X) @ Theta1.T)
        Theta2 = spread(rng, activations, num_labels, digits)
        if clear(with_ones(activations) @ Theta2.T):
            return Case(Theta1, Theta2, X)


def classifier_cases(rng: Generator) -> Iterator[Case]:
    for sizes in ((4, 1, 3), (3, 2, 3), (1, 4, 3), (5, 3, 2), (12, 3, 11)):
        yield classifiers(rng, *sizes)
    # A label can be right by luck, so one case that tells all the known mistakes apart is fixed.
    yield classifiers(np.random.default_rng(0), 30, 2, 4)
    yield Case(WAVES1, POINTS)


def network_cases(rng: Generator) -> Iterator[Case]:
    for sizes in ((4, 1, 3, 2), (3, 2, 3, 4), (1, 5, 2, 3), (4, 4, 4, 4), (12, 3, 6, 11)):
        yield network(rng, *sizes)
    yield network(np.random.default_rng(0), 30, 2, 5, 4)  # fixed, for the same reason
    yield Case(WAVES1, WAVES2, POINTS)


cost = exercise.part("cost", "Regularized Logistic Regression", 30, ex3.lrCostFunction, cost_cases)
train = exercise.part(
    "train",
    "One-vs-All Classifier Training",
    20,
    ex3.oneVsAll,
    training_cases,
    compare=Close(rtol=0.01, atol=0.01),
)
classify = exercise.part(
    "classify",
    "One-vs-All Classifier Prediction",
    20,
    ex3.predictOneVsAll,
    classifier_cases,
    compare=Exact(),
)
feed_forward = exercise.part(
    "network", "Neural Network Prediction", 30, ex3.predict, network_cases, compare=Exact()
)


def with_guard(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float, eps: float, clip: bool
) -> tuple[float, np.ndarray]:
    """lrCostFunction, with `eps` added inside each logarithm, or with h clipped by it."""
    J, grad = ex3.lrCostFunction(theta, X, y, lambda_)
    chance = sigmoid(np.where(y == 1, 1, -1) * (X @ theta))  # of the right label
    guarded = chance.clip(eps, 1 - eps) if clip else chance + eps
    return J - np.mean(np.log(guarded / chance)), grad


for guard in GUARDS:
    for clipped in (False, True):
        cost.also_right(partial(with_guard, eps=guard, clip=clipped))
