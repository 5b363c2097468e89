import numpy as np

from grader import Between, Case, Exact, Exercise, Figure

from . import stats

exercise = Exercise("Small Statistics", sizes={"m": lambda x: len(x)})
LENGTHS = (2, 4, 6, 8, 10, 12)


def vector(rng, m):
    return rng.permutation(np.arange(1, 40))[:m] / 10


def fits(rng):
    for m in LENGTHS:
        yield vector(rng, m), vector(rng, m), round(rng.uniform(1.1, 3), 1)
    yield Case(np.ones(2), np.zeros(2), 0.5, checkpoint="at x = (1, 1)", digits=2)


def vectors(rng):
    for m in LENGTHS:
        yield (vector(rng, m),)


def with_large(rng):
    yield from vectors(rng)
    yield Case(np.array([1000.0]), advice="overflow")


def labels(rng):
    for m in LENGTHS:
        yield (rng.integers(0, 3, m),)


def baskets(rng):
    for _ in LENGTHS:
        yield dict(enumerate(vector(rng, 3).tolist())), (0, int(rng.integers(1, 3)))


def points(rng):
    for m in (3, 5):
        yield vector(rng, m), vector(rng, m)


def middle_two(x, m):
    return np.sort(x)[m // 2 - 1], np.sort(x)[m // 2]


cost = exercise.part("cost", "Cost", 20, stats.ridge, fits, output="J")
cost.term("error", lambda x, y: np.sum((x - y) ** 2))
penalty = cost.term("penalty", lambda x, weight: weight * np.sum(x**2))
exercise.part("gradient", "Gradient", 20, stats.ridge, fits, output="grad")
exercise.part("middle", "Middle", 10, stats.middle, vectors, compare=Between(middle_two))
exercise.part("softplus", "Softplus", 10, stats.softplus, with_large)
exercise.part("tally", "Tally", 10, stats.tally, labels, compare=Exact())
exercise.part("lookup", "Lookup", 10, stats.lookup, baskets)
exercise.part("limits", "Limits", 10, stats.limits, vectors)
exercise.part("draw", "Drawing", 10, stats.draw, points, compare=Figure())
