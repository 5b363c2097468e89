"""The numbers that stand beside a hint: the failing case, checkpoints and figures."""

import hashlib
from typing import Any

import numpy as np

from grader.formats import display, labels
from grader.formats.catalogue import say
from grader.languages.backend import Backend
from grader.languages.notation import notation
from grader.model.comparisons import Close
from grader.model.key import Observed
from grader.model.kinds import Drawing, Marks, Opaque
from grader.model.numeric import numbers, shaped
from grader.model.report import Checkpoint, Example, Series
from grader.scoring.attempt import Attempt

LONG_VECTOR = 6
CHECKPOINT_ENTRIES = 5


def example(attempt: Attempt, backend: Backend) -> Example:
    """The failing case, written in the student's own language and convention."""
    case, language = attempt.shown, backend.language
    outcome, observed = attempt.outcomes[case], attempt.observed[case]
    expected = _as_written(attempt, {n: attempt.part.expected[case][n] for n in attempt.names})
    yours = _as_written(attempt, observed or {})
    for digits in (6, 10):  # more digits, if fewer show no difference
        right = _labelled(attempt, expected, digits, language)
        if outcome.problem:
            got = say("example-no-result", language, problem=outcome.problem)
        elif not yours or any(value is None for value in yours.values()):
            got = notation(language).brief(outcome.value, digits) or display.brief(
                outcome.value, digits
            )
        else:
            got = _labelled(attempt, yours, digits, language)
        if got != right or attempt.right[case]:
            break
    else:
        got += _largest_difference(yours, expected, language)
    got += _wrong_entries(yours, expected, language)
    return Example(_call(attempt, backend), got, right + _ranges(attempt), labels.printed(outcome))


def _call(attempt: Attempt, backend: Backend) -> str:
    function, convention = attempt.function, attempt.convention
    arguments = attempt.arguments(attempt.shown)
    names = [function.parameters[n] for n in convention.positions(function, arguments)]
    passed = dict(zip(names, convention.inputs(function, arguments), strict=True))
    keywords = {name: passed.pop(name) for name in function.keywords if name in passed}
    keywords = {name: value for name, value in keywords.items() if not isinstance(value, Opaque)}
    own_name = attempt.found.name if attempt.found and not function.scenario else function.name
    return backend.write_call(own_name, passed, keywords)


def _as_written(attempt: Attempt, observed: Observed, case: int | None = None) -> Observed:
    """Values of the handout's, as the student's convention writes them."""
    arguments = attempt.arguments(attempt.shown if case is None else case)
    written = {}
    for name, value in observed.items():
        written[name] = attempt.convention.written(attempt.function, arguments, name, value)
    return written


def _label(attempt: Attempt, name: str) -> str:
    parameter = attempt.function.observation(name).parameter
    if parameter:
        return say("example-argument", name=parameter) + " "
    return f"{name} = " if len(attempt.function.observations) > 1 else ""


def _labelled(attempt: Attempt, observed: Observed, digits: int, language: str) -> str:
    lines = []
    for name, value in observed.items():
        in_own_language = notation(language).brief(value, digits)
        if in_own_language:
            lines.append(_label(attempt, name) + in_own_language)
            continue
        text = _drawing(value) if isinstance(value, Drawing) else display.brief(value, digits)
        if "..." in text and isinstance(value, np.ndarray):
            text = say("example-cut-array", text=text, shape=value.shape)
        lines.append(_label(attempt, name) + text)
    return "\n".join(lines)


def _drawing(drawing: Drawing) -> str:
    styles, points = set(), []
    for marks in drawing.series:
        styles.add((marks.marker.tobytes(), marks.fill.tobytes(), marks.edge.tobytes()))
        points += marks.points.tolist()
    facts = {"styles": len(styles), "lines": not drawing.has_markers, "empty": drawing.is_empty}
    return say("example-drawing", count=len(points), leftmost=min(points, default=None), **facts)


def _ranges(attempt: Attempt) -> str:
    """A line for each observation that may lie anywhere in a range."""
    lines = ""
    answer = attempt.part.accepted[attempt.shown][0]
    for name in attempt.names:
        comparison = attempt.part.comparisons[name]
        bounds = comparison.allowed_range(answer[name])
        if not bounds:
            continue
        got = (attempt.observed[attempt.shown] or {}).get(name)
        low, high = map(display.brief, bounds)
        looks_inside = display.brief(got) in (low, high) and np.ndim(bounds[0]) == 0
        if looks_inside and not comparison.matches(got, answer[name]):
            low, high = map(repr, bounds)
        lines += "\n" + say("example-range", label=_label(attempt, name), low=low, high=high)
    return lines


def _wrong_entries(yours: Observed, expected: Observed, language: str) -> str:
    """Which entries of a long vector differ, if some do not."""
    for name, value in yours.items():
        right = numbers(expected[name])
        is_long = right is not None and right.squeeze().ndim == 1 and right.size >= LONG_VECTOR
        got = shaped(value, right) if right is not None and is_long else None
        if got is None or right is None:
            continue
        wrong = np.flatnonzero(~np.isclose(got, right, Close().rtol, Close().atol))
        if 0 < len(wrong) < right.size:
            runs = np.split(wrong, np.flatnonzero(np.diff(wrong) > 1) + 1)
            ranges = [(int(run[0]), int(run[-1])) for run in runs]
            facts = {"ranges": ranges, "count": len(wrong), "total": right.size}
            return "\n" + say("example-wrong-entries", language, **facts)
    return ""


def _largest_difference(yours: Observed, expected: Observed, language: str) -> str:
    """For results that differ only where the display cuts them."""
    for name, value in yours.items():
        right = numbers(expected[name])
        got = shaped(value, right) if right is not None and right.ndim and right.size else None
        if got is None or right is None:
            continue
        worst = np.unravel_index(np.argmax(np.abs(got - right)), right.shape)
        if got[worst] != right[worst]:
            facts = {"got": f"{got[worst]:.10g}", "right": f"{right[worst]:.10g}"}
            return "\n" + say("example-entry", language, index=list(map(int, worst)), **facts)
    return ""


def checkpoints(attempt: Attempt) -> list[Checkpoint]:
    """The values that the author wants every report to show."""
    found = []
    for case, observed in enumerate(attempt.observed):
        if observed and attempt.function.cases[attempt.part.cases[case]].checkpoint:
            for name in observed:
                found += _checkpoint(attempt, case, name, observed[name])
    return found


def _checkpoint(attempt: Attempt, case: int, name: str, value: Any) -> list[Checkpoint]:
    stored = attempt.function.cases[attempt.part.cases[case]]
    passed = attempt.right[case] or attempt.part.passes(case, {name: value})
    right, truth = attempt.part.expected[case][name], stored.truth
    if truth is None:
        value = _as_written(attempt, {name: value}, case)[name]
        right = _as_written(attempt, {name: right}, case)[name]
    right = numbers(right)
    if right is None:
        return []
    expected = fixed(right, stored.digits[name], truth)
    got = fixed(shaped(value, right), stored.digits[name], truth)
    if value is None:
        got = say("checkpoint-not-returned")
    elif got == expected and not passed:
        got += " " + say("checkpoint-differs-later")
    label = stored.checkpoint if name == "result" else f"{name} {stored.checkpoint}"
    return [Checkpoint(label, got, expected, passed)]


def fixed(value: np.ndarray | None, digits: int, truth: Any = None) -> str:
    """The first few entries to so many decimals; or the share of them that equal `truth`."""
    if value is None:
        return say("checkpoint-wrong-shape")
    if truth is not None:
        return f"{100 * np.mean(value == truth):.{digits}f}%"
    entries = []
    for number in value.flat[:CHECKPOINT_ENTRIES]:
        entries.append(f"{number:.{digits}f}" if abs(number) < 1e9 else f"{number:.{digits}e}")
    if value.size > CHECKPOINT_ENTRIES:
        entries.append("...")
    return ", ".join(entries)


def figures(attempt: Attempt) -> dict[str, list[Series]]:
    """What the student and the reference drew, if the part is about a figure."""
    for name, expected in attempt.part.expected[attempt.shown].items():
        if isinstance(expected, Drawing) and attempt.results:
            got = (attempt.observed[attempt.shown] or {}).get(name)
            yours = got if isinstance(got, Drawing) else Drawing()
            return {"yours": _series(yours), "expected": _series(expected)}
    return {}


def _series(drawing: Drawing) -> list[Series]:
    """The legend comes first, so that a limit on the number of series keeps it."""
    series = [_one_series(marks, is_bars=False) for marks in drawing.legend]
    series += [_one_series(marks, is_bars=True) for marks in drawing.bars]
    series += [_one_series(marks, is_bars=False) for marks in drawing.series]
    if series:
        series[0].axis_labels = drawing.axis_labels
    return series


def _one_series(marks: Marks, is_bars: bool) -> Series:
    points = marks.points
    if not is_bars:  # matplotlib leaves out a point that is not finite
        points = points[np.isfinite(points).all(axis=1)]
    return Series(
        points=_finite(points),
        marker=_finite(marks.marker, most=100),
        fill=_finite(marks.fill),
        edge=_finite(marks.edge),
        label=marks.label,
        joined=[] if marks.joined is None else _finite(marks.joined),
        bars=is_bars,
    )


def _finite(array: np.ndarray, most: float = 1e99) -> Any:
    if not (abs(array) <= most).all():
        array = np.nan_to_num(array).clip(-most, most)
    return array.tolist()


def answers(attempt: Attempt) -> str:
    """A digest of the numbers that came back, which ignores containers and rounding error."""
    shown = []
    for observed in attempt.observed:
        for value in (observed or {}).values():
            array = numbers(value)
            if array is not None and array.size:
                shown.append([f"{number + 0:.5g}" for number in array.flat[:50].round(9)])
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12] if shown else ""
