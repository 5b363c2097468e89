"""The one graph algorithm that the grader needs."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def closure(
    start: Iterable[Node], neighbours: Callable[[Node], Iterable[Node] | None]
) -> set[Node]:
    """`start`, and every node that can be reached from it. `neighbours` may be `dict.get`."""
    seen = set(start)
    pending = list(seen)
    while pending:
        for node in neighbours(pending.pop()) or ():
            if node not in seen:
                seen.add(node)
                pending.append(node)
    return seen
