"""Says on which inputs a function fails: what the failing cases have that no passing one has."""

from grader.diagnosis import factor, spare, traits
from grader.diagnosis.context import Context
from grader.diagnosis.history import replays
from grader.diagnosis.traits import Trait
from grader.model.finding import Finding
from grader.scoring.attempt import Attempt

MAX_GUESSES = 8
MAX_TRAITS = 3  # in one hint
MIN_PLAIN_CASES = 3  # with a trait, and without it


def when_it_fails(context: Context) -> list[Finding]:
    """The trait that the failing cases share, if some cases pass."""
    if not any(context.attempt.right) or not context.is_cheap:
        return []
    return list(context.once(("condition", context.attempt.part.id), lambda: _find(context)))


def fails_only_at_a_limit(context: Context) -> bool:
    """Whether all is right but for an empty input, a 0 or a single item."""
    for finding in when_it_fails(context):
        kind = finding.facts["traits"][0].kind
        return bool(finding.facts["only"]) and kind in traits.CERTAIN + traits.LIMITS
    return False


def _find(context: Context) -> list[Finding]:
    attempt = context.attempt
    usual = {name: set(column) for name, column in _sizes(context).items()}
    has_choice = len(attempt.function.parameters) > 1 and not context.has_arrays
    unread = _unread(context) if has_choice else set()
    scored = _Evidence(attempt, usual, unread)
    guesses = scored.guesses(attempt.shown)
    if not guesses:
        return []
    further = _Evidence(spare.attempt(context), usual, unread)
    for trait in guesses:
        is_needed = scored.is_needed(trait) and further.is_needed(trait)
        if is_needed and _has_support(context, trait, scored, further):
            is_trivial = trait.kind == "several-items"  # it only keeps a chance trait from fitting
            return [] if is_trivial else [_finding(context, [trait], is_needed=True)]

    # A function may have several mistakes. Ordinary traits count only if nothing is left over.
    found = _cover(context, scored, further, traits.SPECIAL)
    is_all = scored.fails_only_with(found) and further.fails_only_with(found)
    if not context.has_arrays:
        wider = _cover(context, scored, further, traits.SPECIAL + traits.ORDINARY)
        is_better = not is_all or len(wider) < len(found)
        if is_better and scored.fails_only_with(wider) and further.fails_only_with(wider):
            found, is_all = wider, True
    if not is_all and context.has_arrays and 2 * scored.passing < len(attempt.cases):
        return []  # most cases fail, and so do those with any trait
    if not is_all:
        # Where much fails, so does every case with a 0, and that says nothing.
        found = [trait for trait in found if context.has_arrays or trait.kind != "zero"][:2]
    if not found or any(trait.kind == "several-items" for trait in found):
        return []
    finding = _finding(context, found, is_needed=False)
    finding.facts["is_all"] = is_all
    return [finding]


def _cover(
    context: Context, scored: "_Evidence", further: "_Evidence", kinds: tuple[str, ...]
) -> list[Trait]:
    """A few traits, with each of which every case fails. The shown case's comes first."""
    attempt = context.attempt
    found: list[Trait] = []
    for case in [attempt.shown, *attempt.failing]:
        if len(found) == MAX_TRAITS or scored.traits[case].intersection(found):
            continue
        fitting = []
        for trait in scored.guesses(case):
            is_enough = scored.is_enough(trait) and further.is_enough(trait)
            if trait.kind in kinds and is_enough and _has_support(context, trait, scored, further):
                fitting.append(trait)
        if fitting:
            found.append(max(fitting, key=lambda t: len(scored.results(t) + further.results(t))))
        if not found:
            return []
    return found


def _unread(context: Context) -> set[str]:
    """The parameters that the code never uses. What they hold can only be a coincidence."""
    replay = replays.shown(context)
    if not replay:
        return set()
    read = {name for statement in replay.statements for name in statement.reads}
    own = replay.moments[0].statement.assigns
    parameters = context.attempt.function.parameters
    return {name for name in parameters if context.own_name(name) in set(own) - read}


class _Evidence:
    """The traits of some cases, and which of those cases pass."""

    def __init__(self, attempt: Attempt, usual: dict[str, set[float]], unread: set[str]) -> None:
        self._right = attempt.right
        self.passing = sum(attempt.right)
        self.traits: list[set[Trait]] = []
        for case in attempt.cases:
            found = _traits(attempt, case, usual)
            self.traits.append({t for t in found if not unread.intersection([t.name, t.other])})

    def guesses(self, case: int) -> list[Trait]:
        """The traits of a failing case that may be why it fails, those that say most first."""
        fitting = [t for t in self.traits[case] if self.is_needed(t) or self.is_enough(t)]
        fitting.sort(key=lambda t: (not self.is_enough(t), not self.is_needed(t), t.rank, repr(t)))
        return fitting[:MAX_GUESSES]

    def results(self, trait: Trait, has_it: bool = True) -> list[bool]:
        """Whether each case passes that has the trait, or that has not."""
        pairs = zip(self._right, self.traits, strict=True)
        return [right for right, own in pairs if (trait in own) == has_it]

    def fails_only_with(self, found: list[Trait]) -> bool:
        """Every case that has none of these traits passes."""
        pairs = zip(self._right, self.traits, strict=True)
        return all(right or own.intersection(found) for right, own in pairs)

    def is_enough(self, trait: Trait) -> bool:
        """Every case with the trait fails."""
        return not any(self.results(trait))

    def is_needed(self, trait: Trait) -> bool:
        """Only cases with the trait fail: all of those, or for a special trait most."""
        with_it = self.results(trait)
        without = self.results(trait, has_it=False)
        may_pass = min(len(with_it) // 2, len(without)) if trait.kind in traits.SPECIAL else 0
        return all(without) and sum(with_it) <= may_pass


def _has_support(context: Context, trait: Trait, scored: _Evidence, further: _Evidence) -> bool:
    """Whether enough cases speak for a trait, among them some that did not suggest it."""
    if trait.kind in traits.CERTAIN:
        return True
    if scored.passing < 2:
        return False  # it fails on nearly everything, and so on any trait
    if trait.kind in traits.LIMITS and scored.is_needed(trait):
        return True
    if not context.has_arrays:  # such parts often have very few cases
        with_it = scored.results(trait) + further.results(trait)
        without = scored.results(trait, has_it=False) + further.results(trait, has_it=False)
        is_tested = bool(further.results(trait)) or not further.traits
        return is_tested and min(len(with_it), len(without)) >= MIN_PLAIN_CASES
    if trait.kind in traits.SPECIAL:
        return bool(further.results(trait)) or not further.traits or len(scored.results(trait)) > 1
    for evidence in (scored, further):
        if len(evidence.results(trait)) < 2 or len(evidence.results(trait, has_it=False)) < 2:
            return False
    return True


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


def _finding(context: Context, found: list[Trait], is_needed: bool) -> Finding:
    described = []
    for trait in found:
        other = context.own_name(trait.other) if isinstance(trait.other, str) else trait.other
        described.append(Trait(trait.kind, context.own_name(trait.name), other))
    first = described[0]
    facts = {"traits": described, "only": is_needed, "name": first.name, "value": first.other or 0}
    if first.kind == "size-is-not":
        return Finding("right-only-when", facts)
    if is_needed and first.kind in ("size-is", "zero"):
        return Finding("wrong-only-when", facts)
    return Finding("fails-when", facts)
