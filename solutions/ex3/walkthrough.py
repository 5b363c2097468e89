"""The course's two scripts: digits read by ten linear classifiers, and then by a network."""

import numpy as np
from matplotlib.figure import Figure

from grader import Walk

SIDE = 10


def walkthrough(walk: Walk) -> None:
    f = walk.functions
    data = walk.table("ex3data1.txt", SIDE**2 + 1)
    Theta1 = walk.table("ex3theta1.txt", SIDE**2 + 1)
    Theta2 = walk.table("ex3theta2.txt", len(Theta1) + 1)
    X, y = data[:, :-1], data[:, -1].astype(int)

    with walk.step("Look at the digits"):
        walk.show("images", len(X), 0)
        figure = walk.figure("digits", (9, 4.4))
        gallery(figure, X[:40], [f"y = {label}" for label in y[:40]])
        figure.suptitle(f"Each row of X is an image of {SIDE} x {SIDE} pixels")

    with walk.step("Cost and gradient on the course's test case"):
        test = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
        J, grad = f.lrCostFunction(np.array([-2.0, -1, 1, 2]), test, np.array([1, 0, 1, 0, 1]), 3)
        walk.show("cost", J, 6)
        walk.show("gradient", grad, 6)

    with walk.step("Train ten classifiers, with lambda = 0.1"):
        all_theta = f.oneVsAll(X, y, 10, 0.1)
        figure = walk.figure("classifiers", (9, 4.2))
        panels, limit = figure.subplots(2, 5), np.percentile(np.abs(all_theta[:, 1:]), 99)
        for digit, axes in enumerate(panels.flat):
            weights = all_theta[digit, 1:].reshape(SIDE, SIDE)
            image = axes.imshow(weights, "RdBu_r", vmin=-limit, vmax=limit)
            axes.set(title=f"Is it {digit}?", xticks=[], yticks=[])
        figure.colorbar(image, ax=panels, label="Weight of the pixel")
        figure.suptitle(
            "Ink on a red pixel makes the digit more likely, and on a blue one less likely"
        )

    with walk.step("Training accuracy of one-vs-all"):
        walk.say("An optimizer that is stopped early may score a few points less.")
        accuracy = 100 * np.mean(f.predictOneVsAll(all_theta, X) == y)
        walk.show("accuracy", accuracy, 1, "%", tolerance=5)

    with walk.step("Training accuracy of the network"):
        p = f.predict(Theta1, Theta2, X)
        walk.show("accuracy", 100 * np.mean(p == y), 1, "%")
        if len(wrong := np.flatnonzero(p != y)[:20]):
            figure = walk.figure("misread", (9, 2.6))
            gallery(figure, X[wrong], [f"{y[i]} read as {p[i]}" for i in wrong])
            figure.suptitle("Digits that the network gets wrong")


def gallery(figure: Figure, images: np.ndarray, titles: list[str]) -> None:
    """Ten images to a row."""
    rows = -(-len(images) // 10)
    for place, (image, title) in enumerate(zip(images, titles, strict=True), 1):
        axes = figure.add_subplot(rows, 10, place, xticks=[], yticks=[])
        axes.imshow(image.reshape(SIDE, SIDE), "Greys", vmin=0, vmax=1)
        axes.set_title(title, fontsize="small")
