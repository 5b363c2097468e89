"""Factors in a case's own terms, such as 2m or 1/lambda, and how to say them."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from grader.scoring.attempt import Attempt

MAX_SYMBOLS = 6


@dataclass(frozen=True)
class Monomial:
    above: tuple[str, ...]
    below: tuple[str, ...]
    values: np.ndarray  # for each case


def symbols(attempt: Attempt) -> dict[str, np.ndarray]:
    """The sizes and numeric arguments that vary from case to case, each under its best name."""
    cases = [attempt.named(case) for case in range(len(attempt.part.cases))]
    series = {
        name: [case.get(name) for case in cases]
        for name in (*attempt.function.cases[0].sizes, *attempt.function.parameters)
    }
    for name in attempt.function.parameters:
        shapes = [getattr(case.get(name), "shape", ()) for case in cases]
        for axis, label in enumerate((f"len({name})", f"{name}.shape[1]")):
            series[label] = [shape[axis] if len(shape) > axis else None for shape in shapes]
    distinct: dict[tuple[Any, ...], str] = {}
    for name, values in series.items():
        if all(isinstance(value, int | float) for value in values) and len(set(values)) > 1:
            distinct.setdefault(tuple(values), name)
    return {name: np.array(values, float) for values, name in list(distinct.items())[:MAX_SYMBOLS]}


def monomials(named: dict[str, np.ndarray], cases: int) -> list[Monomial]:
    one = Monomial((), (), np.ones(cases))
    singles = [Monomial((name,), (), values) for name, values in named.items()]
    singles += [Monomial((), (name,), 1 / values) for name, values in named.items()]
    pairs = [
        Monomial(a.above + b.above, a.below + b.below, a.values * b.values)
        for a, b in combinations_with_replacement(singles, 2)
        if a.above != b.below or a.below != b.above
    ]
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


def _product(number: object, names: tuple[str, ...]) -> str:
    factors = [f"{names[0]}**2"] if len(names) == 2 and names[0] == names[1] else list(names)
    return " * ".join(([] if number == 1 else [str(number)]) + factors)
