"""Octave's errors: where in the student's files each happened, and what causes it."""

import re
from collections.abc import Mapping

from grader.languages.octave.reading.source import MFile
from grader.languages.octave.replies import Failure
from grader.model.calls import MAX_TEXT, Place, Problem
from grader.model.finding import Finding

# The first pattern that is found in the line names the cause of a syntax error.
SYNTAX = {
    "merge-conflict": r"^(<{7}|={7}|>{7})",
    "pasted-punctuation": r"^[^%#]*?([\u2010-\u201f\u2212\u00d7\u00a0\u200b\u3000\uff01-\uff5e])",
    "dropped-operator": r"^[^%#]*?((?<![\d.])\.[+-]|\.?\*\*)",
    "square-brackets": r"^[^%#]*?(\b[A-Za-z_]\w*\[[^\]]*\])",
    "unmatched-end": r"^(end\w*)\b",
}

# The first pattern that is found in the message names the cause of any other error.
ERRORS = {
    "recursion": r"^max_recursion_depth",
    "leftover-raise": r"^\w+ is not started$",
    "memory": r"^out of memory",
    "file-access": r"starts another program|unable to find file|invalid stream number",
    "matrix-product": r"^operator \*: nonconformant",
    "matrix-power": r"^for [xA]\^[yb], ",
    "matrix-division": r"^operator /: nonconformant",
    "array-in-entry": r"^=: nonconformant arguments \(op1 is 1x1,",
    "assigned-shape": r"^=: nonconformant|A\(.*\) = X: ",
    "broadcast": r"nonconformant arguments",
    "joined-empty": r"dimensions? mismatch \((?:0x\d+ vs|\d+x0 vs)",
    "joined-shapes": r"dimensions? mismatch",
    "index-zero": r"\((?:[_,]*)(?:0|-\d+)[_,]*\): (?:out of bound|subscripts must)",
    "float-index": r": subscripts must be",
    "index-range": r"out of bound",
    "reshape-size": r"^reshape: ",
    "size-not-scalar": r"^(zeros|ones|rand|eye).*dimensions must be",
    "matrix-inverse": r"^(?:inverse|inv|det): .*square",
    "print-for-text": r"^print: |^__print_parse_opts__: ",
    "bad-arguments": r"^Invalid call to (\w+)|^(\w+): function called with too many",
    "undefined-name": r"^'(\w+)' undefined",
}

_KINDS = {"grade:exit": "exit", "grade:input": "input", "grade:too-large": "too-large"}
# Up to version 9 this is "parse error near line 2 of file F". Later it has a column, too.
_SYNTAX_ERROR = re.compile(r"near line (\d{1,9})(?:, column \d+)? (?:of|in) file (.*?(\w+)\.m)")


def problem_of(failure: Failure, own: Mapping[str, MFile]) -> Problem:
    """`own` has the student's files, by the names that they have in the worker."""
    unreadable = _SYNTAX_ERROR.search(failure.message)
    if unreadable and unreadable[3] in own:
        return _syntax_problem(failure.message, unreadable, own[unreadable[3]])

    message = re.sub(r" near line \d+, column \d+", "", failure.message)[:MAX_TEXT]
    problem = Problem("exception", message, "error")
    if failure.identifier in _KINDS:
        problem.kind = _KINDS[failure.identifier]  # type: ignore[assignment]
    if failure.identifier == "grade:too-large":
        problem.message, problem.type = "", "depth" if message == "depth" else "size"
    elif failure.identifier == "grade:system":
        problem.message = f"`{message[:20]}` starts another program"
    undefined = re.match(r"'(\w+)' undefined", message)
    if undefined:
        problem.name = undefined[1]

    for path, line in reversed(failure.frames):
        name = re.split(r"[/\\]", path)[-1].removesuffix(".m")
        if name in own and line > 0:
            problem.place = own[name].place(line)
            problem.inside[name] = problem.place
    return problem


def name_unset_result(problem: Problem, result: str) -> None:
    """Newer versions of Octave do not say which result a function has failed to set."""
    if problem.message.endswith(("undefined in return list", "of assignment is undefined")):
        problem.message, problem.name = f"'{result}' undefined", result


def _syntax_problem(message: str, where: re.Match[str], file: MFile) -> Problem:
    details = message[where.end() :].partition(">>>")[0].strip()
    reason = details or message[: where.start()].strip()
    place = _unclosed_bracket(file, int(where[1])) or file.place(int(where[1]))
    return Problem("syntax", reason[:200], "parse error", place, {where[3]: place})


def _unclosed_bracket(file: MFile, line: int) -> Place | None:
    """Octave reads on over line ends inside brackets, and so blames a later line."""
    for statement in file.statements:
        if statement[0].line < line <= statement[-1].line:
            opened = sum(token.text in ("(", "[", "{") for token in statement)
            closed = sum(token.text in (")", "]", "}") for token in statement)
            if opened > closed:
                return file.place(statement[0].line)
    return None


def numeric_warning(warning: str) -> str:
    """The warning, unless it is only about how the code is written."""
    return warning[:MAX_TEXT] if re.search("singular|division by zero", warning) else ""


def name_problem(problem: Problem) -> Finding:
    """The cause of an error, from the patterns above."""
    if problem.kind == "syntax":
        patterns, text = SYNTAX, problem.place.text if problem.place else ""
    else:
        patterns, text = ERRORS, problem.message
    for id, pattern in patterns.items():
        match = re.search(pattern, text)
        if match:
            name = match[match.lastindex or 0]
            return Finding(id, {"problem": problem, "name": name}, problem.place)
    return Finding(problem.kind, {"problem": problem}, problem.place)
