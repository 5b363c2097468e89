"""What an author's walkthrough is given."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.authoring import table
from grader.errors import GradeError
from grader.model.kinds import Drawing
from grader.student.walkthrough.steps import Shown

if TYPE_CHECKING:  # `from grader import *` must not load matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass
class RunningStep:
    """A step while it runs."""

    title: str
    lines: list[Shown | str] = field(default_factory=list)
    figures: dict[str, "Figure"] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    error: Exception | None = None


class Walk:
    """Passed to `walkthrough(walk)` in walkthrough.py. `functions` has the graded functions."""

    def __init__(
        self,
        functions: dict[str, Callable[..., Any]],
        data: Path,
        done: Callable[[RunningStep], None],
    ) -> None:
        self.functions: Any = SimpleNamespace(
            **{n: self._noted(n, f) for n, f in functions.items()}
        )
        self.tables: list[Path] = []
        self._data, self._done = data, done
        self._step: RunningStep | None = None

    def table(self, file: str, columns: int | None = None) -> np.ndarray:
        """The numbers in a data file: the course's, or the one in the folder given by --data."""
        self.tables.append(self._data / file)
        return table.read(self._data / file, columns)

    @contextlib.contextmanager
    def step(self, title: str) -> Iterator[None]:
        """A block that may stop without stopping the others. Call functions only inside one."""
        step = self._step = RunningStep(title)
        try:
            yield
        except GradeError:
            raise
        except Exception as error:
            step.error = error
        self._step = None
        self._done(step)

    def show(
        self, label: str, value: Any, digits: int = 3, unit: str = "", tolerance: float = 0
    ) -> None:
        """Print a value beside the reference's, allowing `tolerance` or a last decimal."""
        allowed = max(tolerance, 1.5 * 10.0**-digits if digits else 0.5)
        self._current.lines.append(Shown(str(label), value, int(digits), unit, float(allowed)))

    def say(self, text: str) -> None:
        """Print a line of text in the current step."""
        self._current.lines.append(str(text))

    def figure(self, name: str, size: tuple[float, float] = (6.4, 4.8)) -> "Figure":
        """A new figure, which is saved as `name`.png when its step ends well."""
        from matplotlib.figure import Figure

        self._current.figures[name] = Figure(size, layout="constrained")
        return self._current.figures[name]

    def draw(self, axes: "Axes", drawing: Drawing, label: Callable[[np.ndarray], str]) -> None:
        """Redraw what a plotting function drew. `label` names a series, given one of its points."""
        import matplotlib.path

        named: set[str] = set()
        for marks in drawing.series:
            name = label(marks.points[0])
            style = {"color": marks.edge, "label": None if name in named else name}
            if len(marks.marker):
                path = matplotlib.path.Path(marks.marker[:, :2], marks.marker[:, 2])
                style |= {"linestyle": "", "marker": path}
                style |= {"markerfacecolor": marks.fill, "markeredgecolor": marks.edge}
            axes.plot(*marks.points.T, **style)
            named.add(name)

    @property
    def _current(self) -> RunningStep:
        if self._step is None:
            raise RuntimeError("this belongs inside `with walk.step(...)`")
        return self._step

    def _noted(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            self._current.called.add(name)
            return function(*arguments)

        return call
