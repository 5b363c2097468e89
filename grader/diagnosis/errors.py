"""Exceptions, syntax errors, hangs and crashes, at the student's own line."""

import re

from grader.diagnosis.finding import Finding
from grader.model.calls import Problem
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer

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
SYMPTOMS = (
    "bad-call",
    "exception",
    "zero-division",
    "matrix-product",
    "broadcast",
    "index-range",
    "array-in-entry",
    "one-entry-short",
)


def describe(problem: Problem, attempt: Attempt, scorer: Scorer) -> Finding:
    cause = scorer.loaded.broken.get(problem.name)
    if cause and cause.kind == "syntax":
        problem = cause
    elif cause and cause.type == "ModuleNotFoundError":
        return _classify(cause, EXCEPTIONS, f"{cause.type}: {cause.message}")
    elif cause:
        return Finding("top-level-failed", cause.place, problem=cause, name=problem.name)

    if problem.kind == "syntax":
        line = problem.place.text if problem.place else ""
        return _classify(problem, SYNTAX, line)
    if problem.kind != "exception":
        return Finding(problem.kind, problem.place, problem=problem, limit=scorer.key.time_limit)
    if attempt.found and not problem.inside and "positional argument" in problem.message:
        return Finding("argument-count", yours=attempt.found.parameters)
    if problem.type == "TypeError" and problem.name:
        return Finding("hidden-name", problem.place, problem=problem)
    if problem.type in BAD_ARGUMENT and (finding := _bad_call(problem, scorer)):
        return finding
    if _one_short(attempt):
        return Finding("one-entry-short", problem.place, problem=problem)
    return _classify(problem, EXCEPTIONS, f"{problem.type}: {problem.message}")


def _bad_call(problem: Problem, scorer: Scorer) -> Finding | None:
    """An exception inside supplied code, or inside a function that passes, is the caller's."""
    graded = {found.name: wanted for wanted, found in scorer.loaded.found.items()}
    supplied, callee = scorer.key.support.text, None
    for name, place in reversed(problem.inside.items()):
        if name in graded:
            sound = all(
                scorer.attempt(p).passed for p in scorer.key.parts if p.function == graded[name]
            )
        else:
            sound = f"def {name}(" in supplied and place.text in supplied
        if not sound:
            return Finding("bad-call", place, problem=problem, callee=callee) if callee else None
        callee = name
    return None


def _one_short(attempt: Attempt) -> bool:
    """Whether two vectors fail to combine, and their lengths differ by one at every size."""
    messages = {outcome.problem.message for outcome in attempt.outcomes if outcome.problem}
    sizes = [re.findall(r"\((\d{1,9}),\)", text) for text in messages if "broadcast" in text]
    return len(sizes) > 2 and all(len(s) > 1 and abs(int(s[0]) - int(s[1])) == 1 for s in sizes)


def _classify(problem: Problem, patterns: dict[str, str], text: str) -> Finding:
    for id, pattern in patterns.items():
        if match := re.search(pattern, text):
            return Finding(id, problem.place, problem=problem, name=match[match.lastindex or 0])
    return Finding(problem.kind, problem.place, problem=problem)
