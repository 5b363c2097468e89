import numpy as np


def trapezoid(f, a, b, n):
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / n * (y.sum() - (y[0] + y[-1]) / 2)


def simpson(f, a, b, n):
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / (3 * n) * (y[0] + 4 * y[1::2].sum() + 2 * y[2:-1:2].sum() + y[-1])


def refine(f, a, b, n):
    value = trapezoid(f, a, b, 2 * n)
    change = abs(value - trapezoid(f, a, b, n))
    return value, change
