"""Faulty servers are found by their low density, and missing ratings are filled in."""

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import minimize

from grader import Walk

from .ex8 import multivariateGaussian, normalizeRatings

FEATURES, LAMBDA = 3, 1.5


def walkthrough(walk: Walk) -> None:
    X, validation = walk.table("ex8servers.txt", 2), walk.table("ex8validation.txt", 3)
    ratings = walk.table("ex8ratings.txt")
    anomalies(walk, X, validation[:, :2], validation[:, 2].astype(int))
    recommender(walk, ratings)


def anomalies(walk: Walk, X: np.ndarray, Xval: np.ndarray, yval: np.ndarray) -> None:
    f = walk.functions

    with walk.step("Fit a Gaussian to the servers"):
        mu, sigma2 = f.estimateGaussian(X)
        walk.show("means", mu)
        walk.show("variances", sigma2)

    with walk.step("Choose the threshold on the validation set"):
        pval = multivariateGaussian(Xval, mu, sigma2)
        epsilon, F1 = f.selectThreshold(yval, pval)
        walk.say(f"Your threshold is {epsilon:.2e}. Any that flags the same servers is as good.")
        walk.show("F1", F1)
        walk.show("servers flagged", np.sum(pval < epsilon), 0)

    with walk.step("Ring the anomalies"):
        figure = walk.figure("anomalies", (11, 5.2))
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        left.plot(*Xval[yval == 0].T, "C0.", label="Healthy")
        left.plot(*Xval[yval == 1].T, "kx", label="Known fault")
        right.plot(*X.T, ".", color="slategray", label="No label")
        low, high = np.r_[X, Xval].min(axis=0) - 1, np.r_[X, Xval].max(axis=0) + 1
        grid = np.stack(np.meshgrid(*np.linspace(low, high, 150).T), axis=-1)
        density = multivariateGaussian(grid.reshape(-1, 2), mu, sigma2).reshape(150, 150)
        for axes, servers in ((left, Xval), (right, X)):
            contours(axes, grid, density, epsilon)
            flagged = servers[multivariateGaussian(servers, mu, sigma2) < epsilon]
            axes.plot(*flagged.T, "C3o", markersize=13, markerfacecolor="none", label="Flagged")
            axes.set(xlabel="Latency (ms)", ylabel="Throughput (MB/s)")
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=3, fontsize="small")
        left.set_title("The validation set chooses the threshold")
        right.set_title("The training set, judged by it")


def contours(axes: Axes, grid: np.ndarray, density: np.ndarray, epsilon: float) -> None:
    surface = grid[..., 0], grid[..., 1], density
    lines = axes.contour(*surface, [1e-10, 1e-6, 1e-2], colors="darkgray", linewidths=0.8)
    axes.clabel(lines, fmt="%.0e", fontsize="small")
    axes.contour(*surface, [epsilon], colors="C3")
    axes.plot([], [], "darkgray", linewidth=0.8, label="Equal density")
    axes.plot([], [], "C3", label=f"Threshold, {epsilon:.1e}")


def recommender(walk: Walk, Y: np.ndarray) -> None:
    f, rng = walk.functions, np.random.default_rng(0)
    movies, users = Y.shape
    hidden = (Y > 0) & (rng.random(Y.shape) < 0.15)
    R = ((Y > 0) & ~hidden).astype(int)
    Ynorm, Ymean = normalizeRatings(Y, R)
    problem = Ynorm, R, users, movies, FEATURES
    start = rng.normal(0, 0.5, (movies + users) * FEATURES)

    for lambda_ in (0.0, LAMBDA):
        with walk.step(f"Cost and gradient at a random start, lambda = {lambda_:g}"):
            J, grad = f.cofiCostFunc(start, *problem, lambda_)
            walk.show("cost", J, 2)
            walk.show("gradient", grad[:3])

    with walk.step(f"Learn {FEATURES} features for {movies} movies and {users} users"):
        options = {"maxfun": 300}
        best = minimize(
            f.cofiCostFunc, start, (*problem, LAMBDA), "L-BFGS-B", jac=True, options=options
        )
        walk.show("cost", best.fun, 1)
        X, Theta = np.split(best.x.reshape(-1, FEATURES), [movies])
        predicted = X @ Theta.T + Ymean[:, None]
        walk.say(f"Root mean square error on {hidden.sum()} ratings that training never saw:")
        for name, guess in (("each movie's mean", Ymean[:, None]), ("your model", predicted)):
            walk.show(name, np.sqrt(np.mean((guess - Y)[hidden] ** 2)), 2, " stars")
        figure = walk.figure("ratings", (11, 4.2))
        panels = figure.subplots(1, 2)
        tables = {"Given (white is not rated)": np.where(R, Y, np.nan), "Predicted": predicted}
        for axes, (title, table) in zip(panels, tables.items(), strict=True):
            image = axes.imshow(table, vmin=1, vmax=5)
            axes.set(xlabel="User", ylabel="Movie", title=title)
        figure.colorbar(image, ax=panels, label="Stars", ticks=range(1, 6))
