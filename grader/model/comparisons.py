"""The ways in which a result can match an answer. Each is data, so that a key can hold it."""

from collections import defaultdict
from typing import Any

import numpy as np
from msgspec import Struct

FIGURE_FIELDS = {"points": 2, "marker": 3, "fill": 4, "edge": 4}  # the length of each last axis


def numbers(value: Any) -> np.ndarray | None:
    """Plain data as an array of numbers, or None if it is anything else."""
    if isinstance(value, list):
        if set(map(type, value)) <= {int, float, bool}:
            return np.array(value, float)
        items = [item for item in map(numbers, value) if item is not None]
        if len({item.shape for item in items}) > 1:
            items = [item.squeeze() for item in items]
        whole = len(items) == len(value) and len({item.shape for item in items}) == 1
        return np.array(items) if whole and items[0].ndim < 16 else None
    if isinstance(value, int | float | np.ndarray):
        array = np.asarray(value)
        return array if array.dtype.kind == "c" else array.astype(float, copy=False)
    return None


def shaped(value: Any, like: np.ndarray) -> np.ndarray | None:
    """The value in the answer's shape, if only axes of length 1 differ. Nothing is broadcast."""
    array = numbers(value)
    if array is None or array.shape == like.shape:
        return array
    if array.squeeze().shape != like.squeeze().shape or array.ndim == like.ndim:
        return None
    return array.reshape(like.shape)


class Comparison(Struct, frozen=True, tag=True):
    def matches(self, got: Any, answer: Any) -> bool:
        """Numbers go to `agree`; text must be equal but for white space at its ends."""
        if (expected := numbers(answer)) is not None:
            actual = shaped(got, expected)
            with np.errstate(all="ignore"):
                return actual is not None and (not actual.size or self.agree(actual, expected))
        if isinstance(answer, str):
            return isinstance(got, str) and got.strip() == answer.strip()
        if isinstance(answer, dict):
            same = isinstance(got, dict) and got.keys() == answer.keys()
            return same and all(self.matches(got[key], answer[key]) for key in answer)
        if isinstance(answer, list):
            same = isinstance(got, list) and len(got) == len(answer)
            return same and all(map(self.matches, got, answer))
        return got is None and answer is None

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        raise NotImplementedError


class Exact(Comparison, frozen=True):
    """For labels, indices and counts."""

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        return bool((got == answer).all())


class Close(Comparison, frozen=True):
    """The default: each entry is within `atol + rtol * size` of the answer.

    Its size is its own magnitude or the mean magnitude, whichever is larger, so that an entry
    which cancels to nearly zero is not held to a higher standard than its neighbours.
    """

    rtol: float = 1e-6
    atol: float = 1e-9

    def agree(self, got: np.ndarray, answer: np.ndarray) -> bool:
        size = np.abs(answer)
        if not np.isfinite(mean := size.sum() / size.size):  # only a known mistake's output can be
            return bool(np.allclose(got, answer, self.rtol, self.atol, equal_nan=True))
        return bool((np.abs(got - answer) <= self.atol + self.rtol * np.maximum(size, mean)).all())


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
        """Here the answer is the pair of bounds, each in the result's shape."""
        low, high = map(np.asarray, answer)
        actual = shaped(got, low)
        return actual is not None and bool(((low <= actual) & (actual <= high)).all())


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

    def matches(self, got: Any, answer: Any) -> bool:
        if not is_figure(got):
            return False
        lines = any(not len(series["marker"]) for series in answer)
        actual, expected = _looks(got, lines), _looks(answer, lines)
        if actual.keys() != expected.keys():
            return False
        groups = defaultdict(list)
        for point, look in expected.items():
            groups[frozenset(look)].append(point)
        for trait in (slice(0, 1), slice(1, 3)):  # by marker, or else by colour
            seen = [{frozenset(m[trait] for m in actual[p]) for p in g} for g in groups.values()]
            if all(len(looks) == 1 for looks in seen) and len(set().union(*seen)) == len(groups):
                return True
        return len(groups) == 1


def is_figure(value: Any) -> bool:
    """Whether untrusted data has the form that `grader.worker.figure` describes."""
    return isinstance(value, list) and all(
        isinstance(series, dict)
        and series.keys() == FIGURE_FIELDS.keys()
        and all(
            isinstance(array := series[name], np.ndarray)
            and array.dtype == float
            and array.shape[1 if name in ("points", "marker") else 0 :] == (length,)
            for name, length in FIGURE_FIELDS.items()
        )
        for series in value
    )


def _looks(figure: list[Any], lines: bool) -> dict[tuple[Any, ...], set[tuple[Any, ...]]]:
    """For each point, the marks that are drawn on it. Lines count only if asked for."""
    looks = defaultdict(set)
    for series in figure:
        marked = bool(len(series["marker"]))
        if (marked or lines) and (series["fill"][3] or series["edge"][3]):
            colours = (tuple(series[name].round(2)) for name in ("fill", "edge"))
            look = ((series["marker"] + 0.0).tobytes(), *colours)
            for x, y in series["points"].tolist():
                looks[float(f"{x:.6g}"), float(f"{y:.6g}"), marked].add(look)
    return looks


AnyComparison = Exact | Close | UpToSign | Between | SameDistribution | Figure
