"""The mistakes that learners make in ex6. Their hints are in hints.toml."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from .ex6 import emailFeatures, emailWords, gaussianKernel
from .exercise import VOCABULARY, email, features, kernel, search
from .searches import PAIRS, VALUES, errors

Version = Callable[..., Any]


def similarity(formula: Version) -> Version:
    """From another formula in the difference of the two examples, and sigma."""
    return lambda x1, x2, sigma: formula(x1 - x2, sigma)


kernel.mistake("sigma-not-squared", similarity(lambda d, s: np.exp(-d @ d / (2 * s))))
kernel.mistake("two-missing", similarity(lambda d, s: np.exp(-d @ d / s**2)))
kernel.mistake("two-squared", similarity(lambda d, s: np.exp(-d @ d / (2 * s) ** 2)))
kernel.mistake("missing-brackets", similarity(lambda d, s: np.exp(-d @ d / 2 * s**2)))
kernel.mistake("divided-outside", similarity(lambda d, s: np.exp(-d @ d) / (2 * s**2)))
kernel.mistake("denominator-missing", similarity(lambda d, s: np.exp(-d @ d)))
kernel.mistake("minus-missing", similarity(lambda d, s: np.exp(d @ d / (2 * s**2))))
kernel.mistake("exp-missing", similarity(lambda d, s: -d @ d / (2 * s**2)))
kernel.mistake("not-squared", similarity(lambda d, s: np.exp(-np.sqrt(d @ d) / (2 * s**2))))
kernel.mistake("square-of-sum", similarity(lambda d, s: np.exp(-(d.sum() ** 2) / (2 * s**2))))
kernel.mistake("not-summed", similarity(lambda d, s: np.exp(-(d**2) / (2 * s**2))))
kernel.mistake("summed-outside", similarity(lambda d, s: np.exp(-(d**2) / (2 * s**2)).sum()))
kernel.mistake("averaged", lambda x1, x2, sigma, n: gaussianKernel(x1, x2, sigma) ** (1 / n))

# A wrong search is known by the pair that it picks, which depends on how it breaks ties.
GRID = np.arange(len(PAIRS)).reshape(len(VALUES), -1)
ORDERS = GRID.ravel(), GRID.T.ravel(), GRID.ravel()[::-1], GRID.T.ravel()[::-1]


def lowest(loss: Version, tried: Any = GRID) -> Version:
    """A search that minimizes something else, or that tries only some of the pairs."""

    def version(X: Any, y: Any, Xval: Any, yval: Any, order: int) -> Any:
        visited = ORDERS[order][np.isin(ORDERS[order], tried)]
        return PAIRS[visited[loss(X, y, Xval, yval)[visited].argmin()]].tolist()

    return version


for id, version in [
    ("most-errors", lowest(lambda *data: -errors(*data))),
    ("memorized", lowest(lambda X, y, Xval, yval: errors(X, y, X, y))),
    ("memorized", lowest(lambda X, y, Xval, yval: errors(Xval, yval, Xval, yval))),
    ("equal-pairs", lowest(errors, GRID.diagonal())),
    ("last-value-skipped", lowest(errors, GRID[:-1, :-1])),
]:
    search.mistake(id, version, order=range(len(ORDERS)))
FIXED: dict[tuple[float, ...], str] = {
    (30, 30): "last-pair",
    (0.01, 0.01): "most-errors",
    (1, 0.01): "memorized",
}
for pair in itertools.product(VALUES, repeat=2):
    search.mistake(FIXED.get(pair, "stored-pair"), lambda pair=pair: pair)


def looked_up(lookup: Callable[[list[str]], Any]) -> Version:
    """With something else made from the email's cleaned words."""
    return lambda email_contents: lookup(emailWords(email_contents))


def indices(words: Any) -> list[int]:
    return [VOCABULARY.index(word) for word in words if word in VOCABULARY]


def marked(words: list[str], unknown: int) -> list[int]:
    return [VOCABULARY.index(word) if word in VOCABULARY else unknown for word in words]


def within(words: list[str]) -> list[int]:
    return [n for word in words for n, entry in enumerate(VOCABULARY) if word in entry]


for id, lookup in [
    ("counts-from-one", lambda words: [n + 1 for n in indices(words)]),
    ("words-returned", lambda words: [VOCABULARY[n] for n in indices(words)]),
    ("place-in-email", lambda words: [n for n, w in enumerate(words) if w in VOCABULARY]),
    ("repeats-dropped", lambda words: indices(dict.fromkeys(words))),
    ("repeats-dropped", lambda words: sorted(set(indices(words)))),
    ("vocabulary-order", lambda words: sorted(indices(words))),
    ("unknown-raises", lambda words: [VOCABULARY.index(word) for word in words]),
    ("unknown-marked", lambda words: marked(words, -1)),
    ("unknown-marked", lambda words: marked(words, 0)),
    ("unknown-stops", lambda words: indices(itertools.takewhile(VOCABULARY.__contains__, words))),
    ("zero-dropped", lambda words: [n for n in indices(words) if n]),
    ("part-of-word", within),
]:
    email.mistake(id, looked_up(lookup))
email.mistake("not-cleaned", lambda email_contents: indices(email_contents.split()))
email.mistake("not-cleaned", lambda email_contents: indices(email_contents.lower().split()))

SIZE = len(VOCABULARY)
features.mistake("counted", lambda word_indices: np.bincount(word_indices, minlength=SIZE))
features.mistake("counts-from-one", lambda word_indices: np.roll(emailFeatures(word_indices), -1))
features.mistake("place-in-email", lambda word_indices: np.arange(SIZE) < len(word_indices))
features.mistake("index-stored", lambda word_indices: emailFeatures(word_indices) * np.arange(SIZE))
features.mistake("one-word", lambda word_indices: emailFeatures(word_indices[:1]))
features.mistake("one-word", lambda word_indices: emailFeatures(word_indices[-1:]))
features.mistake(
    "too-short", lambda word_indices: emailFeatures(word_indices)[: max(word_indices) + 1]
)
