"""Finds a mistake by mending it: one or two small edits after which every case passes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from grader.diagnosis.finding import Finding
from grader.model.key import Part
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer

PATIENCE = 0.1
SECONDS = 2  # of the worker's own time, for the whole search
BATCH = 50
MAX_PAIRED = 60
PAIRED = (  # the slips that are common enough to come in twos
    "whole-tuple",
    *("indented-too-far", "not-reset", "floor-division", "loop-range", "overwritten", "sign"),
    *("comparison", "wrong-axis", "wrong-function", "wrong-entries", "wrong-number", "brackets"),
    "missing-division",
)


def edits(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """An exception stops every part that shares the call, so its cure must mend them all."""
    part = attempt.part
    sharing = [p for p in scorer.key.parts if (p.function, p.cases) == (part.function, part.cases)]
    return _mend(scorer, tuple(sharing if attempt.problem else [part]))


@lru_cache(1)
def _mend(scorer: Scorer, parts: tuple[Part, ...]) -> list[Finding]:
    suspects = scorer.session.suspects(parts[0].function)
    search = _Search(list(map(scorer.attempt, parts)), scorer)
    try:
        cure = next(search.cures([[n] for n in range(len(suspects))]), None)
        common = [n for n in sorted(search.running) if suspects[n].kind in PAIRED]
        common = sorted(common, key=lambda n: PAIRED.index(suspects[n].kind))[:MAX_PAIRED]
        cure = cure or next(search.cures(list(map(list, combinations(common, 2)))), [])
    finally:
        scorer.session.close()  # edited code may have changed anything
    return [Finding(suspects[n].kind, suspects[n].place, suspect=suspects[n]) for n in cure]


class _Search:
    def __init__(self, attempts: list[Attempt], scorer: Scorer) -> None:
        self.attempts, self.attempt, self.scorer = attempts, attempts[0], scorer
        self.deadline = scorer.session.spent + SECONDS
        self.running: set[int] = set()  # the edits that do not break the function

    def cures(self, candidates: list[list[int]]) -> Iterator[list[int]]:
        """Those that pass every case. Few outlast the first."""
        cases = dict.fromkeys([*self.attempt.failing, *range(len(self.attempt.outcomes))])
        for start in range(0, len(candidates), BATCH):
            batch = candidates[start : start + BATCH]
            for case in cases:
                in_time = self.scorer.session.spent < self.deadline
                batch = list(self._passing(batch, case)) if batch and in_time else []
            yield from batch

    def _passing(self, batch: list[list[int]], case: int) -> Iterator[list[int]]:
        attempt, function = self.attempt, self.attempt.function
        inputs = [attempt.arguments(case)] * len(batch)
        outcomes = self.scorer.call(function.name, inputs, function.figure, PATIENCE, edits=batch)
        for candidate, outcome in zip(batch, outcomes, strict=True):
            if not outcome.problem or attempt.outcomes[case].problem:
                self.running.update(candidate)
            if all(each.is_right(case, outcome) for each in self.attempts):
                yield candidate
