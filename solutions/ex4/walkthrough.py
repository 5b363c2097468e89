"""The course's script: check the gradient numerically, then train a network on three spirals."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import minimize

from grader import Walk

from .ex4 import computeNumericalGradient, sigmoid

INPUTS, HIDDEN, LABELS = 2, 25, 3
SPLIT = HIDDEN * (INPUTS + 1)  # where Theta2 starts
COLOURS, MARKERS = ("tab:blue", "tab:orange", "tab:green"), "os^"


def walkthrough(walk: Walk) -> None:
    f = walk.functions
    train, held_out = np.array_split(walk.table("ex4data1.txt", INPUTS + 1), 2)
    X, y = train[:, :-1], train[:, -1].astype(int)
    start = np.random.default_rng(0).uniform(-0.6, 0.6, SPLIT + LABELS * (HIDDEN + 1))

    def cost(lambda_: float, nn_params: np.ndarray) -> Any:
        return f.nnCostFunction(nn_params, INPUTS, HIDDEN, LABELS, X, y, lambda_)

    for lambda_ in (0.0, 3.0):
        with walk.step(f"Cost of an untrained network, lambda = {lambda_:g}"):
            walk.show("cost", cost(lambda_, start)[0], 6)

    with walk.step("Sigmoid gradient at -1, -0.5, 0, 0.5 and 1"):
        walk.show("slope", f.sigmoidGradient(np.linspace(-1, 1, 5)), 6)

    with walk.step("Check backpropagation against finite differences"):
        walk.say("They agree when the relative difference is below 1 part per billion.")
        panels = walk.figure("gradient-check", (13, 6)).subplots(2)
        for axes, lambda_ in zip(panels, (0.0, 3.0), strict=True):
            grad = cost(lambda_, start)[1]
            estimate = computeNumericalGradient(partial(cost, lambda_), start)
            difference = np.linalg.norm(estimate - grad) / np.linalg.norm(estimate + grad)
            walk.show(f"lambda = {lambda_:g}", 1e9 * difference, 1, " ppb", tolerance=0.5)
            compare(axes, grad, estimate, f"lambda = {lambda_:g}: each dot should sit in its ring")

    with walk.step("Train from equal weights, and from random ones"):
        walk.say("One label in ten is wrong, so about 90% is the best possible on new points.")
        runs = (
            ("Equal start", np.full_like(start, 0.5), 0.1, "units stay equal"),
            ("lambda = 0.001", start, 0.001, "overfits"),
            ("lambda = 0.1", start, 0.1, "fits well"),
            ("lambda = 3", start, 3.0, "underfits"),
        )
        figure = walk.figure("regions", (15, 4.7))
        for axes, (name, first, lambda_, remark) in zip(figure.subplots(1, 4), runs, strict=True):
            fit = minimize(
                partial(cost, lambda_), first, method="L-BFGS-B", jac=True, options={"maxiter": 500}
            )
            # These are not compared with the reference's: the cost has many minima, and rounding
            # decides which one a fit finds.
            on_train, on_new = accuracy(fit.x, train), accuracy(fit.x, held_out)
            scores = f"{on_train:.0%} in training, {on_new:.0%} on new points"
            walk.say(f"Accuracy, {name.lower()}: {scores}")
            regions(axes, fit.x, X, y, f"{name}: {remark}\n{scores}")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=LABELS)

    with walk.step("Random starting weights for a layer of 400 inputs and 25 units"):
        W = f.randInitializeWeights(400, 25, 0.12)
        walk.show("shape", W.shape, 0)
        walk.show("smallest and largest", [W.min(), W.max()], 2)


def predict(nn_params: np.ndarray, X: np.ndarray) -> np.ndarray:
    for Theta in nn_params[:SPLIT].reshape(HIDDEN, -1), nn_params[SPLIT:].reshape(LABELS, -1):
        X = sigmoid(Theta[:, 0] + X @ Theta[:, 1:].T)
    return np.asarray(X.argmax(axis=1))


def accuracy(nn_params: np.ndarray, rows: np.ndarray) -> float:
    return float(np.mean(predict(nn_params, rows[:, :-1]) == rows[:, -1]))


def compare(axes: Axes, grad: np.ndarray, estimate: np.ndarray, title: str) -> None:
    axes.axvspan(-1, SPLIT - 0.5, color="0.92", label="Theta1 (the rest is Theta2)")
    axes.plot(estimate, "o", markerfacecolor="none", markersize=7, label="Finite differences")
    axes.plot(grad, "k.", markersize=4, label="Backpropagation")
    axes.set(xlabel="Position in nn_params", ylabel="Gradient", title=title, xlim=(-1, len(grad)))
    axes.legend(loc="upper left", fontsize="small", ncols=3)


def regions(axes: Axes, nn_params: np.ndarray, X: np.ndarray, y: np.ndarray, title: str) -> None:
    x1, x2 = np.meshgrid(*np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, 200).T)
    labels = predict(nn_params, np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    for k, (colour, marker) in enumerate(zip(COLOURS, MARKERS, strict=True)):
        axes.contourf(x1, x2, labels == k, levels=[0.5, 1.5], colors=[colour], alpha=0.2)
        axes.plot(*X[y == k].T, marker, color=colour, markersize=4, label=f"Label {k}")
    axes.set(xlabel="x1", ylabel="x2", title=title)
