"""Faulty servers are found by their low density, and a new user is recommended movies."""

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import minimize

from grader import Walk

from .ex8 import multivariateGaussian, normalizeRatings

FEATURES, LAMBDA = 3, 1.5

# Invented titles for the rows of ex8ratings.txt, in order.
MOVIES = [
    "The Ninth Moon (science fiction)",
    "Signal from Vega (science fiction)",
    "Orbit of Glass (science fiction)",
    "The Last Colony Ship (science fiction)",
    "Robots of Dust (science fiction)",
    "Two Suns Rising (science fiction)",
    "The Time Surveyor (science fiction)",
    "Below the Ice of Titan (science fiction)",
    "A Map of Dark Stars (science fiction)",
    "The Slow Comet (science fiction)",
    "Letters in June (romance)",
    "The Baker Next Door (romance)",
    "A Train to Porto (romance)",
    "Our Second Summer (romance)",
    "The Borrowed Umbrella (romance)",
    "Dancing on Tuesdays (romance)",
    "Two Tickets Home (romance)",
    "The Florist's Promise (romance)",
    "Coffee for Strangers (romance)",
    "A Wedding by Mistake (romance)",
    "The Cellar Stairs (horror)",
    "Nobody Left the Mill (horror)",
    "The Thirteenth Guest Room (horror)",
    "Whispers in the Well (horror)",
    "The Hollow Orchard (horror)",
    "Do Not Wake the Lake (horror)",
    "The Pale Lodger (horror)",
    "Footsteps at Four (horror)",
    "The Locked Nursery (horror)",
    "Fog over Crow Farm (horror)",
]
NEW_USER = {0: 5, 1: 5, 10: 1, 11: 2, 20: 2, 21: 3}  # stars, by the movie's row


def walkthrough(walk: Walk) -> None:
    X, validation = walk.table("ex8servers.txt", 2), walk.table("ex8validation.txt", 3)
    ratings = walk.table("ex8ratings.txt")
    anomalies(walk, X, validation[:, :2], validation[:, 2].astype(int))
    recommender(walk, ratings)
    if len(ratings) == len(MOVIES):  # other data has other movies
        recommend(walk, ratings)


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

    with walk.step("Mark the anomalies"):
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
        right.set_title("The same threshold on the training set")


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
        J, predicted = train(walk, Y, R, start)
        walk.show("cost", J, 1)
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


def recommend(walk: Walk, ratings: np.ndarray) -> None:
    with walk.step("Recommend movies to a new user"):
        walk.say("The new user has rated these:")
        new_column = np.zeros(len(ratings))
        for movie, stars in NEW_USER.items():
            new_column[movie] = stars
            walk.say(f"{MOVIES[movie]}: {stars} of 5")
        Y = np.column_stack([ratings, new_column])
        start = np.random.default_rng(0).normal(0, 0.5, sum(Y.shape) * FEATURES)
        _, predicted = train(walk, Y, (Y > 0).astype(int), start)

        walk.say("Of the other movies, your model recommends these most:")
        unseen = [movie for movie in np.argsort(-predicted[:, -1]) if movie not in NEW_USER]
        for movie in unseen[:5]:
            walk.say(f"{MOVIES[movie]}: {predicted[movie, -1]:.1f} of 5")


def train(walk: Walk, Y: np.ndarray, R: np.ndarray, start: np.ndarray) -> tuple[float, np.ndarray]:
    """The lowest cost that the optimizer finds, and the predicted table of ratings there."""
    movies, users = Y.shape
    Ynorm, Ymean = normalizeRatings(Y, R)
    arguments = (Ynorm, R, users, movies, FEATURES, LAMBDA)
    cost = walk.functions.cofiCostFunc
    best = minimize(cost, start, arguments, "L-BFGS-B", jac=True, options={"maxfun": 300})
    X, Theta = np.split(best.x.reshape(-1, FEATURES), [movies])
    return best.fun, X @ Theta.T + Ymean[:, None]
