"""Factors in a case's own terms, such as 2m or 1/lambda, and how to say them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from grader.model.comparisons import Close
from grader.model.key import Function, Part
from grader.scoring.attempt import Attempt

MAX_SYMBOLS = 6
MIN_CASES = 3  # fewer could agree with a factor by chance


@dataclass(frozen=True)
class Monomial:
    """A product of symbols over another, such as lambda / m."""

    above: tuple[str, ...]
    below: tuple[str, ...]
    values: np.ndarray  # for each case


@lru_cache(maxsize=64)
def _symbols(part: Part, function: Function) -> dict[str, np.ndarray]:
    cases = []
    for position in part.cases:
        stored = function.cases[position]
        cases.append(function.by_name(stored.arguments) | stored.sizes)
    names = [*function.cases[0].sizes, *function.parameters]
    for name in function.parameters:
        names += [f"len({name})", f"{name}.shape[1]"]
    distinct: dict[tuple[float, ...], str] = {}
    for name in names:
        column = tuple(value_of(name, named) for named in cases)
        if not np.isnan(column).any() and len(set(column)) > 1:
            distinct.setdefault(column, name)
    return {name: np.array(column) for column, name in list(distinct.items())[:MAX_SYMBOLS]}


def symbols(attempt: Attempt) -> dict[str, np.ndarray]:
    """The sizes and numeric arguments that vary from case to case, each under its best name."""
    return _symbols(attempt.part, attempt.function)


def value_of(symbol: str, named: dict[str, Any]) -> float:
    """A symbol's value on one case, or NaN if it has none there."""
    if symbol in named:
        value = named[symbol]
        return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else math.nan
    axis = 0 if symbol.startswith("len(") else 1
    array = named.get(symbol.removeprefix("len(").removesuffix(")").removesuffix(".shape[1]"))
    shape = (len(array),) if isinstance(array, list | tuple | str) else getattr(array, "shape", ())
    return float(shape[axis]) if len(shape) > axis else math.nan


def between(
    attempt: Attempt, pairs: dict[int, tuple[np.ndarray, np.ndarray]]
) -> dict[str, Any] | None:
    """The simple factor by which, on each case, the first array is the second. See `describe`."""
    ratios = {}
    for case, (yours, right) in pairs.items():
        if right.any():
            ratios[case] = np.vdot(yours, right) / np.vdot(right, right)
        if not Close().matches(yours, ratios.get(case, 1) * right):
            return None
    if len(ratios) < MIN_CASES:
        return None
    for monomial in monomials(symbols(attempt), len(attempt.part.cases)):
        constants = np.array(list(ratios.values())) / monomial.values[list(ratios)]
        if tidy(constants[0]) and np.allclose(constants, constants[0], rtol=1e-6, atol=0):
            return describe(constants[0], monomial)
    return None


def monomials(named: dict[str, np.ndarray], cases: int) -> list[Monomial]:
    """1, each symbol and its inverse, their products, and ratios such as m / (m - 1)."""
    one = Monomial((), (), np.ones(cases))
    singles = [Monomial((name,), (), values) for name, values in named.items()]
    singles += [Monomial((), (name,), 1 / values) for name, values in named.items()]
    pairs = []
    for a, b in combinations_with_replacement(singles, 2):
        if a.above != b.below or a.below != b.above:
            pairs.append(Monomial(a.above + b.above, a.below + b.below, a.values * b.values))
    neighbours = []
    for name, values in named.items():
        for step, near in ((-1, f"({name} - 1)"), (1, f"({name} + 1)")):
            if not (values % 1).any():
                neighbours.append(Monomial((name,), (near,), values / (values + step)))
                neighbours.append(Monomial((near,), (name,), (values + step) / values))
    return [one, *singles, *pairs, *neighbours]


def tidy(constant: float) -> Fraction | None:
    """The simple fraction that a fitted constant stands for."""
    if not abs(constant) < 1e6:
        return None
    fraction = Fraction(constant).limit_denominator(400)
    simple = min(abs(fraction.numerator), fraction.denominator) <= 3
    return fraction if simple and abs(fraction - constant) <= 1e-6 * abs(constant) + 1e-9 else None


def describe(constant: float, monomial: Monomial) -> dict[str, Any]:
    """Facts for the hint: `negated`, and the rest of the factor as `above` over `below`."""
    fraction = tidy(abs(constant))
    top, bottom = fraction.as_integer_ratio() if fraction else (f"{abs(constant):.4g}", 1)
    return {
        "negated": constant < 0,
        "above": _product(top, monomial.above),
        "below": _product(bottom, monomial.below),
    }


def unusual(constant: float, monomial: Monomial) -> dict[str, Any]:
    """Facts about a factor that is no simple fraction, and so no missing or extra division."""
    if tidy(constant) is not None:
        return {}
    if not monomial.above and not monomial.below:
        for base in (2, 10):
            for ratio in (math.log(base), 1 / math.log(base)):
                if math.isclose(abs(constant), ratio, rel_tol=1e-5):
                    return {"logarithm": base}
    return {"is_simple": False}


def _product(number: object, names: tuple[str, ...]) -> str:
    factors = [f"{names[0]}**2"] if len(names) == 2 and names[0] == names[1] else list(names)
    return " * ".join(([] if number == 1 else [str(number)]) + factors)
