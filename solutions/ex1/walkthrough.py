"""The course's two scripts: a line for the profit of food trucks, and a plane for house prices."""

import numpy as np

from grader import Walk

STEPS = 1500


def walkthrough(walk: Walk) -> None:
    profits, prices = walk.table("ex1data1.txt", 2), walk.table("ex1data2.txt", 3)
    trucks(walk, profits)
    houses(walk, prices)


def trucks(walk: Walk, data: np.ndarray) -> None:
    f = walk.functions
    X, y = with_ones(data[:, 0]), data[:, 1]

    with walk.step("Warm up"):
        walk.show("first row", f.warmUpExercise()[0], 0)

    with walk.step("The cost of two lines through the food truck data"):
        walk.show("theta = (0, 0)", f.computeCost(X, y, np.zeros(2)), 2)
        walk.show("theta = (-1, 2)", f.computeCost(X, y, np.array([-1.0, 2.0])), 2)

    with walk.step(f"Take {STEPS} steps of gradient descent, with alpha = 0.01"):
        theta, J_history = f.gradientDescent(X, y, np.zeros(2), 0.01, STEPS)
        walk.show("theta", theta, 4)
        walk.show("cost", J_history[-1], 2)
        axes = walk.figure("line").subplots()
        axes.plot(*data.T, "rx", label="A city")
        ends = np.array([data[:, 0].min(), data[:, 0].max()])
        axes.plot(ends, with_ones(ends) @ theta, label="Your line")
        axes.set(xlabel="Population, in 10,000s", ylabel="Profit, in $10,000s")
        axes.set_title("The line that gradient descent finds")
        axes.legend()

    with walk.step("Predict the profit, in dollars"):
        for people in (35_000, 70_000):
            walk.show(f"{people:,} people", theta @ [10_000, people], 0)

    with walk.step("The way down"):
        walk.say("The cost falls quickly in the first few steps, and very slowly after that.")
        path = [np.zeros(2)]
        for count in [1] * 5 + [95] + [100] * 14:
            path.append(f.gradientDescent(X, y, path[-1], 0.01, count)[0])
        across, up = np.linspace(-6, 2, 41), np.linspace(-0.25, 2, 41)
        J = [[f.computeCost(X, y, np.array([a, b])) for a in across] for b in up]
        axes = walk.figure("valley", (7, 5)).subplots()
        levels = np.min(J) * np.array([1.05, 1.2, 1.5, 2, 3, 5, 8, 12])
        axes.clabel(axes.contour(across, up, J, levels=levels, colors="grey"), fmt="%.1f")
        axes.plot(*np.transpose(path[:6]), "o-", markersize=4, label="The first 5 steps")
        axes.plot(*np.transpose(path[6:]), "s", markersize=4, label="Every 100th step")
        axes.plot(*np.linalg.lstsq(X, y)[0], "k*", markersize=10, label="The lowest cost")
        axes.set(xlabel="theta[0], the intercept", ylabel="theta[1], the slope")
        axes.set_title("Contours of the cost, and the path from (0, 0)")
        axes.legend(loc="lower left", framealpha=1)


def houses(walk: Walk, data: np.ndarray) -> None:
    f = walk.functions
    features, y, house = data[:, :2], data[:, 2], np.array([1650.0, 3.0])

    with walk.step("Optional: normalize the area and bedrooms of the houses"):
        X_norm, mu, sigma = f.featureNormalize(features)
        X = with_ones(X_norm)
        walk.show("mu", mu, 2)
        # Dividing by m - 1 is right too, and makes this smaller by a share of about 1 / (2m).
        walk.show("spread after", X_norm.std(axis=0), 2, tolerance=1 / len(y))

    with walk.step("Optional: compare learning rates"):
        start = f.computeCostMulti(X, y, np.zeros(3))
        axes = walk.figure("learning-rates").subplots()
        for alpha in (0.01, 0.03, 0.1, 0.3, 1.4):
            costs = f.gradientDescentMulti(X, y, np.zeros(3), alpha, 50)[1]
            axes.plot(np.hstack([start, costs]) / 1e9, label=f"alpha = {alpha}")
        axes.set(xlabel="Steps taken", ylabel="Cost, in billions", ylim=(0, 1.2 * start / 1e9))
        axes.set_title("A larger alpha is faster, until it overshoots")
        axes.legend(loc="upper right")

    with walk.step("Optional: price 1650 square feet and 3 bedrooms by gradient descent"):
        theta = f.gradientDescentMulti(X, y, np.zeros(3), 0.3, 400)[0]
        walk.show("dollars", theta[0] + theta[1:] @ ((house - mu) / sigma), 0)

    with walk.step("Optional: the same by the normal equations"):
        theta = f.normalEqn(with_ones(features), y)
        walk.show("dollars", theta[0] + theta[1:] @ house, 0)


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])
