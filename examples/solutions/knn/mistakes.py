import numpy as np

from .exercise import distances

distances.mistake("manhattan", lambda X, queries: np.abs(queries[:, None] - X).sum(axis=2))
