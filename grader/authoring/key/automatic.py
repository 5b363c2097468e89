"""Material for diagnosis that needs no authoring: the reference, run on altered inputs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.model import plain
from grader.model.key import AlteredCase, Mistake, Part

Solver = Callable[[list[Any]], list[Any]]

_ROWS = {
    "skips-first-row": slice(1, None),
    "skips-last-row": slice(None, -1),
    "only-first-row": slice(None, 1),
    "only-last-row": slice(-1, None),
}


def _attempt(solve: Solver, arguments: list[Any]) -> list[Any] | None:
    try:
        return solve(arguments)
    except Exception:  # the reference owes nothing to inputs that its author never drew
        return None


def twins(part: Part, cases: list[list[Any]], solve: Solver) -> list[AlteredCase]:
    """Up to three for each argument. Whole numbers are left alone: they are often redundant."""
    found: list[AlteredCase] = []
    for position in range(min(map(len, cases))):
        count = len(found)
        for case, arguments in enumerate(cases):
            value = arguments[position]
            if isinstance(value, float):
                value = 2 * value + 1
            elif isinstance(value, np.ndarray) and value.size > 1:
                value = np.roll(value, 1)
            else:
                continue
            result = _attempt(solve, [*arguments[:position], value, *arguments[position + 1 :]])
            if result and not part.passes(case, result):
                found.append(AlteredCase(case, position, value))
            if len(found) - count == 3:
                break
    return found


def mistakes(cases: list[list[Any]], expected: list[list[Any]], solve: Solver) -> Iterator[Mistake]:
    """A sum or a mean over the rows of the data, with a loop that misses some."""
    columns: list[list[Any]] = [
        [getattr(a, "shape", ()) for a in column] for column in zip(*cases, strict=False)
    ]
    counts = [[shape[0] for shape in column] if all(column) else None for column in columns]
    tables = [count for count, column in zip(counts, columns, strict=True) if len(column[0]) == 2]
    rows = next(filter(None, tables or counts), None)
    if not rows or len(set(rows)) < 2 or len(expected[0]) > 1:
        return
    for id, kept in _ROWS.items():
        means: list[list[Any] | str | None] = []
        sums: list[list[Any] | str | None] = []
        for arguments, total, (right,) in zip(cases, rows, expected, strict=True):
            fewer = [a[kept] if n == rows else a for a, n in zip(arguments, counts, strict=False)]
            result = _attempt(solve, fewer) if total > 1 else None
            if result and not isinstance(result[0], float | np.ndarray):
                return
            if result and np.shape(result[0]) != np.shape(right):
                return
            means.append(result)
            sums.append(result and [plain.flatten(result[0] * len(range(total)[kept]) / total)])
        changes = [r for r, e in zip(means, expected, strict=True) if r and np.any(r[0] != e[0])]
        if len(changes) >= 3:
            yield Mistake(id, {}, means, authored=False)
            yield Mistake(id, {}, sums, authored=False)
