"""What C and sigma do to an SVM's boundary, and a spam filter."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from grader import Walk

from .ex6 import getVocabList, linearKernel, solveDual, svmPredict, svmTrain

Score = Callable[[np.ndarray], np.ndarray]  # of each row; positive for label 1

EMAILS = {
    "advert": "WINNER! Click https://example.com/prize to earn $500 cash, guaranteed.",
    "memo": "Thanks for reviewing the draft. Can we meet about the project tomorrow?",
}


def walkthrough(walk: Walk) -> None:
    outlier, train = walk.table("ex6outlier.txt", 3), walk.table("ex6train.txt", 3)
    validation, emails = walk.table("ex6validation.txt", 3), walk.table("ex6emails.txt")
    straight(walk, outlier[:, :2], outlier[:, 2])
    curved(walk, train[:, :2], train[:, 2], validation[:, :2], validation[:, 2])
    spam(walk, emails[:, :-1].astype(int), emails[:, -1])


def straight(walk: Walk, X: np.ndarray, y: np.ndarray) -> None:
    with walk.step("A linear SVM, with a small and a large C"):
        figure = walk.figure("margin", (10, 4.8))
        for axes, C in zip(figure.subplots(1, 2), (1, 100), strict=True):
            model = svmTrain(X, y, C, linearKernel, max_passes=50)
            walk.show(f"training errors, C = {C}", np.sum(svmPredict(model, X) != y), 0)
            boundary(axes, X, y, lambda rows: rows @ model["w"] + model["b"])  # noqa: B023
            axes.plot(*model["X"].T, "ko", markersize=11, fillstyle="none", label="Support vector")
            axes.set_title(f"C = {C}")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)


def curved(walk: Walk, X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray) -> None:
    f = walk.functions

    def trained(C: float, sigma: float) -> Score:
        """The kernel depends on distance alone, so a table of its values saves a call per pair."""
        distances = np.linspace(0, 5 * sigma, 200)
        table = [f.gaussianKernel(np.zeros(1), np.array([d]), sigma) for d in distances]
        weights, b = solveDual(np.interp(cdist(X, X), distances, table), y, C)
        return lambda rows: np.interp(cdist(rows, X), distances, table) @ weights + b

    with walk.step("The Gaussian kernel of (1, 2, 1) and (0, 4, -1)"):
        walk.show("sigma = 2", f.gaussianKernel(np.array([1, 2, 1]), np.array([0, 4, -1]), 2), 6)

    with walk.step("Search for C and sigma"):
        C, sigma = f.dataset3Params(X, y, Xval, yval)
        walk.say(
            f"You chose C = {C:g} and sigma = {sigma:g}. Any pair with as few errors is right."
        )
        walk.show("validation errors", np.sum((trained(C, sigma)(Xval) >= 0) != yval), 0)

    with walk.step("Compare your choice with a narrower and a wider kernel"):
        figure = walk.figure("boundaries", (13, 5))
        widths = {"Narrower": sigma / 5, "Your choice": sigma, "Wider": sigma * 10}
        for axes, (name, width) in zip(figure.subplots(1, 3), widths.items(), strict=True):
            score = trained(C, width)
            boundary(axes, X, y, score)
            seen, unseen = np.mean((score(X) >= 0) != y), np.mean((score(Xval) >= 0) != yval)
            errors = f"{seen:.0%} wrong in training, {unseen:.0%} in validation"
            axes.set_title(f"{name}: C = {C:g}, sigma = {width:g}\n{errors}")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)


def boundary(axes: Axes, X: np.ndarray, y: np.ndarray, score: Score) -> None:
    across, up = np.linspace(X.min(axis=0) - 0.15, X.max(axis=0) + 0.15, 150).T
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    surface = across, up, score(grid.reshape(-1, 2)).reshape(150, 150)
    axes.contourf(*surface, [-np.inf, 0, np.inf], colors=["C1", "C0"], alpha=0.12)
    axes.contour(*surface, [-1, 0, 1], colors=["gray", "k", "gray"], linestyles=[":", "-", ":"])
    axes.plot(*X[y == 1].T, "C0P", label="y = 1")
    axes.plot(*X[y == 0].T, "C1o", markersize=5, label="y = 0")
    axes.plot([], [], "k", label="Boundary")
    axes.plot([], [], ":", color="gray", label="Margin")
    axes.set(xlabel="Feature 0", ylabel="Feature 1")


def spam(walk: Walk, emails: np.ndarray, y: np.ndarray) -> None:
    f, cut = walk.functions, 2 * len(y) // 3

    with walk.step("Look up the words of an email"):
        walk.say(EMAILS["advert"])
        walk.show("indices", f.processEmail(EMAILS["advert"]), 0)

    with walk.step(f"Train a spam filter on {cut} emails"):
        X = np.array([f.emailFeatures(indices.tolist()) for indices in emails])
        model = svmTrain(X[:cut], y[:cut], 0.1, linearKernel)
        right = 100 * (svmPredict(model, X) == y)
        walk.show("training accuracy", right[:cut].mean(), 1, "%")
        walk.show(f"on {len(y) - cut} other emails", right[cut:].mean(), 1, "%")
        axes = walk.figure("spam-words", (6.4, 5.6)).subplots()
        order, vocabulary = np.argsort(model["w"]), np.array(getVocabList())
        for words, name in ((order[:10], "Suggests not spam"), (order[-10:], "Suggests spam")):
            axes.barh(vocabulary[words], model["w"][words], label=name)
        axes.set(xlabel="Weight", ylabel="Stem", title="The words that count most")
        axes.legend(loc="lower right")

    with walk.step("Filter two new emails (1 is spam)"):
        for name, text in EMAILS.items():
            x = f.emailFeatures(np.ravel(f.processEmail(text)).astype(int).tolist())
            walk.say(text)
            walk.show(name, svmPredict(model, x), 0)
