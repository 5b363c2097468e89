"""Kinds of plain data that Python and NumPy lack. Each stands for an object of another library.

With them the grader can hold and compare a DataFrame or a tensor without importing pandas or
torch. A worker may forge one, so each checks its own form when it is made.
"""

from typing import Any

import numpy as np
from msgspec import Struct

_LAYOUTS = ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
SPARSE_CLASSES = [f"{layout}_array" for layout in _LAYOUTS]
SPARSE_CLASSES += [f"{layout}_matrix" for layout in _LAYOUTS]


class Code(Struct, frozen=True):
    """An argument that is not data, as a Python expression in which `np` is NumPy.

    `Code("lambda x: np.sin(3 * x)")` passes a function, and `Code("np.random.default_rng(7)")` a
    random generator. It is evaluated anew for every call.
    """

    source: str

    def __repr__(self) -> str:
        return self.source


class Opaque(Struct, frozen=True):
    """Stands for an object that is not plain data. It matches no answer."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


class Raised(Struct, eq=False):
    """Stands for each value of a call that raised an exception which some case expects."""

    classes: list[str]  # the name of its class, and then those of its bases

    def __post_init__(self) -> None:
        _require(isinstance(self.classes, list) and bool(self.classes))
        _require(all(isinstance(name, str) for name in self.classes))

    def __repr__(self) -> str:
        return f"<raises {self.classes[0]}>"


class Column(Struct, eq=False):
    """One column of a `Table`, or one level of its row labels."""

    name: Any
    dtype: str  # as pandas writes it
    values: Any  # a vector, or a list in which None may stand for a missing value
    categories: list[Any] | None = None
    ordered: bool = False

    def __post_init__(self) -> None:
        _require(isinstance(self.values, list) or _is_array(self.values, 1))


class Table(Struct, eq=False):
    """A pandas DataFrame or Series."""

    index: list[Column]
    columns: list[Column]
    column_levels: list[Any]  # the name of each level of the column labels
    is_series: bool = False

    def __post_init__(self) -> None:
        lengths = {len(column.values) for column in self.index + self.columns}
        _require(bool(self.index) and len(lengths) == 1)
        _require(not self.is_series or len(self.columns) == 1)


class Sparse(Struct, eq=False):
    """A SciPy sparse matrix, as the coordinates and values of its stored entries."""

    kind: str  # the name of its class
    shape: list[int]
    coordinates: Any  # one row for each axis
    entries: Any

    def __post_init__(self) -> None:
        _require(self.kind in SPARSE_CLASSES and len(self.shape) in (1, 2))
        _require(_is_array(self.coordinates, 2) and self.coordinates.dtype == np.int64)
        _require(_is_array(self.entries, 1) and self.entries.dtype.kind in "biufc")
        _require(self.coordinates.shape == (len(self.shape), len(self.entries)))
        for positions, length in zip(self.coordinates, self.shape, strict=True):
            _require(length >= 0 and bool(((positions >= 0) & (positions < length)).all()))


class Tensor(Struct, eq=False):
    """A PyTorch tensor."""

    array: Any
    dtype: str  # such as "float32"; NumPy lacks some of torch's types
    requires_grad: bool = False

    def __post_init__(self) -> None:
        _require(type(self.array) is np.ndarray and self.array.dtype.kind in "biufc")


class Marks(Struct, eq=False):
    """Points that are drawn in one style."""

    points: Any  # k x 2
    marker: Any  # a row of x, y and path code for each vertex; no rows for a line
    fill: Any  # RGBA
    edge: Any  # RGBA
    joined: Any = None  # the RGBA of a line through the markers, if there is one
    label: str = ""  # of an entry in a legend

    def __post_init__(self) -> None:
        for rows, width in ((self.points, 2), (self.marker, 3)):
            _require(_is_array(rows, 2) and rows.dtype == float and rows.shape[1] == width)
        for colour in (self.fill, self.edge, self.edge if self.joined is None else self.joined):
            _require(_is_array(colour, 1) and colour.dtype == float and len(colour) == 4)


class Drawing(Struct, eq=False):
    """What a function drew on its figures. Only `series` is judged; a page shows the rest too."""

    series: list[Marks] = []
    bars: list[Marks] = []  # each two points are the opposite corners of a bar
    legend: list[Marks] = []  # with no points; an entry for bars has a square marker
    axis_labels: list[str] = []  # of x and y
    has_more: bool = False  # it holds something else, such as an image or a filled shape

    @property
    def is_empty(self) -> bool:
        """Whether nothing was drawn. Labels alone do not count."""
        return not (self.series or self.bars or self.has_more)

    @property
    def has_markers(self) -> bool:
        """Whether some points are marked, and not only joined by lines."""
        return any(len(marks.marker) for marks in self.series)


def _is_array(value: Any, dimensions: int) -> bool:
    return type(value) is np.ndarray and value.ndim == dimensions


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the value does not have the form of its kind")
