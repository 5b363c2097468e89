from collections import Counter

from scipy.spatial.distance import cdist


class Base:
    def fit(self, X, y):
        self.data = {"points": X.copy(), "labels": list(y)}
        return self


class NearestNeighbours(Base):
    def __init__(self, k):
        self.neighbours = k

    def distances(self, queries):
        return cdist(queries, self.data["points"])

    def predict(self, queries):
        answers = []
        for row in self.distances(queries):
            ranked = sorted(zip(row, self.data["labels"], strict=True))[: self.neighbours]
            votes = Counter(label for _, label in ranked)
            answers.append(min(votes, key=lambda label: (-votes[label], label)))
        return answers
