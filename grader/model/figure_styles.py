"""Whether two figures show the same points in the same groups, whatever styles they use."""

from collections import defaultdict
from typing import Any

import numpy as np

from grader.model.kinds import Drawing

Point = tuple[float, float, bool]  # x, y, and whether it has a marker
Style = tuple[Any, ...]  # marker, fill colour and edge colour


def shows_the_same(got: Drawing, answer: Drawing) -> bool:
    """Whether it has the answer's points, and tells their groups apart by marker or by colour."""
    with_lines = any(not len(marks.marker) for marks in answer.series)
    expected = _styles(answer, with_lines)
    actual = _styles(got, with_lines, most=len(expected))
    if actual.keys() != expected.keys():
        return False
    groups = defaultdict(list)
    for point, styles in expected.items():
        groups[frozenset(styles)].append(point)
    if len(groups) == 1:
        return True
    by_marker, by_colour = slice(0, 1), slice(1, 3)
    return any(_tells_apart(list(groups.values()), actual, t) for t in (by_marker, by_colour))


def _styles(drawing: Drawing, with_lines: bool, most: float = np.inf) -> dict[Point, set[Style]]:
    """For each point, the styles in which it is drawn. It stops at one point more than `most`."""
    styles = defaultdict(set)
    for marks in drawing.series:
        has_marker = bool(len(marks.marker))
        is_visible = marks.fill[3] or marks.edge[3]
        if is_visible and (has_marker or with_lines):
            marker = (marks.marker + 0.0).tobytes()  # adding 0.0 turns -0.0 into 0.0
            style = (marker, _rounded(marks.fill), _rounded(marks.edge))
            for x, y in marks.points.tolist():
                styles[float(f"{x:.6g}"), float(f"{y:.6g}"), has_marker].add(style)
                if len(styles) > most:
                    return styles
    return styles


def _rounded(colour: np.ndarray) -> tuple[float, ...]:
    return tuple(colour.round(2).tolist())


def _tells_apart(groups: list[list[Point]], styles: dict[Point, set[Style]], trait: slice) -> bool:
    """Whether this part of the style is the same within each group, and differs between them."""
    seen = set()
    for group in groups:
        looks = set()
        for point in group:
            looks.add(frozenset(style[trait] for style in styles[point]))
        if len(looks) > 1:
            return False
        seen |= looks
    return len(seen) == len(groups)
