"""The mistakes that learners make in ex8. Their hints are in hints.toml."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .exercise import cost, gaussian, gradient, reg_cost, reg_gradient, threshold

Version = Callable[..., Any]

gaussian.mistake("sample-variance", lambda X: (X.mean(axis=0), X.var(axis=0, ddof=1)))
gaussian.mistake("standard-deviation", lambda X: (X.mean(axis=0), X.std(axis=0)))
gaussian.mistake("axis-missing", lambda X: (X.mean(), X.var()))
gaussian.mistake("axis-missing", lambda X: (X.mean(axis=0), X.var()))
gaussian.mistake("axis-missing", lambda X: (X.mean(axis=0), X.var(axis=0).sum()))
gaussian.mistake("wrong-axis", lambda X: (X.mean(axis=1), X.var(axis=1)))
gaussian.mistake("not-averaged", lambda X, m: (X.mean(axis=0), X.var(axis=0) * m))
gaussian.mistake("not-centred", lambda X: (X.mean(axis=0), np.mean(X**2, axis=0)))
gaussian.mistake("deviations-cancel", lambda X, n: (X.mean(axis=0), np.zeros(n)))

# A wrong search is known by its threshold too, and that depends on the grid.
GRIDS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "course": lambda p: np.linspace(p.min(), p.max(), 1001),
    "open-ended": lambda p: np.linspace(p.min(), p.max(), 1001)[:-1],
    "1000 points": lambda p: np.linspace(p.min(), p.max(), 1000),
    "port": lambda p: np.linspace(1.01 * p.min(), p.max(), 1000),
}


def f1(tp: Any, fp: Any, fn: Any, tn: Any) -> Any:
    """As the handout writes it, so that rounding breaks ties as it does for a student."""
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return 2 * precision * recall / (precision + recall)


def scores(yval: np.ndarray, flagged: np.ndarray, score: Version = f1) -> Any:
    """A score for each row of `flagged`, from its tp, fp, fn and tn."""
    tp, fp = flagged @ yval, flagged @ (1 - yval)
    return score(tp, fp, yval.sum() - tp, (1 - yval).sum() - fp)


def search(score: Version = f1, flag: Version = np.less, pick: Version = np.nanargmax) -> Version:
    """With another score, another comparison, or another choice among the thresholds."""

    def version(yval: np.ndarray, pval: np.ndarray, grid: str) -> tuple[float, float]:
        thresholds = GRIDS[grid](pval)
        values = scores(yval, flag(pval, thresholds[:, None]), score)
        return thresholds[pick(values)], values[pick(values)]

    return version


for id, version in {
    "flags-high-densities": search(flag=np.greater),
    "two-missing": search(lambda *counts: f1(*counts) / 2),
    "accuracy": search(lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn)),
    "plain-mean": search(lambda tp, fp, fn, tn: (tp / (tp + fp) + tp / (tp + fn)) / 2),
    "missing-brackets": search(lambda tp, fp, fn, tn: 3 * tp / (tp + fn)),
    "negatives-confused": search(lambda tp, fp, fn, tn: f1(tp, fp, tn, fn)),
    "agreements-counted": search(lambda tp, fp, fn, tn: f1(tp + tn, fp, fn, 0)),
    "last-threshold": search(pick=lambda values: -1),
}.items():
    threshold.mistake(id, version, grid=list(GRIDS))
threshold.mistake("nan-wins", lambda pval: (pval.min(), np.nan), only_with="max")
threshold.mistake("nothing-flagged", lambda: 1 / 0)


def unrolled(formula: Version, order: Any = "C", theta_first: bool = False) -> Version:
    """A version of cofiCostFunc, from a formula in X, Theta, Y and R."""

    def version(params: np.ndarray, Y: np.ndarray, R: np.ndarray, num_features: int) -> Any:
        cut = Y.shape[theta_first] * num_features
        pair = [part.reshape(-1, num_features, order=order) for part in np.split(params, [cut])]
        return formula(*(pair[::-1] if theta_first else pair), Y, R)

    return version


def errors(X: np.ndarray, Theta: np.ndarray, Y: np.ndarray, R: np.ndarray) -> Any:
    return (X @ Theta.T - Y) * R


def masked(formula: Version, mask: Callable[[np.ndarray], Any]) -> Version:
    """With a mask made from Y in place of R."""
    return unrolled(lambda X, Theta, Y, R: formula(X, Theta, Y, mask(Y)))


def data_cost(*model: np.ndarray) -> Any:
    return np.sum(errors(*model) ** 2) / 2


def data_gradient(X: np.ndarray, Theta: np.ndarray, Y: np.ndarray, R: np.ndarray) -> np.ndarray:
    return np.append(errors(X, Theta, Y, R) @ Theta, errors(X, Theta, Y, R).T @ X)


def joined(join: Version, **layout: Any) -> Version:
    """With the gradients for X and Theta, penalty included, put together in another way."""

    def version(params: Any, Y: Any, R: Any, num_features: int, lambda_: float) -> Any:
        def formula(X: np.ndarray, Theta: np.ndarray, *ratings: np.ndarray) -> Any:
            E = errors(X, Theta, *ratings)
            return join(E @ Theta + lambda_ * X, E.T @ X + lambda_ * Theta)

        return unrolled(formula, **layout)(params, Y, R, num_features)

    return version


def by_column(x: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return np.append(x.T, theta.T)


def swapped(x: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return np.append(theta, x)


for J in (cost, reg_cost.term("data term", unrolled(data_cost))):
    J.mistake("unrated-counted", masked(data_cost, np.ones_like))
    J.mistake("mask-from-ratings", masked(data_cost, lambda Y: Y != 0))
    J.mistake("mask-from-ratings", masked(data_cost, lambda Y: Y > 0))
    J.mistake("half-missing", unrolled(lambda *model: 2 * data_cost(*model)))
    J.mistake("averaged", unrolled(lambda X, Theta, Y, R: data_cost(X, Theta, Y, R) / R.sum()))
    J.mistake("errors-not-squared", unrolled(lambda *model: errors(*model).sum() / 2))
    J.mistake("square-of-sum", unrolled(lambda *model: errors(*model).sum() ** 2 / 2))
    J.mistake("read-by-column", unrolled(data_cost, order="F"))
    J.mistake("theta-read-first", unrolled(data_cost, theta_first=True))

for grad in (gradient, reg_gradient.term("data term", unrolled(data_gradient))):
    grad.mistake("unrated-counted", masked(data_gradient, np.ones_like))
    grad.mistake("mask-from-ratings", masked(data_gradient, lambda Y: Y != 0))
    grad.mistake("mask-from-ratings", masked(data_gradient, lambda Y: Y > 0))
    grad.mistake("error-reversed", unrolled(lambda *model: -data_gradient(*model)))
for part in (gradient, reg_gradient):
    part.mistake("halves-swapped", joined(swapped))
    part.mistake("theta-transposed", joined(lambda x, theta: np.append(x, theta.T)))
    part.mistake("written-by-column", joined(by_column))
    part.mistake("read-by-column", joined(by_column, order="F"))
    part.mistake("read-by-column", joined(np.append, order="F"))
    part.mistake("theta-read-first", joined(swapped, theta_first=True))
    part.mistake("theta-read-first", joined(np.append, theta_first=True))
    part.mistake("no-gradient-yet", lambda params: np.zeros(len(params)))
gradient.term("part for X", joined(lambda x, theta: np.append(x, 0 * theta)))
gradient.term("part for Theta", joined(lambda x, theta: np.append(0 * x, theta)))


def penalized(formula: Version) -> Version:
    """lambda times a formula in X and Theta."""
    amount = unrolled(lambda X, Theta, Y, R: formula(X, Theta))
    return lambda params, Y, R, num_features, lambda_: lambda_ * amount(params, Y, R, num_features)


def spared(matrix: np.ndarray) -> np.ndarray:
    """With zeros in the first column, as if it held intercepts."""
    return np.column_stack([np.zeros(len(matrix)), matrix[:, 1:]])


def squares(*matrices: np.ndarray) -> Any:
    return sum(np.sum(matrix**2) for matrix in matrices) / 2


penalty = reg_cost.term("penalty", penalized(squares))
penalty.mistake("x-not-penalized", penalized(lambda X, Theta: squares(Theta)))
penalty.mistake("theta-not-penalized", penalized(lambda X, Theta: squares(X)))
penalty.mistake("column-spared", penalized(lambda X, Theta: squares(spared(X), spared(Theta))))
penalty.mistake("column-spared", penalized(lambda X, Theta: squares(X, spared(Theta))))
penalty.mistake("penalty-half-missing", penalized(lambda X, Theta: 2 * squares(X, Theta)))
penalty.mistake("penalty-not-squared", penalized(lambda X, Theta: (X.sum() + Theta.sum()) / 2))
penalty.mistake("penalty-sum-squared", penalized(lambda X, Theta: squares(X.sum(), Theta.sum())))

penalty = reg_gradient.term("penalty", penalized(np.append))
penalty.mistake("x-not-penalized", penalized(lambda X, Theta: np.append(0 * X, Theta)))
penalty.mistake("theta-not-penalized", penalized(lambda X, Theta: np.append(X, 0 * Theta)))
penalty.mistake("column-spared", penalized(lambda X, Theta: np.append(spared(X), spared(Theta))))
penalty.mistake("column-spared", penalized(lambda X, Theta: np.append(X, spared(Theta))))
penalty.mistake("penalty-halved", penalized(lambda X, Theta: np.append(X, Theta) / 2))
penalty.mistake("penalty-squared", penalized(lambda X, Theta: np.append(X, Theta) ** 2))
