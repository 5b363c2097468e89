"""Generate the data set of ex4: python data/make_ex4.py [OUT_DIR].

The data is synthetic: three noisy spiral arms in the plane, as rows of `x1, x2, label`. The rows
are shuffled, so any slice of them is a fair sample. One label in ten is wrong, which gives a
network something to overfit.
"""

import sys
from pathlib import Path

import numpy as np


def main(out: Path) -> None:
    rng = np.random.default_rng(4)
    y = rng.permutation(np.arange(300) % 3)
    radius = rng.uniform(0.3, 3, len(y))
    angle = 2 * np.pi * y / 3 + 1.3 * radius + rng.normal(0, 0.42, len(y))
    y[::10] = (y[::10] + 1 + np.arange(len(y[::10])) % 2) % 3
    rows = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), y])
    out.mkdir(parents=True, exist_ok=True)
    np.savetxt(out / "ex4data1.txt", rows, fmt="%.3f,%.3f,%d")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
