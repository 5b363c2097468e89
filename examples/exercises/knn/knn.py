"""A classifier that asks the nearest training points."""

import numpy as np


class NearestNeighbours:
    """Predicts the most common label among the k nearest training points."""

    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        """Remember the training points X, one in each row, and their labels y."""
        raise NotImplementedError  # Replace this line with your code.

    def distances(self, queries):
        """The Euclidean distances: a row for each query, a column for each training point."""
        raise NotImplementedError  # Replace this line with your code.

    def predict(self, queries):
        """A label for each query. Of labels with equally many votes, the smallest wins."""
        raise NotImplementedError  # Replace this line with your code.


# Generated stub 24c12c52. Once you edit this file, it is never overwritten.
