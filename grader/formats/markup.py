"""Any text made safe for HTML or Markdown. Only `code` between backticks becomes markup."""

import re

from markupsafe import Markup, escape

from grader.formats.display import harmless

_MARKDOWN_CODE = re.compile(r"(?<!`)(`[^`]+`)(?!`)")
# Markdown's own marks, and what GitHub turns into links, emoji, mentions or mathematics.
_MARKDOWN_MARKS = re.compile(r"[\\`*_{}\[\]<>#|~&!$@]|:(?=\S)|(?<=www)\.|^[-+=]")


def html_prose(words: str) -> Markup:
    """The words, escaped, with each `code` in a code element."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(harmless(words)))))


def markdown_prose(words: str) -> str:
    """The words on one line."""
    pieces = _MARKDOWN_CODE.split(" ".join(harmless(words).split()))
    for n in range(0, len(pieces), 2):  # the pieces between these are code
        pieces[n] = _MARKDOWN_MARKS.sub(_escape_mark, pieces[n])
    return "".join(pieces)


def _escape_mark(mark: re.Match[str]) -> str:
    if mark[0] == "@":
        return "@&#8203;"  # GitHub's mentions ignore a backslash, but not a zero-width space
    return f"\\{mark[0]}"


def markdown_block(code: str, language: str = "") -> str:
    """Code in a fence that is longer than any run of backticks in it."""
    fence = "```"
    while fence in code:
        fence += "`"
    return f"{fence}{language}\n{harmless(code).rstrip()}\n{fence}"
