"""Finds a mistake by fixing it: one or two small edits after which every case passes."""

from itertools import combinations

from grader.diagnosis import errors
from grader.diagnosis.context import Context
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt

PATIENCE = 0.1
SECONDS = 2  # of the worker's own time, for the whole search
BATCH = 50
MAX_PAIRED = 60
PAIRED = (  # the slips that are common enough to come in twos
    "whole-tuple",
    "indented-too-far",
    "not-reset",
    "floor-division",
    "loop-range",
    "overwritten",
    "sign",
    "comparison",
    "wrong-axis",
    "wrong-function",
    "wrong-entries",
    "wrong-number",
    "brackets",
    "missing-division",
)

Candidate = list[int]  # positions among the function's suspects


def edits(context: Context) -> list[Finding]:
    """For a function that gives wrong values."""
    return _search(context, [context.attempt])


def edits_after_a_symptom(context: Context) -> list[Finding]:
    """An exception stops every part that shares the call, so the edit must fix them all."""
    symptom = errors.symptom(context)
    if not symptom:
        return []
    own = context.attempt.part
    sharing = [p for p in context.key.parts if (p.function, p.cases) == (own.function, own.cases)]
    memo = ("edits", sharing[0].id)
    if memo not in context.shared:
        attempts = [context.scorer.attempt(part) for part in sharing]
        context.shared[memo] = _search(context, attempts)
    return [*symptom, *context.shared[memo]]


def _search(context: Context, attempts: list[Attempt]) -> list[Finding]:
    suspects = context.backend.suspects(context.attempt.routes[0].wanted)
    search = _Search(context, attempts)
    try:
        fix = search.first_fix([[n] for n in range(len(suspects))])
        if not fix:
            common = [n for n in sorted(search.running) if suspects[n].kind in PAIRED]
            common.sort(key=lambda n: PAIRED.index(suspects[n].kind))
            fix = search.first_fix([list(pair) for pair in combinations(common[:MAX_PAIRED], 2)])
    finally:
        context.backend.end_worker()  # edited code may have changed anything
    return [Finding(suspects[n].kind, {"suspect": suspects[n]}, suspects[n].place) for n in fix]


class _Search:
    def __init__(self, context: Context, attempts: list[Attempt]) -> None:
        self._context, self._attempts = context, attempts
        self._deadline = context.backend.spent + SECONDS
        self.running: set[int] = set()  # the edits that do not break the function

    def first_fix(self, candidates: list[Candidate]) -> Candidate:
        """The first that passes every case. A failing case is tried first: it rules out most."""
        attempt = self._context.attempt
        cases = dict.fromkeys([*attempt.failing, *attempt.cases])
        for start in range(0, len(candidates), BATCH):
            batch = candidates[start : start + BATCH]
            for case in cases:
                if self._context.backend.spent > self._deadline:
                    return []
                batch = self._passing(batch, case) if batch else []
            if batch:
                return batch[0]
        return []

    def _passing(self, batch: list[Candidate], case: int) -> list[Candidate]:
        attempt = self._context.attempt
        results = self._context.call([attempt.arguments(case)] * len(batch), PATIENCE, edits=batch)
        passing = []
        for candidate, result in zip(batch, results, strict=True):
            if not result.outcome.problem or attempt.outcomes[case].problem:
                self.running.update(candidate)
            if all(each.is_right(case, result) for each in self._attempts):
                passing.append(candidate)
        return passing
