"""Small statistics."""

import matplotlib.pyplot as plt
import numpy as np


def ridge(x, y, weight):
    """Return the cost of predicting y by x, with a penalty on x, and its gradient."""
    raise NotImplementedError  # Replace this line with your code.


def middle(x):
    """Any number that splits x, of even length, into two equal halves."""
    raise NotImplementedError  # Replace this line with your code.


def softplus(x):
    """log(1 + exp(x)) for each entry."""
    raise NotImplementedError  # Replace this line with your code.


def tally(labels):
    """A dict from each label to how often it occurs."""
    raise NotImplementedError  # Replace this line with your code.


def lookup(prices, pair):
    """The total price of a tuple of two item numbers. prices is a dict by item number."""
    raise NotImplementedError  # Replace this line with your code.


def limits(x):
    """The smallest and the largest entry, as one tuple."""
    raise NotImplementedError  # Replace this line with your code.


def draw(x, y):
    """Mark the points (x, y)."""
    raise NotImplementedError  # Replace this line with your code.


# Generated stub 732185dc. Once you edit this file, it is never overwritten.
