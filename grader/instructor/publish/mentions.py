"""Finds the files that a handout links to, and that a piece of code imports or names."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

# Patterns, not a parser: the code in a handout is often incomplete.
_IMPORT = re.compile(r"^[ \t]*(?:from +(\w[\w.]*) +import|import +([\w., ]+))", re.MULTILINE)
_STRING = re.compile(r"""(["'])([^"'\n]{1,255})\1""")


@dataclass
class Mentions:
    """What a Markdown page refers to."""

    links: list[str] = field(default_factory=list)  # relative paths, of images too
    code: str = ""  # all the code blocks


def read_markdown(text: str) -> Mentions:
    """The links and the code that a reader of this page sees. Comments do not count."""
    markdown = MarkdownIt().enable("table")
    finder = _LinkFinder()
    finder.feed(markdown.render(text))
    blocks = [token.content for token in markdown.parse(text) if token.type == "fence"]
    return Mentions(finder.links, "\n".join(blocks))


def imports(code: str) -> list[str]:
    """The top-level modules that Python code imports."""
    modules = []
    for after_from, after_import in _IMPORT.findall(code):
        for item in (after_from or after_import).split(","):
            modules += re.findall(r"\w+", item)[:1]
    return modules


def strings(code: str) -> list[str]:
    """The short strings in code. Any of them may be the name of a file."""
    return [text for _quote, text in _STRING.findall(code)]


class _LinkFinder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if name in ("href", "src") and value and "//" not in value:
                address = urlsplit(value)
                if address.path and not address.scheme:
                    self.links.append(unquote(address.path))
