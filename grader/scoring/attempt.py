"""What a submission did on one part."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.model.calls import Outcome, Problem
from grader.model.comparisons import numbers, shaped
from grader.model.definitions import Found
from grader.model.key import Function, Part


def split(value: Any, function: Function, first: Any) -> list[Any]:
    """A result as its returned values, of which there may be too few or too many.

    `first` is the right first value if that is known: a list or an array in its shape is that
    value alone, not a tuple.
    """
    count = len(function.returns)
    if count == 1 or not isinstance(value, list | np.ndarray):
        return [value]
    like = numbers(first)
    alone = like is not None and len(value) in (1, *like.shape) and shaped(value, like) is not None
    return [value] if alone or (isinstance(value, np.ndarray) and len(value) != count) else [*value]


@dataclass
class Attempt:
    part: Part
    function: Function
    found: Found | None
    outcomes: list[Outcome]  # for each of the part's cases; none if the function did not load

    def returned(self, case: int, outcome: Outcome) -> list[Any]:
        first = self.part.expected[case][0] if self.part.outputs[0] == 0 else None
        return split(outcome.value, self.function, first)

    def judged(self, case: int, outcome: Outcome) -> list[Any] | None:
        """The values that this part looks at. Missing ones are None; extra ones spoil all."""
        values = self.returned(case, outcome)
        if outcome.problem or len(values) > len(self.function.returns):
            return None
        return [values[n] if n < len(values) else None for n in self.part.outputs]

    def is_right(self, case: int, outcome: Outcome) -> bool:
        values = self.judged(case, outcome)
        return values is not None and self.part.passes(case, values)

    @cached_property
    def values(self) -> list[list[Any] | None]:
        return [self.judged(case, outcome) for case, outcome in enumerate(self.outcomes)]

    @cached_property
    def right(self) -> list[bool]:
        return [v is not None and self.part.passes(case, v) for case, v in enumerate(self.values)]

    @cached_property
    def failing(self) -> list[int]:
        """The cases that cost points, smallest first."""
        cases = [n for n, o in enumerate(self.outcomes) if o.changed or not self.right[n]]
        return sorted(cases, key=lambda n: sum(getattr(a, "size", 1) for a in self.arguments(n)))

    @property
    def passed(self) -> bool:
        return bool(self.outcomes) and not self.failing

    @property
    def score(self) -> int | float:
        if self.passed:
            return self.part.points
        if not self.part.by_case or not self.outcomes:
            return 0
        return round(self.part.points * (1 - len(self.failing) / len(self.outcomes)), 2)

    @cached_property
    def shown(self) -> int:
        """The failing case to show: the smallest, but the very one that ended a worker."""
        for case, outcome in enumerate(self.outcomes):
            if outcome.problem and outcome.problem.kind in ("timeout", "crash", "exit"):
                return case
        return self.failing[0] if self.failing else 0

    @property
    def problem(self) -> Problem | None:
        return self.outcomes[self.shown].problem if self.failing else None

    def arguments(self, case: int) -> list[Any]:
        return self.function.cases[self.part.cases[case]].arguments

    def named(self, case: int) -> dict[str, Any]:
        return self.function.named(self.part.cases[case])
