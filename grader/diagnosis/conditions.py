"""Says on which inputs a function fails: what the failing cases have that no passing one has."""

from grader.diagnosis import factor, spare, traits
from grader.diagnosis.context import Context
from grader.diagnosis.traits import Trait
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt

MAX_GUESSES = 6


def when_it_fails(context: Context) -> list[Finding]:
    memo = ("condition", context.attempt.part.id)
    if memo not in context.shared:
        is_sometimes_right = any(context.attempt.right) and context.is_cheap
        context.shared[memo] = _find(context) if is_sometimes_right else []
    return list(context.shared[memo])


def _find(context: Context) -> list[Finding]:
    attempt = context.attempt
    usual = {name: set(column) for name, column in _sizes(context).items()}
    scored = _Evidence(attempt, usual)
    # A function may have two mistakes, so the cases that fail like the shown one are taken alone.
    alike = [case for case in attempt.failing if _fails_alike(attempt, case)]
    shared = set.intersection(*(scored.traits[case] for case in alike))
    guesses = [trait for trait in shared if scored.is_needed(trait) or scored.is_enough(trait)]
    guesses.sort(key=lambda trait: (not scored.is_enough(trait), trait.rank, repr(trait)))
    if not guesses:
        return []

    further = _Evidence(spare.attempt(context), usual)
    guesses = [trait for trait in guesses[:MAX_GUESSES] if _has_support(trait, scored, further)]
    for trait in guesses:
        if scored.is_needed(trait) and further.is_needed(trait):
            return [_finding(context, trait, is_needed=True)]
    for trait in guesses:
        if trait.kind in traits.SPECIAL and scored.is_enough(trait) and further.is_enough(trait):
            return [_finding(context, trait, is_needed=False)]
    return []


class _Evidence:
    """The traits of some cases, and which of those cases pass."""

    def __init__(self, attempt: Attempt, usual: dict[str, set[float]]) -> None:
        self._right = attempt.right
        self.traits = [_traits(attempt, case, usual) for case in attempt.cases]

    def results(self, trait: Trait, has_it: bool = True) -> list[bool]:
        """Whether each case passes that has the trait, or that has not."""
        pairs = zip(self._right, self.traits, strict=True)
        return [right for right, own in pairs if (trait in own) == has_it]

    def is_enough(self, trait: Trait) -> bool:
        """Every case with the trait fails."""
        return not any(self.results(trait))

    def is_needed(self, trait: Trait) -> bool:
        """Only cases with the trait fail: all of those, or for a special trait nearly all."""
        with_it = self.results(trait)
        without = self.results(trait, has_it=False)
        may_pass = min(len(with_it) // 4, len(without)) if trait.kind in traits.SPECIAL else 0
        return all(without) and sum(with_it) <= may_pass


def _has_support(trait: Trait, scored: _Evidence, further: _Evidence) -> bool:
    """Whether enough cases speak for a trait, among them some that did not suggest it."""
    if trait.kind in traits.CERTAIN:
        return True
    if trait.kind in traits.SPECIAL:
        return bool(further.results(trait)) or not further.traits or len(scored.results(trait)) > 1
    sides = [each.results(trait, has_it) for each in (scored, further) for has_it in (True, False)]
    return all(len(side) > 1 for side in sides)


def _sizes(context: Context) -> dict[str, list[float]]:
    """The sizes that vary, and are whole numbers."""
    sizes = {}
    for name, column in factor.symbols(context.attempt).items():
        if not (column % 1).any() and column.min() >= 0:
            sizes[name] = column.tolist()
    return sizes


def _traits(attempt: Attempt, case: int, usual: dict[str, set[float]]) -> set[Trait]:
    named = attempt.named(case)
    found = traits.of_sizes({name: factor.value_of(name, named) for name in usual}, usual)
    found |= traits.of_arguments(attempt.function.by_name(attempt.arguments(case)))
    for answer in attempt.part.accepted[case][0].values():
        if isinstance(answer, bool):
            found.add(Trait("answer", "", answer))
    return found


def _fails_alike(attempt: Attempt, case: int) -> bool:
    """With the same exception on the same line, with None, or with a wrong value."""
    outcome, shown = attempt.outcomes[case], attempt.outcomes[attempt.shown]
    if outcome.problem and shown.problem:
        mine, theirs = outcome.problem, shown.problem
        return (mine.type, mine.place) == (theirs.type, theirs.place)
    is_alike = (outcome.value is None) == (shown.value is None)
    return is_alike and not outcome.problem and not shown.problem


def _finding(context: Context, trait: Trait, is_needed: bool) -> Finding:
    other = context.own_name(trait.other) if isinstance(trait.other, str) else trait.other
    facts = {
        "trait": trait.kind,
        "name": context.own_name(trait.name),
        "value": other,
        "only": is_needed,
    }
    return Finding("right-only-when" if trait.kind == "size-is-not" else "wrong-only-when", facts)
