"""ex2: logistic regression. The handout is exercises/ex2/README.md."""

import matplotlib.pyplot as plt
import numpy as np


def mapFeature(x1: np.ndarray, x2: np.ndarray, degree: int = 6) -> np.ndarray:
    """Supplied. Every product of powers of x1 and x2 up to a total degree.

    x1, x2: shape (m,).
    Returns shape (m, 28) for degree 6: 1, x1, x2, x1^2, x1 x2, x2^2, x1^3, ..., x2^6.
    """
    columns = [x1 ** (d - k) * x2**k for d in range(degree + 1) for k in range(d + 1)]
    return np.stack(columns, axis=-1)
