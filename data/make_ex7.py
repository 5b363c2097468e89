"""Generate the two data sets of ex7: python data/make_ex7.py [OUT_DIR].

The data is synthetic. It has the sizes of the course's files, and none of their rows.
"""

import sys
from pathlib import Path

import numpy as np


def tilted_cloud(rng: np.random.Generator) -> np.ndarray:
    """50 points with two correlated features, for PCA."""
    along, across = rng.normal(0, [[1.4], [0.5]], (2, 50))
    return np.column_stack([4 + 0.8 * along - 0.6 * across, 5 + 0.6 * along + 0.8 * across])


def blobs(rng: np.random.Generator) -> np.ndarray:
    """300 points in three groups, which k-means needs several rounds to find."""
    centres = np.repeat([[1.8, 5.2], [3.0, 1.0], [6.2, 3.0]], 100, axis=0)
    return rng.permutation(rng.normal(centres, [0.7, 0.45]))


def main(out: Path) -> None:
    rng = np.random.default_rng(7)
    np.savetxt(out / "ex7data1.txt", tilted_cloud(rng), "%.3f", ",")
    np.savetxt(out / "ex7data2.txt", blobs(rng), "%.3f", ",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
