"""The numbers that stand beside a hint: the failing case, checkpoints and figures."""

import hashlib
from functools import partial
from typing import Any

import numpy as np

from grader.formats import display
from grader.model.comparisons import Between, is_figure, numbers, shaped
from grader.model.report import Checkpoint, Example, Series
from grader.scoring.attempt import Attempt

MAX_SERIES = MAX_POINTS = 500


def example(attempt: Attempt) -> Example:
    function, case = attempt.function, attempt.shown
    outcome, expected = attempt.outcomes[case], attempt.part.expected[case]
    named = list(zip(function.parameters, attempt.arguments(case), strict=False))
    lines = [f"{name} = {display.literal(value)}" for name, value in named]
    called = attempt.found.name if attempt.found else function.name
    lines.append(f"{called}({', '.join(name for name, _ in named)})")

    values = attempt.values[case]
    labels = [
        f"{function.returns[n]} = " if len(function.returns) > 1 else ""
        for n in attempt.part.outputs
    ]
    for digits in (6, 10):
        right = _labelled(labels, expected, digits, function.figure)
        if outcome.problem:
            got = f"no result ({outcome.problem.type or outcome.problem.kind})"
        elif values is None or any(value is None for value in values):
            got = display.brief(outcome.value, digits)
        else:
            got = _labelled(labels, values, digits, function.figure)
        if got != right or attempt.right[case]:
            break
    else:
        got += _first_difference(values or [], expected)
    return Example("\n".join(lines), got, right + _ranges(attempt, labels), outcome.printed)


def _ranges(attempt: Attempt, labels: list[str]) -> str:
    answers = zip(
        labels, attempt.part.comparisons, attempt.part.accepted[attempt.shown][0], strict=True
    )
    shown = ""
    for n, (label, comparison, bounds) in enumerate(answers):
        if isinstance(comparison, Between):
            got = values[n] if (values := attempt.values[attempt.shown]) else None
            on_edge = display.brief(got) in map(display.brief, bounds)
            exactly = on_edge and np.ndim(bounds[0]) == 0 and not comparison.matches(got, bounds)
            low, high = map(display.literal if exactly else display.brief, bounds)
            shown += f"\nor {label}anything from {low} to {high}"
    return shown


def _labelled(labels: list[str], values: list[Any], digits: int, figure: bool) -> str:
    if figure:
        return _drawing(values[0]) if is_figure(values[0]) else "nothing"
    shown = []
    for label, value in zip(labels, values, strict=True):
        text = display.brief(value, digits)
        cut = "..." in text and isinstance(value, np.ndarray)
        shown.append(f"{label}{text}{f' of shape {value.shape}' if cut else ''}")
    return "\n".join(shown)


def _drawing(figure: list[Any]) -> str:
    styles = {b"".join(s[name].tobytes() for name in ("marker", "fill", "edge")) for s in figure}
    points = [point for series in figure for point in series["points"].tolist()]
    if not points:
        return "nothing"
    leftmost = ", ".join(map(display.brief, min(points)))
    count = f"{len(styles)} style{'s' * (len(styles) > 1)}"
    joined = "" if any(len(series["marker"]) for series in figure) else " of line"
    return f"{len(points)} points in {count}{joined}, the leftmost at ({leftmost})"


def _first_difference(values: list[Any], expected: list[Any]) -> str:
    """For results that differ only where the display cuts them."""
    for value, answer in zip(values, expected, strict=False):
        right = numbers(answer)
        if right is not None and right.ndim and (got := shaped(value, right)) is not None:
            worst = np.unravel_index(np.argmax(np.abs(got - right)), right.shape)
            if got[worst] != right[worst]:
                index = ", ".join(map(str, worst))
                return f"\nentry [{index}] is {got[worst]:.10g}, not {right[worst]:.10g}"
    return ""


def checkpoints(attempt: Attempt) -> list[Checkpoint]:
    found = []
    for n, values in enumerate(attempt.values):
        case = attempt.function.cases[attempt.part.cases[n]]
        for k, output in enumerate(attempt.part.outputs if case.checkpoint and values else []):
            right = numbers(attempt.part.expected[n][k])
            if values and right is not None:
                name = attempt.function.returns[output]
                label = case.checkpoint if name == "result" else f"{name} {case.checkpoint}"
                got, expected = (
                    fixed(value, case.digits[output], case.truth)
                    for value in (shaped(values[k], right), right)
                )
                got = "not returned" if values[k] is None else got
                matches = partial(attempt.part.comparisons[k].matches, values[k])
                passed = any(matches(answer[k]) for answer in attempt.part.accepted[n])
                if got == expected and not passed:
                    got += " (it differs further on)"
                found.append(Checkpoint(label, got, expected, passed))
    return found


def fixed(value: np.ndarray | None, digits: int, truth: Any = None) -> str:
    """The first few entries to so many decimals; or the share of them that equal `truth`."""
    if value is None:
        return "not the right shape"
    if truth is not None:
        return f"{100 * np.mean(value == truth):.{digits}f}%"
    entries = [f"{x:.{digits}{'f' if abs(x) < 1e9 else 'e'}}" for x in value.flat[:5]]
    return ", ".join(entries + ["..."] * (value.size > 5))


def figures(attempt: Attempt) -> dict[str, list[Series]]:
    if not attempt.function.figure or not attempt.outcomes:
        return {}
    values = attempt.values[attempt.shown]
    yours = values[0] if values and is_figure(values[0]) else []
    return {"yours": _series(yours), "expected": _series(attempt.part.expected[attempt.shown][0])}


def _series(figure: list[Any]) -> list[Series]:
    return [
        Series(
            **{
                name: np.nan_to_num(a[:MAX_POINTS]).clip(-1e99, 1e99).tolist()
                for name, a in series.items()
            }
        )
        for series in figure[:MAX_SERIES]
    ]


def answers(attempt: Attempt) -> str:
    """A digest that ignores containers and rounding error."""
    arrays = [numbers(value) for values in attempt.values for value in values or [None]]
    shown = [a if a is None else [f"{x + 0:.5g}" for x in a.flat[:50].round(9)] for a in arrays]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12] if any(shown) else ""
