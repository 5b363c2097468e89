"""A search that picks its result from a list of numbers which lacks the right one."""

from grader.diagnosis.context import Context
from grader.diagnosis.locating.traced import expressions_of
from grader.model.calls import Place
from grader.model.finding import Finding
from grader.model.numeric import numbers
from grader.scoring.attempt import Attempt

MIN_NUMBERS = 3  # on a line


def find(context: Context) -> list[Finding]:
    """The result is always one of the numbers on a line, and on some case none is right."""
    attempt = context.attempt
    for name in attempt.names if context.is_numeric else []:
        returned = _single_numbers([(observed or {}).get(name) for observed in attempt.observed])
        if len(returned) < 2 or all(number % 1 == 0 for number in returned):
            continue  # one value, or counts and labels, are on many lines by chance
        lines = [pair for pair in _numbers_by_line(context).items() if returned <= pair[1]]
        for place, tried in sorted(lines, key=lambda pair: len(pair[1]))[:1]:
            if len(tried) >= MIN_NUMBERS and _lacks_an_answer(attempt, name, tried):
                return [Finding("short-search", {"term": name, "line": place.line}, place)]
    return []


def _single_numbers(values: list[object]) -> set[float]:
    """Empty unless each value is one real number."""
    found = set()
    for value in values:
        array = numbers(value)
        if array is None or array.size != 1 or array.dtype.kind == "c":
            return set()
        found.add(float(array.item()))
    return found


def _numbers_by_line(context: Context) -> dict[Place, set[float]]:
    lines: dict[Place, set[float]] = {}
    for expression in expressions_of(context):
        if expression.number is not None:
            lines.setdefault(expression.place, set()).add(expression.number)
    return lines


def _lacks_an_answer(attempt: Attempt, name: str, tried: set[float]) -> bool:
    for case in attempt.failing:
        if not any(attempt.part.passes(case, {name: number}) for number in tried):
            return True
    return False
