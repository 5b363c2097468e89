"""The course's script: curves that show high bias and high variance, then a choice of lambda."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from grader import Walk

from .ex5 import featureNormalize, trainLinearReg

DEGREE = 8
Features = Callable[[np.ndarray], np.ndarray]  # from rows of a table to X


def walkthrough(walk: Walk) -> None:
    f = walk.functions
    train, val, test = (walk.table(f"ex5{name}.txt", 2) for name in ("train", "val", "test"))
    y, yval = train[:, 1], val[:, 1]

    def line(rows: np.ndarray) -> np.ndarray:
        return with_ones(rows[:, :1])

    def curve(rows: np.ndarray) -> np.ndarray:
        _, mu, sigma = featureNormalize(f.polyFeatures(train[:, :1], DEGREE))
        return with_ones((f.polyFeatures(rows[:, :1], DEGREE) - mu) / sigma)

    def fit(features: Features, lambda_: float) -> np.ndarray:
        return trainLinearReg(f.linearRegCostFunction, features(train), y, lambda_)

    def study(name: str, title: str, features: Features, lambda_: float, slack: float = 0) -> None:
        """Draw a model and its learning curve. `slack` is for an optimizer that stops early."""
        errors = f.learningCurve(features(train), y, features(val), yval, lambda_)
        walk.show("training error", errors[0][-1], 2, tolerance=slack)
        if not slack:
            walk.show("validation error", errors[1][-1], 2)
        figure = walk.figure(name, (10, 4.2))
        figure.suptitle(title)
        left, right = figure.subplots(1, 2)
        draw_fit(left, train, val, lambda rows: features(rows) @ fit(features, lambda_))
        draw_errors(right, np.arange(1, len(y) + 1), *errors)
        right.set(xlabel="Number of training examples", title="Learning curve", ylim=(-0.2, 5e4))

    with walk.step("Cost and gradient at theta = (1, 1), lambda = 1"):
        J, grad = f.linearRegCostFunction(line(train), y, np.ones(2), 1.0)
        walk.show("cost", J)
        walk.show("gradient", grad)

    with walk.step("High bias: a straight line"):
        walk.say("The two errors meet, and both are high. More examples would not help.")
        study("high-bias", "High bias: a straight line", line, 0.0)

    with walk.step(f"Powers 1 to {DEGREE} of the first example, normalized"):
        walk.show("features", curve(train)[0, 1:], 2)

    with walk.step(f"High variance: degree {DEGREE}, lambda = 0"):
        walk.say("The training error is near 0, far below the validation error.")
        study("high-variance", f"High variance: degree {DEGREE}, lambda = 0", curve, 0.0, slack=1)

    with walk.step("Choose lambda on the validation set"):
        lambdas, *errors = f.validationCurve(curve(train), y, curve(val), yval)
        best = float(lambdas[np.argmin(errors[1])])
        walk.show("best lambda", best)
        axes = walk.figure("validation-curve").subplots()
        axes.axvline(best, color="gray", linestyle=":", label=f"Best: lambda = {best:g}")
        draw_errors(axes, lambdas, *errors)
        axes.set_xscale("symlog", linthresh=0.001, linscale=0.5)
        axes.set_xticks(lambdas, [f"{value:g}" for value in lambdas])
        axes.set(xlabel="lambda", title="From overfitting on the left to underfitting on the right")
        axes.set(xlim=(-0.0005, 15), ylim=(0, 1e3))

    with walk.step(f"A good fit: degree {DEGREE}, with that lambda"):
        walk.say("Both errors are low. The test set played no part in any choice.")
        study("good-fit", f"A good fit: degree {DEGREE}, lambda = {best:g}", curve, best)
        J, _ = f.linearRegCostFunction(curve(test), test[:, 1], fit(curve, best), 0.0)
        walk.show("test error", J, 2)


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def draw_fit(axes: Axes, train: np.ndarray, val: np.ndarray, model: Features) -> None:
    points = np.vstack([train, val])
    low, high = points.min(axis=0), points.max(axis=0)
    low, high = low - (high - low) / [15, 3], high + (high - low) / [15, 3]
    x = np.linspace(low[0], high[0], 300)[:, None]
    axes.plot(*train.T, "o", label="Training")
    axes.plot(*val.T, "x", label="Validation")
    axes.plot(x, model(x), "k", label="Model")
    axes.set(xlabel="Change in water level", ylabel="Outflow", ylim=(low[1], high[1]))
    axes.set_title(f"Trained on all {len(train)} examples")
    axes.legend(loc="upper center")


def draw_errors(axes: Axes, across: Any, error_train: Any, error_val: Any) -> None:
    axes.plot(across, error_train, "o-", label="Training")
    axes.plot(across, error_val, "x-", label="Validation")
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set_ylabel("Error (logarithmic above 1)")
    axes.legend()
