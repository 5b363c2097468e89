"""Whether an exercise can be done in Octave at all."""

import re
from typing import Any

from grader.languages.octave import values
from grader.languages.octave.reading.tokens import KEYWORDS
from grader.model.key import Key
from grader.model.kinds import Drawing


def obstacle(key: Key) -> dict[str, str] | None:
    """Why it cannot, as the facts for the catalogue's `_not-in-octave`. None if it can."""
    for function in key.functions.values():
        name = function.name
        if name in KEYWORDS or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            return _facts(name, "name")
        if function.special:
            return _facts(name, "needs", function.special[0])
        if any(part.forbidden for part in key.parts_of(function)):
            return _facts(name, "forbids")
        for case in function.cases:
            for argument in case.arguments:
                foreign = _foreign_type(argument)
                if foreign:
                    return _facts(name, "takes", foreign)
    for part in key.parts:
        for answer in part.expected:
            for value in answer.values():
                foreign = "" if isinstance(value, Drawing) else _foreign_type(value)
                if foreign or value is None:
                    return _facts(part.function, "returns", foreign or "NoneType")
    return None


def _facts(function: str, reason: str, what: str = "") -> dict[str, str]:
    return {"function": function, "reason": reason, "what": what}


def _foreign_type(value: Any) -> str:
    """The name of a type in this value that Octave does not have, or nothing."""
    try:
        values.expression(value, lambda _: "")
    except values.NoOctaveValue as error:
        return type(error.value).__name__
    return ""
