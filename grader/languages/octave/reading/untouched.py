"""Tells a starting file from an attempt.

The original course's starting files are valid functions. They unpack their arguments, preset their
outputs, and may even loop. What they never do is compute an output.
"""

import re
from collections import Counter

from grader.languages.octave.reading import tokens
from grader.languages.octave.reading.source import Assignment, MFile
from grader.languages.octave.reading.tokens import Token

# Calls that only make room or move values, whatever stands between their brackets.
PRESETTING = ("zeros", "size", "length", "numel", "reshape")
# Tokens that only put values side by side, or pick some of them.
ARRANGING = ("(", ")", "[", "]", ",", ";", ":", "'", "end")
# Statements that do nothing to be graded on: `error` is all that our own starting files hold.
EMPTY_COMMANDS = ("function", "end", "endfunction", "return", "figure", "hold", "error")

_START_OF_GAP = re.compile(r"YOUR CODE HERE")
_END_OF_GAP = re.compile(r"[%#\s]*={10}")


def is_untouched(file: MFile, graded: set[str]) -> bool:
    """`graded` are the exercise's functions, which a starting file may already call."""
    if file.is_script:
        return not file.statements
    outputs = file.headers[0].outputs
    if not outputs:
        return all(statement[0].text in EMPTY_COMMANDS for statement in file.statements)
    gaps = _gaps(file)
    if gaps:
        computed = _computed(file, graded)
        return not (any(gaps) or computed.intersection(outputs) or _chooses(file, computed))
    return not _computed(file, set()) and _only_presets(file)


def _gaps(file: MFile) -> list[list[Token]]:
    """The code in each place that a comment marks as the student's to fill."""
    gaps: list[list[Token]] = []
    inside = False
    for token in file.tokens:
        if token.kind != "comment":
            if inside and token.text not in ("\n", "end"):
                gaps[-1].append(token)
        elif _START_OF_GAP.search(token.text):
            gaps.append([])
            inside = True
        elif _END_OF_GAP.match(token.text):
            inside = False
    return gaps


def _chooses(file: MFile, computed: set[str]) -> bool:
    """Whether it tests a computed value and sets an output again, as a search does."""
    tested: set[str] = set()
    for statement in file.statements:
        if statement[0].text in ("if", "elseif"):
            tested.update(token.text for token in statement)
    times_set: Counter[str] = Counter()
    for each in file.assignments:
        times_set.update(each.targets)
    is_set_again = any(times_set[name] > 1 for name in file.headers[0].outputs)
    return is_set_again and bool(tested & computed)


def _only_presets(file: MFile) -> bool:
    """It has nothing but assignments, and the only number in those is 0."""
    for each in file.assignments:
        for token in _outside_presets(each.value):
            if token.kind == "number" and token.text.strip("0."):
                return False
    commands = [each for each in file.statements if each[0].text in EMPTY_COMMANDS]
    return len(commands) + len(file.assignments) == len(file.statements)


def _computed(file: MFile, graded: set[str]) -> set[str]:
    """The variables that hold the result of some work."""
    variables = set(file.variables)
    pending: list[str] = []
    users: dict[str, list[str]] = {}  # for each variable, those that are made from it
    for each in file.assignments:
        used = _outside_presets(each.value)
        keeps_a_record = each.indexed and bool(used) and used[0].text in graded  # of the costs
        if not keeps_a_record and _works(each, used, variables):
            pending += each.targets
        for token in used:
            users.setdefault(token.text, []).extend(each.targets[:8])

    computed: set[str] = set()
    while pending:
        name = pending.pop()
        computed.add(name)
        pending += users.pop(name, [])
    return computed


def _works(each: Assignment, used: list[Token], variables: set[str]) -> bool:
    if each.operator != "=" or each.indexed:
        return True
    for token in used:
        if token.text in each.targets[:1]:  # it grows
            return True
        if token.kind != "number" and token.text not in ARRANGING and token.text not in variables:
            return True
    return False


def _outside_presets(value: list[Token]) -> list[Token]:
    partners = tokens.partners(value)
    kept = []
    position = 0
    while position < len(value):
        if value[position].text in PRESETTING and partners.get(position + 1, 0) > position:
            position = partners[position + 1]
        else:
            kept.append(value[position])
        position += 1
    return kept
