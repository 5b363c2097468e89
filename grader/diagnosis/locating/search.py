"""Puts right values in place of the student's expressions, earliest first, until all cases pass.

The worker that runs these trials has seen right values. What it sends back only decides which
expression is cited, and is never shown. It is ended as soon as the search is over.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from grader.diagnosis import batches
from grader.diagnosis.context import Context
from grader.diagnosis.locating import differences
from grader.diagnosis.locating.candidates import Candidates
from grader.diagnosis.locating.traced import Traced
from grader.diagnosis.locating.versions import Version
from grader.model.finding import Finding
from grader.model.numeric import numbers, shaped
from grader.model.traces import Trace, pack
from grader.scoring.route import Result

PATIENCE = 0.1
SECONDS = 0.5  # of the worker's own time, for the whole search
MAX_TRIALS = 400
MAX_UNFINISHED = 8


@dataclass
class Fix:
    """Substitutions that help. There are several if each fixes only some entries of the result."""

    versions: list[Version]
    is_complete: bool = True  # if not, it only gets the function past the line where it failed


def find_fix(traced: Traced, context: Context) -> Fix | None:
    """The earliest substitution that helps. The worker is ended afterwards."""
    try:
        return _Search(traced, context).run()
    finally:
        context.backend.end_worker()


def call_with(
    traced: Traced, context: Context, trials: list[tuple[list[Version], int]], record: bool = False
) -> list[Result]:
    """Call the function on each trial's case, with its right values and the standing ones."""
    inputs = [traced.attempt.arguments(case) for _, case in trials]
    substitutions = [packed([*traced.standing, *chosen], case) for chosen, case in trials]
    return context.call(inputs, PATIENCE, substitutions=substitutions, record=record)


def packed(versions: Sequence[Version], case: int) -> bytes:
    """Their values on a case, as a worker takes them."""
    values: Trace = {}
    for version in versions:
        value = version.on(case)
        if value:
            values[version.own.position] = value
    return pack(values)


def pairs_of(version: Version) -> differences.Pairs:
    """The student's values beside the substituted ones, on each case that has both."""
    pairs = []
    for case, value in version.own.series.items():
        needed = version.on(case)
        if needed and value.shape is not None:
            pairs.append((value.stack(), needed.stack()))
    return pairs


def shape_difference(version: Version) -> Finding | None:
    """How the student's value differs in shape from the substituted one, if it does."""
    if version.keeps_shape or version.own.example.shape is None:
        return None
    return differences.of_shape(pairs_of(version))


class _Search:
    def __init__(self, traced: Traced, context: Context) -> None:
        self.traced, self.attempt, self.context = traced, traced.attempt, context
        self.wrong_at_first = self.wrong_entries = self.wrong_in(self.attempt.results[traced.first])
        self.partial: list[Version] = []  # each fixes entries that the earlier ones do not
        self.unblocking: Version | None = None
        self.candidates = Candidates(traced)

    def run(self) -> Fix | None:
        candidates = self.candidates
        steps = islice(candidates.steps(), MAX_TRIALS)
        for batch in chain(
            batches.within(SECONDS, self.context.backend, steps), candidates.answers()
        ):
            results = self.call([([version], self.traced.first) for version in batch])
            for version, result in zip(batch, results, strict=True):
                fix = self.judge(version, result)
                if fix:
                    return fix
        return Fix([self.unblocking], is_complete=False) if self.unblocking else None

    def judge(self, version: Version, result: Result) -> Fix | None:
        """What follows from one trial on the first case."""
        if self.passes(self.traced.first, result):
            return Fix([self.best_placed(version)]) if self.fixes([version]) else None
        if self.is_progress(result):
            self.partial.append(version)
            if len(self.partial) > 1 and self.fixes(self.partial):
                return Fix(self.fewest(self.partial))
        if self.traced.problem and self.unblocks(version, result):
            self.unblocking = version  # the latest, since ones go in after the other steps
        return None

    def fewest(self, versions: list[Version]) -> list[Version]:
        """Without those that a later one makes needless."""
        for version in versions[:-1]:
            others = [other for other in versions if other is not version]
            if self.fixes(others):
                versions = others
        return versions

    def best_placed(self, version: Version) -> Version:
        """Of the places at which this fix or a like one works, that which says most."""
        if version.is_cut and self.traced.is_step(version.own.position):
            others = self.candidates.on_failing_line(version)
        elif version.keeps_shape and self.has_settled_inputs(version):
            others = list(islice(self.candidates.unfinished(version), MAX_UNFINISHED))
        else:
            others = []
        results = self.call([([other], self.traced.first) for other in others]) if others else []
        for other, result in zip(others, results, strict=True):
            if self.passes(self.traced.first, result) and self.fixes([other]):
                return other
        return self.earliest(version)

    def has_settled_inputs(self, version: Version) -> bool:
        """Whether no other line is in doubt."""
        expressions, position = self.traced.expressions, version.own.position
        for doubtful in self.traced.leading_to([position], stop_at_right=True):
            is_copy = expressions[doubtful].role in ("variable", "changed", "looped")
            if not is_copy and expressions[doubtful].place != expressions[position].place:
                return False
        return True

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
        if self.unblocking and self.traced.expressions[version.own.position].role == "variable":
            return False
        if result.outcome.problem and result.outcome.problem.place == place:
            return False
        difference = shape_difference(version)
        if not difference or not difference.facts.get("ones"):
            return False
        results = self.call([([version], case) for case in version.own.series])
        problems = [result.outcome.problem for result in results if result.outcome.problem]
        return all(each.place and place and each.place.line > place.line for each in problems)

    def fixes(self, versions: list[Version]) -> bool:
        """On every case for which the right values are known, which must be most of them."""
        cases = list(self.traced.traces)
        if not self.traced.problem:  # an exception on other cases is another mistake
            cases = [case for case in cases if not self.attempt.outcomes[case].problem]
        count = len(cases)
        for version in versions:
            cases = [case for case in cases if version.on(case)]
        if 2 * len(cases) < count:
            return False
        results = self.call([(versions, case) for case in cases])
        return all(map(self.passes, cases, results))

    def passes(self, case: int, result: Result) -> bool:
        name = self.traced.name
        observed = result.observed or {}
        return name in observed and self.attempt.part.passes(case, {name: observed[name]})

    def call(self, trials: list[tuple[list[Version], int]]) -> list[Result]:
        return call_with(self.traced, self.context, trials)
