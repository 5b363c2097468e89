"""Generate the digits of ex3, and a network that reads them: python data/make_ex3.py [OUT_DIR].

The data is synthetic: each image is a pen stroke, bent at random and drawn on a 10 x 10 grid. A row
of ex3data1.txt is 100 pixels from 0 to 1, row by row from the top, and then the digit.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit

SIDE, COUNT, HIDDEN = 10, 1000, 25

# The corners of each digit's stroke. "28" is 2 across and 8 down, on a scale from 0 to 8.
STROKES = [
    "40 21 14 27 48 67 74 61 40",
    "32 40 48",
    "12 30 50 72 45 18 78",
    "11 40 62 34 66 48 17",
    "58 50 15 75",
    "70 20 24 53 76 48 17",
    "60 32 16 38 67 65 44 15",
    "10 70 38",
    "40 22 66 48 26 62 40",
    "62 40 12 34 62 58",
]


def draw(rng: np.random.Generator, digit: int) -> np.ndarray:
    corners = np.array([divmod(int(corner), 10) for corner in STROKES[digit].split()])
    shaky = corners - 4 + rng.normal(0, 0.45, corners.shape)
    placed = shaky @ (0.8 * np.eye(2) + rng.normal(0, 0.09, (2, 2))) + rng.normal(0, 0.5, 2)
    pen = np.vstack([np.linspace(a, b, 20) for a, b in pairwise(placed)])
    axis = np.arange(SIDE) - (SIDE - 1) / 2
    pixels = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 1, 2)
    distance = np.linalg.norm(pixels - pen, axis=-1).min(axis=1)
    return np.asarray(np.exp(-((distance / rng.uniform(0.6, 0.9)) ** 2)).round(1))


def with_ones(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])


def train(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Plain gradient descent, whose small steps do not amplify a machine's rounding errors."""
    inputs, targets = with_ones(X), np.eye(10)[y]
    Theta1 = rng.normal(0, 0.3, (HIDDEN, inputs.shape[1]))
    Theta2 = rng.normal(0, 0.3, (10, HIDDEN + 1))
    for _ in range(2000):
        hidden = with_ones(expit(inputs @ Theta1.T))
        error = (expit(hidden @ Theta2.T) - targets) / len(y)
        blame = (error @ Theta2 * hidden * (1 - hidden))[:, 1:]
        Theta1 -= 0.5 * blame.T @ inputs
        Theta2 -= 0.5 * error.T @ hidden
    return Theta1, Theta2


def main(out: Path) -> None:
    rng = np.random.default_rng(3)
    y = np.arange(COUNT) % 10
    X = np.array([draw(rng, int(digit)) for digit in y])
    out.mkdir(parents=True, exist_ok=True)
    np.savetxt(out / "ex3data1.txt", np.column_stack([X, y]), fmt="%g", delimiter=",")
    for layer, Theta in enumerate(train(rng, X, y), 1):
        np.savetxt(out / f"ex3theta{layer}.txt", Theta, fmt="%.3f", delimiter=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
