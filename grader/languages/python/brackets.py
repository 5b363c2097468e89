"""Finds a bracket that is never closed, where Python blames something else on its line."""

import contextlib
import io
import tokenize

from msgspec.structs import replace

from grader.errors import SubmissionError
from grader.languages.python.loading.source import as_typed
from grader.model.finding import Finding
from grader.submission import Files

MAX_LINES = 200  # that are searched for the closing bracket


def unclosed(finding: Finding, files: Files) -> Finding:
    """In place of a syntax error that no pattern names, if its line opens such a bracket."""
    place = finding.place
    if finding.id != "syntax" or not place or place.file not in files:
        return finding
    try:
        text = as_typed(place.file, files[place.file]).get(place.cell, "")
    except SubmissionError:
        return finding
    lines = text.split("\n")[place.line - 1 :][:MAX_LINES]
    opening = [token for token in _left_open("\n".join(lines)) if token.start[0] == 1]
    if not opening:
        return finding
    problem = replace(finding.facts["problem"], column=opening[-1].start[1] + 1)
    facts = finding.facts | {"problem": problem, "name": opening[-1].string}
    return Finding("unclosed-bracket", facts, place)


def _left_open(text: str) -> list[tokenize.TokenInfo]:
    """The brackets of the text's first statement that nothing closes."""
    opening: list[tokenize.TokenInfo] = []
    with contextlib.suppress(tokenize.TokenError, SyntaxError):  # raised at the end of such a text
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.NEWLINE:
                break
            if token.type == tokenize.OP and token.string in "([{":
                opening.append(token)
            elif token.type == tokenize.OP and token.string in ")]}" and opening:
                opening.pop()
    return opening
