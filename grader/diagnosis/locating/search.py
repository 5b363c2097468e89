"""Puts right values in place of the student's expressions, earliest first, until all cases pass.

The worker that runs these trials has seen right values. Of what it sends back, only whether a
case passed is used, and it is ended as soon as the search is over.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from grader.diagnosis.context import Context
from grader.diagnosis.locating import differences
from grader.diagnosis.locating.traced import Traced
from grader.diagnosis.locating.versions import OwnValue, RightValue, Version, equal, versions
from grader.model.finding import Finding
from grader.model.numeric import numbers, shaped
from grader.model.traces import Trace, pack
from grader.scoring.route import Result

PATIENCE = 0.1
SECONDS = 1  # of the worker's own time, for the whole search
MAX_TRIALS = 400
BATCH = 24


@dataclass
class Fix:
    """Substitutions that help. There are several if each fixes only some entries of the result."""

    versions: list[Version]
    is_complete: bool = True  # if not, it only gets the function past the line where it failed


def find_fix(traced: Traced, context: Context) -> Fix | None:
    try:
        return _Search(traced, context).run()
    finally:
        context.backend.end_worker()


def pairs_of(version: Version) -> differences.Pairs:
    """The student's values beside the substituted ones, on each case that has both."""
    pairs = []
    for case, value in version.own.series.items():
        needed = version.on(case)
        if needed and value.shape is not None:
            pairs.append((value.stack(), needed.stack()))
    return pairs


def shape_difference(version: Version) -> Finding | None:
    if version.keeps_shape or version.own.example.shape is None:
        return None
    return differences.of_shape(pairs_of(version))


class _Candidates:
    """The substitutions that are worth a trial."""

    def __init__(self, traced: Traced) -> None:
        self.traced, self.case = traced, traced.first
        self.positions = traced.leading_to(traced.ends)
        had = {match.right for match in map(traced.match, self.positions) if match}
        self.missing = [right for right in traced.right_values if right not in had]
        self.by_size: dict[int, list[RightValue]] = {}
        for right in traced.right_values:
            self.by_size.setdefault(right.arrays[self.case].size, []).append(right)

        observed = traced.attempt.observed[self.case] or {}
        answer = traced.answer.arrays.get(self.case)
        is_misshapen = answer is not None and shaped(observed.get(traced.name), answer) is None
        self.shapes_in_doubt = bool(traced.problem) or is_misshapen

    def __iter__(self) -> Iterator[Version]:
        """The answer comes last, in place of what is returned. It says the least."""
        traced = self.traced
        yield from islice(self.steps(), MAX_TRIALS)
        if not traced.problem and self.case in traced.answer.arrays:
            for position in traced.ends:
                yield next(versions(traced.own[position], traced.answer, self.case))

    def steps(self) -> Iterator[Version]:
        traced = self.traced
        for position in self.positions:
            own, expression = traced.own[position], traced.expressions[position]
            is_returned = position in traced.ends and not traced.problem
            if is_returned or expression.role == "literal":
                continue
            if own.example.size and not traced.is_placeholder(position):
                yield from self.nearly_the_same(own)
            if own.lengths and self.shapes_in_doubt:
                yield from self.turned(own)
            if not self.is_copy(own) and not traced.is_settled(position):
                yield from self.others(own)

    def is_copy(self, own: OwnValue) -> bool:
        """Whether this only reads a variable, whose value was tried where it was made."""
        expression = self.traced.expressions[own.position]
        if expression.role != "variable":
            return False
        sources = [self.traced.own[n] for n in expression.inputs if n in self.traced.own]
        return own.repeats or any(source.example == own.example for source in sources)

    def nearly_the_same(self, own: OwnValue) -> Iterator[Version]:
        """Right values that are the student's with one row, column or entry more or less."""
        size = own.example.size // own.example.count
        sizes = set()
        for length in own.lengths:
            sizes |= {size + size // length, size - size // length}
        for right_size, rights in self.by_size.items():
            if right_size in sizes or (own.repeats and any(right_size % s == 0 for s in sizes)):
                for right in rights:
                    for version in versions(own, right, self.case):
                        if self.is_nearly_the_same(version):
                            yield version

    def is_nearly_the_same(self, version: Version) -> bool:
        needed = None if version.keeps_shape else version.on(self.case)
        if not needed:
            return False
        finding = differences.of_shape([(version.own.example.stack(), needed.stack())])
        return bool(finding and "end" in finding.facts)

    def turned(self, own: OwnValue) -> Iterator[Version]:
        """The student's own value transposed; or a vector as a column, or flat."""
        forms: list[dict[int, np.ndarray]] = [{}, {}]
        for case, value in own.series.items():
            if value.shape is not None and 1 <= len(value.shape) <= 2:
                stack = value.stack().astype(value.kind)
                forms[0][case] = stack.swapaxes(1, 2) if stack.ndim == 3 else stack[:, :, None]
                if stack.ndim == 3 and len(own.lengths) == 1:
                    forms[1][case] = stack.reshape(len(stack), -1)
        for stacks in forms[::-1]:
            if self.case in stacks:
                yield Version(own, RightValue("", stacks), (), keeps_shape=False, is_cut=True)

    def others(self, own: OwnValue) -> Iterator[Version]:
        """Right values that the student's code has nowhere."""
        is_count = own.example.kind == "int" and not own.lengths
        # A wrong shape is looked for in what a line gives, and not in every piece of it.
        expression = self.traced.expressions[own.position]
        is_whole_line = bool(expression.variable) or expression.returned is not None
        is_suspect = is_whole_line or own.position in self.traced.ends
        may_change_shape = is_suspect and (self.shapes_in_doubt or own.example.shape is None)
        for right in self.traced.right_values:
            array = right.arrays[self.case]
            if right not in self.missing and not (is_count and right.is_given):
                continue
            if is_count != (array.dtype.kind == "i" and array.ndim == 0) and not own.repeats:
                continue
            for version in versions(own, right, self.case):
                if version.keeps_shape and own.example.shape is not None:
                    yield from self.with_either_sign(version)
                elif may_change_shape and not right.is_given:
                    yield replace(version, keeps_shape=False)

    def with_either_sign(self, version: Version) -> Iterator[Version]:
        """The student may carry a minus that the reference applies elsewhere."""
        own, needed = version.own.example, version.on(self.case)
        if not needed or own.shape is None or equal(own, needed):
            return
        is_cut_short = self.traced.problem and needed.count > own.count
        is_constant = needed.count == 1 and (own.stack() == own.stack()[0]).all()
        if needed.count != own.count and not is_cut_short and not is_constant:
            return
        yield version
        if own.size == needed.size and np.vdot(own.stack(), needed.stack()) < 0:
            yield replace(version, negated=True)


class _Search:
    def __init__(self, traced: Traced, context: Context) -> None:
        self.traced, self.attempt, self.context = traced, traced.attempt, context
        self.deadline = context.backend.spent + SECONDS
        self.wrong_at_first = self.wrong_entries = self.wrong_in(self.attempt.results[traced.first])
        self.partial: list[Version] = []  # each fixes entries that the earlier ones do not
        self.unblocking: Version | None = None

    def run(self) -> Fix | None:
        candidates = iter(_Candidates(self.traced))
        while self.context.backend.spent < self.deadline:
            batch = list(islice(candidates, BATCH))
            if not batch:
                break
            results = self.call([([version], self.traced.first) for version in batch])
            for version, result in zip(batch, results, strict=True):
                fix = self.judge(version, result)
                if fix:
                    return fix
        return Fix([self.unblocking], is_complete=False) if self.unblocking else None

    def judge(self, version: Version, result: Result) -> Fix | None:
        """What follows from one trial on the first case."""
        if self.passes(self.traced.first, result):
            return Fix([self.earliest(version)]) if self.fixes([version]) else None
        if self.is_progress(result):
            self.partial.append(version)
            if len(self.partial) > 1 and self.fixes(self.partial):
                return Fix(self.partial)
        if self.traced.problem and not self.unblocking and self.unblocks(version, result):
            self.unblocking = version
        return None

    def earliest(self, version: Version) -> Version:
        """Where a variable is read, the line that gave it its value says more."""
        expression = self.traced.expressions[version.own.position]
        if expression.role != "variable":
            return version
        for own in reversed(self.traced.own.values()):
            if own.position in expression.inputs and own.example == version.own.example:
                moved = replace(version, own=own)
                return self.earliest(moved) if self.fixes([moved]) else version
        return version

    def is_progress(self, result: Result) -> bool:
        """Whether some entries of the result come right that no earlier trial fixed."""
        wrong, before = self.wrong_in(result), self.wrong_entries
        if wrong is None or before is None:
            return False
        fixed = before & ~wrong
        if (wrong & ~np.asarray(self.wrong_at_first)).any() or not fixed.any():
            return False
        self.wrong_entries = before & wrong
        return True

    def wrong_in(self, result: Result) -> np.ndarray | None:
        """Which entries of a result on the first case are wrong, if it has the right shape."""
        expected = numbers(self.attempt.part.expected[self.traced.first][self.traced.name])
        if expected is None or expected.size < 2 or expected.dtype.kind != "f":
            return None
        got = shaped((result.observed or {}).get(self.traced.name), expected)
        return None if got is None else ~(np.abs(got - expected) <= 1e-6 * np.abs(expected) + 1e-9)

    def unblocks(self, version: Version, result: Result) -> bool:
        """Whether a value that differs only by its ones gets every case past the failing line."""
        assert self.traced.problem
        place = self.traced.problem.place
        if result.outcome.problem and result.outcome.problem.place == place:
            return False
        difference = shape_difference(version)
        if not difference or not difference.facts.get("ones"):
            return False
        results = self.call([([version], case) for case in version.own.series])
        return not any(result.outcome.problem for result in results)

    def fixes(self, versions: list[Version]) -> bool:
        """On every case for which the right values are known, which must be most of them."""
        cases = list(self.traced.traces)
        if not self.traced.problem:  # an exception on other cases is another mistake
            cases = [case for case in cases if not self.attempt.outcomes[case].problem]
        count = len(cases)
        cases = [case for case in cases if all(version.on(case) for version in versions)]
        if 2 * len(cases) < count:
            return False
        results = self.call([(versions, case) for case in cases])
        return all(map(self.passes, cases, results))

    def passes(self, case: int, result: Result) -> bool:
        name = self.traced.name
        observed = result.observed or {}
        return name in observed and self.attempt.part.passes(case, {name: observed[name]})

    def call(self, trials: list[tuple[list[Version], int]]) -> list[Result]:
        inputs, substitutions = [], []
        for chosen, case in trials:
            values: Trace = {}
            for version in chosen:
                value = version.on(case)
                if value:
                    values[version.own.position] = value
            inputs.append(self.attempt.arguments(case))
            substitutions.append(pack(values))
        return self.context.call(inputs, PATIENCE, substitutions=substitutions)
