"""How easily a wrong shape or a wrong size can go unnoticed on a case."""

from collections.abc import Mapping
from typing import Any

from grader.model.traces import is_small


def ambiguity(named: Mapping[str, Any]) -> tuple[bool, int, int]:
    """Low for a small case whose sizes all differ, so that a shape says which size is which.

    `named` holds the case's arguments and sizes. All cases without an array rank alike.
    """
    shapes = [value.shape for value in named.values() if getattr(value, "shape", ())]
    if not shapes:
        return False, 0, 0
    counts = [value for value in named.values() if type(value) is int]
    by_chance = len(counts) - len(set(counts))
    lengths = set(counts)
    for shape in shapes:
        by_chance += 2 * shape.count(1) + len(shape) - len(set(shape))
        lengths.update(shape)
    for value in named.values():
        if isinstance(value, int | float) and value in (0, 1):
            by_chance += 2
    return not is_small(list(named.values())), by_chance, -len(lengths)
