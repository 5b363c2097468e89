"""Describes what a function draws as plain data. Nothing is rendered and no window opens."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.model.kinds import Drawing, Marks


def prepare() -> None:
    """Once matplotlib is there, stop it from rendering or waiting."""
    if "matplotlib.pyplot" in sys.modules:
        _disarm()


@functools.cache
def _disarm() -> None:
    import matplotlib
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    pyplot.switch_backend("agg")
    for owner, names in (
        (matplotlib, "use"),
        (pyplot, "show pause draw savefig switch_backend waitforbuttonpress"),
        (Figure, "show savefig tight_layout waitforbuttonpress"),
    ):
        for name in names.split():
            setattr(owner, name, lambda *_, **__: None)


@contextlib.contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def drawn_by(function: Callable[..., Any], arguments: Sequence[Any]) -> Drawing:
    """What the function leaves on its figures, even those that it closed or cleared."""
    from matplotlib import pyplot
    from matplotlib.axes import Axes

    artists: list[Any] = []

    def watch(name: str) -> contextlib.AbstractContextManager[None]:
        add = getattr(Axes, name)

        def record(axes: Axes, artist: Any, *args: Any, **kwargs: Any) -> Any:
            artists.append(artist)
            return add(axes, artist, *args, **kwargs)

        return _replaced(Axes, name, record)

    before = set(pyplot.get_fignums())
    try:
        with watch("add_line"), watch("add_collection"):
            function(*arguments)
    finally:
        for number in set(pyplot.get_fignums()) - before:
            pyplot.close(number)
    visible = [artist for artist in artists if artist.get_visible()]
    kept = [artist for artist in visible if artist.axes] or visible
    return Drawing([marks for artist in kept for marks in _series(artist) if len(marks.points)])


def _series(artist: Any) -> Iterator[Marks]:
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba
    from matplotlib.lines import Line2D
    from matplotlib.markers import MarkerStyle

    if isinstance(artist, Line2D):
        points, style = artist.get_xydata(), MarkerStyle(artist.get_marker())
        path = style.get_path().transformed(style.get_transform())
        if len(path) and artist.get_markersize():
            fill = to_rgba(artist.get_markerfacecolor() if style.is_filled() else "none")
            yield _one(points, path, fill, to_rgba(artist.get_markeredgecolor()))
        elif artist.get_linestyle() != "None":
            yield _one(points, None, to_rgba("none"), to_rgba(artist.get_color()))
    elif isinstance(artist, PathCollection) and artist.get_paths():
        artist.update_scalarmappable()
        points, paths = np.asarray(artist.get_offsets()), artist.get_paths()
        fills, edges = (
            np.resize(colours, (len(points), 4))
            for colours in (artist.get_facecolor(), artist.get_edgecolor())
        )
        styles = np.column_stack([fills, edges, np.arange(len(points)) % len(paths)])
        for row in dict.fromkeys(map(tuple, styles)):
            chosen = points[(styles == row).all(axis=1)]
            yield _one(chosen, paths[int(row[8])], row[:4], row[4:8])


def _one(points: Any, path: Any, fill: Any, edge: Any) -> Marks:
    marker = np.empty((0, 3))
    if path is not None:
        codes = path.codes if path.codes is not None else [1] + [2] * (len(path) - 1)
        marker = np.column_stack([path.vertices.round(3), codes])
    return Marks(np.array(points, float), marker, np.array(fill, float), np.array(edge, float))
