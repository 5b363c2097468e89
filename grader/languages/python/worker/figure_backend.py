"""A matplotlib backend that can have its first figure ready before it is asked for.

Making a figure with its axes takes longer than all the other calls of a submission. So a warm
process makes one pair, and each of its forks has a copy that nobody has drawn on.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

FigureCanvas = FigureCanvasAgg  # matplotlib looks for this name, and for `new_figure_manager`

_WHOLE_FIGURE = ((), (111,), (1, 1, 1))  # as arguments of `add_subplot`
_USUAL_OPTIONS = {
    "dpi": None,
    "edgecolor": None,
    "facecolor": None,
    "FigureClass": Figure,
    "frameon": True,
}


class _SpareFigure(Figure):
    """An empty figure. Its first axes are made already, and are added when they are asked for."""

    def __init__(self) -> None:
        super().__init__()
        axes = super().add_subplot()
        self.delaxes(axes)
        self._spare_axes: Axes | None = axes

    def add_subplot(self, *place: Any, **options: Any) -> Any:
        axes = self._spare_axes
        is_cell = len(place) == 1 and isinstance(place[0], SubplotSpec)
        is_shared = any(options.get(name) is not None for name in ("sharex", "sharey"))
        is_usual = options.keys() <= {"sharex", "sharey"} and not is_shared
        if not axes or not is_usual or not (is_cell or place in _WHOLE_FIGURE):
            return super().add_subplot(*place, **options)
        self._spare_axes = None
        if is_cell:
            axes.set_subplotspec(place[0])
        axes.set_prop_cycle(None)  # the student may have chosen other colours since it was made
        return super().add_subplot(axes)


_spare: list[FigureManagerBase] = []


def make_spare() -> None:
    """Have a figure ready for the next call that needs one."""
    _spare[:] = [FigureCanvas.new_manager(_SpareFigure(), 1)]


def new_figure_manager(number: int, figsize: Any = None, **options: Any) -> FigureManagerBase:
    """What pyplot calls for each new figure."""
    is_usual = options.keys() == _USUAL_OPTIONS.keys() and all(
        options[name] is usual for name, usual in _USUAL_OPTIONS.items()
    )
    if _spare and is_usual and (figsize is None or _is_pair(figsize)):
        manager = _spare.pop()
        manager.num = number
        if figsize is not None:
            manager.canvas.figure.set_size_inches(figsize)
        return manager
    figure_class = options.pop("FigureClass", Figure)
    return FigureCanvas.new_manager(figure_class(figsize=figsize, **options), number)


def _is_pair(size: Any) -> bool:
    """A width and a height in inches. Any other size is left to matplotlib, and to its errors."""
    if not isinstance(size, tuple | list) or len(size) != 2:
        return False
    return all(isinstance(inches, int | float) and 0 < inches < 1000 for inches in size)
