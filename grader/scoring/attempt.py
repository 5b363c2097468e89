"""What a submission did on one part, and the score that follows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.model import values
from grader.model.ambiguity import ambiguity
from grader.model.calls import Outcome, Problem
from grader.model.comparisons import Exact
from grader.model.conventions import HANDOUT, Convention
from grader.model.definitions import ForbiddenUse, Found
from grader.model.key import Function, Observed, Part
from grader.model.kinds import Drawing, Sparse, Table, Tensor
from grader.model.numeric import SEQUENCES, numbers
from grader.model.report import Status
from grader.scoring.route import Result, Route


@dataclass
class Attempt:
    """Everywhere here, a case is a position in `part.cases`."""

    part: Part
    function: Function
    routes: list[Route]  # the definitions that serve the part, a failing one first
    results: list[Result]  # for each case; none if the function is missing or did not load
    changed_argument_cost: float = 1
    may_be_elsewhere: bool = False  # if missing: under a like name, or in a file that was not read

    @property
    def found(self) -> Found | None:
        """The definition that a hint is about. None if the function is missing."""
        return self.routes[0].found if self.routes else None

    @property
    def convention(self) -> Convention:
        """The convention under which that definition was called."""
        return self.routes[0].convention if self.routes else HANDOUT

    @cached_property
    def names(self) -> list[str]:
        """The observations that are judged: the part's, but for optional ones that are left out."""
        provided: set[str] = set()
        for route in self.routes:
            provided.update(route.provides(self.function))
        left_out = set(self.function.optional) - provided if self.routes else set()
        return [name for name in self.part.comparisons if name not in left_out]

    def judged(self, result: Result) -> Observed | None:
        """The values that this part looks at. One that was not returned is None."""
        if result.observed is None:
            return None
        return {name: result.observed.get(name) for name in self.names}

    def is_right(self, case: int, result: Result) -> bool:
        """Whether a result passes a case. It may come from a further call."""
        observed = self.judged(result)
        if not observed:
            return False
        return self.part.passes(case, observed)

    @property
    def cases(self) -> range:
        """Every case, or none if nothing could be called."""
        return range(len(self.results))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """For each case, how the call ended."""
        return [result.outcome for result in self.results]

    @cached_property
    def observed(self) -> list[Observed | None]:
        """For each case, the values that are judged. None where the call gave none."""
        return [self.judged(result) for result in self.results]

    @cached_property
    def right(self) -> list[bool]:
        """For each case, whether the values are right."""
        return [self.is_right(case, self.results[case]) for case in self.cases]

    @property
    def all_right(self) -> bool:
        """Whether the values are right on every case. The part may still lose points."""
        return bool(self.results) and all(self.right)

    @cached_property
    def changed(self) -> list[str]:
        """The parameters whose arguments were modified on some case."""
        names: set[str] = set()
        for result in self.results:
            names.update(result.changed)
        return [name for name in self.function.parameters if name in names]

    @cached_property
    def forbidden(self) -> list[ForbiddenUse]:
        """Where the code uses what the part forbids. That costs all of its points."""
        uses = []
        for route in self.routes:
            uses += [use for use in route.found.forbidden if use.what in self.part.forbidden]
        return uses

    @cached_property
    def failing(self) -> list[int]:
        """The cases with wrong values or, if none, with changed arguments. Smallest first."""
        cases = [case for case in self.cases if not self.right[case]]
        cases = cases or [case for case in self.cases if self.results[case].changed]
        return sorted(cases, key=self.size)

    @cached_property
    def score(self) -> int | float:
        """The points that the part earns."""
        shares = []
        for case in self.cases:
            share = 1 - self.changed_argument_cost if self.results[case].changed else 1
            shares.append(share if self.right[case] else 0)
        if not shares or self.forbidden:
            return 0
        earned = sum(shares) / len(shares) if self.part.by_case else min(shares)
        if earned == 1:
            return self.part.points
        return round(self.part.points * earned, 2) or 0

    @property
    def passed(self) -> bool:
        """Right on every case, and nothing was lost for a changed argument."""
        if self.changed and self.changed_argument_cost == 1:  # then an optional part fails too
            return False
        return self.all_right and not self.forbidden and self.score == self.part.points

    @cached_property
    def status(self) -> Status:
        """The part's result in one word."""
        if self.passed:
            return "passed"
        if self.is_untouched or not (self.found or self.may_be_elsewhere):
            return "not-started"
        if self.problem and self.problem.kind == "timeout":
            return "timeout"
        return "error" if self.problem or not self.results else "failed"

    @cached_property
    def is_untouched(self) -> bool:
        """Whether the function is still the stub of some template."""
        if not self.found or not self.results or self.all_right:
            return False
        if self.found.untouched:
            return True
        finished = [case for case in self.cases if not self.outcomes[case].problem]
        return self.found.idle and bool(finished) and all(map(self._gives_placeholder, finished))

    @cached_property
    def shown(self) -> int:
        """The failing case to show: the clearest, but the very one that ended a worker."""
        for case, outcome in enumerate(self.outcomes):
            if outcome.problem and outcome.problem.ends_worker:
                return case
        return self.clearest(self.failing) if self.failing else 0

    def clearest(self, cases: list[int]) -> int:
        """The smallest of those among these cases whose sizes differ most."""
        return min(cases, key=lambda case: (*ambiguity(self.named(case)), self.size(case)))

    @property
    def problem(self) -> Problem | None:
        """Why the call did not finish on the case that is shown, if it did not."""
        return self.outcomes[self.shown].problem if self.failing else None

    def first_wrong(self, case: int) -> str:
        """The name of a case's first wrong observation. Later ones may be wrong because of it."""
        for name, value in (self.observed[case] or {}).items():
            if not self.part.passes(case, {name: value}):
                return name
        return self.names[0]

    def arguments(self, case: int) -> list[Any]:
        """A case's arguments, as the handout passes them."""
        return self.function.cases[self.part.cases[case]].arguments

    def named(self, case: int) -> dict[str, Any]:
        """A case's arguments and sizes by name."""
        stored = self.function.cases[self.part.cases[case]]
        return self.function.by_name(stored.arguments) | stored.sizes

    def size(self, case: int) -> int:
        """How many numbers a case's arguments hold."""
        return sum(map(_size, self.arguments(case)))

    def _changes_an_argument(self, case: int) -> bool:
        before = []
        for seen in self.function.observations:
            if seen.parameter:
                before.append(self.named(case)[seen.parameter])
        return not all(map(Exact().matches, self.outcomes[case].arguments, before))

    def _gives_placeholder(self, case: int) -> bool:
        """Zeros or nothing; or, first of several values, an argument as it came."""
        outcome = self.outcomes[case]
        if self.function.observes("argument") and self._changes_an_argument(case):
            return False
        if isinstance(outcome.figure, Drawing):
            return outcome.figure.is_empty
        if not isinstance(outcome.value, tuple) or not outcome.value:
            return _is_empty(outcome.value)
        if any(map(_is_empty, outcome.value)):
            return True
        arrays = [value for value in self.arguments(case) if isinstance(value, np.ndarray)]
        return any(Exact().matches(outcome.value[0], array) for array in arrays)


def _size(value: Any) -> int:
    if isinstance(value, dict | Table | Sparse | Tensor):
        return sum(getattr(each, "size", 1) for each in values.inside(value))
    return getattr(value, "size", 1)


def _is_empty(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    if isinstance(value, SEQUENCES):
        return all(map(_is_empty, value))
    array = numbers(value)
    return value is None or (array is not None and not array.any())


def total(points: list[int | float]) -> int | float:
    """The sum of the scores, or of the points, of some parts."""
    return round(sum(points), 2)
