"""The parts of ex6, and their cases."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from grader import Case, Exact, Exercise

from . import ex6
from .searches import VALUES, best_pairs, won_by

exercise = Exercise(
    "Support Vector Machines",
    sizes={"n": lambda x1: len(x1)},
    supplied=[
        *(ex6.svmTrain, ex6.svmPredict, ex6.linearKernel, ex6.kernelMatrix, ex6.solveDual),
        *(ex6.getVocabList, ex6.emailWords, ex6.PorterStemmer),
    ],
    supplied_as="utils",
    supplied_wins=True,  # the port's utils.py has another vocabulary, and a random solver
    time_limit=10,  # a search trains 64 models
    conventions=True,
    changed_argument_cost=0.1,
)
exercise.indices(ex6.processEmail, "result")
exercise.indices(ex6.emailFeatures, "word_indices")

VOCABULARY = ex6.getVocabList()
KNOWN = "anyone buying cheap deals Discounts earned FREE meetings offers prices reviewing winners"
UNKNOWN = "giraffes Quickly umbrella jumped count port mill"  # the last three are in known words


def kernel_cases(rng: Generator) -> Iterator[Case]:
    """sigma suits the distance, so that no result is lost in rounding towards 0 or 1."""
    for n in (2, 1, 3, 4, 5, 7, int(rng.integers(8, 20))):
        x1 = rng.integers(-20, 21, n) / 10
        gap = rng.choice([-1, 1], n) * rng.integers(12, 30, n) / 10
        sigma = round(np.linalg.norm(gap) * rng.uniform(0.5, 0.9), 1) + 0.05
        yield Case(x1, (x1 + gap).round(1), round(sigma, 2))
    yield Case(x1, x1, 0.5)
    yield Case(np.array([0.1, 0.2, 0.3]), np.array([0.2, 0.1, 0.25]), 0.1)
    yield Case(np.sin(np.arange(1, 11)), np.cos(np.arange(1, 11)), 2)  # as the course submitted
    checkpoint = "of (1, 2, 1) and (0, 4, -1), sigma 2"
    yield Case(np.array([1, 2, 1]), np.array([0, 4, -1]), 2, checkpoint=checkpoint, digits=6)


def search_cases(rng: Generator) -> Iterator[Case]:
    """Every sigma wins once, so neither a stored pair nor a shorter list of them can pass."""
    winners = [(1, 5, 2), (3, 7, 3), (10, 5, 2), (30, 9, 2), (0.3, 11, 1)]
    winners += [(1, 9, 3), (3, 11, 2), (10, 7, 4)]
    for (C, m, n), sigma in zip(winners, rng.permutation(VALUES), strict=True):
        yield Case(*won_by(rng, C, sigma, m, n))
    # Two distant pairs tie in each of these, and between them they tell the known mistakes apart.
    train, validation = exercise.table("ex6train.txt"), exercise.table("ex6validation.txt")
    for first, m, mval, scale in ((47, 9, 10, 30), (51, 11, 9, 1)):
        own, other = train[first : first + m], validation[first : first + mval]
        X, Xval = (scale * own[:, :2]).round(3), (scale * other[:, :2]).round(3)
        yield Case(X, own[:, 2], Xval, other[:, 2])


def email_cases(rng: Generator) -> Iterator[Case]:
    """No digit is in an address or next to a $, so the original's cleaning is right too."""

    def words(known: int, unknown: int) -> list[str]:
        drawn = [*rng.choice(KNOWN.split(), known), *rng.choice(UNKNOWN.split(), unknown)]
        return list(rng.permutation(drawn))

    (word,), (stray,) = words(1, 0), words(0, 1)
    yield Case(f"Your {word}, {stray}, {word}!")
    yield Case(" ".join(words(5, 0)))
    yield Case(" ".join(words(9, 4)))
    yield Case(f"This zone is about {word}.")  # the last word of the vocabulary, and the first
    yield Case(UNKNOWN)
    yield Case(
        f"<p>Don't wait: {' '.join(words(3, 1))}!</p>\n\nSave $ {rng.integers(2, 999)} at "
        "https://example.com/sale or e-mail sales@example.com today.\n"
    )


def feature_cases(rng: Generator) -> Iterator[Case]:
    first, second = rng.choice(np.arange(3, 12), 2, replace=False).tolist()
    yield Case([first, second, first])
    for length in (1, 6, 45):
        yield Case(rng.integers(1, len(VOCABULARY) - 1, length).tolist())
    yield Case([len(VOCABULARY) - 1, 0, first])
    yield Case([], advice="no-words")


kernel = exercise.part("kernel", "Gaussian Kernel", 25, ex6.gaussianKernel, kernel_cases)
search = exercise.part(
    "search", "Parameters (C, sigma) for Dataset 3", 25, ex6.dataset3Params, search_cases
)
for rank in range(len(VALUES)):  # no case has more ties than that
    search.also_right(
        lambda X, y, Xval, yval, rank=rank: best_pairs((X, y, Xval, yval))[: rank + 1][-1].tolist()
    )
email = exercise.part(
    "email", "Email Preprocessing", 25, ex6.processEmail, email_cases, compare=Exact()
)
features = exercise.part(
    "features", "Email Feature Extraction", 25, ex6.emailFeatures, feature_cases, compare=Exact()
)
