"""What can be said of a case in the exercise's own terms: an empty list, a tie, one row."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

# Cases that programs often get wrong. One such case is evidence; other traits need more.
SPECIAL = (
    "empty",
    "empty-list",
    "empty-tuple",
    "zero",
    "below-two",
    "one-item",
    "one-row",
    "equals-item",
    "at-least-largest",
    "at-most-smallest",
    "above-items",
    "below-items",
    "equals-last",
    "equals-first",
    "not-in",
    "several-times",
    "repeats",
    "lone-label",
    "missing-label",
    "one-label",
    "above-zero",
)
# These leave so little else to vary that a case of their own cannot be a coincidence.
CERTAIN = ("empty", "empty-list", "empty-tuple")
# An author often writes just one such case. If it alone fails, the spare cases can only show that
# the others pass.
LIMITS = ("zero", "below-two", "one-item", "one-row")
ORDINARY = (
    "plain-number",
    "matrix",
    "whole-numbers",
    "negative",
    "list",
    "tuple",
    "between-items",
    "above-an-item",
    "below-an-item",
    "once",
    "not-square",
    "equals-length",
    "below-length",
    "above-length",
    "several-items",
    "negative-item",
    "zero-item",
    "shared-field",
    "capital",
    "space",
    "answer",
    "not-ascending",
    "not-descending",
    "odd-length",
    "even-length",
    "odd",
    "even",
    "size-above",
    "size-is-not",
    "size-is",
)
MAX_ITEMS = 2000


class Trait(NamedTuple):
    """One thing that is true of a case. `kind` is in SPECIAL or ORDINARY."""

    kind: str
    name: str  # of an argument or a size
    other: Any = None  # a second argument's name, or a number

    @property
    def rank(self) -> int:
        """Low for a trait that is likely to be what a mistake depends on."""
        return (SPECIAL + ORDINARY).index(self.kind)


def of_arguments(arguments: Mapping[str, Any]) -> set[Trait]:
    """The traits of each argument, and of one beside another."""
    traits: set[Trait] = set()
    has_arrays = any(isinstance(value, np.ndarray) for value in arguments.values())
    for name, value in arguments.items():
        traits.update(Trait(kind, name) for kind in _kinds(value))
        if type(value) is int and not has_arrays:  # beside an array it is a size: see `of_sizes`
            traits.add(Trait("odd" if value % 2 else "even", name))
            if value < 2:
                traits.add(Trait("below-two", name))
        items = _items(value)
        if not items:
            continue
        for other, single in arguments.items():
            if other == name:
                continue
            if isinstance(single, int | float | str) and not isinstance(value, np.ndarray):
                traits.update(Trait(kind, other, name) for kind in _relations(single, items))
            if type(single) is int and _is_labels(value) and len(set(items)) < single:
                traits.add(Trait("missing-label", name, other))
    return traits


def of_sizes(sizes: Mapping[str, float], usual: Mapping[str, set[float]]) -> set[Trait]:
    """`usual` has the values that each size takes on the part's cases."""
    traits = set()
    for name, size in sizes.items():
        for value in usual[name]:
            if size == value:
                traits.add(Trait("size-is", name, value))
            elif value > 1:  # much is right on one row, and that says nothing
                traits.add(Trait("size-is-not", name, value))
            if size > value > 1:
                traits.add(Trait("size-above", name, value))
    return traits


def _kinds(value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        return
    if isinstance(value, int | float):
        yield "plain-number"
        if value <= 0:
            yield "negative" if value else "zero"
        elif isinstance(value, float):  # much wrong code is right when a count is 0
            yield "above-zero"
    if isinstance(value, str):
        if value != value.lower():
            yield "capital"
        if " " in value:
            yield "space"
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        yield kind
        if not value:
            yield f"empty-{kind}"
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu":
        yield "whole-numbers"
    if isinstance(value, np.ndarray) and value.ndim == 2:
        yield "matrix"
        if len(value) == 1:
            yield "one-row"
        if value.shape[0] != value.shape[1]:
            yield "not-square"
    items = _items(value)
    if items is None:
        return
    if len(items) < 2:
        yield "one-item" if items else "empty"
    if _is_labels(value):
        counts = Counter(items)
        if len(counts) == 1 and len(items) > 1:
            yield "one-label"
        if 1 in counts.values():
            yield "lone-label"
    elif len(items) > 1:
        if len(set(map(repr, items))) < len(items):
            yield "repeats"
        if not isinstance(value, np.ndarray):
            yield from _kinds_of_list(items)


def _kinds_of_list(items: list[Any]) -> Iterator[str]:
    yield "several-items"
    yield "odd-length" if len(items) % 2 else "even-length"
    if all(isinstance(item, tuple) for item in items):
        for field in zip(*items, strict=False):
            if len(set(map(repr, field))) < len(field):
                yield "shared-field"
    if _are_numbers(items):
        if min(items) < 0:
            yield "negative-item"
        if 0 in items:
            yield "zero-item"
        if items != sorted(items):
            yield "not-ascending"
        if items != sorted(items, reverse=True):
            yield "not-descending"


def _relations(value: float | str, items: list[Any]) -> Iterator[str]:
    """Between a single value and the items of another argument."""
    fields: list[Any] = []
    for item in items:
        fields += item if isinstance(item, tuple | list) else [item]
    count = sum(type(field) is type(value) and field == value for field in fields)
    yield "not-in" if not count else "equals-item"
    if count:
        yield "once" if count == 1 else "several-times"
    if isinstance(value, str):
        return
    if isinstance(value, int):
        gap = value - len(items)
        yield "equals-length" if gap == 0 else "above-length" if gap > 0 else "below-length"
    if _are_numbers(items):
        holds = {
            "above-items": value > max(items),
            "below-items": value < min(items),
            "at-least-largest": value >= max(items),
            "at-most-smallest": value <= min(items),
            "between-items": min(items) < value < max(items),
            "above-an-item": value > min(items),
            "below-an-item": value < max(items),
            "equals-first": value == items[0],
            "equals-last": value == items[-1],
        }
        yield from filter(holds.get, holds)


def _items(value: Any) -> list[Any] | None:
    """The items of a flat container that is not too long."""
    if isinstance(value, np.ndarray):
        is_flat = value.ndim == 1 or (value.ndim > 1 and not len(value))
        return value.tolist() if is_flat and len(value) <= MAX_ITEMS else None
    if isinstance(value, list | tuple | str | set | dict) and len(value) <= MAX_ITEMS:
        return list(value)
    return None


def _is_labels(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.min(initial=0) >= 0


def _are_numbers(items: list[Any]) -> bool:
    return all(isinstance(item, int | float) for item in items)
