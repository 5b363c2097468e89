"""Further cases for a part whose own are the same on every seed, made by changing those."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any


def of(cases: list[list[Any]]) -> Iterator[list[Any]]:
    """The first change of every case, then the second of every case, and so on."""
    for changes in zip_longest(*(_changes(case, cases) for case in cases)):
        yield from filter(None, changes)


def _changes(case: list[Any], cases: list[list[Any]]) -> Iterator[list[Any]]:
    """One argument is shorter or larger, comes from another case, or is in another order."""
    ways = [_shortened(case), _larger(case), _mixed(case, cases), _reordered(case, cases)]
    for changes in zip_longest(*ways):
        yield from filter(None, changes)


def _shortened(case: list[Any]) -> Iterator[list[Any]]:
    for position, value in enumerate(case):
        if isinstance(value, list | tuple | str) and len(value) > 1:
            for shorter in (value[1:], value[:-1], value[::2], value[-1:]):
                yield _with(case, position, shorter)


def _larger(case: list[Any]) -> Iterator[list[Any]]:
    """A whole number beside other arguments may be their size, so it has to be the only one."""
    if len(case) == 1 and type(case[0]) is int:
        for step in (1, 2, 3):
            yield [case[0] + step]


def _mixed(case: list[Any], cases: list[list[Any]]) -> Iterator[list[Any]]:
    start = next(n for n, other in enumerate(cases) if other is case)
    for other in cases[start:] + cases[:start]:
        for position, (value, theirs) in enumerate(zip(case, other, strict=False)):
            if isinstance(value, int | str) and type(theirs) is type(value) and theirs != value:
                yield _with(case, position, theirs)


def _reordered(case: list[Any], cases: list[list[Any]]) -> Iterator[list[Any]]:
    """A list that is sorted in every case may have to be, so it keeps its order."""
    for position, value in enumerate(case):
        if isinstance(value, list | tuple) and len(value) > 2:
            column = [other[position] for other in cases if position < len(other)]
            if not all(map(_may_be_sorted, column)):
                for other_order in (value[::-1], type(value)([*value[1::2], *value[::2]])):
                    yield _with(case, position, other_order)


def _may_be_sorted(value: Any) -> bool:
    try:
        return list(value) in (sorted(value), sorted(value, reverse=True))
    except (TypeError, ValueError):
        return True


def _with(case: list[Any], position: int, value: Any) -> list[Any]:
    return [*case[:position], value, *case[position + 1 :]]
