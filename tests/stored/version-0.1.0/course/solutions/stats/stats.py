"""Small statistics."""

import matplotlib.pyplot as plt
import numpy as np


def ridge(x, y, weight):
    """Return the cost of predicting y by x, with a penalty on x, and its gradient."""
    J = np.sum((x - y) ** 2) + weight * np.sum(x**2)
    grad = 2 * (x - y) + 2 * weight * x
    return J, grad


def middle(x):
    """Any number that splits x, of even length, into two equal halves."""
    return np.median(x)


def softplus(x):
    """log(1 + exp(x)) for each entry."""
    return np.logaddexp(0, x)


def tally(labels):
    """A dict from each label to how often it occurs."""
    return {int(label): int(np.sum(labels == label)) for label in np.unique(labels)}


def lookup(prices, pair):
    """The total price of a tuple of two item numbers. prices is a dict by item number."""
    by_number = {int(item): price for item, price in prices.items()}
    return by_number[pair[0]] + by_number[pair[1]]


def limits(x):
    """The smallest and the largest entry, as one tuple."""
    both = (float(x.min()), float(x.max()))
    return both


def draw(x, y):
    """Mark the points (x, y)."""
    plt.plot(x, y, "o")
