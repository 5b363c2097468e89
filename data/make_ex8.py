"""Generate the data sets of ex8: python data/make_ex8.py [OUT_DIR].

The data is synthetic: no server was measured, and nobody gave these ratings.
"""

import sys
from pathlib import Path

import numpy as np

USUAL, SPREAD = np.array([14.0, 15.0]), np.array([1.3, 0.9])


def servers(rng: np.random.Generator, healthy: int, distances: list[float]) -> np.ndarray:
    """Latency, throughput and 1 for a fault. Faults lie at these numbers of standard deviations."""
    angles = rng.uniform(0, 1) + np.linspace(0, 2 * np.pi, len(distances), endpoint=False)
    faults = rng.permutation(distances)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    X = USUAL + SPREAD * np.r_[rng.normal(size=(healthy, 2)), faults]
    return rng.permutation(np.c_[X, np.arange(len(X)) >= healthy])


def ratings(rng: np.random.Generator, movies: int, users: int) -> np.ndarray:
    """1 to 5 stars, or 0 for no rating. Each third of the movies is of one genre."""
    genres = np.repeat(np.eye(3), movies // 3, axis=0) + rng.normal(0, 0.15, (movies, 3))
    taste = genres @ rng.normal(0, 1.1, (3, users))
    stars = rng.normal(3.2, 0.4, (movies, 1)) + taste + rng.normal(0, 0.25, taste.shape)
    return np.asarray(stars.round().clip(1, 5) * (rng.random(taste.shape) < 0.55))


def main(out: Path) -> None:
    rng = np.random.default_rng(8)
    training = servers(rng, 294, [5, 5.5, 6, 6.5, 7, 8])
    validation = servers(rng, 92, [1.2, 4.6, 5, 5.5, 6, 6.5, 7, 8])  # one fault looks healthy
    np.savetxt(out / "ex8servers.txt", training[:, :2], "%.3f", ",")
    np.savetxt(out / "ex8validation.txt", validation, ["%.3f", "%.3f", "%d"], ",")
    np.savetxt(out / "ex8ratings.txt", ratings(rng, 30, 40), "%d", ",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
