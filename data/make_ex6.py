"""Generate the data sets of ex6: python data/make_ex6.py [OUT_DIR].

The data is synthetic. The emails are random bags of words, which nobody wrote.
"""

import runpy
import sys
from pathlib import Path

import numpy as np

SPAM = """bonu bui cash cheap click credit deal discount dollar earn free guarante httpaddr million
monei offer price prize remov save urgent win winner"""
WORK = """agenda attach book coffe draft famili lectur lunch meet note paper project question report
review schedul team thank tomorrow week"""
EITHER = "about and ar call for from have now number our pleas send the thi todai we will you your"


def with_outlier(rng: np.random.Generator) -> np.ndarray:
    """Two classes with a wide gap between them, and one positive on the far side of it."""
    y = np.arange(50) % 2
    along, across = rng.uniform(-1.6, 1.6, 50), (2 * y - 1) * rng.uniform(0.5, 1.3, 50)
    X = np.c_[2.5 + 0.8 * along + 0.6 * across, 3 - 0.6 * along + 0.8 * across]
    return np.vstack([np.c_[X, y], [0.3, 4.0, 1]])


def wave(rng: np.random.Generator, m: int) -> np.ndarray:
    """Two classes that overlap a little along a curve."""
    X = rng.uniform(-1, 1, (m, 2))
    return np.column_stack([X, X[:, 1] + rng.normal(0, 0.15, m) > 0.55 * np.sin(4 * X[:, 0])])


def emails(rng: np.random.Generator, m: int) -> np.ndarray:
    """The vocabulary indices of 16 words, and then 1 for spam."""
    solution = runpy.run_path(str(Path(__file__).parents[1] / "solutions/ex6/ex6.py"))
    vocabulary, rows = solution["getVocabList"](), []
    for spam in rng.integers(0, 2, m):
        shares = [0.35, 0.07, 0.58] if spam else [0.07, 0.35, 0.58]
        words = [
            rng.choice(kind.split()) for kind in rng.choice([SPAM, WORK, EITHER], 16, p=shares)
        ]
        rows.append([*map(vocabulary.index, words), spam])
    return np.array(rows)


def main(out: Path) -> None:
    rng, points = np.random.default_rng(6), ["%.3f", "%.3f", "%d"]
    np.savetxt(out / "ex6outlier.txt", with_outlier(rng), points, ",")
    np.savetxt(out / "ex6train.txt", wave(rng, 75), points, ",")
    np.savetxt(out / "ex6validation.txt", wave(rng, 75), points, ",")
    np.savetxt(out / "ex6emails.txt", emails(rng, 300), "%d", ",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
