"""ex6: support vector machines. The handout is exercises/ex6/README.md."""

import itertools
import re
from collections.abc import Callable
from typing import Any

import numpy as np


def gaussianKernel(x1: np.ndarray, x2: np.ndarray, sigma: float) -> float:
    """How similar two examples are, from 1 (the same) down to 0 (far apart).

    x1, x2: shape (n,).
    sigma: the width of the kernel, above 0.
    Returns sim, a number.
    """
    gap = x1 - x2
    return float(np.exp(-gap.dot(gap) / (2 * sigma**2)))


def dataset3Params(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray
) -> tuple[float, float]:
    """Search for the C and sigma whose Gaussian SVM makes the fewest validation errors.

    Each is one of 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30. Of equally good pairs, any is right.
    X, y: the training set, of shapes (m, n) and (m,). Each label is 0 or 1.
    Xval, yval: the validation set, of shapes (mval, n) and (mval,).
    Returns C and sigma, two numbers.
    """
    errors = {}
    for C, sigma in itertools.product([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30], repeat=2):
        model = svmTrain(X, y, C, gaussianKernel, args=(sigma,))
        errors[C, sigma] = np.mean(svmPredict(model, Xval) != yval)
    C, sigma = min(errors, key=lambda pair: errors[pair])
    return C, sigma


def processEmail(email_contents: str, verbose: bool = True) -> list[int]:
    """The index in the vocabulary of each word of an email, counting from 0.

    email_contents: the text. The supplied emailWords and getVocabList give the two lists of words.
    verbose: you may print the cleaned words when it is true. Printing is not graded.
    Returns word_indices, a list in the email's order, with repeats and without unknown words.
    """
    vocabulary, words = getVocabList(), emailWords(email_contents)
    return [vocabulary.index(word) for word in words if word in vocabulary]


def emailFeatures(word_indices: list[int]) -> np.ndarray:
    """Which of the vocabulary's 1899 words occur in an email.

    word_indices: a list, as processEmail returns it.
    Returns x, of shape (1899,): 1 for each word that occurs, and 0 for the others.
    """
    x = np.zeros(1899)
    x[word_indices] = 1
    return x


def svmTrain(
    X: np.ndarray,
    Y: np.ndarray,
    C: float,
    kernelFunction: Callable[..., float],
    tol: float = 1e-3,
    max_passes: int = 5,
    args: tuple[float, ...] = (),
) -> dict[str, Any]:
    """Supplied. Train an SVM, and return the model for svmPredict.

    X: shape (m, n), with no column of ones. Y: shape (m,), each 0 or 1.
    C: the penalty for an example on the wrong side of its margin.
    kernelFunction: is called as kernelFunction(x1, x2, *args).
    tol, max_passes: when to stop; see solveDual.
    """
    if not callable(kernelFunction):
        raise TypeError("svmTrain needs the kernel function itself: pass its name, do not call it")
    X, Y = np.asarray(X, float), np.ravel(Y)
    weights, b = solveDual(kernelMatrix(X, X, kernelFunction, args), Y, C, tol, max_passes)
    support = weights != 0
    return {
        "X": X[support],
        "y": np.sign(weights[support]),
        "alphas": np.abs(weights[support]),
        "b": b,
        "w": weights @ X,  # the weight of each feature, if the kernel is linear
        "kernelFunction": kernelFunction,
        "args": args,
    }


def svmPredict(model: dict[str, Any], X: np.ndarray) -> np.ndarray:
    """Supplied. The predicted label, 0 or 1, of each row of X."""
    rows = np.atleast_2d(np.asarray(X, float))
    K = kernelMatrix(rows, model["X"], model["kernelFunction"], model["args"])
    return np.asarray(K @ (model["alphas"] * model["y"]) + model["b"] >= 0, float)


def linearKernel(x1: np.ndarray, x2: np.ndarray) -> float:
    """Supplied. The kernel of an SVM whose boundary is straight."""
    return float(x1 @ x2)


def kernelMatrix(
    A: np.ndarray, B: np.ndarray, kernelFunction: Callable[..., float], args: tuple[float, ...]
) -> np.ndarray:
    """Supplied. The kernel of each row of A with each row of B."""
    pairs = itertools.product(A, B)
    values = [kernelFunction(a.copy(), b.copy(), *args) for a, b in pairs]
    return np.array(values, float).reshape(len(A), len(B))


def solveDual(
    K: np.ndarray, y: np.ndarray, C: float, tol: float = 1e-3, max_passes: int = 5
) -> tuple[np.ndarray, float]:
    """Supplied. The weights and b of the SVM whose scores on its examples are K @ weights + b.

    This is sequential minimal optimization: each step moves weight between the two examples that
    disagree most about b. It stops when all agree within tol, or after 50 m max_passes steps.
    """
    high = np.where(y == 1, C, 0.0)
    low, weights = high - C, np.zeros(len(y))
    wanted = np.where(y == 1, 1.0, -1.0)  # the b that would put each example on its margin
    for _ in range(50 * len(y) * max_passes):
        can_rise = np.where(weights < high, wanted, -np.inf)
        can_fall = np.where(weights > low, wanted, np.inf)
        i, j = can_rise.argmax(), can_fall.argmin()
        gap = can_rise[i] - can_fall[j]
        if not gap > tol:
            break
        change = K[i] - K[j]
        curvature = max(change[i] - change[j], 1e-12)
        step = min(gap / curvature, high[i] - weights[i], weights[j] - low[j])
        weights[i] += step
        weights[j] -= step
        wanted -= step * change
    return weights, float(can_rise[i] + can_fall[j]) / 2


def getVocabList() -> list[str]:
    """Supplied. 1899 words in alphabetical order: real stems, and made-up words as padding."""
    real = """about agenda and anyon ar attach bonu book bui call cash cheap click coffe credit
    deal discount dollar draft earn emailaddr famili for free friend from guarante have httpaddr
    includ lectur lunch meet million monei note now number offer order our paper pleas price prize
    project question remov report review save schedul send team thank that the thi todai tomorrow
    urgent visit we week will win winner with you your zone"""
    padding = map("".join, itertools.product("bdfgklmnprtv", "aiou", "bdfgklmnpr", "aiou", "k"))
    return sorted([*real.split(), *padding][:1899])


def emailWords(email_contents: str) -> list[str]:
    """Supplied. The words of an email, cleaned and stemmed: "Save $5!" is save, dollar, number."""
    text = email_contents.lower()
    for pattern, word in (
        (r"<[^<>]+>", ""),
        (r"https?://\S*", "httpaddr"),
        (r"\S+@\S+", "emailaddr"),
        (r"\d+", "number"),
        (r"\$+", "dollar"),
    ):
        text = re.sub(pattern, f" {word} ", text)
    words = re.findall("[a-z]+", re.sub("['-]", "", text))
    return [PorterStemmer().stem(word) for word in words]


class PorterStemmer:
    """Supplied. Martin Porter's rules of 1980, which cut "includes" and "including" to "includ"."""

    # His steps 2 to 4: how many syllables must stay, and the endings, as old or old:new.
    ENDINGS = (
        (
            1,
            """ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e
            ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous
            aliti:al iviti:ive biliti:ble logi:log""",
        ),
        (1, "icate:ic ative alize:al iciti:ic ical:ic ful ness"),
        (2, "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize"),
    )

    def stem(self, word: str) -> str:
        """The stem of a lower-case word."""
        if len(word) < 3:
            return word
        word = self._uninflected(re.sub("(?<=ss)es$|(?<=i)es$|(?<!s)s$", "", word))
        if word.endswith("y") and "v" in self._sounds(word[:-1]):
            word = word[:-1] + "i"
        for least, endings in self.ENDINGS:
            for old, _, new in (ending.partition(":") for ending in endings.split()):
                if (root := word.removesuffix(old)) != word:
                    if self._syllables(root) >= least and (old != "ion" or root[-1] in "st"):
                        word = root + new
                    break
        if word.endswith("e") and self._syllables(word[:-1]) and not self._is_short(word[:-1]):
            word = word[:-1]
        return word[:-1] if word.endswith("ll") and self._syllables(word) > 1 else word

    def _uninflected(self, word: str) -> str:
        if word.endswith("eed"):
            return word[:-1] if self._syllables(word[:-3]) else word
        root = re.sub("(ed|ing)$", "", word)
        if root == word or "v" not in self._sounds(root):
            return word
        if re.search(r"([^aeioulsz])\1$", root):
            return root[:-1]
        return root + "e" if root.endswith(("at", "bl", "iz")) or self._is_short(root) else root

    def _sounds(self, word: str) -> str:
        """v for each vowel and c for each consonant. A y after a consonant is a vowel."""
        sounds = ""
        for letter in word:
            sounds += "v" if letter in "aeiou" or (letter == "y" and sounds[-1:] == "c") else "c"
        return sounds

    def _syllables(self, word: str) -> int:
        return self._sounds(word).count("vc")

    def _is_short(self, word: str) -> bool:
        closed = self._sounds(word).endswith("cvc") and word[-1] not in "wxy"
        return closed and self._syllables(word) == 1
