"""Splits a search into requests, so that it can stop in time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from grader.languages.backend import Backend

FIRST, LARGEST = 4, 32

T = TypeVar("T")


def within(seconds: float, backend: Backend, trials: Iterable[T]) -> Iterator[list[T]]:
    """Batches of trials, until the worker has spent that long. Slow trials come in small ones."""
    remaining, size = iter(trials), FIRST
    deadline = backend.spent + seconds
    while backend.spent < deadline:
        batch, before = list(islice(remaining, size)), backend.spent
        if not batch:
            return
        yield batch
        is_quick = backend.spent - before < seconds / 10
        size = min(2 * size, LARGEST) if is_quick else FIRST
