"""Plots as SVG geometry, on one scale. Only numbers go into a path, so any source is safe."""

import hashlib
import math
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from grader.formats.labels import label
from grader.model.report import Series

WIDTH, HEIGHT = 400, 300
LEFT, RIGHT, TOP, BOTTOM = 62, 390, 10, 256  # the frame of the axes
MARKER_SIZE = 9
PADDING = 0.06  # of an axis, beyond the outermost points
MAX_TICKS = 7
MAX_LEGEND = 8
# For each of matplotlib's path codes, SVG's command and how many vertices it takes.
_COMMANDS = {1: ("M", 1), 2: ("L", 1), 3: ("Q", 2), 4: ("C", 3)}


class Axis:
    """Takes values to positions between `start` and `end`."""

    def __init__(self, values: list[float], start: float, end: float) -> None:
        low, high = min(values, default=0), max(values, default=1)
        size = max(abs(low), abs(high))
        if high - low > max(1e-9 * size, 1e-99):
            padding = PADDING * (high - low)
        else:  # the values are all the same
            padding = max(1, size / 10)
        self.low, self.high = low - padding, high + padding
        self.start, self.end = start, end

    def position(self, value: float) -> float:
        """Where a value lies in the picture."""
        share = (value - self.low) / (self.high - self.low)
        return round(10 * (self.start + share * (self.end - self.start))) / 10

    def ticks(self) -> list[tuple[float, str]]:
        """The position and the text of a few round values."""
        least = (self.high - self.low) / MAX_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = min(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        size = max(abs(self.low), abs(self.high))
        digits = max(5, 1 + math.ceil(math.log10(size / step)))
        ticks = []
        for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1):
            ticks.append((self.position(n * step), f"{n * step:.{digits}g}"))
        return ticks


class Shape(NamedTuple):
    """One series, ready to draw. What it does not have is empty."""

    label: str
    fill: str
    edge: str
    marker: str  # a path around the origin
    marker_id: str
    points: list[tuple[float, float]]  # where the marker goes
    line: str  # a path
    line_colour: str
    is_bars: bool
    bars: str  # a path

    @property
    def markers(self) -> Markup:
        """An element for each point. A template's own loop takes several times as long."""
        uses = [f'<use href="#{self.marker_id}" x="{x}" y="{y}"/>' for x, y in self.points]
        return Markup("".join(uses))


class Plot(NamedTuple):
    """All that the template needs to draw one figure."""

    shapes: list[Shape]
    legend: list[Shape]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    axis_labels: list[str]
    point_count: int
    left_out: int


def plots(figures: dict[str, list[Series]]) -> dict[str, Plot]:
    """The figures share their axes, so that what differs looks different."""
    points = []
    for figure in figures.values():
        for series in figure:
            points += series.points
    x_axis = Axis([x for x, _ in points], LEFT, RIGHT)
    y_axis = Axis([y for _, y in points], BOTTOM, TOP)

    drawn = {}
    for name, figure in figures.items():
        drawn[name] = Plot(
            shapes=[_shape(series, x_axis, y_axis) for series in figure if series.points],
            legend=[_shape(series, x_axis, y_axis) for series in _legend(figure)[:MAX_LEGEND]],
            x_ticks=x_axis.ticks(),
            y_ticks=y_axis.ticks(),
            axis_labels=figure[0].axis_labels if figure else [],
            point_count=sum(len(series.points) for series in figure),
            left_out=sum(series.left_out for series in figure),
        )
    return drawn


def _legend(figure: list[Series]) -> list[Series]:
    """The student's own legend; or else one that counts the points in each style."""
    labelled = [series for series in figure if series.label]
    if labelled:
        return labelled
    by_style: dict[str, list[Series]] = {}
    for series in figure:
        by_style.setdefault(repr((series.marker, series.fill, series.edge)), []).append(series)
    entries = []
    for alike in by_style.values():
        count = sum(len(series.points) + series.left_out for series in alike)
        words = label("bars", count=count // 2) if alike[0].bars else label("points", count=count)
        entries.append(replace(alike[0], label=words))
    return entries


def _shape(series: Series, x_axis: Axis, y_axis: Axis) -> Shape:
    points = [(x_axis.position(x), y_axis.position(y)) for x, y in series.points]
    marker = _marker(series.marker)
    edge = series.edge if series.edge[3] else series.fill
    line_colour = series.joined if marker or series.bars else edge
    return Shape(
        label=series.label,
        fill=_colour(series.fill),
        edge=_colour(edge),
        marker=marker,
        # Several reports can share a notebook's page. There, equal ids mean equal markers.
        marker_id=f"marker-{hashlib.sha256(marker.encode()).hexdigest()[:8]}",
        points=points if marker else [],
        line=_line(points) if line_colour else "",
        line_colour=_colour(line_colour) if line_colour else "",
        is_bars=series.bars,
        bars=_bars(points) if series.bars else "",
    )


def _line(points: list[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in points) if points else ""


def _bars(corners: list[tuple[float, float]]) -> str:
    bars = []
    for (left, bottom), (right, top) in zip(corners[::2], corners[1::2], strict=False):
        bars.append(f"M{left},{bottom}H{right}V{top}H{left}Z")
    return "".join(bars)


def _marker(vertices: list[list[float]]) -> str:
    steps = []
    remaining = 0  # vertices that the current command still takes
    for x, y, code in vertices:
        if remaining == 0:
            command, remaining = _COMMANDS.get(int(code), ("Z", 0))
            steps.append(command)
        if remaining > 0:
            steps.append(f"{x * MARKER_SIZE:.1f},{-y * MARKER_SIZE:.1f}")
            remaining -= 1
    return " ".join(steps)


def _colour(rgba: Iterable[float]) -> str:
    return "#" + "".join(f"{round(255 * min(max(channel, 0), 1)):02x}" for channel in rgba)
