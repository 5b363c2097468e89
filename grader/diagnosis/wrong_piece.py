"""Finds the wrong piece of a dict, a list of arrays or a table, and explains that piece alone."""

from dataclasses import replace as with_fields
from typing import Any

from msgspec.structs import replace

from grader.diagnosis import algebra, relations
from grader.diagnosis.context import Context
from grader.diagnosis.symptoms import wrong_name
from grader.model import tables
from grader.model.comparisons import AnyComparison, Close
from grader.model.finding import Finding
from grader.model.kinds import Raised, Table
from grader.model.numeric import numbers
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result

Keys = list[Any]  # keys, positions and column labels, from the outside in

# Differences that make it pointless to look at the numbers.
IN_FORM = ("axis-of-one", "not-a-dict", "wrong-keys", "not-a-table", "table-columns", "table-rows")


def form(context: Context) -> list[Finding]:
    """Wrong keys, labels or axes, at any depth."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    findings = [finding for finding in _difference(attempt) if finding.id in IN_FORM]
    keys = {frozenset(_pieces(expected[name])) for expected in attempt.part.expected}
    # Keys that depend on the input, as in a tally, are a symptom, and a cause may yet be found.
    return [finding for finding in findings if finding.id != "wrong-keys" or len(keys) == 1]


def relation(context: Context) -> list[Finding]:
    """A factor or a pattern in the wrong piece, or on the cases that expect no exception."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    path = _wrong_path(attempt, name, into_tables=True)
    if attempt.problem or not (path or attempt.function.raises):
        return []
    narrowed = _narrowed(attempt, name, path)
    if not narrowed.failing:
        return []
    inner = with_fields(context, attempt=narrowed)
    return algebra.factors(inner) or relations.relation_of_arrays(inner)


def difference(context: Context) -> list[Finding]:
    """What is known of the wrong piece, if nothing explains it."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    path = _wrong_path(attempt, name)
    if not path:
        return []
    return _difference(attempt) or [Finding("wrong-piece", {"term": _label(name, path)})]


def plain_difference(context: Context) -> list[Finding]:
    """The same for plain code, whose history can tell more."""
    return [] if context.has_arrays else difference(context)


def wrong_cell(context: Context) -> list[Finding]:
    """The first wrong cell of a table. It is worth saying beside any cause."""
    return [finding for finding in _difference(context.attempt) if finding.id == "table-cell"]


def _difference(attempt: Attempt) -> list[Finding]:
    name = wrong_name(attempt)
    path = _wrong_path(attempt, name)
    pair = _pair(attempt, attempt.shown, name, path)
    finding = attempt.part.comparisons[name].difference(*pair) if pair else None
    if not finding:
        return []
    finding.facts |= {"term": _label(name, path), "warning": ""}
    return [finding]


def _wrong_path(attempt: Attempt, name: str, into_tables: bool = False) -> Keys:
    """The way to the first wrong piece in the case that is shown."""
    comparison = attempt.part.comparisons[name]
    path: Keys = []
    while True:
        pair = _pair(attempt, attempt.shown, name, path)
        if not pair or (isinstance(pair[1], Table) and not into_tables):
            return path
        yours, right = (_pieces(value) for value in pair)
        is_free = comparison.any_order and isinstance(pair[1], list | tuple)
        if not right or yours.keys() != right.keys() or is_free:
            return path
        wrong = [key for key in right if not comparison.same(yours[key], right[key])]
        if not wrong:
            return path
        path.append(wrong[0])


def _pair(attempt: Attempt, case: int, name: str, path: Keys) -> tuple[Any, Any] | None:
    """The student's piece and the right one, if a case has both."""
    observed, right = attempt.observed[case], attempt.part.expected[case][name]
    if not observed or isinstance(right, Raised) or isinstance(observed[name], Raised):
        return None
    return _follow(observed[name], right, path, attempt.part.comparisons[name])


def _follow(
    yours: Any, right: Any, path: Keys, comparison: AnyComparison
) -> tuple[Any, Any] | None:
    for key in path:
        if isinstance(right, Table):
            yours = comparison.in_order(yours, right)
        own, wanted = _pieces(yours), _pieces(right)
        if key not in own or key not in wanted:
            return None
        yours, right = own[key], wanted[key]
    return yours, right


def _pieces(value: Any) -> dict[Any, Any]:
    """What a container holds, unless it is just one array of numbers."""
    if isinstance(value, dict):
        return value
    if isinstance(value, Table) and not value.is_series:
        columns = zip(tables.column_labels(value), value.columns, strict=True)
        return {tables.identity(label): tables.comparable(column) for label, column in columns}
    if isinstance(value, list | tuple) and not all(map(_is_single, value)):
        return dict(enumerate(value))
    return {}


def _is_single(item: Any) -> bool:
    """A list of these is described as a list, and not piece by piece."""
    return isinstance(item, str | int | float | complex | list | tuple) or item is None


def _label(name: str, path: Keys) -> str:
    return name + "".join(f"[{key!r}]" for key in path)


def _narrowed(attempt: Attempt, name: str, path: Keys) -> Attempt:
    """An attempt at a part that judges this one piece, on the cases in which it is numbers."""
    label = _label(name, path)
    positions, expected, results = [], [], []
    for case in attempt.cases:
        pair = _pair(attempt, case, name, path)
        if pair and numbers(pair[1]) is not None:
            positions.append(attempt.part.cases[case])
            results.append(Result(attempt.outcomes[case], {label: pair[0]}, []))
            expected.append({label: pair[1]})
    part = replace(
        attempt.part,
        cases=positions,
        comparisons={label: Close()},
        expected=expected,
        accepted=[[answer] for answer in expected],
        mistakes=[],
        terms=[],
    )
    return Attempt(part, attempt.function, attempt.routes, results)
