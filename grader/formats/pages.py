"""HTML and Markdown, from the Jinja templates in `templates/`. A student's text stays text."""

import base64
import hashlib
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from grader.formats import code, labels, markup, svg
from grader.formats.display import harmless
from grader.formats.handback import Handback
from grader.model.report import Report


def html(report: Report, handback: Handback | None = None) -> str:
    """A page that stands alone: it has no script, and fetches nothing."""
    return fill("report.html", report=report, handback=handback, in_notebook=False)


def fragment(report: Report) -> str:
    """The report for a notebook, whose page it shares."""
    return fill("fragment.html", report=report, handback=None, in_notebook=True)


def markdown(report: Report) -> str:
    """The report for a job summary or a comment."""
    return fill("report.md", report=report)


def fill(template: str, **context: Any) -> str:
    """One of the files in `templates/`, filled in."""
    return _environment.get_template(template).render(context)


def _script_hash(script: str) -> str:
    """How a page's security policy names the only script that may run."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"


_environment = Environment(
    loader=PackageLoader("grader.formats"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_environment.globals |= {"label": labels.label, "code": code, "svg": svg}
_environment.filters |= {
    "prose": markup.html_prose,
    "markdown": markup.markdown_prose,
    "fenced": markup.markdown_block,
    "harmless": harmless,
    "number": "{:g}".format,
    "score": labels.score,
    "feedback": labels.feedback,
    "origin": labels.origin,
    "place": labels.place,
    "script_hash": _script_hash,
}
