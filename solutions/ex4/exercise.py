"""The parts of ex4, and their cases.

Four parts judge nnCostFunction. Each looks at one returned value, and the two unregularized ones
see only lambda = 0, so every stage of the work earns its points before the next is begun.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from grader import Case, Exercise, SameDistribution

from . import ex4

exercise = Exercise(
    "Neural Network Learning",
    sizes={"m": lambda X: len(X)},
    supplied=[ex4.sigmoid, ex4.computeNumericalGradient],
    supplied_as="utils",
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.indices(ex4.nnCostFunction, "y")
exercise.scale(ex4.randInitializeWeights, "epsilon_init")
LAYERS = [("hidden_layer_size", "input_layer_size + 1"), ("num_labels", "hidden_layer_size + 1")]
exercise.unrolled(ex4.nnCostFunction, "nn_params", "grad", shapes=LAYERS)

Network = tuple[np.ndarray, int, int, int, np.ndarray, np.ndarray]  # all arguments but lambda_

# A guard against log(0) of up to 1e-6 is right, whether it is added or used to clip.
GUARDS = (1e-6, float(np.finfo(np.float32).eps), 1e-7, 1e-8, 1e-9, 1e-10, 1e-11)


def submitted() -> Network:
    """The one input on which the original course graded."""
    Theta1 = np.sin(np.arange(1, 25, 2)).reshape(3, 4).T
    Theta2 = np.cos(np.arange(1, 41, 2)).reshape(5, 4).T
    X = np.sin(np.arange(1, 33)).reshape(2, 16).T / 5
    return np.append(Theta1, Theta2), 2, 4, 4, X, np.arange(1, 17) % 4


def draw(rng: Generator, m: int, inputs: int, hidden: int, labels: int) -> Network:
    """Short numbers, none near 0, and small enough for the textbook formulas to be accurate."""
    count = hidden * (inputs + 1) + labels * (hidden + 1)
    nn_params = rng.choice([-1, 1], count) * rng.integers(2, 13, count) / 10
    values = np.r_[-15:-1, 2:16] / 10
    X = np.column_stack([rng.choice(values, m, replace=False) for _ in range(inputs)])
    return nn_params, inputs, hidden, labels, X, rng.permutation(np.arange(m) % labels)


def networks(rng: Generator) -> Iterator[Network]:
    """As in the course, there are always at least three labels, and each of them occurs."""
    yield draw(rng, 3, 1, 2, 3)
    yield draw(rng, 4, 3, 3, 4)  # square, so that a transpose in the wrong place raises no error
    yield draw(rng, 5, 4, 1, 3)
    yield draw(rng, 7, 2, 5, 4)
    yield draw(rng, int(rng.integers(8, 11)), 5, 2, 6)
    yield draw(rng, int(rng.integers(13, 20)), 3, 4, 11)
    yield draw(rng, 6, 2, 3, 3)
    # A very wrong prediction, at z = -15, on which a guard against log(0) shows.
    Theta1 = [[1.0, -1, 2], [-1, 0.5, 1], [0.5, 1, -0.5]]
    Theta2 = [[-15.0, 1, -1, 0.5], [-1, 0.5, 1, -2], [1, -2, -1, 0.5]]
    X = np.array([[0.5, -1], [1, 0.5], [-1, 1], [-0.5, -1.5]])
    yield np.append(Theta1, Theta2), 2, 3, 3, X, np.array([0, 2, 1, 2])


def plain_cases(rng: Generator) -> Iterator[Case]:
    for network in networks(rng):
        yield Case(*network, 0.0)
    yield Case(*submitted(), 0.0, checkpoint="on the test network", digits=4)
    *network_and_X, y = draw(rng, 6, 2, 4, 3)
    yield Case(*network_and_X, y % 2, 0.0, advice="labels-counted")  # label 2 does not occur


def regularized_cases(rng: Generator) -> Iterator[Case]:
    strengths = [*(rng.choice(np.arange(15, 95), 5, replace=False) / 10), 3, 0.0, 0.1]
    for network, lambda_ in zip(networks(rng), strengths, strict=True):
        yield Case(*network, lambda_)
    yield Case(*submitted(), 1.5, checkpoint="on the test network, lambda 1.5", digits=4)


def slope_cases(rng: Generator) -> Iterator[Case]:
    """Arrays only: the port's starting code reads z.shape, which a plain number lacks."""
    yield Case(rng.uniform([-3, 0.5], [-0.5, 3]).round(1))
    yield Case(rng.uniform(-6, 6, (2, 3)).round(1))
    yield Case(rng.uniform(-6, 6, (3, 3)).round(1))
    yield Case(np.array([-30, -12, -1, 0, 2, 12, 30]))
    yield Case(3 * np.sin(np.arange(1, 31)).reshape(10, 3).T)
    yield Case(np.array([-1, -0.5, 0, 0.5, 1]), checkpoint="at -1, -0.5, 0, 0.5 and 1")


def layer_cases(rng: Generator) -> Iterator[Case]:
    """Thousands of weights each. The thin layers show up a row or a column that is repeated."""
    yield Case(rng.integers(100, 110), 25, rng.integers(3, 9) / 10)
    yield Case(2, rng.integers(1000, 1100), 0.05)
    yield Case(rng.integers(1500, 1600), 2, 2.0)


cost = exercise.part(
    "cost", "Feedforward and Cost Function", 30, ex4.nnCostFunction, plain_cases, output="J"
)
reg_cost = exercise.part(
    "reg-cost", "Regularized Cost Function", 15, ex4.nnCostFunction, regularized_cases, output="J"
)
slope = exercise.part("sigmoid-gradient", "Sigmoid Gradient", 5, ex4.sigmoidGradient, slope_cases)
initialize = exercise.part(
    "initialize",
    "Random Initialization",
    0,
    ex4.randInitializeWeights,
    layer_cases,
    compare=SameDistribution(),
)
gradient = exercise.part(
    "gradient",
    "Neural Network Gradient (Backpropagation)",
    40,
    ex4.nnCostFunction,
    plain_cases,
    output="grad",
)
reg_gradient = exercise.part(
    "reg-gradient", "Regularized Gradient", 10, ex4.nnCostFunction, regularized_cases, output="grad"
)


def guarded_cost(
    nn_params: np.ndarray,
    hidden_layer_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    eps: float,
    clip: bool,
    lambda_: float = 0,
) -> float:
    """The cost, with `eps` added inside each logarithm, or with h clipped by it."""
    first, second = np.split(nn_params, [hidden_layer_size * (X.shape[1] + 1)])
    h, penalty = X, 0.0
    for Theta in (first.reshape(hidden_layer_size, -1), second.reshape(num_labels, -1)):
        h = ex4.sigmoid(Theta[:, 0] + h @ Theta[:, 1:].T)
        penalty += lambda_ / 2 * np.sum(Theta[:, 1:] ** 2)
    chance = np.where(np.eye(num_labels)[y], h, 1 - h)  # that each output is right
    guarded = chance.clip(eps, 1 - eps) if clip else chance + eps
    return float(np.sum(-np.log(guarded)) + penalty) / len(y)


for guard in GUARDS:
    for clipped in (False, True):
        cost.also_right(partial(guarded_cost, eps=guard, clip=clipped))
        reg_cost.also_right(partial(guarded_cost, eps=guard, clip=clipped))
