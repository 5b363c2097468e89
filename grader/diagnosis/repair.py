"""Finds a mistake by fixing it: one or two small edits after which every case passes."""

from itertools import combinations

from grader.diagnosis import batches, conditions, edit_trials, spare
from grader.diagnosis.context import Context
from grader.diagnosis.edit_trials import Candidate
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.traced import expressions_of
from grader.diagnosis.root_cause import any_wrong_helper
from grader.model.calls import EditScope, Place
from grader.model.definitions import Suspect
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result

SECONDS = 1  # of the worker's own time, for the single edits and again for the pairs
MAX_SHORT = 80  # expressions in a function that is searched whole
MIN_TRIALS = 300
WORK = 60_000  # trials, times the expressions in the function
# These fit almost anywhere. Far from an exception, they more often get around it than fix it.
VAGUE = ("missing-step", "missing-entries", "missing-one", "missing-division", "extra-term")
OF_FORMULAS = ("brackets", "operand-order", "operator", "extra-step", "wrong-variable")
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
PLAIN_PAIRED = (  # the same for code that works on no arrays
    "returns-early",
    "indented-too-far",
    "belongs-after-loop",
    "changed-while-looping",
    "whole-items",
    "comparison",
    "extra-branch",  # before the slips in a condition, which often only switch its branch off
    "loop-range",
    "extra-one",
    "reset-in-loop",
    "not-indented",
    "item-not-wrapped",
    "wrapped-item",
    "result-dropped",
    "true-for-false",
    "condition-reversed",
    "wrong-function",
    "one-pass",
    "position-for-item",
    "wrong-entries",
)
MAX_PLAIN_PAIRS = 300
MAX_RETRIES = 3


def edits(context: Context) -> list[Finding]:
    """The lines that substitution has left in doubt come first. In a long function, only those."""
    location = locate(context)
    near = location.lines if location and location.fix.is_complete else []
    is_long = len(expressions_of(context)) > MAX_SHORT
    scope = EditScope(near if is_long else [], context.has_arrays)
    trials = edit_trials.of(context, scope)
    suspects = trials.suspects
    search = _Search(context, trials)
    context.shared["edit-search", context.attempt.part.id] = search
    try:
        singles = [[position] for position in _worth_trying(context, suspects, near)]
        fix = search.first_fix(singles) or search.first_fix(search.pairs())
    finally:
        context.backend.end_worker()  # edited code may have changed anything
    return search.findings(fix)


def two_plain_edits(context: Context) -> list[Finding]:
    """Two mistakes that hide each other, in code without arrays. It goes on where `edits` ended."""
    search = context.shared.get(("edit-search", context.attempt.part.id))
    if not search or context.has_arrays:
        return []
    try:
        fix = search.first_fix(search.plain_pairs())
    finally:
        context.backend.end_worker()
    findings: list[Finding] = search.findings(fix)
    return findings


def edits_after_a_timeout(context: Context) -> list[Finding]:
    """A loop over lists that never ends. Numerical code that runs out of time is only slow."""
    problem = context.attempt.problem
    is_endless = problem and problem.kind == "timeout" and not context.is_numeric
    return edits(context) if is_endless else []


def _set_aside(attempt: Attempt) -> list[int]:
    """Failing cases that often have a cause of their own: they raise, or an argument is empty."""
    cases = []
    for case in attempt.failing:
        if 0 in _lengths(attempt, case) or attempt.outcomes[case].problem:
            cases.append(case)
    return cases if len(cases) < len(attempt.failing) else []


def _lengths(attempt: Attempt, case: int) -> list[int]:
    arguments = attempt.arguments(case)
    return [len(each) for each in arguments if isinstance(each, list | tuple | str | dict)]


def _what_is_left(attempt: Attempt) -> Finding:
    problem = attempt.outcomes[_set_aside(attempt)[0]].problem
    return Finding("also-fails", {"problem": problem if problem and problem.place else None})


def _worth_trying(context: Context, suspects: list[Suspect], near: list[Place]) -> list[int]:
    """The longer a function is, the more each trial costs, and the fewer are made."""
    attempt, problem = context.attempt, context.attempt.problem
    # A slip in a formula spoils most cases. What fixes only a rare case just steps around it.
    is_rare = context.is_numeric and 2 * len(attempt.failing) < len(attempt.cases)
    if not context.has_arrays:  # the same goes for what makes up for a wrong helper
        is_rare = conditions.fails_only_at_a_limit(context) or bool(any_wrong_helper(context))
    positions = []
    for position, suspect in enumerate(suspects):
        is_far = problem and suspect.place not in [problem.place, *near]
        if is_rare and suspect.kind in (*VAGUE, *OF_FORMULAS):
            continue
        if suspect.is_repeated and suspect.kind in VAGUE and not context.has_arrays:
            continue  # among whole numbers, a shift of everything too often fits
        if not (is_far and suspect.kind in VAGUE):
            positions.append(position)
    most = max(MIN_TRIALS, WORK // (len(expressions_of(context)) + 1))
    first_lines = near
    if not near and len(positions) > most and problem and problem.place:
        first_lines = [problem.place]

    def lateness(position: int) -> tuple[bool, bool, bool]:
        """An edit at many places can make up for one slip elsewhere, so it waits."""
        suspect = suspects[position]
        is_spread = suspect.is_repeated and context.has_arrays and suspect.kind == "wrong-entries"
        return suspect.kind in VAGUE, is_spread, suspect.place not in first_lines

    positions.sort(key=lateness)
    return positions[:most]


class _Search:
    def __init__(self, context: Context, trials: edit_trials.EditTrials) -> None:
        self._context, self._attempt = context, context.attempt
        self._trials, self._suspects = trials, trials.suspects
        self._running: set[int] = set()  # the edits that do not break the function
        self._retries = 0 if context.has_arrays else MAX_RETRIES
        self._effects: dict[int, Result] = {}  # of each single edit, on the first case
        self._aside = [] if context.is_numeric else _set_aside(self._attempt)
        # The case that is tried first should rule out most edits, so it is not a trivial one.
        failing = [case for case in self._attempt.failing if case not in self._aside]
        self._first = failing[len(failing) // 2]
        self.partial_fix: Candidate = []  # it fixes every case but those that are set aside

    def first_fix(self, candidates: list[Candidate]) -> Candidate:
        attempt = self._attempt
        for batch in batches.within(SECONDS, self._context.backend, candidates):
            results = self._on_first_case(batch)
            for candidate, result in zip(batch, results, strict=True):
                if not result.outcome.problem or attempt.outcomes[self._first].problem:
                    self._running.update(candidate)
                if len(candidate) == 1:
                    self._effects[candidate[0]] = result
                if attempt.is_right(self._first, result) and self._fixes(candidate):
                    return candidate
            if self.partial_fix:
                break
        return []

    def _on_first_case(self, batch: list[Candidate]) -> list[Result]:
        """An edit that ends the worker fails those after it too, so they get another try."""
        results = self._call([self._attempt.arguments(self._first)] * len(batch), batch)
        for position, result in enumerate(results[:-1]):
            problem = result.outcome.problem
            if problem and problem.ends_worker and self._retries:
                self._retries -= 1
                return results[: position + 1] + self._on_first_case(batch[position + 1 :])
        return results

    def pairs(self) -> list[Candidate]:
        """A formula's slips hide each other. In other code, each shows on cases of its own."""
        if not self._context.is_numeric:
            return []
        common = [n for n in sorted(self._running) if self._suspects[n].kind in PAIRED]
        common.sort(key=lambda n: PAIRED.index(self._suspects[n].kind))
        is_long = bool(self._trials.scope.near)  # then each trial costs more
        count = MAX_PAIRED // 2 if is_long else MAX_PAIRED
        return [list(pair) for pair in combinations(common[:count], 2)]

    def plain_pairs(self) -> list[Candidate]:
        """Common slips, of which at least one changes what happens on the first case."""
        suspects, before = self._suspects, self._attempt.outcomes[self._first]
        common = [n for n in self._effects if suspects[n].kind in PLAIN_PAIRED]
        common.sort(key=lambda n: PLAIN_PAIRED.index(suspects[n].kind))
        active = set()
        for position in common:
            after = self._effects[position].outcome
            if before.problem:
                if not after.problem or after.problem.type != before.problem.type:
                    active.add(position)
            elif not after.problem and after.value != before.value:
                active.add(position)
        pairs = []
        for rank, second in enumerate(common):  # the pairs of the commonest slips come first
            for first in common[:rank]:
                is_apart = suspects[first].code != suspects[second].code
                if is_apart and (first in active or second in active):
                    pairs.append(sorted([first, second], key=lambda n: suspects[n].place.line))
        return pairs[:MAX_PLAIN_PAIRS]

    def findings(self, fix: Candidate) -> list[Finding]:
        """Those of a fix or, if it is empty, of the partial fix."""
        findings: list[Finding] = []
        for position in fix or self.partial_fix:
            suspect = self._suspects[position]
            if findings and not self._context.has_arrays:
                findings.append(Finding("second-mistake"))
            facts = {"suspect": suspect, "has_arrays": self._context.has_arrays}
            findings.append(Finding(suspect.kind, facts, suspect.place))
            if suspect.is_repeated:
                findings.append(Finding("repeated-slip"))
        if findings and not fix:
            findings.append(_what_is_left(self._attempt))
        return findings

    def _fixes(self, candidate: Candidate) -> bool:
        attempt = self._attempt
        others = [case for case in attempt.cases if case not in [self._first, *self._aside]]
        others.sort(key=attempt.size, reverse=True)
        for cases in (others[:2], others[2:]):  # most edits that got this far fail the next case
            if not all(self._right_on(attempt, cases, candidate)):
                return False
        if not self._fixes_other_parts(candidate):
            return False
        if not self._holds_on_spare_cases(candidate):
            return False
        if all(self._right_on(attempt, self._aside, candidate)):
            return True
        # Two edits, or a vague one, can fit by accident. They may leave only the empty cases.
        is_specific = len(candidate) == 1 and self._suspects[candidate[0]].kind not in VAGUE
        if is_specific or all(0 in _lengths(attempt, case) for case in self._aside):
            self.partial_fix = self.partial_fix or candidate
        return False

    def _fixes_other_parts(self, candidate: Candidate) -> bool:
        """An exception stops every part that shares the call. Dropping their work is no fix."""
        own, scorer = self._attempt, self._context.scorer
        for part in scorer.key.parts_of(own.function) if own.problem else []:
            if part is not own.part and part.cases == own.part.cases:
                other = scorer.attempt(part)
                if not all(self._right_on(other, list(other.cases), candidate)):
                    return False
        return True

    def _holds_on_spare_cases(self, candidate: Candidate) -> bool:
        """An edit that fits the scored cases by accident breaks some of these, or fixes few."""
        if not self._context.is_cheap:
            return True
        before = spare.attempt(self._context)
        may_raise = self._context.has_arrays or not self._attempt.outcomes[self._first].problem
        cases = [n for n in before.cases if not (may_raise and before.outcomes[n].problem)]
        after = dict(zip(cases, self._right_on(before, cases, candidate), strict=True))
        if any(before.right[case] and not after[case] for case in cases):
            return False
        if not self._context.has_arrays:
            # A list of one item may need a fix of its own.
            cases = [case for case in cases if min(_lengths(before, case), default=2) > 1]
            if len(candidate) > 1 or self._suspects[candidate[0]].kind not in PLAIN_PAIRED:
                return all(after[case] for case in cases)
        were_wrong = [after[case] for case in cases if not before.right[case]]
        return 2 * sum(were_wrong) >= len(were_wrong)

    def _right_on(self, attempt: Attempt, cases: list[int], candidate: Candidate) -> list[bool]:
        if not cases:
            return []
        results = self._call([attempt.arguments(case) for case in cases], [candidate] * len(cases))
        return list(map(attempt.is_right, cases, results))

    def _call(self, inputs: list[list[object]], edits: list[Candidate]) -> list[Result]:
        return self._trials.results(self._context, inputs, edits)
