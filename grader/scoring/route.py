"""Calls a student's definition as if it were the handout's function."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.model.calls import Outcome
from grader.model.conventions import Convention
from grader.model.definitions import Found
from grader.model.key import Function, Observed
from grader.model.numeric import numbers


@dataclass
class Result:
    """One call, in the handout's terms."""

    outcome: Outcome
    observed: Observed | None  # None if the call failed, or returned too many values
    changed: list[str]  # the parameters whose arguments it modified


@dataclass(frozen=True)
class Route:
    """One of the student's definitions, and the convention under which it is called."""

    wanted: str  # its name among the wanted functions
    found: Found
    convention: Convention
    answered: tuple[str, ...] = ()  # wrong helpers, whose calls the reference answers

    def under(self, convention: Convention) -> "Route":
        """The same definition under another convention."""
        return replace(self, convention=convention)

    def provides(self, function: Function) -> list[str]:
        """The observations that come from this definition."""
        positions = self.convention.results
        if positions is None:
            return [seen.name for seen in function.observations]
        return [name for name, n in zip(function.returns, positions, strict=True) if n is not None]

    def read(self, function: Function, arguments: list[Any], outcome: Outcome) -> Result:
        """What an outcome shows. `arguments` are the handout's."""
        raised = function.raised(outcome.problem.classes) if outcome.problem else None
        if raised:
            return Result(outcome, {seen.name: raised for seen in function.observations}, [])
        changed = []
        for own, position in enumerate(self.convention.positions(function, arguments)):
            if own in outcome.changed:
                changed.append(function.parameters[position])
        observed = None if outcome.problem else self._observe(function, outcome)
        if observed:
            for name in observed:
                observed[name] = self.convention.read(function, arguments, name, observed[name])
        return Result(outcome, observed, changed)

    def _observe(self, function: Function, outcome: Outcome) -> Observed | None:
        observed: Observed = {}
        for seen in function.observations:
            if seen.source == "figure":
                observed[seen.name] = outcome.figure
        read_back = [seen.name for seen in function.observations if seen.source == "argument"]
        observed.update(zip(read_back, outcome.arguments, strict=False))
        if not function.returns:
            return observed
        positions = self.convention.results
        if positions is None:
            values = returned_values(outcome.value, len(function.returns))
            if function.unjudged and getattr(outcome.value, "ndim", 0) > 1:
                values = [outcome.value]  # `out` without its cache, though it has two rows
            if len(values) > len(function.returns):
                return None
            positions = tuple(range(len(function.returns)))
        else:
            values = items(outcome.value)
        for name, position in zip(function.returns, positions, strict=True):
            if position is not None:
                observed[name] = values[position] if position < len(values) else None
        return observed


def returned_values(value: Any, count: int) -> list[Any]:
    """A result as its values, when `count` are expected. There may be too few or too many."""
    if count == 1:
        return [value]
    is_sequence = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    if is_sequence and len(value) == count:
        return list(value)
    return items(value)


def items(value: Any) -> list[Any]:
    """The values of a tuple, or of a list that is not one array. Anything else is one value."""
    if isinstance(value, tuple) or (isinstance(value, list) and numbers(value) is None):
        return list(value)
    return [value]


def merged(results: list[Result]) -> Result:
    """One result from those of several definitions that share the work of a function."""
    observed: Observed = {}
    changed: list[str] = []
    for result in results:
        if result.observed is None:
            return result
        observed = result.observed | observed
        changed += [name for name in result.changed if name not in changed]
    return Result(results[0].outcome, observed, changed)
