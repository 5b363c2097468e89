import numpy as np

from .exercise import penalty

penalty.mistake("not-squared", lambda x, weight: weight * np.sum(x))
