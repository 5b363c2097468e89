"""A student's code as numbered lines of HTML."""

import functools
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.formats.display import harmless
from grader.formats.labels import label
from grader.languages.listing import function_around
from grader.model.calls import Place
from grader.model.report import Report

MAX_LINES = 120  # of one function
MAX_LINE_LENGTH = 240
MAX_COMMENT_LINES = 6  # in a row; the rest of a template's long instructions is left out
# The class in the style sheet for each kind of token. The first that fits counts.
CLASSES = {
    String.Doc: "comment",
    Comment: "comment",
    String: "string",
    Number: "literal",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Function: "function",
}


class CodeLine(NamedTuple):
    """One line of code, escaped for a page."""

    number: int
    html: str
    has_code: bool = True  # and not only a comment or a docstring


class Excerpt(NamedTuple):
    """The code that a page shows beside a hint."""

    html: Markup
    anchor: str  # of the cited line in the whole listing, if the report has that


def excerpt(report: Report, place: Place) -> Excerpt:
    """The function that holds a place, highlighted, with the place's line marked."""
    for index, listing in enumerate(report.listings):
        texts = listing.text.split("\n")
        if (listing.file, listing.cell) == (place.file, place.cell) and place.line <= len(texts):
            html = _function(texts, max(1, place.line), report.language)
            return Excerpt(Markup(html), _anchor(index, place.line))
    lines = _highlight([" ".join(place.text.split("\n"))], place.line, report.language)
    return Excerpt(Markup(_row(lines[0], cited=True)), "")


def _function(texts: list[str], cited: int, language: str) -> str:
    whole = function_around(texts, cited, language)
    first = max(whole.start, min(cited - MAX_LINES // 2, whole.stop - MAX_LINES))
    shown = range(first, min(whole.stop, first + MAX_LINES))

    rows = []
    comments: list[CodeLine] = []
    for line in _highlight(texts[shown.start - 1 : shown.stop - 1], shown.start, language):
        if line.has_code or line.number == cited:
            # A place on the first line names the function, and not a line that is wrong.
            is_marked = line.number == cited and (cited != whole.start or len(whole) == 1)
            rows += [*_shortened(comments), _row(line, is_marked)]
            comments = []
        else:
            comments.append(line)
    rows += _shortened(comments)

    if shown.start > whole.start:
        rows.insert(0, _gap("more-lines", shown.start - whole.start))
    if shown.stop < whole.stop:
        rows.append(_gap("more-lines", whole.stop - shown.stop))
    return "".join(rows)


def _shortened(comments: list[CodeLine]) -> list[str]:
    if len(comments) > MAX_COMMENT_LINES:
        return [_gap("comment-lines", len(comments))]
    return [_row(line) for line in comments]


def whole_listing(report: Report, index: int) -> Markup:
    """Every line, with the cited ones marked. Highlighting them would cost more than grading."""
    listing = report.listings[index]
    cited = set()
    for part in report.parts:
        if part.place and (part.place.file, part.place.cell) == (listing.file, listing.cell):
            cited.add(part.place.line)
    rows = []
    for number, html in enumerate(escape(harmless(listing.text), quote=False).split("\n"), 1):
        if number in cited:
            rows.append(_row(CodeLine(number, html), cited=True, anchor=_anchor(index, number)))
        else:
            rows.append(_row(CodeLine(number, html)))
    return Markup("".join(rows))


def _anchor(index: int, line: int) -> str:
    return f"code-{index}-{line}"


def _row(line: CodeLine, cited: bool = False, anchor: str = "") -> str:
    """The style sheet shows the number, so that it is not copied with the code."""
    tag = "mark" if cited else "span"
    id = f' id="{anchor}"' if anchor else ""
    return f'<{tag} data-line="{line.number}"{id}>{line.html}\n</{tag}>'


def _gap(id: str, count: int) -> str:
    return f'<span class="gap" data-line="\u22ee">{escape(label(id, count=count))}\n</span>'


def _highlight(texts: list[str], first_number: int, language: str) -> list[CodeLine]:
    source = "\n".join(_cut(harmless(text)) for text in texts) + "\n"
    lines: list[CodeLine] = []
    html, has_code = "", False
    for _, kind, token in _lexer(language).get_tokens_unprocessed(source):
        css_class = _class_of(kind)
        for n, piece in enumerate(token.split("\n")):
            if n > 0:
                lines.append(CodeLine(first_number + len(lines), html, has_code))
                html, has_code = "", False
            if piece.strip() and css_class != "comment":
                has_code = True
            piece = escape(piece, quote=False)
            html += f'<i class="{css_class}">{piece}</i>' if css_class and piece else piece
    return lines


@functools.cache
def _class_of(kind: Any) -> str:
    for general_kind, css_class in CLASSES.items():
        if kind in general_kind:
            return css_class
    return ""


def _cut(text: str) -> str:
    return text if len(text) <= MAX_LINE_LENGTH else f"{text[:MAX_LINE_LENGTH]} ..."


@functools.cache
def _lexer(language: str) -> Lexer:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)
