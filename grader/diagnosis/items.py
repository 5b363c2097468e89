"""How a plain result differs from the right one: in its kind, or in its items."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from grader.diagnosis.context import Context
from grader.diagnosis.symptoms import wrong_name
from grader.model import codec
from grader.model.finding import Finding
from grader.model.kinds import Opaque

Items = list[bytes]  # each item packed, so that any kind of item can be counted

KINDS: dict[type, str] = {
    bool: "truth",
    int: "number",
    float: "number",
    str: "text",
    list: "list",
    tuple: "tuple",
    set: "set",
    dict: "dict",
}

# The first that holds on every failing case describes the result.
DIFFERENCES: dict[str, Callable[[Items, Items], bool]] = {
    "empty": lambda got, right: not got,
    "order": lambda got, right: Counter(got) == Counter(right),
    "single": lambda got, right: len(got) == 1 and len(right) > 1 and got[0] in right,
    "cut-short": lambda got, right: got == right[: len(got)],
    "runs-on": lambda got, right: got[: len(right)] == right,
    "repeated": lambda got, right: set(got) == set(right) and len(got) > len(right),
    "missing": lambda got, right: Counter(got) < Counter(right),
    "extra": lambda got, right: Counter(got) > Counter(right),
}


def turned_or_unchanged(context: Context) -> list[Finding]:
    """The right items backwards, or an argument as it came."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    pairs = _pairs(context)
    if sum(len(right) > 2 for _, right in pairs.values()) < 2:
        return []
    if all(got == right[::-1] for got, right in pairs.values()):
        return [Finding("reversed", {"term": name})]
    for parameter in attempt.function.parameters:
        if all(got == _items(attempt.named(n).get(parameter)) for n, (got, _) in pairs.items()):
            facts = {"term": name, "argument": context.own_name(parameter)}
            return [Finding("returns-argument", facts)]
    return []


def wrong_kind(context: Context) -> list[Finding]:
    """Such as text where True or False is wanted, or a list for a number."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    observed = attempt.observed[attempt.shown]
    if context.has_arrays or not observed:
        return []
    got = KINDS.get(type(observed[name]))
    wanted = {KINDS.get(type(expected[name])) for expected in attempt.part.expected}
    if not got or got in wanted or len(wanted) > 1 or None in wanted:
        return []
    if wanted <= {"list", "tuple"} and got in ("list", "tuple"):
        return []  # a comparison may well take one for the other
    return [Finding("wrong-kind", {"term": name, "kind": got, "wanted": wanted.pop()})]


def constant(context: Context) -> list[Finding]:
    """The same result or length on every case, where the right ones differ."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    if context.has_arrays or len(attempt.failing) < 2:
        return []
    results = [observed[name] for observed in attempt.observed if observed]
    answers = {codec.pack(expected[name]) for expected in attempt.part.expected}
    is_complete = len(results) == len(attempt.cases)
    is_constant = is_complete and len(set(map(codec.pack, results))) == 1
    if is_constant and len(answers) > 1 and isinstance(results[0], int | float):
        return [Finding("same-result", {"term": name, "value": results[0]})]
    lengths = {len(result) if isinstance(result, list | tuple) else 0 for result in results}
    right = {len(_items(expected[name]) or []) for expected in attempt.part.expected}
    if is_complete and len(lengths) == 1 and min(lengths) > 1 and len(right) > 1:
        return [Finding("same-length", {"term": name, "length": min(lengths)})]
    return []


def difference(context: Context) -> list[Finding]:
    """Items that are missing, extra, repeated or out of order."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    observed = attempt.observed[attempt.shown]
    got = observed[name] if observed else None
    if isinstance(got, Opaque) and _items(attempt.part.expected[attempt.shown][name]) is not None:
        return [Finding("not-items", {"term": name, "kind": got.kind})]
    pairs = _pairs(context).values()
    for how, holds in DIFFERENCES.items():
        if pairs and all(holds(got, right) for got, right in pairs):
            return [Finding("wrong-items", {"term": name, "how": how})]
    return []


def _pairs(context: Context) -> dict[int, tuple[Items, Items]]:
    """What came back and what is right, on the failing cases that gave a result."""
    attempt, name = context.attempt, wrong_name(context.attempt)
    pairs = {}
    for case in [] if attempt.problem else attempt.failing:
        observed = attempt.observed[case]
        if observed:
            got, right = _items(observed[name]), _items(attempt.part.expected[case][name])
            if got is None or right is None:
                return {}
            pairs[case] = (got, right)
    return pairs


def _items(value: Any) -> Items | None:
    if not isinstance(value, list | tuple | str):
        return None
    return [codec.pack(item) for item in value]
