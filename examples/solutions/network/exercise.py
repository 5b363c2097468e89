import numpy as np

from grader import Close, Exercise

from . import network

exercise = Exercise("Dicts of Parameters", sizes={"m": lambda X: X.shape[1]})


def batches(rng):
    for k, n, m in ((2, 3, 4), (3, 2, 1), (3, 3, 3), (4, 2, 5), (2, 5, 6), (5, 4, 7), (3, 1, 8)):
        W, b, X = (rng.normal(size=shape).round(1) for shape in ((k, n), (k, 1), (n, m)))
        yield {"W": W, "b": b}, X, np.eye(k)[:, rng.integers(k, size=m)]


exact = Close(exact_shape=True)
exercise.part("gradients", "Gradients", 100, network.gradients, batches, compare=exact)
