"""Names the cause of an exception or a syntax error, from Python's and NumPy's own messages."""

import re
import sys

from grader.model.calls import Problem
from grader.model.finding import Finding

# The first pattern that is found in the line names the habit.
SYNTAX = {
    "pasted-punctuation": r"^[^#]*?([\u2010-\u201f\u2212\u00d7\u00a0\u200b\u3000\uff01-\uff5e])",
    "python2-print": r"(?:^|:\s*)(print) +[^\s(=]",
    "magic": r"^([%!]+[a-z]\w*)",
    "lambda-name": r"\b(lambda)\s*(?:[,)*/=+-]|$)",
    "octave-operator": r"[\w)\]]\s*(\.[*/^])",
    "octave-index": r"(\w+\([^()]*:[^()]*\))(?<!lambda)",
    "octave-transpose": r"^[^'\"#]*?(\w*[\w)\]]')\s*(?:[*@.)/;,+-]|$)",
    "octave-keyword": r"^(end\w*|function|%)(?:\s|;|$)",
}

# The first pattern that is found in "Type: message" names the cause.
EXCEPTIONS = {
    "recursion": r"^RecursionError",
    "leftover-raise": r"^NotImplementedError",
    "memory": r"^MemoryError",
    "missing-package": r"^ModuleNotFoundError: No module named '([\w.]+)'",
    "file-access": r"^(?:FileNotFoundError|PermissionError|OSError: .* not found)",
    "zero-division": r"^ZeroDivisionError",
    "caret-power": r"bitwise_xor|for \^",
    "mask-brackets": r"bitwise_(?:and|or)",
    "scalar-function": r"only (?:length-1|size-1|0-dimensional) arrays can be converted",
    "number-as-array": r"'(?:float|int)' (?:object )?(?:has no|is not [si])|iteration over a 0-d",
    "array-condition": r"truth value of an array",
    "called-array": r"'(?:numpy\.\w+|int|float|tuple)' object is not callable",
    "matrix-product": r"matmul: |not aligned",
    "broadcast": r"broadcast",
    "list-growth": r"list assignment index",
    "matrix-inverse": r"^LinAlgError.*(?:two-dimensional|square)",
    "index-range": r"out of bounds|index out of range|too many indices",
    "float-index": r"must be of integer|only integers, slices|float\d*' object cannot be interp",
    "list-arithmetic": r"multiply sequence|operand type.*'(?:list|tuple)'|concatenate (?:list|tup)",
    "uneven-items": r"inhomogeneous",
    "array-in-entry": r"setting an array element with a sequence",
    "undefined-name": r"^(?:NameError|UnboundLocalError).*?'(\w+)'",
}
# What a wrong argument can raise. A missing name or a full stack is no fault of the call.
BAD_ARGUMENT = (
    "TypeError",
    "ValueError",
    "IndexError",
    "KeyError",
    "AttributeError",
    "LinAlgError",
)


def name(problem: Problem) -> Finding:
    """Its facts are the `problem`, the `name` that the pattern picked out, and `bad_argument`."""
    facts = {"problem": problem, "name": "", "bad_argument": problem.type in BAD_ARGUMENT}
    if problem.type == "NoDebugger":
        return Finding("breakpoint", facts, problem.place)
    if problem.type == "NewerSyntaxError":
        running = f"{sys.version_info.major}.{sys.version_info.minor}"
        return Finding("newer-python", facts | {"running": running}, problem.place)
    if problem.kind == "syntax":
        patterns, text = SYNTAX, problem.place.text if problem.place else ""
    else:
        patterns, text = EXCEPTIONS, f"{problem.type}: {problem.message}"

    if problem.type == "TypeError" and not problem.inside and "positional argument" in text:
        return Finding("argument-count", facts)
    if problem.type == "TypeError" and problem.name:
        return Finding("hidden-name", facts | {"bad_argument": False}, problem.place)
    for id, pattern in patterns.items():
        match = re.search(pattern, text)
        if match:
            facts["name"] = match[match.lastindex or 0]
            if id == "broadcast":  # of the flat vectors that did not fit
                facts["lengths"] = [int(n) for n in re.findall(r"\((\d{1,9}),\)", text)]
            return Finding(id, facts, problem.place)
    return Finding(problem.kind, facts, problem.place)
