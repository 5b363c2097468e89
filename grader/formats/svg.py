"""A described figure as SVG geometry. Only numbers go into it, so it is safe from any source."""

from typing import Any

from grader.model.report import Series

WIDTH, HEIGHT, MARGIN, MARK = 320, 240, 24, 9
_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # matplotlib's path codes; 79 closes the path
_VERTICES = {"M": 1, "L": 1, "Q": 2, "C": 3}


def plot(figure: list[Series]) -> dict[str, Any]:
    """The paths to draw, and the range of each axis."""
    points = [point for series in figure for point in series.points] or [[0, 0]]
    (left, right), (bottom, top) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = (x - left) / (right - left or 1), (y - bottom) / (top - bottom or 1)
        return MARGIN + across * (WIDTH - 2 * MARGIN), HEIGHT - MARGIN - up * (HEIGHT - 2 * MARGIN)

    paths = [
        {
            "points": [f"{x:.1f},{y:.1f}" for x, y in (place(*point) for point in series.points)],
            "marker": _outline(series.marker),
            "fill": _colour(series.fill),
            "edge": _colour(series.edge if series.edge[3] else series.fill),
        }
        for series in figure
    ]
    ranges = f"x from {left:.4g} to {right:.4g}, y from {bottom:.4g} to {top:.4g}"
    return {"paths": paths, "ranges": ranges, "width": WIDTH, "height": HEIGHT}


def _outline(marker: list[list[float]]) -> str:
    steps, owed = [], 0
    for x, y, code in marker:
        if not owed:
            steps.append(command := _COMMANDS.get(int(code), "Z"))
            owed = _VERTICES.get(command, 0)
        if owed:
            steps.append(f"{x * MARK:.1f},{-y * MARK:.1f}")
            owed -= 1
    return " ".join(steps)


def _colour(rgba: list[float]) -> str:
    return "#" + "".join(f"{round(255 * min(max(channel, 0), 1)):02x}" for channel in rgba)
