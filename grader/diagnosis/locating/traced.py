"""A failing function with the values of its expressions, and which of those are right.

`trace` gives the worker no right value, so what it records may be shown to the student.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from grader.diagnosis.context import Context
from grader.diagnosis.locating.versions import (
    OwnValue,
    RightValue,
    Version,
    equal,
    long_axes,
    magnitude,
    versions,
)
from grader.model.expressions import Expression
from grader.model.graph import closure
from grader.model.numeric import numbers
from grader.model.traces import MAX_NUMBERS, Trace, is_small, unpack, unpack_steps
from grader.scoring.attempt import Attempt

MAX_CASES = 10


def expressions_of(context: Context) -> list[Expression]:
    """The expressions of the student's function. Empty if the backend cannot trace."""
    wanted = context.attempt.routes[0].wanted
    if "trace" not in context.backend.abilities:
        return []
    return context.once(("expressions", wanted), lambda: _listed(context, wanted))


def _listed(context: Context, wanted: str) -> list[Expression]:
    """None of them if one has an input that does not exist: they come from the worker."""
    listed = context.backend.expressions(wanted)
    for expression in listed:
        if not all(0 <= position < len(listed) for position in expression.inputs):
            return []
    return listed


def trace(context: Context) -> "Traced | None":
    """None if the function cannot be traced, or behaves differently when it is."""
    memo = ("trace", context.attempt.part.id)
    if memo not in context.shared:
        context.shared[memo] = None  # also if it fails, it is tried once
        if context.is_cheap and context.attempt.function.is_traceable:
            context.shared[memo] = _record(context)
    traced: Traced | None = context.shared[memo]
    return traced


def _record(context: Context) -> "Traced | None":
    attempt, expressions = context.attempt, expressions_of(context)
    small = [case for case in attempt.cases if is_small(attempt.arguments(case))]
    alike = [case for case in small if _fails_like_shown(attempt, case)]
    if not expressions or not alike:
        return None
    first = attempt.shown if attempt.shown in alike else attempt.clearest(alike)
    others = sorted(set(small) - {first}, key=attempt.right.__getitem__)
    cases = [first, *others[: MAX_CASES - 1]] if context.is_numeric else [first]
    inputs = [attempt.arguments(case) for case in cases]
    results = context.call(inputs, record=True)
    traces = {}
    for case, result in zip(cases, results, strict=True):
        ended_alike = bool(result.outcome.problem) == bool(attempt.outcomes[case].problem)
        if ended_alike and attempt.is_right(case, result) == attempt.right[case]:
            traces[case] = unpack(result.outcome.trace)
    traced = Traced(attempt, expressions, traces, first)
    return traced if first in traces and traced.can_have(traces.values()) else None


def _fails_like_shown(attempt: Attempt, case: int) -> bool:
    """If the shown case raises, then on the same line."""
    problem, shown = attempt.outcomes[case].problem, attempt.problem
    if shown:
        return problem is not None and problem.place == shown.place
    return not attempt.right[case]


class Traced:
    """`first` is the failing case on which everything is tried first.

    If right values were `standing` in some places, no value of this trace may be shown.
    """

    def __init__(
        self,
        attempt: Attempt,
        expressions: list[Expression],
        traces: dict[int, Trace],
        first: int,
        standing: Sequence[Version] = (),
    ) -> None:
        self.attempt, self.expressions = attempt, expressions
        self.traces, self.first, self.standing = traces, first, standing
        self.problem = attempt.outcomes[first].problem
        self.name = attempt.first_wrong(first)
        self._matches: dict[object, Version | None] = {}

    def can_have(self, traces: Iterable[Trace]) -> bool:
        """Whether these traces, which come from the worker, are about this function."""
        return set().union(*traces) <= set(range(len(self.expressions)))

    @cached_property
    def own(self) -> dict[int, OwnValue]:
        """The expressions that got a value on the first case, in the order in which they did."""
        found = {}
        for position, example in self.traces[self.first].items():
            series = {case: t[position] for case, t in self.traces.items() if position in t}
            repeats = self.expressions[position].in_loop or example.count > 1
            found[position] = OwnValue(position, series, example, repeats)
        return found

    @cached_property
    def answer(self) -> RightValue:
        """The right value of the wrong observation, in the student's convention."""
        attempt, values = self.attempt, {}
        for case in self.traces:
            expected, arguments = attempt.part.expected[case][self.name], attempt.arguments(case)
            values[case] = attempt.convention.written(
                attempt.function, arguments, self.name, expected
            )
        return RightValue("", _arrays(values))

    @cached_property
    def right_values(self) -> list[RightValue]:
        """The arguments, the answer and the reference's steps, each once."""
        attempt = self.attempt
        every = []
        for name in attempt.named(self.first):
            values = {}
            for case in self.traces:
                arguments, value = attempt.arguments(case), attempt.named(case).get(name)
                values[case] = attempt.convention.written(attempt.function, arguments, name, value)
            every.append(RightValue("", _arrays(values), is_given=True))
        cases = tuple((case, attempt.part.cases[case]) for case in sorted(self.traces))
        every += _steps(attempt.function.steps, cases)

        distinct: dict[object, RightValue] = {}
        for right in [self.answer, *every]:
            if self.first in right.arrays and (right.is_given or right.arrays[self.first].any()):
                kept = distinct.setdefault(right.content, right)
                kept.name = kept.name or right.name
        return list(distinct.values())

    @cached_property
    def _magnitudes(self) -> np.ndarray:
        return np.array([magnitude(right.arrays[self.first]) for right in self.right_values])

    def match(self, position: int) -> Version | None:
        """The right value that an expression has on every case, but perhaps for its sign."""
        own = self.own[position]
        content = (own.repeats, *own.series.items())
        if content not in self._matches:
            self._matches[content] = self._find_match(own)
        return self._matches[content]

    def _find_match(self, own: OwnValue) -> Version | None:
        if not own.example.size:
            return None
        size = magnitude(own.example.stack())
        likely = np.abs(self._magnitudes - size) <= 1e-5 * size
        if own.repeats and self.problem:  # its loop was cut short, so its values are fewer
            likely[:] = True
        for n in np.flatnonzero(likely):
            for version in versions(own, self.right_values[n], self.first):
                for signed in (version, replace(version, negated=True)):
                    if signed.keeps_shape and self._holds(signed):
                        return signed
        return None

    def _holds(self, version: Version) -> bool:
        for case, value in version.own.series.items():
            if case in version.right.arrays and not equal(value, version.on(case)):
                return False
        return True

    def is_step(self, position: int) -> bool:
        """Whether an expression works out a step of the reference, and is no mere argument."""
        match = self.match(position)
        return bool(match and not match.right.is_given and not self.is_placeholder(position))

    def is_finite(self, position: int) -> bool:
        """False if an expression gave NaN or infinity on the first case."""
        own = self.own.get(position)
        return not own or not own.example.size or bool(np.isfinite(own.example.stack()).all())

    def is_placeholder(self, position: int) -> bool:
        """A number in the code, or all zeros or all ones: not something that was worked out."""
        own = self.own[position]
        if self.expressions[position].role == "literal":
            return True
        if not own.example.size:
            return False
        is_filled_in = self.expressions[position].role in ("changed", "looped", "variable")
        for filler in (0,) if is_filled_in else (0, 1):
            if all(v.shape is None or (v.stack() == filler).all() for v in own.series.values()):
                return True
        return False

    @cached_property
    def ends(self) -> list[int]:
        """The expressions on the line that failed, or else those that were returned."""
        if self.problem:
            lines = set(self.problem.inside.values())
            return [n for n, e in enumerate(self.expressions) if e.place in lines]
        found = self.attempt.found
        returned = []
        for position in self.own:
            expression = self.expressions[position]
            if found and expression.function == found.name and expression.returned is not None:
                returned.append(position)
        wanted = self._returned_position()
        return [n for n in returned if self.expressions[n].returned == wanted] or returned

    def _returned_position(self) -> int | None:
        names, positions = self.attempt.function.returns, self.attempt.convention.results
        if self.name not in names:
            return None
        return names.index(self.name) if positions is None else positions[names.index(self.name)]

    def leading_to(self, ends: Iterable[int], stop_at_right: bool = False) -> list[int]:
        """These expressions and those that their values come from, in the order of running."""

        def inputs(position: int) -> list[int]:
            every = self.expressions[position].inputs
            if not stop_at_right:
                return every
            return [n for n in every if n in self.own and not self.is_settled(n)]

        reached = closure(ends, inputs)
        return [position for position in self.own if position in reached]

    def following(self, position: int) -> set[int]:
        """The expressions whose values come from this one's."""
        return closure(self._users[position], self._users.__getitem__)

    @cached_property
    def _users(self) -> list[set[int]]:
        users: list[set[int]] = [set() for _ in self.expressions]
        for position, expression in enumerate(self.expressions):
            for source in expression.inputs:
                users[source].add(position)
        return users

    def is_settled(self, position: int) -> bool:
        """Right, or too simple to be suspected: a placeholder or a size."""
        if self.match(position) or self.is_placeholder(position):
            return True
        example = self.own[position].example
        is_short = example.shape is not None and len(long_axes(example.shape)) <= 1
        is_size = example.kind == "int" and is_short and example.size <= 3 * example.count
        return is_size and self.expressions[position].code.endswith(".shape")

    def right_variables(self) -> dict[str, int]:
        """The variables whose last value is a step of the reference, each with its position."""
        found: dict[str, int] = {}
        for position in self.own:
            name = self.expressions[position].variable
            if name and self.expressions[position].is_whole:
                found.pop(name, None)
                if self._is_worked_out_right(position):
                    found[name] = position
        return found

    def _is_worked_out_right(self, position: int) -> bool:
        own, match = self.own[position], self.match(position)
        if not match or match.negated or not self.is_step(position):
            return False
        return own.example.kind == "float" or bool(own.lengths)  # a count is too easy to mention


@lru_cache(64)  # a class, or watch mode, needs the same ones again and again
def _steps(packed: bytes, cases: tuple[tuple[int, int], ...]) -> list[RightValue]:
    """A function's steps. Each case comes with its position among the function's cases."""
    steps = []
    for step in unpack_steps(packed):
        stored = {case: step.values[position] for case, position in cases}
        series = {case: value for case, value in stored.items() if value}
        steps.append(RightValue.from_series(step.name, series))
    return steps


def _arrays(values: dict[int, object]) -> dict[int, np.ndarray]:
    """Those values that are real numbers, and not too many."""
    arrays = {}
    for case, value in values.items():
        array = numbers(value)
        if array is not None and array.size <= MAX_NUMBERS and not np.iscomplexobj(array):
            is_whole = isinstance(value, int) or getattr(value, "dtype", array.dtype).kind in "biu"
            arrays[case] = array.astype(int) if is_whole else array
    return arrays
