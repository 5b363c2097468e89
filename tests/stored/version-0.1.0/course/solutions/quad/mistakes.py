import numpy as np

from .exercise import trapezoid

trapezoid.mistake("full-ends", lambda f, a, b, n, h: h * f(np.linspace(a, b, n + 1)).sum())
