"""Writes a shape in the exercise's own sizes, such as `(m, n + 1)`."""

import re
from collections.abc import Mapping

from grader.diagnosis import factor
from grader.scoring.attempt import Attempt

MIN_CASES = 3  # fewer could agree with a size by chance

Shapes = Mapping[int, tuple[int, ...]]  # by case


def by_name(attempt: Attempt, shapes: Shapes) -> str:
    """If the shapes follow no size, the first is given in numbers."""
    return _in_sizes(attempt, shapes) or _in_numbers(shapes)


def both_by_name(attempt: Attempt, yours: Shapes, needed: Shapes) -> tuple[str, str]:
    """Two shapes that are compared: both in sizes, or both in numbers."""
    named = _in_sizes(attempt, yours), _in_sizes(attempt, needed)
    return named if all(named) else (_in_numbers(yours), _in_numbers(needed))


def _in_numbers(shapes: Shapes) -> str:
    return str(next(iter(shapes.values()), ""))


def _in_sizes(attempt: Attempt, shapes: Shapes) -> str:
    first = next(iter(shapes.values()), None)
    if not first:
        return _in_numbers(shapes)
    cases = [case for case, shape in shapes.items() if len(shape) == len(first)]
    lengths = []
    for axis in range(len(first)):
        lengths.append(_length(attempt, {case: shapes[case][axis] for case in cases}))
    if len(cases) < MIN_CASES or not all(lengths):
        return ""
    return f"({', '.join(lengths)}{',' if len(lengths) == 1 else ''})"


def on_failing_line(attempt: Attempt) -> dict[str, str]:
    """The arrays on the line that raised an exception, from all the cases that fail there."""
    assert attempt.problem
    seen: dict[str, dict[int, tuple[int, ...]]] = {name: {} for name in attempt.problem.shapes}
    for case in [attempt.shown, *attempt.failing]:
        problem = attempt.outcomes[case].problem
        if problem and problem.place == attempt.problem.place:
            for name in seen.keys() & problem.shapes.keys():
                seen[name][case] = tuple(map(int, re.findall(r"\d{1,9}", problem.shapes[name])))
    return {name: by_name(attempt, shapes) for name, shapes in seen.items()}


def _length(attempt: Attempt, lengths: dict[int, int]) -> str:
    if len(set(lengths.values())) == 1:
        return str(next(iter(lengths.values())))
    symbols = factor.symbols(attempt)
    gaps = [(0, "")]
    if len(set(lengths.values())) >= MIN_CASES:
        gaps += [(1, " + 1"), (-1, " - 1")]
    fitting = []
    for gap, suffix in gaps:
        for name, column in symbols.items():
            if all(column[case] + gap == length for case, length in lengths.items()):
                fitting.append((not name.isidentifier(), name + suffix))
    # `n + 1` says more than `Theta.shape[1]`.
    return min(fitting, key=lambda pair: pair[0], default=(False, ""))[1]
