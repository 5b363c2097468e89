"""Turns a key of format 1 into one of format 2.

Format 1 listed results by position, marked a function that draws with a flag, and had no tuples
and no dict keys but text.
"""

import ast
import re
from typing import Any

from grader.model.kinds import Drawing, Marks

Record = dict[str, Any]


def upgraded(key: Record) -> Record:
    """The fields of a key of format 1, changed in place to those of format 2."""
    for function in key["functions"].values():
        source = "figure" if function["figure"] else "returned"
        names = ["figure"] if function["figure"] else function["returns"]
        function["observations"] = [{"name": name, "source": source} for name in names]
        for case in function["cases"]:
            case["digits"] = dict(zip(names, case["digits"], strict=False))
    for part in key["parts"]:
        _upgrade_part(part, key["functions"][part["function"]])
    key["support"]["names"] = re.findall(r"(?m)^def (\w+)", key["support"]["text"])
    return key


def _upgrade_part(part: Record, function: Record) -> None:
    names = [function["observations"][position]["name"] for position in part["outputs"]]

    def named(values: Any) -> Any:
        if not isinstance(values, list):  # a mistake's exception, or None
            return values
        if function["figure"]:
            values = [Drawing([Marks(**series) for series in values[0]])]
        return dict(zip(names, values, strict=True))

    part["comparisons"] = dict(zip(names, part["comparisons"], strict=True))
    part["expected"] = [named(values) for values in part["expected"]]
    for answers in part["accepted"]:
        answers[:] = [named(values) for values in answers]
        answers += [_with_first_keys(answer) for answer in answers if _holds_dict(answer.values())]
    part["altered"] = part["twins"]
    for advice in part["advice"]:
        advice["expected"] = named(advice["expected"])
    for owner in [part, *part["terms"]]:
        for mistake in owner["mistakes"]:
            mistake["results"] = [named(values) for values in mistake["results"]]


def _holds_dict(values: Any) -> bool:
    return any(isinstance(v, dict) or (isinstance(v, list) and _holds_dict(v)) for v in values)


def _with_first_keys(value: Any) -> Any:
    """The value with its dict keys as they may have been before they became text: 0 for "0"."""
    if isinstance(value, list):
        return [_with_first_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    restored = {}
    for text, item in value.items():
        try:
            restored[ast.literal_eval(text)] = _with_first_keys(item)
        except (ValueError, SyntaxError, TypeError):  # it was text all along
            restored[text] = _with_first_keys(item)
    return restored
