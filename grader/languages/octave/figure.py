"""What a function would have drawn, from its recorded calls of `plot`, `hold` and the like.

The calls come from the student's process. Whatever makes no sense in them is left out.
"""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.model.kinds import Drawing, Marks

MAX_SERIES = 1000

Colour = tuple[float, ...]  # red, green and blue
COLOURS: dict[str, Colour] = {
    "k": (0, 0, 0),
    "r": (1, 0, 0),
    "g": (0, 1, 0),
    "b": (0, 0, 1),
    "y": (1, 1, 0),
    "m": (1, 0, 1),
    "c": (0, 1, 1),
    "w": (1, 1, 1),
}
AUTOMATIC: list[Colour] = [  # Octave's colours for series that name none, in its order
    (0, 0.447, 0.741),
    (0.85, 0.325, 0.098),
    (0.929, 0.694, 0.125),
    (0.494, 0.184, 0.556),
    (0.466, 0.674, 0.188),
    (0.301, 0.745, 0.933),
    (0.635, 0.078, 0.184),
]
# The number of corners of each marker, and the angle of the first in degrees.
POLYGONS = {"o": (16, 0), ".": (8, 0), "s": (4, 45), "d": (4, 0), "p": (5, 90), "h": (6, 90)}
POLYGONS |= {"^": (3, 90), "v": (3, 270), "<": (3, 180), ">": (3, 0)}
# The angle of each stroke through the centre.
STROKES = {"+": (0, 90), "x": (45, 135), "*": (0, 45, 90, 135), "|": (90,), "_": (0,)}
PROPERTIES = re.compile(r"marker\w*|line\w+|color|displayname|parent|tag|visible", re.IGNORECASE)
MOVE, LINE, CLOSE = 1, 2, 79  # the path codes of `Marks.marker`


@dataclass
class _Series:
    call: int  # the number of the call that drew it, which was also its handle
    figure: int
    points: np.ndarray
    properties: dict[str, Any] = field(default_factory=dict)


def drawing(calls: list[Any]) -> Drawing:
    """The figure that these recorded calls make."""
    canvas = _Canvas()
    for number, call in enumerate(calls, start=1):
        if isinstance(call, list) and call and isinstance(call[0], str):
            canvas.apply(number, call[0], call[1:])
    drawn = []
    for series in canvas.series[:MAX_SERIES]:
        marks = _marks(series)
        if marks:
            drawn.append(marks)
    return Drawing(drawn)


class _Canvas:
    def __init__(self) -> None:
        self.series: list[_Series] = []
        self._figure = 0
        self._holding = False
        self._call = 0
        self._colours_used = 0

    def apply(self, number: int, name: str, arguments: list[Any]) -> None:
        self._call = number
        if len(self.series) > MAX_SERIES:
            return
        if name in ("figure", "subplot"):
            self._figure, self._holding = number, False
        elif name == "hold":
            words = [each for each in arguments if isinstance(each, str)]
            self._holding = words[0] != "off" if words else not self._holding
        elif name == "set":
            self._set(arguments)
        elif name in ("clf", "cla") or (name != "line" and not self._holding):
            self.series = [each for each in self.series if each.figure != self._figure]
            self._colours_used = 0
        if name in ("plot", "line"):
            self._plot(arguments)
        elif name == "scatter":
            self._scatter(arguments)
        elif name == "gscatter" and len(arguments) > 2:
            self._in_groups(arguments[0], arguments[1], arguments[2], {"marker": "."})

    def _set(self, arguments: list[Any]) -> None:
        for series in self.series:
            if arguments and isinstance(arguments[0], float) and arguments[0] == series.call:
                series.properties.update(_properties(arguments[1:])[1])

    def _plot(self, arguments: list[Any]) -> None:
        """The arguments are x, y and a format, any number of times, and then properties."""
        arguments, properties = _properties(arguments)
        data: list[Any] = []
        for position, argument in enumerate(arguments):
            if not isinstance(argument, str):
                data.append(argument)
            following = arguments[position + 1 : position + 2]
            if following and (isinstance(following[0], str) or len(data) == 1):
                continue
            style = _format(argument) if isinstance(argument, str) else {}
            for points in _columns(data):
                self._add(points, style | properties)
            data = []

    def _scatter(self, arguments: list[Any]) -> None:
        """The arguments are x, y, sizes, colours, a marker and "filled", and then properties."""
        arguments, properties = _properties(arguments)
        style: dict[str, Any] = {"marker": "o"}
        for argument in arguments[2:]:
            if isinstance(argument, str):
                filled = argument.startswith("fill")
                style |= {"markerfacecolor": "auto"} if filled else _format(argument)
        colours = _matrix(arguments[3]) if len(arguments) > 3 else None
        if colours is not None and colours.shape == (1, 3):
            style["color"] = colours
        elif colours is not None and colours.size > 1:
            self._in_groups(arguments[0], arguments[1], colours, style | properties)
            return
        for points in _columns([_flat(each) for each in arguments[:2]]):
            self._add(points, style | properties)

    def _in_groups(self, x: Any, y: Any, groups: Any, style: dict[str, Any]) -> None:
        """Points with the same row of `groups` get the same colour."""
        labels = _matrix(groups)
        for points in _columns([_flat(x), _flat(y)]):
            if labels is not None and labels.size == len(points):
                labels = labels.reshape(-1, 1)
            if labels is not None and len(labels) == len(points):
                for label in np.unique(labels, axis=0)[:MAX_SERIES]:
                    self._add(points[(labels == label).all(axis=1)], style)

    def _add(self, points: np.ndarray, style: dict[str, Any]) -> None:
        automatic = np.array([AUTOMATIC[self._colours_used % len(AUTOMATIC)]])
        self._colours_used += "color" not in style
        self.series.append(_Series(self._call, self._figure, points, {"color": automatic} | style))


def _properties(arguments: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    """The other arguments, and those that are pairs of a property and its value."""
    others, properties = [], {}
    remaining = iter(arguments[: 3 * MAX_SERIES])
    for argument in remaining:
        if isinstance(argument, str) and PROPERTIES.fullmatch(argument):
            properties[argument.lower()] = next(remaining, None)
        else:
            others.append(argument)
    return others, properties


def _format(text: str) -> dict[str, Any]:
    """The properties that a format such as "k+" or "r--o;legend;" stands for."""
    style: dict[str, Any] = {}
    text = text.partition(";")[0].replace("-.", "-")
    text = text.replace("black", "k")
    text = re.sub("red|green|blue|yellow|magenta|cyan|white", _initial, text)
    text = re.sub("square|diamond|pentagram|hexagram", _initial, text)
    for letter in text:
        if letter in COLOURS:
            style["color"] = letter
        elif letter in POLYGONS or letter in STROKES:
            style["marker"] = letter
    return style


def _initial(word: re.Match[str]) -> str:
    return word[0][0]


def _matrix(value: Any) -> np.ndarray | None:
    if not isinstance(value, float | bool | np.ndarray) or np.iscomplexobj(value):
        return None
    return np.atleast_2d(np.asarray(value, float)) if np.ndim(value) <= 2 else None


def _flat(value: Any) -> np.ndarray | None:
    matrix = _matrix(value)
    return None if matrix is None else matrix.reshape(-1, 1)


def _columns(data: list[Any]) -> list[np.ndarray]:
    """The points of each series that `plot(y)` or `plot(x, y)` draws."""
    matrices = []
    for value in data:
        matrix = _matrix(value)
        if matrix is None or not matrix.size:
            return []
        matrices.append(matrix.T if len(matrix) == 1 else matrix)
    if len(matrices) == 1:
        matrices.insert(0, np.arange(1.0, len(matrices[0]) + 1)[:, None])
    try:
        xs, ys = np.broadcast_arrays(*[matrix[:, :MAX_SERIES] for matrix in matrices])
    except ValueError:
        return []
    return [np.column_stack(pair) for pair in zip(xs.T, ys.T, strict=True)]


def _marks(series: _Series) -> Marks | None:
    properties = series.properties
    points = series.points[np.isfinite(series.points).all(axis=1)]
    colour = _colour(properties["color"], np.zeros(4))
    marker = properties.get("marker")
    marker = marker[:1] if isinstance(marker, str) and marker != "none" else ""
    if not len(points):
        return None
    if marker not in POLYGONS and marker not in STROKES:
        return Marks(points, np.empty((0, 3)), np.zeros(4), colour)
    fill = _colour(properties.get("markerfacecolor", "auto" if marker == "." else "none"), colour)
    edge = _colour(properties.get("markeredgecolor"), colour)
    return Marks(points, _outline(marker), fill if marker in POLYGONS else np.zeros(4), edge)


def _colour(value: Any, automatic: np.ndarray) -> np.ndarray:
    """Red, green, blue and opacity."""
    if isinstance(value, np.ndarray) and value.size == 3 and value.dtype == float:
        return np.append(np.nan_to_num(value).clip(0, 1), 1)
    if not isinstance(value, str) or value in ("auto", "flat"):
        return automatic
    if value == "none":
        return np.zeros(4)
    if re.fullmatch("#[0-9a-fA-F]{6}", value):
        return np.array([part / 255 for part in bytes.fromhex(value[1:] + "ff")])
    letter = "k" if value.lower() == "black" else value[:1].lower()
    return np.array([*COLOURS[letter], 1], float) if letter in COLOURS else automatic


def _outline(marker: str) -> np.ndarray:
    radius = 0.25 if marker == "." else 0.5
    vertices = []  # an angle and a path code
    for angle in STROKES.get(marker, ()):
        vertices += [(float(angle), MOVE), (angle + 180.0, LINE)]
    if marker in POLYGONS:
        corners, first = POLYGONS[marker]
        vertices.append((first, MOVE))
        vertices += [(first + 360 * k / corners, LINE) for k in range(1, corners)]
        vertices.append((first, CLOSE))
    rows = []
    for degrees, code in vertices:
        radians = math.radians(degrees)
        rows.append([radius * math.cos(radians), radius * math.sin(radians), code])
    return np.array(rows).round(3)
