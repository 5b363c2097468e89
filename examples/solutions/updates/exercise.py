import numpy as np

from grader import Exercise

from . import updates

exercise = Exercise("Updates in Place")


def steps(rng):
    for shape in (2, 3, (2, 3), (3, 3), 5, (4, 2), 1):
        w, dw, velocity = (rng.normal(size=shape).round(2) for _ in range(3))
        rate, keep = rng.uniform(0.1, 0.9, size=2).round(2)
        config = {"learning_rate": rate, "momentum": keep}
        yield w, dw, config if shape == 3 else config | {"velocity": velocity}


def matrices(rng):
    for n in (1, 2, 3, 4, 6):
        yield (rng.uniform(0.1, 1, size=(n, n)).round(1) + 2 * n * np.eye(n),)


momentum = exercise.part(
    "momentum", "Momentum", 50, updates.momentum, steps, changes=["config"], may_change=["w"]
)
exercise.part("lu", "LU in Place", 50, updates.lu, matrices, changes=["A"])
