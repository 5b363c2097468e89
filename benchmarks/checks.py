"""The check code that all the other graders share. It is copied beside their pickled cases."""

import copy
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.colors import to_rgba

CASES = pickle.loads(Path(__file__).with_name("cases.pickle").read_bytes())

# For each part, the function to call and which of its return values to compare.
CALLS = {
    "sigmoid": ("sigmoid", None),
    "cost": ("costFunction", 0),
    "gradient": ("costFunction", 1),
    "predict": ("predict", None),
    "reg-cost": ("costFunctionReg", 0),
    "reg-gradient": ("costFunctionReg", 1),
}


def load() -> dict[str, Any]:
    """Run the ex2.py of the current folder and return its names."""
    names: dict[str, Any] = {"__name__": "ex2"}
    exec(compile(Path("ex2.py").read_bytes(), "ex2.py", "exec"), names)
    return names


def check(part: str, names: dict[str, Any]) -> None:
    """Raise unless the student's function is right on every case of the part."""
    for arguments, expected in copy.deepcopy(CASES[part]):
        if part == "plot":
            check_plot(names["plotData"], *arguments)
            continue
        function, index = CALLS[part]
        result = names[function](*arguments)
        got = np.asarray(result if index is None else result[index], dtype=float)
        assert got.shape == np.shape(expected), f"{function} returned shape {got.shape}"
        assert np.allclose(got, expected), f"{function} returned {got}, not {expected}"


def check_plot(plotData: Any, X: Any, y: Any) -> None:
    """Every point is on the figure, and the classes look different. Nothing is rendered."""
    plotData(X, y)
    looks = dict(points(plt.gca()))
    plt.close("all")
    assert looks.keys() == set(map(tuple, X)), "the points are not those of X"
    positive, negative = ({looks[tuple(point)] for point in X[y == label]} for label in (1, 0))
    assert not positive & negative, "the two classes look the same"


def points(axes: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each point drawn by `plot` or `scatter`, with its marker and colour."""
    for line in axes.lines:
        for point in line.get_xydata():
            yield tuple(point), (line.get_marker(), to_rgba(line.get_color()))
    for dots in axes.collections:
        marker, colors = dots.get_paths()[0].vertices.tobytes(), dots.get_facecolors()
        for index, point in enumerate(np.asarray(dots.get_offsets())):
            yield tuple(point), (marker, tuple(colors[index % len(colors)]))
