"""Textbook versions of ex6. Hints compare the values of their steps with a student's.

Each function also works out the values that other usual ways to write it pass through.
"""

import numpy as np

NAMES = {"distance": "the squared distance"}


def gaussianKernel(x1: np.ndarray, x2: np.ndarray, sigma: float) -> float:
    distance = np.sum((x1 - x2) ** 2)
    _other_forms = np.sqrt(distance), np.abs(x1 - x2), 1 / (2 * sigma**2)
    return float(np.exp(-distance / (2 * sigma**2)))
