"""The course's two scripts: a straight boundary for admissions, and a curved one for microchips."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import minimize

from grader import Walk

from .ex2 import mapFeature

EXAMS = ("Exam 1 score", "Exam 2 score"), ("Not admitted", "Admitted")
CHIPS = ("Microchip test 1", "Microchip test 2"), ("Rejected", "Accepted")
# With no penalty at all the cost has no minimum, and rounding would decide where a fit stops.
LAMBDAS = (0.0001, 1, 10, 100)
Names = tuple[tuple[str, str], tuple[str, str]]


def walkthrough(walk: Walk) -> None:
    exams, chips = walk.table("ex2data1.txt", 3), walk.table("ex2data2.txt", 3)
    admissions(walk, exams)
    microchips(walk, chips)


def admissions(walk: Walk, data: np.ndarray) -> None:
    f = walk.functions
    X, y = np.column_stack([np.ones(len(data)), data[:, :2]]), data[:, 2]

    with walk.step("Plot the admissions data"):
        axes = walk.figure("admissions").subplots()
        drawing = f.plotData(data[:, :2], y)
        walk.draw(axes, drawing, lambda point: EXAMS[1][int(y[nearest(data, point)])])
        label(axes, EXAMS, "Your plotData")

    for name, theta, digits in (("0", [0, 0, 0], 4), ("(-24, 0.2, 0.2)", [-24, 0.2, 0.2], 3)):
        with walk.step(f"Cost and gradient at theta = {name}"):
            J, grad = f.costFunction(np.array(theta, float), X, y)
            walk.show("cost", J)
            walk.show("gradient", grad, digits)

    with walk.step("Minimize the cost with SciPy"):
        rough = fit(f.costFunction, X, y)
        best = minimize(f.costFunction, rough.x, (X, y), "BFGS", jac=True, tol=1e-9)
        walk.show("cost", best.fun)
        walk.show("theta", best.x, tolerance=0.01)
        axes = walk.figure("straight-boundary").subplots()
        scatter(axes, data, EXAMS)
        x1, x2 = grid(data)
        boundary(axes, x1, x2, best.x[0] + best.x[1] * x1 + best.x[2] * x2)
        label(axes, EXAMS, "The boundary is where z = 0")

    with walk.step("Chance of admission with scores 45 and 85"):
        walk.show("probability", f.sigmoid(best.x @ [1, 45, 85]))

    with walk.step("Training accuracy"):
        walk.show("accuracy", 100 * np.mean(f.predict(best.x, X) == y), 1, "%")


def microchips(walk: Walk, data: np.ndarray) -> None:
    f = walk.functions
    X, y = mapFeature(data[:, 0], data[:, 1]), data[:, 2]
    x1, x2 = grid(data)

    with walk.step("Map the two microchip tests to polynomial features"):
        walk.say("No line separates these classes, so each row gets every power up to degree 6.")
        walk.show("columns", X.shape[1], 0)

    lambda_: float
    for value, lambda_, digits in ((0, 1, 3), (1, 10, 2)):
        with walk.step(f"Regularized cost and gradient at theta = {value}, lambda = {lambda_}"):
            J, grad = f.costFunctionReg(np.full(X.shape[1], float(value)), X, y, lambda_)
            walk.show("cost", J, digits)
            walk.show("gradient", grad[:5], 4)

    with walk.step("Fit with lambda = 0.0001, 1, 10 and 100"):
        thetas = {lambda_: fit(f.costFunctionReg, X, y, lambda_).x for lambda_ in LAMBDAS}
        panels = walk.figure("curved-boundaries", (14, 4.3)).subplots(1, 4)
        remarks = ("overfits", "fits well", "starts to underfit", "underfits")
        for axes, (lambda_, theta), remark in zip(panels, thetas.items(), remarks, strict=True):
            scatter(axes, data, CHIPS)
            boundary(axes, x1, x2, mapFeature(x1, x2) @ theta)
            label(axes, CHIPS, f"lambda = {lambda_} {remark}")

    with walk.step("Training accuracy for each lambda"):
        for lambda_, theta in thetas.items():
            accuracy = 100 * np.mean(f.predict(theta, X) == y)
            walk.show(f"lambda = {lambda_}", accuracy, 1, "%")

    with walk.step("The surface behind the curved boundary"):
        walk.say("z is a surface over the two tests. The boundary is where its height is 0.")
        z = mapFeature(x1, x2) @ thetas[1]
        hill: Any = walk.figure("surface", (7.5, 6)).add_subplot(
            projection="3d", computed_zorder=False
        )
        hill.plot_surface(x1, x2, z.clip(-4), cmap="coolwarm_r", vmin=-4, vmax=4, alpha=0.85)
        boundary(hill, x1, x2, z.clip(-4))
        hill.set_zlabel("z (cut off at -4)")
        label(hill, CHIPS, "z = mapFeature(x1, x2) @ theta, for lambda = 1", gap=0)


def fit(cost: Any, X: np.ndarray, *rest: Any) -> Any:
    """The course's fminunc. TNC steps back when the textbook cost overflows."""
    options = {"maxfun": 1000}
    return minimize(cost, np.zeros(X.shape[1]), (X, *rest), "TNC", jac=True, options=options)


def nearest(data: np.ndarray, point: np.ndarray) -> int:
    return int(np.argmin(np.linalg.norm(data[:, :2] - point, axis=1)))


def grid(data: np.ndarray) -> tuple[np.ndarray, ...]:
    low, high = data[:, :2].min(axis=0), data[:, :2].max(axis=0)
    margin = (high - low) / 10
    return tuple(np.meshgrid(*np.linspace(low - margin, high + margin, 150).T))


def scatter(axes: Axes, data: np.ndarray, names: Names) -> None:
    for y, style in ((1, "k+"), (0, "ko")):
        axes.plot(*data[data[:, 2] == y, :2].T, style, markerfacecolor="gold", label=names[1][y])


def boundary(axes: Axes, x1: np.ndarray, x2: np.ndarray, z: np.ndarray) -> None:
    axes.contour(x1, x2, z, levels=[0], colors="green", linewidths=2)
    axes.plot([], [], "green", linewidth=2, label="Boundary, z = 0")


def label(axes: Axes, names: Names, title: str, gap: float = 0.15) -> None:
    axes.set(xlabel=names[0][0], ylabel=names[0][1], title=title)
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -gap),
        ncols=3,
        fontsize="small",
        columnspacing=0.8,
        handletextpad=0.3,
    )
