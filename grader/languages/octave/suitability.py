"""Whether an exercise can be done in Octave at all."""

import re
from typing import Any

from grader.languages.octave import values
from grader.languages.octave.reading.tokens import KEYWORDS
from grader.model.key import Key
from grader.model.kinds import Code, Drawing, Sparse, Table, Tensor

_WORDS: dict[type, str] = {
    Code: "a Python function or object",
    Table: "a pandas table",
    Sparse: "a SciPy sparse matrix",
    Tensor: "a PyTorch tensor",
}


def obstacle(key: Key) -> str:
    """Why it cannot, or nothing."""
    for function in key.functions.values():
        if function.name in KEYWORDS or not re.fullmatch(r"[A-Za-z]\w*", function.name, re.ASCII):
            return f"`{function.name}` cannot be the name of an Octave function"
        if function.special:
            return f"`{function.name}` is graded with {function.special[0]}, which needs Python"
        if any(part.forbidden for part in key.parts_of(function)):
            return f"`{function.name}` must do without loops or some calls, which needs Python"
        for case in function.cases:
            for argument in case.arguments:
                foreign = _foreign(argument)
                if foreign:
                    return f"`{function.name}` takes {foreign}, which Octave does not have"
    for part in key.parts:
        for answer in part.expected:
            for value in answer.values():
                foreign = "" if isinstance(value, Drawing) else _foreign(value)
                if foreign or value is None:
                    what = foreign or "None"
                    return f"`{part.function}` returns {what}, which Octave does not have"
    return ""


def _foreign(value: Any) -> str:
    try:
        values.expression(value, lambda _: "")
    except values.NoOctaveValue as error:
        kind = type(error.value)
        if kind is dict:
            return "a dict whose keys are not strings"
        return _WORDS.get(kind, f"a value of type {kind.__name__}")
    return ""
