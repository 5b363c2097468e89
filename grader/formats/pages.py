"""HTML and Markdown, from Jinja templates. A student's text stays text in both."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from grader.formats import svg, text
from grader.formats.display import harmless
from grader.model.report import Report


def _prose(words: str) -> Markup:
    """HTML in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(harmless(words)))))


def _markdown_prose(words: str) -> str:
    """One line of Markdown in which nothing is markup but `code`."""
    pieces = re.split(r"(?<!`)(`[^`]+`)(?!`)", " ".join(harmless(words).split()))
    return "".join(
        piece
        if n % 2
        else re.sub(r"[\\`*_{}\[\]<>#|~&!$@]|:(?=\S)|(?<=www)\.|^[-+=]", _inert, piece)
        for n, piece in enumerate(pieces)
    )


def _inert(mark: re.Match[str]) -> str:
    return "@&#8203;" if mark[0] == "@" else f"\\{mark[0]}"  # GitHub mentions ignore a backslash


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{harmless(code).rstrip()}\n{fence}"


_environment = Environment(
    loader=PackageLoader("grader.formats"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_environment.filters |= {
    "prose": _prose,
    "markdown": _markdown_prose,
    "fenced": _fenced,
    "harmless": harmless,
    "score": text.score,
    "plot": svg.plot,
}


def fill(template: str, **context: Any) -> str:
    return _environment.get_template(template).render(context)


def html(report: Report, student: str = "") -> str:
    return fill("report.html", report=report, student=student)


def fragment(report: Report) -> str:
    """For a notebook, whose page it shares."""
    return fill("fragment.html", report=report, student="")


def markdown(report: Report) -> str:
    return fill("report.md", report=report)
