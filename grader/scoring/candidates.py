"""The conventions that a definition might follow, the most likely first."""

import difflib
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Literal

import numpy as np
from msgspec.structs import replace

from grader.model.conventions import HANDOUT, Convention, Form
from grader.model.definitions import Found, Wanted, spelling
from grader.model.key import Function, Key

# The conventions that change what data means. Each is a field of `Convention`.
Meaning = Literal["from_one", "by_columns", "diagonals"]

MAX_SHUFFLED = 4  # parameters whose names say nothing, so that every order is tried
MAX_VECTORS = 3  # past this, all vectors are given the same form
MAX_EXTRA_VALUES = 4
MAX_OTHER_NAMES = 6  # for one function
SIMILAR = 0.5
NEAR = 0.75  # the likeness of a name that is probably meant for another

Order = tuple[int, ...] | None


def meanings_of(function: Function) -> list[Meaning]:
    """The meanings that make a difference to this function."""
    found: list[Meaning] = []
    if function.indices:
        found.append("from_one")
    if function.unrolled:
        found.append("by_columns")
    if function.diagonals:
        found.append("diagonals")
    return found


@dataclass(frozen=True)
class Choices:
    """What a search may choose. The order of the arguments is always open."""

    meanings: dict[Meaning, list[bool]]  # the options for each
    vector_forms: bool = True

    def fixing(self, meaning: Meaning, holds: bool) -> "Choices":
        """The same choices, with this meaning decided."""
        return Choices(self.meanings | {meaning: [holds]}, self.vector_forms)

    def allow(self, convention: Convention) -> bool:
        """Whether a convention is among the choices."""
        if not self.vector_forms and (convention.forms or convention.matrices):
            return False
        return all(getattr(convention, name) in options for name, options in self.meanings.items())


def open_choices(function: Function) -> Choices:
    """The choices when nothing is decided yet."""
    return Choices({meaning: [False, True] for meaning in meanings_of(function)})


def conventions(
    function: Function, found: Found, choices: Choices, matrices: bool
) -> list[Convention]:
    """Every way to pass the arguments."""
    every = []
    for order in _orders(function, found):
        for shaped in _vector_forms(function, matrices) if choices.vector_forms else [HANDOUT]:
            for options in product(*choices.meanings.values()):
                meanings = dict(zip(choices.meanings, options, strict=True))
                every.append(replace(shaped, order=order, **meanings))
    return every


def _orders(function: Function, found: Found) -> list[Order]:
    """A parameter with one of the handout's names gets that argument. The others may get any."""
    count = max(len(case.arguments) for case in function.cases)
    own = found.parameters[:count]
    if len(own) < count:
        return [None]
    free = list(range(count))
    fixed: dict[int, int] = {}
    for spell in (str, spelling):
        for place, name in enumerate(own):
            same = [n for n in free if spell(function.parameters[n]) == spell(name)]
            if same and place not in fixed:
                fixed[place] = same[0]
                free.remove(same[0])

    orders: list[Order] = []
    for shuffled in permutations(free) if len(free) <= MAX_SHUFFLED else [tuple(free)]:
        rest = iter(shuffled)
        order = tuple(fixed[place] if place in fixed else next(rest) for place in range(count))
        orders.append(None if order == tuple(range(count)) else order)
    if None not in orders:  # the names may mislead
        orders.append(None)
    return orders


def _vector_forms(function: Function, matrices: bool) -> list[Convention]:
    choices: dict[str, list[Form]] = {}
    for position, name in enumerate(function.parameters):
        given = [c.arguments[position] for c in function.cases if position < len(c.arguments)]
        if not given or not all(isinstance(value, np.ndarray) for value in given):
            continue
        if all(value.ndim == 1 for value in given):
            choices[name] = ["column", "row"]
        elif all(value.shape[1:] == (1,) for value in given):
            choices[name] = ["flat"]

    every: list[tuple[tuple[str, Form], ...]] = [()]
    if len(choices) > MAX_VECTORS:
        every.append(tuple((name, forms[0]) for name, forms in choices.items()))
    else:
        for count in range(1, len(choices) + 1):
            for names in combinations(choices, count):
                for forms in product(*(choices[name] for name in names)):
                    every.append(tuple(zip(names, forms, strict=True)))
    every.sort(key=lambda forms: "row" in dict(forms).values())  # rows are rare
    found = [Convention(forms=forms) for forms in every]
    if matrices:
        found += [Convention(forms=forms, matrices=True) for forms in every]
    return found


def result_positions(
    function: Function, found: Found, returned: int
) -> list[tuple[int | None, ...]]:
    """Ways to find the handout's values among so many: by their names, or else in their order."""
    own = [spelling(name) for name in found.returns]
    names = [spelling(name) for name in function.returns]
    if len(own) == returned and len(names) > 1 and set(names) <= set(own) and own != names:
        return [tuple(own.index(name) for name in names)]

    wanted = len(names)
    if returned >= wanted:
        fits = wanted and wanted < returned <= wanted + MAX_EXTRA_VALUES
        return list(combinations(range(returned), wanted)) if fits else []
    every: list[tuple[int | None, ...]] = []
    for given in combinations(range(wanted), returned):
        every.append(tuple(given.index(n) if n in given else None for n in range(wanted)))
    return every


def other_definitions(key: Key, function: Function, others: list[Wanted]) -> list[Wanted]:
    """The student's functions that may be this one under another name, the likeliest first."""
    count = min(len(case.arguments) for case in function.cases)
    names = [function.name] + [part.id for part in key.parts_of(function)]
    ranked = []
    for other in _ungraded(key, others):
        nearness = max(likeness(other.own_name, name) for name in names)
        if function.observes("figure") and nearness < SIMILAR:
            continue  # a try would load the plotting library, which is slow
        if other.required <= len(function.parameters) and count <= other.arity:
            ranked.append((other.arity != count, -nearness, other))
    ranked.sort(key=lambda entry: entry[:2])
    return [other for _, _, other in ranked[:MAX_OTHER_NAMES]]


def _ungraded(key: Key, others: list[Wanted]) -> list[Wanted]:
    """Neither supplied, nor a graded function.

    One that has a graded name and more parameters counts as ungraded: `cost(theta, X, y, lambda_)`
    is often the regularized cost too.
    """
    counts = {spelling(name): len(each.parameters) for name, each in key.functions.items()}
    found = []
    for other in others:
        is_graded = other.arity <= counts.get(spelling(other.own_name), -1)
        if not is_graded and other.own_name not in key.support.names:
            found.append(other)
    return found


def likeness(first: str, second: str) -> float:
    """From 0 for names that share nothing to 1 for two spellings of one name."""
    return difflib.SequenceMatcher(None, spelling(first), spelling(second)).ratio()


def nearly_named(key: Key, function: Function, others: list[Wanted]) -> Wanted | None:
    """An ungraded function whose name is almost this function's."""
    graded = {spelling(name) for name in key.functions}
    nearest, best = None, NEAR
    for other in _ungraded(key, others):
        score = likeness(other.own_name, function.name)
        if score > best and spelling(other.own_name) not in graded:
            nearest, best = other, score
    return nearest
