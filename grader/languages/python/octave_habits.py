"""Lists all the Octave in a Python function at once. Python itself stops at the first piece."""

import re
from typing import NamedTuple

from grader.errors import SubmissionError
from grader.languages.listing import function_around
from grader.languages.python.loading import source
from grader.model.calls import Place
from grader.model.finding import Finding
from grader.submission import Files

MAX_LINES = 300  # of the function
MAX_LENGTH = 300  # of a line

# What stopped the code must be one of these, or the Octave in it is not to blame.
CAUSES = ("syntax", "called-array", "undefined-name", "caret-power", "lambda-name", "empty-block")

_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"  # nested up to three deep
_OCTAVE_ONLY = "find|size|numel|length|repmat|fprintf|disp|isempty|bsxfun"
_IN_NUMPY = "zeros|ones|eye|exp|log|sqrt|mean|std|pinv|inv|reshape"

# Each is looked for in a line without its strings and its comment. The first group is shown.
HABITS = {
    "index": rf"^\s*(\w+{_BRACKETS})\s*[-+*/]?=(?!=)"
    r"|(?<![\w.])(?!lambda\b)(\w+\((?![^()]*lambda)[^()\[\]{}]*:[^()\[\]{}]*\))",
    "operator": r"(?:(?<![\w.])[A-Za-z_]\w*|[)\]'])\s*(\.[*/^])",
    "power": r"(?<!\.)(\^)",
    "transpose": r"(\w*[\w)\]]')",
    "function": rf"(?<![\w.])({_OCTAVE_ONLY})\(",
    "numpy": rf"(?<![\w.])({_IN_NUMPY})\(",
    "matrix": r"(\[[^\[\];]*;[^\[\]]*\])",
    "not": r"(~=|&&|\|\|)",
    "loop": r"^\s*(for\s*\(?\w+\s*=[^;]*)",
    "end": r"^\s*(end(?:for|if|while|function)?)\s*;?\s*$",
    "comment": r"^\s*(%)",
    "lambda": r"\b(lambda)\s*(?:[,)*/=+-]|$)",
}
# A quote after a value is a transpose, unless that value is the prefix of a string.
_NOT_CODE = re.compile(r""""[^"]*"|(?<![\w)\]'])[rfb]?'[^']*'|#.*""")


class Habit(NamedTuple):
    """One kind of Octave, and the lines of a function that have it."""

    kind: str
    code: str  # the first piece of this kind
    lines: list[int]


def widened(finding: Finding, files: Files) -> Finding:
    """The same finding; or one for the whole function, if there is more Octave than it names."""
    place = finding.place
    is_named = finding.id.startswith("octave-") or finding.id in ("caret-power", "lambda-name")
    if not place or not (is_named or finding.id in CAUSES):
        return finding
    habits = _habits(place, files)
    if not any(place.line in habit.lines for habit in habits):
        return finding
    is_single = len(habits) == 1 and (len(habits[0].lines) == 1 or habits[0].kind == "lambda")
    if is_single and (is_named or habits[0].kind == "numpy"):
        return finding
    return Finding("octave-habits", finding.facts | {"habits": habits}, place)


def _habits(place: Place, files: Files) -> list[Habit]:
    try:
        cells = source.as_typed(place.file, files[place.file])
        lines = cells[place.cell].split("\n")
    except (KeyError, SubmissionError):
        return []
    everything = "\n".join(cells.values())
    defined = set(re.findall(r"\bdef (\w+)", everything))
    for names in re.findall(r"(?m)^\s*from [\w.]+ import (.*)", everything):
        defined.update(_IN_NUMPY.split("|") if "*" in names else re.findall(r"\w+", names))

    found: dict[str, Habit] = {}
    in_docstring = False
    for number in function_around(lines, place.line, "python")[:MAX_LINES]:
        line = lines[number - 1][:MAX_LENGTH]
        quotes = line.count('"""') + line.count("'''")
        is_code = not in_docstring and not quotes
        in_docstring ^= quotes % 2 == 1
        for kind, code in _in_line(line) if is_code else []:
            if code not in defined:
                found.setdefault(kind, Habit(kind, code, [])).lines.append(number)
    return list(found.values())


def _in_line(line: str) -> list[tuple[str, str]]:
    code = "%" if line.lstrip().startswith("%") else _NOT_CODE.sub(" ", line)
    found = []
    for kind, pattern in HABITS.items():
        match = re.search(pattern, code)
        if match and match.lastindex and (kind == "lambda" or not re.match(r"\s*def ", code)):
            found.append((kind, match[match.lastindex].strip()))
    return found
