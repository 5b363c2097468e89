"""Finds a mistake by fixing it: one or two small edits after which every case passes."""

from itertools import combinations

from grader.diagnosis import spare
from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.traced import expressions_of
from grader.model.calls import EditScope, Place
from grader.model.definitions import Suspect
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result

PATIENCE = 0.1
SECONDS = 1.5  # of the worker's own time, for the whole search
BATCH = 40
MAX_SHORT = 80  # expressions in a function that is searched whole
MIN_TRIALS = 300
WORK = 60_000  # trials, times the expressions in the function
# These fit almost anywhere. Far from an exception, they more often get around it than fix it.
VAGUE = ("missing-step", "missing-entries", "missing-one", "missing-division", "extra-term")
MAX_PAIRED = 24
PAIRED = (  # the slips that are common enough to come in twos
    "whole-tuple",
    "indented-too-far",
    "not-reset",
    "floor-division",
    "loop-range",
    "overwritten",
    "sign",
    "wrong-axis",
    "wrong-function",
    "wrong-entries",
    "brackets",
    "missing-division",
)

Candidate = list[int]  # positions among the function's suspects


def edits(context: Context) -> list[Finding]:
    """The lines that substitution has left in doubt come first. In a long function, only those."""
    location = locate(context)
    near = location.lines if location and location.fix.is_complete else []
    is_long = len(expressions_of(context)) > MAX_SHORT
    scope = EditScope(near if is_long else [], context.is_numeric)
    suspects = context.backend.suspects(context.attempt.routes[0].wanted, scope)
    search = _Search(context, scope, suspects)
    try:
        fix = search.first_fix([[n] for n in _worth_trying(context, suspects, near)])
        fix = fix or search.first_fix(search.pairs())
    finally:
        context.backend.end_worker()  # edited code may have changed anything
    chosen = fix or search.partial_fix
    findings = []
    for n in chosen:
        findings.append(Finding(suspects[n].kind, {"suspect": suspects[n]}, suspects[n].place))
    raised = next(
        (outcome.problem for outcome in context.attempt.outcomes if outcome.problem), None
    )
    if findings and not fix and raised and raised.place:
        findings.append(Finding("also-raises", {"problem": raised}))
    return findings


def _worth_trying(context: Context, suspects: list[Suspect], near: list[Place]) -> list[int]:
    """The longer a function is, the more each trial costs, and the fewer are made."""
    problem = context.attempt.problem
    positions = []
    for position, suspect in enumerate(suspects):
        is_far = problem and suspect.place not in [problem.place, *near]
        if not (is_far and suspect.kind in VAGUE):
            positions.append(position)
    positions.sort(key=lambda position: suspects[position].place not in near)
    return positions[: max(MIN_TRIALS, WORK // (len(expressions_of(context)) + 1))]


class _Search:
    def __init__(self, context: Context, scope: EditScope, suspects: list[Suspect]) -> None:
        self._context, self._attempt = context, context.attempt
        self._scope, self._suspects = scope, suspects
        self._deadline = context.backend.spent + SECONDS
        self._running: set[int] = set()  # the edits that do not break the function
        # The case that is tried first should rule out most edits, so it is not a trivial one.
        self._first = self._attempt.failing[len(self._attempt.failing) // 2]
        self.partial_fix: Candidate = []  # it fixes every wrong value, but not an exception

    def first_fix(self, candidates: list[Candidate]) -> Candidate:
        attempt = self._attempt
        for start in range(0, len(candidates), BATCH):
            if self._context.backend.spent > self._deadline:
                break
            batch = candidates[start : start + BATCH]
            results = self._call([attempt.arguments(self._first)] * len(batch), batch)
            for candidate, result in zip(batch, results, strict=True):
                if not result.outcome.problem or attempt.outcomes[self._first].problem:
                    self._running.update(candidate)
                if attempt.is_right(self._first, result) and self._fixes(candidate):
                    return candidate
        return []

    def pairs(self) -> list[Candidate]:
        """A formula's slips hide each other. In other code, each shows on cases of its own."""
        if not self._context.is_numeric:
            return []
        common = [n for n in sorted(self._running) if self._suspects[n].kind in PAIRED]
        common.sort(key=lambda n: PAIRED.index(self._suspects[n].kind))
        return [list(pair) for pair in combinations(common[:MAX_PAIRED], 2)]

    def _fixes(self, candidate: Candidate) -> bool:
        attempt = self._attempt
        others = sorted(attempt.cases, key=attempt.size, reverse=True)
        raising = [case for case in others if attempt.outcomes[case].problem]
        if attempt.outcomes[self._first].problem:
            raising = []
        others = [case for case in others if case not in raising and case != self._first]
        for cases in (others[:2], others[2:]):  # most edits that got this far fail the next case
            if not all(self._right_on(attempt, cases, candidate)):
                return False
        if not self._holds_on_spare_cases(candidate):
            return False
        if all(self._right_on(attempt, raising, candidate)):
            return True
        if not self._context.is_numeric and self._suspects[candidate[0]].kind not in VAGUE:
            self.partial_fix = self.partial_fix or candidate
        return False

    def _holds_on_spare_cases(self, candidate: Candidate) -> bool:
        """An edit that fits the scored cases by accident breaks some of these, or fixes few."""
        before = spare.attempt(self._context)
        cases = [case for case in before.cases if not before.outcomes[case].problem]
        after = dict(zip(cases, self._right_on(before, cases, candidate), strict=True))
        if any(before.right[case] and not after[case] for case in cases):
            return False
        were_wrong = [after[case] for case in cases if not before.right[case]]
        return 2 * sum(were_wrong) >= len(were_wrong)

    def _right_on(self, attempt: Attempt, cases: list[int], candidate: Candidate) -> list[bool]:
        if not cases:
            return []
        results = self._call([attempt.arguments(case) for case in cases], [candidate] * len(cases))
        return list(map(attempt.is_right, cases, results))

    def _call(self, inputs: list[list[object]], edits: list[Candidate]) -> list[Result]:
        return self._context.call(inputs, PATIENCE, edits=edits, edit_scope=self._scope)
