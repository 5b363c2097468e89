"""K-means finds three clusters, and PCA reduces two features to one."""

import numpy as np
from matplotlib.axes import Axes

from grader import Walk

from .ex7 import featureNormalize

START = np.array([[3.0, 3], [6, 2], [8, 5]])
ROUNDS = 10


def walkthrough(walk: Walk) -> None:
    cloud, blobs = walk.table("ex7data1.txt", 2), walk.table("ex7data2.txt", 2)
    k_means(walk, blobs)
    principal_components(walk, featureNormalize(cloud)[0])


def k_means(walk: Walk, X: np.ndarray) -> None:
    f, K = walk.functions, len(START)

    with walk.step("Assign the examples to the centroids (3, 3), (6, 2) and (8, 5)"):
        idx = f.findClosestCentroids(X, START)
        walk.show("first three examples", idx[:3], 0)

    with walk.step("Move each centroid to the mean of its examples"):
        for k, centroid in enumerate(f.computeCentroids(X, idx, K)):
            walk.show(f"centroid {k}", centroid)

    with walk.step(f"Run k-means for {ROUNDS} rounds"):
        path, assignments = [START], []
        for _ in range(ROUNDS):
            assignments.append(f.findClosestCentroids(X, path[-1]))
            path.append(f.computeCentroids(X, assignments[-1], K))
        for k, centroid in enumerate(path[-1]):
            walk.show(f"centroid {k}", centroid)
        figure = walk.figure("centroids", (13, 4.2))
        panels = figure.subplots(1, 3)
        for axes, rounds in zip(panels, (1, 3, ROUNDS), strict=True):
            clusters(axes, X, assignments[rounds - 1], np.array(path[: rounds + 1]))
            label(axes, f"After round {rounds}")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)


def principal_components(walk: Walk, X: np.ndarray) -> None:
    f = walk.functions

    with walk.step("Principal components of the normalized data"):
        U, S = f.pca(X)
        U = U * np.where(U[0] < 0, -1, 1)
        walk.say("Either sign is right, so each component is turned to point to the right.")
        walk.show("first component", U[:, 0])
        walk.show("variances", S)
        walk.show("share of the first", 100 * S[0] / S.sum(), 1, "%")
        axes = walk.figure("principal-axes", (6, 5.4)).subplots()
        axes.plot(*X.T, "o", color="silver", label="Example")
        for k, colour in enumerate(("C3", "C0")):
            tip = 2 * np.sqrt(abs(S[k])) * U[:, k]
            axes.arrow(0, 0, *tip, width=0.03, color=colour, zorder=3, length_includes_head=True)
            axes.plot([], [], colour, linewidth=3, label=f"U[:, {k}], variance {S[k]:.2f}")
        label(axes, "Each arrow is two standard deviations long", ", normalized")
        axes.legend(loc="upper left")

    with walk.step("Project onto the first component"):
        Z = f.projectData(X, U, 1)
        walk.show("first example", Z[0])

    with walk.step("Recover two features from that one"):
        X_rec = f.recoverData(Z, U, 1)
        walk.show("first example", X_rec[0])
        walk.show("mean squared distance", np.mean(np.sum((X - X_rec) ** 2, axis=1)))
        walk.say("That is the variance along the component that was dropped.")
        axes = walk.figure("projection", (6, 5.4)).subplots()
        lost = axes.plot(*np.stack([X, X_rec]).transpose(2, 0, 1), "k:", linewidth=1)
        lost[0].set_label("What is lost")
        axes.plot(*X.T, "o", color="silver", label="Example")
        axes.plot(*X_rec.T, "C3.", label="Recovered")
        label(axes, "Each example is projected onto the first component", ", normalized")
        axes.legend(loc="upper left")


def clusters(axes: Axes, X: np.ndarray, idx: np.ndarray, path: np.ndarray) -> None:
    for k in range(len(START)):
        axes.plot(*X[idx == k].T, f"C{k}.", alpha=0.5, label=f"Cluster {k}")
    axes.plot(path[..., 0], path[..., 1], "k.-", linewidth=1)[0].set_label("Path")
    axes.plot(*path[0].T, "ks", markerfacecolor="white", label="Start")
    axes.plot(*path[-1].T, "kX", markersize=11, markeredgecolor="white", label="Centroid")


def label(axes: Axes, title: str, unit: str = "") -> None:
    axes.set(xlabel=f"Feature 0{unit}", ylabel=f"Feature 1{unit}", title=title, aspect="equal")
