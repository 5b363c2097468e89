import matplotlib.pyplot as plt
import numpy as np


def ridge(x, y, weight):
    J = np.sum((x - y) ** 2) + weight * np.sum(x**2)
    grad = 2 * (x - y) + 2 * weight * x
    return J, grad


def middle(x):
    return np.sort(x)[len(x) // 2]


def softplus(x):
    return np.log(1 + np.exp(x))


def tally(labels):
    return {int(label): int(np.sum(labels == label)) for label in np.unique(labels)}


def lookup(prices, pair):
    by_number = {int(item): price for item, price in prices.items()}
    return by_number[pair[0]] + by_number[pair[1]]


def limits(x):
    both = (float(x.min()), float(x.max()))
    return both


def draw(x, y):
    plt.scatter(x, y)
