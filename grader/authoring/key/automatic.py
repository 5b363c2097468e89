"""Material for diagnosis that needs no authoring: the reference, run on altered inputs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.model import values
from grader.model.key import AlteredCase, Mistake, Observed, Part
from grader.model.numeric import numbers

Solver = Callable[[list[Any]], Observed]

ALTERED_PER_ARGUMENT = 3
MIN_CASES_CHANGED = 3  # a mistake that shows on fewer cases would fit too much by chance
_KEPT_ROWS = {
    "skips-first-row": slice(1, None),
    "skips-last-row": slice(None, -1),
    "only-first-row": slice(None, 1),
    "only-last-row": slice(-1, None),
}


def altered_cases(part: Part, cases: list[list[Any]], solve: Solver) -> list[AlteredCase]:
    """Cases whose right answer changes when one argument does."""
    found: list[AlteredCase] = []
    for position in range(min(map(len, cases))):
        count = 0
        for case, arguments in enumerate(cases):
            value = _altered(arguments[position])
            if value is None or count == ALTERED_PER_ARGUMENT:
                continue
            result = _try(solve, [*arguments[:position], value, *arguments[position + 1 :]])
            if result and not part.passes(case, result):
                found.append(AlteredCase(case, position, value))
                count += 1
    return found


def _altered(value: Any) -> Any:
    """None for whole numbers too: they often repeat a size, so right code may ignore them."""
    if isinstance(value, float):
        return 2 * value + 1
    if isinstance(value, np.ndarray) and value.size > 1:
        return np.roll(value, 1)
    return None


def mistakes(cases: list[list[Any]], expected: list[Observed], solve: Solver) -> list[Mistake]:
    """For a sum or a mean over the rows of the data: the results of a loop that misses some."""
    positions = _data_positions(cases)
    if not positions or len(expected[0]) > 1:
        return []
    (name,) = expected[0]
    found: list[Mistake] = []
    for id, kept in _KEPT_ROWS.items():
        means: list[Observed | str | None] = []
        sums: list[Observed | str | None] = []
        changed = 0
        for arguments, right in zip(cases, expected, strict=True):
            rows = len(arguments[positions[0]])
            fewer = [a[kept] if n in positions else a for n, a in enumerate(arguments)]
            result = _try(solve, fewer) if rows > 1 else None
            if result is None:
                means.append(None)
                sums.append(None)
                continue
            value = result[name]
            is_numeric = isinstance(value, float | np.ndarray) and numbers(value) is not None
            if not is_numeric or np.shape(value) != np.shape(right[name]):
                return found
            means.append(result)
            sums.append({name: values.to_plain(value * len(range(rows)[kept]) / rows)})
            changed += bool(np.any(value != right[name]))
        if changed >= MIN_CASES_CHANGED:
            found += [Mistake(id, {}, means, authored=False), Mistake(id, {}, sums, authored=False)]
    return found


def _data_positions(cases: list[list[Any]]) -> list[int]:
    """The arguments with one row for each example: as many as the first matrix, or else vector."""
    lengths = {}
    for position, column in enumerate(zip(*cases, strict=False)):
        if all(isinstance(value, np.ndarray) and value.ndim for value in column):
            lengths[position] = [len(value) for value in column]
    matrices = [position for position in lengths if cases[0][position].ndim == 2]
    leaders = matrices or list(lengths)
    if not leaders or len(set(lengths[leaders[0]])) < 2:
        return []
    return [position for position in lengths if lengths[position] == lengths[leaders[0]]]


def _try(solve: Solver, arguments: list[Any]) -> Observed | None:
    try:
        return solve(arguments)
    except Exception:  # the reference owes nothing to inputs that its author never drew
        return None
