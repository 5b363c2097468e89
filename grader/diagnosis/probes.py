"""Hunches that are confirmed by calling the function again in another way. No score changes."""

from collections.abc import Callable
from itertools import combinations, permutations
from typing import Any

import numpy as np

from grader.diagnosis import factor
from grader.diagnosis.finding import Finding
from grader.model import plain
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer

PATIENCE = 0.25
MAX_REORDERED = 4  # parameters; past that, only an order that the names suggest is tried


def _is_cheap(attempt: Attempt) -> bool:
    """Whether calling again is worth it: not after a hang or a crash."""
    return not attempt.problem or attempt.problem.kind == "exception"


def _cures(
    attempt: Attempt,
    scorer: Scorer,
    change: Callable[[list[Any]], list[Any]] = list,
    variables: Callable[[int], dict[str, Any]] = lambda _: {},
) -> bool:
    """Whether every case comes right with this change. One failing case is tried first."""
    for cases in ([attempt.shown], range(len(attempt.outcomes))):
        inputs = [change(attempt.arguments(case)) for case in cases]
        name, figure = attempt.function.name, attempt.function.figure
        outcomes = scorer.call(
            name, inputs, figure, PATIENCE, variables=list(map(variables, cases))
        )
        if not all(map(attempt.is_right, cases, outcomes)):
            return False
    return True


def default_values(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """A default that is missing or changed."""
    function = attempt.function
    omitted = function.parameters[len(attempt.arguments(attempt.shown)) :]

    def filled(arguments: list[Any]) -> list[Any]:
        return arguments + [function.defaults[n] for n in function.parameters[len(arguments) :]]

    cured = omitted and _is_cheap(attempt) and _cures(attempt, scorer, filled)
    return [Finding("default-value", omitted=omitted)] if cured else []


def global_variable(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """A top-level variable that stands where an argument or a size was meant."""
    assert attempt.found
    undefined = (
        [attempt.problem.name] if attempt.problem and attempt.problem.type == "NameError" else []
    )
    suspects = list(dict.fromkeys([*undefined, *attempt.found.variables]))[:4]
    if not suspects or not _is_cheap(attempt):
        return []
    named = [attempt.named(case) for case in range(len(attempt.outcomes))]
    meanings = {name: [case.get(name) for case in named] for name in named[0]}
    meanings |= {
        name: v.astype(int).tolist()
        for name, v in factor.symbols(attempt).items()
        if name not in meanings
    }
    guesses = [{s: s for s in [*suspects, *scorer.loaded.broken] if s in meanings}]
    guesses += [{suspect: meaning} for suspect in suspects for meaning in meanings]
    try:
        if _cures(attempt, scorer, variables=lambda _: dict.fromkeys(undefined, np.pi)):
            return []  # any value will do for this part, so none is a finding
        for guess in filter(None, guesses):
            values = lambda n, guess=guess: {s: meanings[m][n] for s, m in guess.items()}  # noqa: E731
            if _cures(attempt, scorer, variables=values):
                name = next(s for s in [*suspects, *guess] if s in guess)
                defined = name not in undefined or name in scorer.loaded.broken
                place = attempt.problem.place if attempt.problem else None
                id = "global-variable" if defined else "undefined-variable"
                return [Finding(id, place, name=name, meaning=guess[name])]
    finally:
        scorer.session.close()  # the variables were overwritten, so later calls need a new worker
    return []


def argument_order(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    assert attempt.found
    mine, wanted = (
        [name.lower().strip("_") for name in names]
        for names in (attempt.found.parameters, attempt.function.parameters)
    )
    count = min(len(attempt.arguments(case)) for case in range(len(attempt.outcomes)))
    if not _is_cheap(attempt) or len(mine) < count:
        return []
    finding = [Finding("argument-order", yours=attempt.found.parameters)]
    moved = [name for n, name in enumerate(mine) if name in wanted and wanted.index(name) != n]
    if len(moved) > 1:
        return finding
    if count <= MAX_REORDERED and sum(a != b for a, b in zip(mine, wanted, strict=False)) > 1:
        for order in list(permutations(range(count)))[1:]:
            if _cures(attempt, scorer, lambda a, o=order: [a[n] for n in o] + a[count:]):  # type: ignore[misc]
                return finding
    return []


def column_vectors(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    arguments = attempt.arguments(attempt.shown)
    vectors = [n for n, value in enumerate(arguments) if getattr(value, "ndim", 0) == 1][:4]
    if not _is_cheap(attempt):
        return []
    for count in range(1, len(vectors) + 1):
        for chosen in combinations(vectors, count):

            def upright(arguments: list[Any], chosen: tuple[int, ...] = chosen) -> list[Any]:
                return [
                    np.reshape(a, (-1, 1)) if n in chosen else a for n, a in enumerate(arguments)
                ]

            if _cures(attempt, scorer, upright):
                names = [attempt.function.parameters[n] for n in chosen]
                place = attempt.problem.place if attempt.problem else None
                return [Finding("column-vectors", place, vectors=names)]
    return []


def integer_input(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    """Right but for whole numbers in an argument that other cases fill with floats."""
    cases = [attempt.arguments(case) for case in range(len(attempt.outcomes))]
    kinds = [
        {np.asarray(v).dtype.kind for v in column if isinstance(v, int | float | np.ndarray)}
        for column in zip(*cases, strict=False)
    ]
    mixed = [n for n, kind in enumerate(kinds) if kind == {"i", "f"}]

    def floats(arguments: list[Any]) -> list[Any]:
        return [1.0 * value if n in mixed else value for n, value in enumerate(arguments)]

    suspect = mixed and not attempt.problem
    return [Finding("integer-input")] if suspect and _cures(attempt, scorer, floats) else []


def ignored_argument(attempt: Attempt, scorer: Scorer) -> list[Finding]:
    twins, inputs = attempt.part.twins, []
    for twin in twins:
        inputs.append(list(attempt.arguments(twin.case)))
        inputs[-1][twin.position] = twin.value
    outcomes = scorer.call(attempt.function.name, inputs, patience=PATIENCE)
    reacts = {
        twin.position
        for twin, outcome in zip(twins, outcomes, strict=True)
        if plain.pack(attempt.judged(twin.case, outcome)) != plain.pack(attempt.values[twin.case])
    }
    positions = [twin.position for twin in twins]
    ignored = sorted(n for n in set(positions) - reacts if positions.count(n) > 1)
    names = [attempt.function.parameters[n] for n in ignored if _never_reacts(attempt, scorer, n)]
    return [Finding("ignored-argument", ignored=names)] if names else []


def _never_reacts(attempt: Attempt, scorer: Scorer, position: int) -> bool:
    """Labels can stay the same by chance, so a large change is tried on every case as well."""
    cases = range(len(attempt.outcomes))
    inputs = [
        [_far_from(a) if n == position else a for n, a in enumerate(attempt.arguments(case))]
        for case in cases
    ]
    outcomes = scorer.call(attempt.function.name, inputs, patience=PATIENCE)
    return plain.pack(list(map(attempt.judged, cases, outcomes))) == plain.pack(attempt.values)


def _far_from(value: Any) -> Any:
    return 1 - 3 * value if isinstance(value, int | float | np.ndarray) else value
