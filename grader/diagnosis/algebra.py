"""Explains a result as right or known-wrong terms, each times a factor.

Every version of a term (the right one, and each mistake) times every monomial in the case's sizes
is one column, with a row for each number in each case. The student's numbers are fitted by one
column, or by two from different terms. Of the fits that hold on every case, the one with the
fewest things wrong is the diagnosis.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from grader.diagnosis import factor, known
from grader.diagnosis.context import Context
from grader.model.comparisons import Close
from grader.model.finding import Finding
from grader.model.key import Mistake, Part, Term
from grader.model.numeric import numbers, shaped
from grader.scoring.attempt import Attempt

MAX_PAIRS = 20_000
ROWS_PER_CASE = 12  # enough to pin a factor down; the fit is then checked on everything


@dataclass
class _Slot:
    """A term, or the whole result, with every way in which it may be wrong."""

    name: str
    is_term: bool
    versions: list[Mistake | None]
    numbers: np.ndarray  # a row for each version; NaN where it has no meaning


@dataclass
class _Guess:
    slot: _Slot
    version: int
    monomial: factor.Monomial
    constant: float

    @property
    def mistake(self) -> Mistake | None:
        return self.slot.versions[self.version]

    @property
    def is_scaled(self) -> bool:
        return bool(self.monomial.above or self.monomial.below or self.constant != 1)

    @property
    def oddness(self) -> float:
        symbols = len(self.monomial.above + self.monomial.below)
        untidy = factor.tidy(self.constant) is None
        wrong = 0 if self.mistake is None else 0.9 if self.mistake.authored else 1.2
        return wrong + self.is_scaled + 0.1 * symbols + 0.05 * (self.constant != 1) + 0.5 * untidy


@lru_cache(maxsize=64)  # they are the same for every student
def _slots(part: Part, name: str, with_mistakes: bool) -> list[_Slot]:
    """The slot of the whole observation, and then one for each term."""
    right = [np.asarray(numbers(expected[name])) for expected in part.expected]
    whole = Term(name, right, part.mistakes if with_mistakes else [])
    slots = []
    for term in (whole, *part.terms):
        versions: list[Mistake | None] = [None]
        rows = [_row(term.values, right)]
        for mistake in term.mistakes:
            raises = any(isinstance(result, str) for result in mistake.results)
            if raises or mistake.only_with:  # a fit does not look at the code
                continue
            results = [each[name] if isinstance(each, dict) else None for each in mistake.results]
            row = _row(results, right)
            if row is not None:
                versions.append(mistake)
                rows.append(row)
        slots.append(_Slot(term.name, term is not whole, versions, np.array(rows)))
    return slots


def _row(values: list[Any], right: list[np.ndarray]) -> np.ndarray | None:
    """The numbers of every case in one row. None if some are not finite, or have another shape."""
    pieces = []
    for value, like in zip(values, right, strict=True):
        piece = np.full(like.shape, np.nan) if value is None else shaped(value, like)
        if piece is None or (value is not None and not np.isfinite(piece).all()):
            return None
        pieces.append(piece.real.ravel())
    return np.concatenate(pieces)


class _Fit:
    def __init__(self, attempt: Attempt, name: str, got: list[np.ndarray]) -> None:
        part = attempt.part
        self.got = np.concatenate([array.ravel() for array in got])
        self.case = np.repeat(np.arange(len(got)), [array.size for array in got])
        self.monomials = factor.monomials(factor.symbols(attempt), len(got))
        self.scales = np.array([monomial.values for monomial in self.monomials])
        # Many mistakes lead to the same label or choice, so that alone does not tell which it is.
        is_telling = len(attempt.names) == 1 or isinstance(part.comparisons[name], Close)
        self.whole, *self.terms = _slots(part, name, is_telling)
        self.right = self.whole.numbers[0]
        usable = np.isfinite(self.scales).all(axis=0)[self.case]
        rank = np.arange(len(self.case)) - np.searchsorted(self.case, self.case)
        stride = np.ceil(np.bincount(self.case)[self.case] / ROWS_PER_CASE)
        self.rows = np.flatnonzero(usable & (rank % stride == 0))
        self.weight = 1 / (np.abs(self.got) + np.abs(self.right) + 1e-6)[self.rows]

    def _columns(self, slot: _Slot) -> np.ndarray:
        scales = self.scales[:, self.case[self.rows]]
        columns = (slot.numbers[:, self.rows] * self.weight)[:, None, :] * scales
        return np.reshape(columns, (len(slot.numbers) * len(scales), -1))

    def _guess(self, slot: _Slot, column: int, constant: float) -> _Guess:
        version, monomial = divmod(int(column), len(self.monomials))
        tidy = factor.tidy(constant)
        return _Guess(
            slot, version, self.monomials[monomial], float(constant if tidy is None else tidy)
        )

    def _target(self, *slots: _Slot) -> np.ndarray:
        """What these slots must add up to, if all else is right."""
        rest = self.right - sum(slot.numbers[0] for slot in slots)
        return np.asarray((self.got - rest)[self.rows] * self.weight)

    def singles(self) -> Iterator[list[_Guess]]:
        for slot in (self.whole, *self.terms):
            columns, target = self._columns(slot), self._target(slot)
            if slot.is_term:
                yield [self._guess(slot, 0, 0)]
            constants = columns @ target / (columns**2).sum(axis=1)
            misfit = np.abs(columns * constants[:, None] - target).max(axis=1)
            for column in np.flatnonzero(misfit < 1e-5)[:200].tolist():
                yield [self._guess(slot, column, constants[column])]

    def pairs(self) -> Iterator[list[_Guess]]:
        for first, second in combinations(self.terms, 2):
            a, b, t = self._columns(first), self._columns(second), self._target(first, second)
            i, j = _likely_pairs(a, b, t)
            aa, bb, ab = (a**2).sum(axis=1)[i], (b**2).sum(axis=1)[j], (a[i] * b[j]).sum(axis=1)
            at, bt = (a @ t)[i], (b @ t)[j]
            determinant = aa * bb - ab**2
            x, y = (at * bb - bt * ab) / determinant, (bt * aa - at * ab) / determinant
            for n in np.flatnonzero(np.abs(t @ t - x * at - y * bt) < 1e-9)[:400].tolist():
                yield [self._guess(first, i[n], x[n]), self._guess(second, j[n], y[n])]

    def holds(self, guesses: list[_Guess]) -> bool:
        predicted = self.right.copy()
        for guess in guesses:
            scale = guess.constant * guess.monomial.values[self.case]
            predicted += scale * guess.slot.numbers[guess.version] - guess.slot.numbers[0]
        defined = np.isfinite(predicted)
        free = sum(
            factor.tidy(g.constant) is None or bool(g.monomial.above + g.monomial.below)
            for g in guesses
        )
        if free and len(np.unique(self.got[self.rows])) < 2 + 2 * free:
            return False  # so few numbers would fit anything
        for case in np.unique(self.case[defined]):
            rows = defined & (self.case == case)
            if not Close().agree(self.got[rows], predicted[rows]):
                return False
        return True


def factors(context: Context) -> list[Finding]:
    """The rule for `matching`."""
    if not context.is_numeric and not context.has_arrays:
        return []  # between a few whole numbers there is often a factor, by chance
    return matching(context.attempt)


def matching(attempt: Attempt) -> list[Finding]:
    """The simplest fit of the first wrong observation, which may be why later ones are wrong."""
    for name in attempt.names:
        got = []
        for observed, expected in zip(attempt.observed, attempt.part.expected, strict=True):
            like = numbers(expected[name])
            array = shaped(observed[name], like) if observed and like is not None else None
            if array is None or like is None or np.iscomplexobj(array) or np.iscomplexobj(like):
                return []
            got.append(array)
        right = [numbers(expected[name]) for expected in attempt.part.expected]
        if not all(map(Close().matches, got, right)):
            with np.errstate(all="ignore"):
                return _simplest(_Fit(attempt, name, got))
    return []


def _likely_pairs(a: np.ndarray, b: np.ndarray, target: np.ndarray) -> tuple[Any, Any]:
    """The positions of the rows of `a` and of `b` from which the target may be made.

    Take the target's direction out of two such rows, and what is left of them is parallel, or
    nothing is left of one. A few mixtures of their entries are enough to see that.
    """
    mixtures = np.random.default_rng(0).normal(size=(len(target), 6))
    directions, vanishing = [], []
    for rows in (a, b):
        rest = rows - np.outer(rows @ target / (target @ target), target)
        vanishing.append((rest**2).sum(axis=1) < 1e-9 * (rows**2).sum(axis=1))
        mixed = rest @ mixtures
        directions.append((mixed / np.linalg.norm(mixed, axis=1)[:, None]).astype(np.float32))
    likely = np.abs(directions[0] @ directions[1].T) > 1 - 1e-5
    likely[vanishing[0]] = True
    likely[:, vanishing[1]] = True
    i, j = np.divmod(np.flatnonzero(likely)[:MAX_PAIRS], len(b))
    return i, j


def _simplest(fit: _Fit) -> list[Finding]:
    if not fit.rows.size or not np.isfinite(fit.got).all() or not fit.got.any():
        return []
    for candidates in (fit.singles(), fit.pairs()):
        for guesses in sorted(candidates, key=lambda each: sum(g.oddness for g in each)):
            if fit.holds(guesses):
                return list(_findings(guesses, fit))
    return []


def _findings(guesses: list[_Guess], fit: _Fit) -> Iterator[Finding]:
    wrong = [guess.slot.name for guess in guesses]
    right = [term.name for term in fit.terms if term.name not in wrong and guesses[0].slot.is_term]
    faults = {(g.mistake and g.mistake.id, g.constant, id(g.monomial)) for g in guesses}
    throughout = not right and len(faults) == 1  # every term is wrong in one way: say it once
    for guess in guesses[:1] if throughout else guesses:
        slot, mistake = fit.whole if throughout else guess.slot, guess.mistake
        facts: dict[str, Any] = {"term": slot.name, "is_term": slot.is_term, "right_terms": right}
        if guess.constant == 0:
            yield Finding("missing-term", facts)
            continue
        if mistake:
            yield known.finding_for(mistake, facts)
        if guess.is_scaled:
            scale = factor.describe(guess.constant, guess.monomial)
            scale |= factor.unusual(guess.constant, guess.monomial)
            scaled = scale["above"] or scale["below"]
            yield Finding("wrong-factor" if scaled else "wrong-sign", facts | scale)
