"""All the wording of reports: Jinja templates by id, in the TOML files of `catalogues/en`.

A programming language replaces an entry by using its id in its own folder, such as `en/octave`.
An id that starts with an underscore is a piece that other entries include.
"""

import functools
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import GradeError, SubmissionError
from grader.formats import display

if TYPE_CHECKING:
    from jinja2 import Environment, Template

FOLDER = Path(__file__).with_name("catalogues") / "en"


def say(id: str, language: str = "python", /, **facts: Any) -> str:
    """The words for an id, with the facts filled in."""
    return fill(entries(language)[id], language, facts)


def say_error(error: GradeError) -> str:
    """The words for an error. A SubmissionError has only an id and facts."""
    if isinstance(error, SubmissionError):
        return say(error.id, **error.facts)
    return str(error)


def fill(source: str, language: str, facts: dict[str, Any]) -> str:
    """Any template, also an author's, as one line of text."""
    if "{" in source:  # compiling a template takes a while
        source = compiled(source, language).render(facts)
    return " ".join(source.split())


def prepare() -> None:
    """Import Jinja now, for a caller that would otherwise only wait."""
    _environment("python")


@functools.cache
def entries(language: str = "python") -> dict[str, str]:
    """Every template by its id."""
    found: dict[str, str] = {}
    for file in sorted(FOLDER.glob("*.toml")) + sorted(FOLDER.glob(f"{language}/*.toml")):
        found.update(tomllib.loads(file.read_text("utf-8")))
    return found


@functools.cache
def compiled(source: str, language: str = "python") -> "Template":
    """Raises TemplateSyntaxError if the source is not valid Jinja."""
    return _environment(language).from_string(source)


@functools.cache
def _environment(language: str) -> "Environment":
    """Sandboxed, because an exercise's hints may come from anywhere."""
    from jinja2 import DictLoader, StrictUndefined

    from grader.formats.safe_templates import SafeEnvironment

    return SafeEnvironment(
        loader=DictLoader(entries(language)), undefined=StrictUndefined, finalize=display.in_prose
    )
