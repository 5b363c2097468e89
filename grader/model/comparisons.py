"""The ways in which a result can match an answer. Each is data, so that a key can hold it.

Values arrive exactly as they were, so all leniency is here. A comparison also describes its own
difference, and no other code asks which kind it has.
"""

import math
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from msgspec.structs import replace

from grader.model.calls import Source
from grader.model.comparison_base import EXACT_FLOATS, Comparison
from grader.model.figure_styles import shows_the_same
from grader.model.finding import Finding
from grader.model.kinds import Drawing
from grader.model.values import inside


class Exact(Comparison, frozen=True):
    """For labels, indices and counts."""

    def _agree_in_full(self, got: Any, answer: Any, as_floats: np.ndarray) -> bool:
        if (np.abs(as_floats) >= EXACT_FLOATS).any():
            return _entries(got) == _entries(answer)
        return True

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        return bool(((got == answer) | (np.isnan(got) & np.isnan(answer))).all())


class Close(Comparison, frozen=True):
    """The default: each entry is within `atol + rtol * size` of the answer.

    Its size is its own magnitude or the mean magnitude, whichever is larger, so that an entry
    which cancels to nearly zero is not held to a higher standard than its neighbours.
    """

    rtol: float = 1e-6
    atol: float = 1e-9

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        gaps = abs(got - answer)
        widest = gaps.max() if gaps.ndim else gaps
        if widest <= self.atol:  # most right answers
            return True
        size = abs(answer)
        total = size.sum() if size.ndim else size
        if not math.isfinite(total):  # the output of a known mistake, or a table with gaps
            return bool(np.allclose(got, answer, self.rtol, self.atol, equal_nan=True))
        if widest > self.atol + self.rtol * total:  # most wrong ones: no size is above the total
            return False
        return bool((gaps <= self.atol + self.rtol * np.maximum(size, total / size.size)).all())


class UpToSign(Close, frozen=True):
    """Close, but each vector along `axis` may have either sign. Columns by default."""

    axis: int = 0

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        alignment = (got * answer).real.sum(self.axis if got.ndim else None, keepdims=True)
        return Close.agree(self, np.where(alignment < 0, -got, got), answer)


class Between(Comparison, frozen=True):
    """For a range of right answers. `bounds` takes arguments by name and returns (low, high)."""

    bounds: Any = None

    def matches(self, got: Any, answer: Any) -> bool:
        low, high = map(np.asarray, answer)
        actual = self._shaped(got, low)
        return actual is not None and bool(((low <= actual) & (actual <= high)).all())

    def same(self, got: Any, other: Any) -> bool:
        return Close().matches(got, other)

    def accepting(self, expected: Any, call: Callable[[Any], Any]) -> Any:
        """The pair of bounds, each in the result's shape."""
        return [np.broadcast_to(bound, np.shape(expected))[()] for bound in call(self.bounds)]

    def stored(self) -> Self:
        return replace(self, bounds=None)

    def allowed_range(self, answer: Any) -> tuple[Any, Any] | None:
        return (answer[0], answer[1]) if isinstance(answer, list) else None


class SameDistribution(Comparison, frozen=True):
    """For random results of a few thousand entries: a Kolmogorov-Smirnov test against the answer.

    Right code fails it with probability at most `risk` in each case.
    """

    risk: float = 1e-12

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        first, second = np.sort(got, None), np.sort(answer, None)
        both = np.concatenate([first, second])
        gap = np.abs(first.searchsorted(both, "right") - second.searchsorted(both, "right")).max()
        return bool(gap <= np.sqrt(-np.log(self.risk / 2) * answer.size))


class Figure(Comparison, frozen=True):
    """Judges what is drawn: the reference's points, with its groups told apart in any style."""

    source: ClassVar[Source] = "figure"

    def matches(self, got: Any, answer: Any) -> bool:
        return isinstance(got, Drawing) and shows_the_same(got, answer)

    def same(self, got: Any, other: Any) -> bool:
        return self.matches(got, other) and _contents(got) == _contents(other)

    def difference(self, got: Any, expected: Any) -> Finding | None:
        if not isinstance(got, Drawing) or got.is_empty:
            return Finding("empty-figure")
        if not got.series:
            return Finding("no-points", {"bars": bool(got.bars)})
        if expected.has_markers and not got.has_markers:
            return Finding("only-lines")
        return None


AnyComparison = Exact | Close | UpToSign | Between | SameDistribution | Figure


def _contents(drawing: Drawing) -> tuple[bool, bool]:
    """Whether it has points, and whether it has anything at all."""
    return bool(drawing.series), not drawing.is_empty


def _entries(value: Any) -> list[Any]:
    """The numbers in a value as Python's own, which compare without rounding."""
    entries = []
    for item in inside(value):
        if isinstance(item, np.ndarray | np.generic):
            entries += np.ravel(item).tolist()
        elif isinstance(item, range):
            entries += item
        elif isinstance(item, int | float | complex):
            entries.append(item)
    return entries
