"""A classifier that asks the nearest training points."""

import numpy as np


class NearestNeighbours:
    """Predicts the most common label among the k nearest training points."""

    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        """Remember the training points X, one in each row, and their labels y."""
        self._X, self._y = X, y

    def distances(self, queries):
        """The Euclidean distances: a row for each query, a column for each training point."""
        gaps = queries[:, None, :] - self._X[None, :, :]
        return np.sqrt((gaps**2).sum(axis=2))

    def predict(self, queries):
        """A label for each query. Of labels with equally many votes, the smallest wins."""
        nearest = np.argsort(self.distances(queries), axis=1)[:, : self.k]
        return np.array([self._vote(labels) for labels in self._y[nearest]])

    def _vote(self, labels):
        return np.bincount(labels).argmax()
