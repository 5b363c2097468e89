"""Describes what a function draws as plain data. Nothing is rendered and no window opens."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.model.kinds import Drawing, Marks

MAX_LEGEND_ENTRIES = 20
MAX_LABEL = 200
_NO_POINTS = np.empty((0, 2))
BACKEND = "grader.languages.python.worker.figure_backend"
_ADDING_METHODS = ("add_line", "add_collection", "add_patch", "add_image")  # of `Axes`


class _AddedArtists:
    """Notes each artist that is added to any axes."""

    def __init__(self) -> None:
        self.artists: list[Any] = []
        self._originals: dict[str, Any] = {}

    @property
    def is_installed(self) -> bool:
        return bool(self._originals)

    def install(self) -> None:
        from matplotlib.axes import Axes

        for name in _ADDING_METHODS:
            self._originals[name] = getattr(Axes, name)
            setattr(Axes, name, self._recording(self._originals[name]))

    def remove(self) -> None:
        from matplotlib.axes import Axes

        while self._originals:
            setattr(Axes, *self._originals.popitem())

    def _recording(self, add: Callable[..., Any]) -> Callable[..., Any]:
        def record(axes: Any, artist: Any, *args: Any, **kwargs: Any) -> Any:
            self.artists.append(artist)
            return add(axes, artist, *args, **kwargs)

        return record


_added = _AddedArtists()


def prepare() -> None:
    """For a worker's process. Once matplotlib is there, stop it from rendering or waiting."""
    if "matplotlib.pyplot" not in sys.modules or _added.is_installed:
        return
    import matplotlib
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    pyplot.switch_backend(f"module://{BACKEND}")
    for owner, names in (
        (matplotlib, "use"),
        (pyplot, "show pause draw savefig switch_backend waitforbuttonpress"),
        (Figure, "show savefig tight_layout waitforbuttonpress"),
    ):
        for name in names.split():
            setattr(owner, name, lambda *_, **__: None)
    # It stays: each change of a class makes Python forget how to run its methods quickly.
    _added.install()


def drawn_by(function: Callable[..., Any], arguments: Sequence[Any]) -> Drawing:
    """What the function leaves on its figures, even those that it closed or cleared."""
    from matplotlib import pyplot

    before = set(pyplot.get_fignums())
    was_installed = _added.is_installed
    if not was_installed:
        _added.install()
    artists: list[Any] = []
    _added.artists = artists
    try:
        function(*arguments)
    finally:
        _added.artists = []
        if not was_installed:
            _added.remove()
        for number in set(pyplot.get_fignums()) - before:
            pyplot.close(number)
    visible = [artist for artist in artists if artist.get_visible()]
    kept = [artist for artist in visible if artist.axes] or visible
    return _describe(kept)


def _describe(artists: list[Any]) -> Drawing:
    from matplotlib.collections import PathCollection
    from matplotlib.lines import Line2D
    from matplotlib.patches import Rectangle

    drawing = Drawing()
    bars = []
    for artist in artists:
        if isinstance(artist, Line2D | PathCollection):
            drawing.series += [marks for marks in _series(artist) if len(marks.points)]
        elif isinstance(artist, Rectangle):
            bars.append(artist)
        else:
            drawing.has_more = True
    drawing.bars = _bars(bars)

    axes = artists[0].axes if artists else None
    if axes:
        drawing.axis_labels = [_label(axes.get_xlabel()), _label(axes.get_ylabel())]
        drawing.legend = _legend(axes)
    return drawing


def _label(text: str) -> str:
    return text[:MAX_LABEL].encode(errors="replace").decode()


def _series(artist: Any) -> list[Marks]:
    """The points of a line or of a scatter plot, by style."""
    from matplotlib.collections import PathCollection
    from matplotlib.lines import Line2D

    if isinstance(artist, Line2D):
        return _line(artist)
    if isinstance(artist, PathCollection) and artist.get_paths():
        return _scatter(artist)
    return []


def _line(line: Any) -> list[Marks]:
    from matplotlib.colors import to_rgba
    from matplotlib.markers import MarkerStyle

    points, style = line.get_xydata(), MarkerStyle(line.get_marker())
    path = style.get_path().transformed(style.get_transform())
    is_joined = line.get_linestyle() != "None"
    if len(path) and line.get_markersize():
        fill = to_rgba(line.get_markerfacecolor() if style.is_filled() else "none")
        marks = _marks(points, path, fill, to_rgba(line.get_markeredgecolor()))
        if is_joined and line.get_linewidth():
            marks.joined = np.array(to_rgba(line.get_color()), float)
        return [marks]
    if is_joined:
        return [_marks(points, None, to_rgba("none"), to_rgba(line.get_color()))]
    return []


def _scatter(scatter: Any) -> list[Marks]:
    scatter.update_scalarmappable()
    points, paths = np.asarray(scatter.get_offsets()), scatter.get_paths()
    # matplotlib repeats its colours and its markers until each point has one.
    fills = np.resize(scatter.get_facecolor(), (len(points), 4))
    edges = np.resize(scatter.get_edgecolor(), (len(points), 4))
    by_style: dict[tuple[Any, ...], list[int]] = {}
    for n in range(len(points)):
        by_style.setdefault((n % len(paths), tuple(fills[n]), tuple(edges[n])), []).append(n)
    series = []
    for (path, fill, edge), rows in by_style.items():
        series.append(_marks(points[rows], paths[path], fill, edge))
    return series


def _bars(rectangles: list[Any]) -> list[Marks]:
    corners: dict[tuple[Any, Any], list[Any]] = {}
    for bar in rectangles:
        colours = (tuple(bar.get_facecolor()), tuple(bar.get_edgecolor()))
        corners.setdefault(colours, []).extend(bar.get_bbox().get_points())
    return [_marks(points, None, fill, edge) for (fill, edge), points in corners.items()]


def _legend(axes: Any) -> list[Marks]:
    from matplotlib.patches import Patch
    from matplotlib.path import Path

    legend = axes.get_legend()
    if legend is None:
        return []
    square = Path([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)], closed=True)
    entries = []
    for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False):
        if isinstance(handle, Patch):
            styles = [_marks(_NO_POINTS, square, handle.get_facecolor(), handle.get_edgecolor())]
        else:
            styles = _series(handle)
        if styles:
            styles[0].points, styles[0].label = _NO_POINTS, _label(text.get_text())
            entries.append(styles[0])
    return entries[:MAX_LEGEND_ENTRIES]


def _marks(points: Any, path: Any, fill: Any, edge: Any) -> Marks:
    marker = np.empty((0, 3))
    if path is not None:
        codes = path.codes if path.codes is not None else [1] + [2] * (len(path) - 1)
        marker = np.column_stack([path.vertices.round(3), codes])
    return Marks(np.array(points, float), marker, np.array(fill, float), np.array(edge, float))
