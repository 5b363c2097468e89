"""Finds mistakes that hide each other, so that no single right value makes the function pass.

The first shows itself in another way: with a right value in its place, later expressions take
values of the reference that they did not have before. That value then stays in place, and the
search goes on behind it.

The runs here have seen right values. They only decide which expressions and which of the author's
hints are cited; every shape and number in a hint comes from the first trace.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from grader.diagnosis import algebra, batches, errors, known, likely_convention
from grader.diagnosis.context import Context
from grader.diagnosis.locating import descriptions
from grader.diagnosis.locating.candidates import Candidates
from grader.diagnosis.locating.location import Location, locate
from grader.diagnosis.locating.progress import Milestones
from grader.diagnosis.locating.search import (
    MAX_UNFINISHED,
    Fix,
    call_with,
    find_fix,
    shape_difference,
)
from grader.diagnosis.locating.traced import Traced, trace
from grader.diagnosis.locating.versions import Version
from grader.model.finding import Finding
from grader.model.numeric import numbers
from grader.model.traces import Trace, unpack

MAX_MISTAKES = 3
MAX_TRIALS = 150  # for each mistake
SECONDS = 0.4  # of the worker's own time, for each mistake


def mistakes(context: Context) -> list[Finding]:
    """The first mistake and those behind it, unless one substitution has said enough."""
    traced = trace(context) if context.is_numeric and context.attempt.function.steps else None
    location = locate(context)
    if not traced or (location and location.is_exact):
        return []
    if traced.problem:
        raised = context.backend.name_problem(traced.problem).id
        if raised not in errors.SYMPTOMS or raised == "zero-division":
            return []  # no wrong shape or index raises this, so any value may get around it
    try:
        return _one_after_another(traced, context)
    finally:
        context.backend.end_worker()


def behind_known_values(
    original: Traced, versions: list[Version], context: Context
) -> list[Finding]:
    """The place of the next mistake, once these values have fixed an earlier one."""
    try:
        behind = _behind(original, versions, context)
        fix = find_fix(behind, context) if behind and not behind.problem else None
    finally:
        context.backend.end_worker()
    if not behind or not fix or not _says_something(Location(behind, fix)):
        return []
    return _described(Location(behind, fix), original, context)


def _one_after_another(original: Traced, context: Context) -> list[Finding]:
    findings: list[Finding] = []
    traced = original
    while len(traced.standing) < MAX_MISTAKES:
        fix = find_fix(traced, context) if findings else None
        last = Location(traced, fix) if fix else None
        version = None if last and last.is_exact else _Progress(traced, context).first_that_helps()
        if not version:
            if last and _says_something(last):
                return findings + _described(last, original, context)
            break
        behind = _behind(traced, [version], context)
        if not behind and not findings and locate(context):
            return []  # it is the only mistake, and the usual search has found it
        findings += _described(Location(traced, Fix([version])), original, context)
        if _fails_alike(original, traced) and not _fails_alike(original, behind):
            findings += errors.led_to(context)
        if not behind or not _can_go_on(behind, context):
            return findings
        named = _named_by_results(behind, context)
        if named:
            return [*findings, Finding("next-mistake"), *named]
        traced = behind
    return [*findings, Finding("more-behind")] if findings else []


def _fails_alike(traced: Traced, behind: Traced | None) -> bool:
    before, after = traced.problem, behind.problem if behind else None
    return bool(before and after and before.place == after.place)


def _can_go_on(behind: Traced, context: Context) -> bool:
    """What is left may be no mistake: another convention, or a value in a layout that is ours."""
    version = behind.standing[-1]
    if behind.attempt.function.unrolled and not (version.keeps_shape or shape_difference(version)):
        return False
    return not likely_convention.better_convention(behind, context)


def _says_something(location: Location) -> bool:
    """That the result is wrong is no news, unless just one line can be at fault."""
    traced, version = location.traced, location.fix.versions[0]
    if traced.problem:  # much gets around an exception in a value that this part does not judge
        difference = shape_difference(version)
        is_missing = difference is not None and difference.id == "step-too-short"
        return is_missing or version.own.position in traced.ends
    is_computed = traced.expressions[version.own.position].role != "variable"
    cited = {traced.expressions[each.own.position].place for each in traced.standing}
    is_alone = all(each.place in cited for each in location.earlier(version))
    return version.right is not traced.answer or (is_computed and is_alone)


class _Progress:
    """Tries right values on the first case, and counts the steps that follow from each."""

    def __init__(self, traced: Traced, context: Context) -> None:
        self.traced, self.context = traced, context
        self.candidates, self.milestones = Candidates(traced), Milestones(traced)
        self.before = self.milestones.reached(traced.traces[traced.first])
        self.gains: dict[Version, int] = {}

    def first_that_helps(self) -> Version | None:
        in_doubt = set(self.traced.leading_to(self.traced.ends, stop_at_right=True))
        trials = (each for each in self.candidates.steps() if self.is_worth_trying(each, in_doubt))
        ordered = sorted(islice(trials, MAX_TRIALS), key=self.is_in_helper)
        version = self.best_at_first_place(ordered)
        if version and version.keeps_shape:
            unfinished = islice(self.candidates.unfinished(version), MAX_UNFINISHED)
            return self.best_at_first_place(unfinished, self.gains[version]) or version
        return version

    def is_in_helper(self, version: Version) -> bool:
        """Those come last: it may be the call that is wrong, and not the helper."""
        found = self.traced.attempt.found
        return not found or self.traced.expressions[version.own.position].function != found.name

    def is_worth_trying(self, version: Version, in_doubt: set[int]) -> bool:
        traced, own = self.traced, version.own
        if traced.expressions[own.position].function in self.context.key.support.names:
            return False
        if own.position in traced.following(own.position):
            return False  # it depends on its own earlier passes, so any line of the loop spoils it
        if version.is_cut or (own.example.size and self.candidates.is_nearly_the_same(version)):
            return True  # a right value may be used in the wrong form
        if own.repeats and not version.keeps_shape:
            return False  # it is not known which shape each pass should have
        return own.position in in_doubt and bool(own.example.size)

    def best_at_first_place(self, trials: Iterable[Version], least: int = 1) -> Version | None:
        """Of the values that help at the first expression where any does, that which helps most."""
        best = None
        for batch in batches.within(SECONDS, self.context.backend, trials):
            on_first_case = [([version], self.traced.first) for version in batch]
            results = call_with(self.traced, self.context, on_first_case, record=True)
            for version, result in zip(batch, results, strict=True):
                if best and version.own is not best.own:
                    return best
                self.gains[version] = self.gain(version, unpack(result.outcome.trace))
                if self.gains[version] >= least:
                    best, least = version, self.gains[version] + 1
        return best

    def gain(self, version: Version, after: Trace) -> int:
        """One step may come by chance, unless the author has named it. None may be lost."""
        milestones = self.milestones
        given = milestones.at(version.right.arrays[self.traced.first])
        later = self.traced.following(version.own.position)
        gained = milestones.reached(after, later) - self.before - given
        is_telling = len(gained) > 1 or gained & milestones.named
        return len(gained) if is_telling and milestones.reached(after) >= self.before else 0


def _behind(traced: Traced, versions: list[Version], context: Context) -> Traced | None:
    """The function with more right values in place. None if nothing more can be learned."""
    cases = list(traced.attempt.cases)
    results = call_with(traced, context, [(versions, case) for case in cases], record=True)
    attempt = replace(traced.attempt, results=results)
    traces = {}
    for case in traced.traces:
        if all(version.on(case) for version in versions):
            traces[case] = unpack(results[case].outcome.trace)
    if attempt.right[traced.first] or not traced.can_have(traces.values()):
        return None
    return Traced(attempt, traced.expressions, traces, traced.first, [*traced.standing, *versions])


def _named_by_results(traced: Traced, context: Context) -> list[Finding]:
    """What is left, if it is a known mistake or a missing term. Those hints quote no result."""
    attempt = traced.attempt
    if not np.any(numbers((attempt.observed[traced.first] or {}).get(traced.name))):
        return []  # zeros come about in too many ways
    findings = known.matching(attempt, lambda each: known.can_hold(context, each))
    findings = findings or algebra.matching(attempt)
    if any(each.source != "author" and each.id != "missing-term" for each in findings):
        return []
    return [Finding(each.id, each.facts, source=each.source) for each in findings]


def _described(location: Location, original: Traced, context: Context) -> list[Finding]:
    """In full if the expression had the same values in the first trace, and else by its place."""
    version = location.fix.versions[0]
    own = original.own.get(version.own.position)
    if own and own.example == version.own.example:
        version = replace(version, own=own)
        finding = descriptions.in_full(Location(original, location.fix), version, context)
    else:
        finding = descriptions.by_place(location, version, context)
    finding.facts |= {"rest_works": False, "is_enough": True, "problem": original.problem}
    return [Finding("next-mistake"), finding] if location.traced.standing else [finding]
