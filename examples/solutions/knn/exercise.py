import numpy as np

from grader import Exact, Exercise

from . import knn

exercise = Exercise("Nearest Neighbours", supplied=[knn.NearestNeighbours.__init__])


def points(rng):
    for m, n, count, k in ((4, 2, 3, 3), (1, 2, 1, 1), (9, 3, 9, 2), (20, 1, 8, 4), (30, 4, 25, 5)):
        X, queries = rng.normal(size=(m, n)), rng.normal(size=(count, n))
        yield X.round(6), rng.integers(3, size=m), queries.round(6), k
    yield np.array([[1.0], [2.0]]), np.array([2, 0]), np.array([[0.0]]), 2  # a tiny tied vote


def fit_and_measure(X, y, queries, k):
    model = knn.NearestNeighbours(k)
    model.fit(X, y)
    return model.distances(queries)


def fit_and_predict(X, y, queries, k):
    model = knn.NearestNeighbours(k)
    model.fit(X, y)
    return model.predict(queries)


distances = exercise.part("distances", "Distances", 50, fit_and_measure, points, forbid=["loops"])
predict = exercise.part("predict", "Prediction", 50, fit_and_predict, points, compare=Exact())
