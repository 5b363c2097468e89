"""Finds the answers to written parts in notebooks, Markdown files and online text."""

import json
import re
from collections.abc import Iterable, Sequence
from html.parser import HTMLParser
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import SubmissionError
from grader.model.key import WrittenPart
from grader.submission.files import MAX_BYTES, Member

MAX_TEXT_BYTES = 2**20  # of a file that is not a notebook
MAX_DOCUMENTS = 200

_ONLINE_TEXT = ("onlinetext.html", "text.html")  # Moodle's and Canvas's
_UNREAD = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".jpg", ".jpeg", ".png")
_HEADING = re.compile(r" {0,3}(#{1,6})\s")
_NUMBERING = re.compile(r"(?i)^[\W_]*(question|part|q)?\s*\d+(\.\d+)*[a-z]?\b")
_POINTS = re.compile(r"(?i)[(\[][\d.]+ ?(points?|pts?|marks?)[)\]]")


class Passage(NamedTuple):
    """A piece of a student's text that may answer a written part."""

    file: str
    text: str
    labelled: bool = True  # False if nothing in the file says which question it answers
    left_out: int = 0  # characters that were cut from the end of the text


class Answers(NamedTuple):
    """What one submission holds for the written parts."""

    passages: dict[str, list[Passage]]  # by part
    unlabelled: list[Passage]  # whole texts in which no question is named
    unread: list[tuple[str, int]]  # the name and size of other files that may hold answers


class _Document(NamedTuple):
    text: str
    tagged: dict[str, str]  # a notebook's cells, by tag


def find(
    members: Iterable[Member], parts: Sequence[WrittenPart], handout: Answers | None = None
) -> Answers:
    """Each part's passages. Those that are also in the `handout` are left out."""
    answers = Answers({part.id: [] for part in parts}, [], [])
    documents = 0
    for member in members:
        path = PurePosixPath(member.name.lower())
        if path.suffix in _UNREAD:
            answers.unread.append((member.name, member.size))
        if path.suffix not in (".md", ".txt", ".ipynb") and path.name not in _ONLINE_TEXT:
            continue
        documents += 1
        document = _read(member) if documents <= MAX_DOCUMENTS else None
        if document is None:
            answers.unread.append((member.name, member.size))
            continue

        found = _sections(document.text, parts)
        for part in parts:
            if part.id in document.tagged:
                found[part.id] = document.tagged[part.id]
            elif path.stem == part.id:
                found.setdefault(part.id, document.text)
        for id, text in found.items():
            answers.passages[id].append(Passage(member.name, text.strip()))
        if not found and (path.suffix != ".txt" or "answer" in path.stem):  # not a data file
            answers.unlabelled.append(Passage(member.name, document.text.strip(), labelled=False))

    for id, labelled in answers.passages.items():
        given = handout.passages[id] + handout.unlabelled if handout else []
        answers.passages[id] = _new(labelled, given) or _new(answers.unlabelled, given)
    return answers


def _new(passages: list[Passage], given: list[Passage]) -> list[Passage]:
    """Those that are not empty, not handed out, and not a copy of another."""
    seen = {""} | {passage.text for passage in given}
    new = []
    for passage in passages:
        if passage.text not in seen:
            seen.add(passage.text)
            new.append(passage)
    return new


def _read(member: Member) -> _Document | None:
    """None if it is too large or damaged."""
    name = member.name.lower()
    if member.size > (MAX_BYTES if name.endswith(".ipynb") else MAX_TEXT_BYTES):
        return None
    try:
        text = member.read().decode("utf-8-sig").replace("\r\n", "\n")
        if name.endswith(".ipynb"):
            return _notebook(text)
    except (SubmissionError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if name.endswith(".html"):
        parser = _HtmlText()
        parser.feed(text)
        parser.close()
        return _Document(re.sub(r"\n\s*\n\s*", "\n\n", "".join(parser.pieces)), {})
    return _Document(text, {})


def _notebook(text: str) -> _Document:
    cells = []
    tagged: dict[str, str] = {}
    for cell in json.loads(text)["cells"]:
        source = "".join(cell.get("source", ""))
        if cell.get("cell_type") != "code":
            cells.append(source)
        for tag in cell.get("metadata", {}).get("tags", []):
            tagged[tag] = f"{tagged.get(tag, '')}\n\n{source}"
    return _Document("\n\n".join(cells), tagged)


class _HtmlText(HTMLParser):
    """Turns online text into lines, with headings as in Markdown."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden = tag in ("script", "style", "title")
        if re.fullmatch(r"h[1-6]", tag):
            self.pieces.append("\n" + "#" * int(tag[1]) + " ")
        elif tag in ("p", "div", "br", "li", "tr", "pre"):
            self.pieces.append("\n")
        elif tag == "img":
            self.pieces.append("[image]")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if re.fullmatch(r"h[1-6]|p|div", tag):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data)


def _sections(text: str, parts: Sequence[WrittenPart]) -> dict[str, str]:
    """The text below each line that names a part, up to the next such line or equal heading."""
    names = {}
    for part in parts:
        names[_label(part.id)] = part.id
        names[_label(part.title)] = part.id

    lines: dict[str, list[str]] = {}
    current = None
    level = 0
    in_code = False
    for line in text.splitlines():
        heading = None if in_code else _HEADING.match(line)
        named = names.get(_label(line)) or names.get(_label(_NUMBERING.sub("", line)))
        if named and not in_code:
            current = lines.setdefault(named, [])
            level = len(heading[1]) if heading else 0
        elif current is None:
            pass
        elif heading and len(heading[1]) <= level and "".join(current).strip():
            current = None
        else:
            current.append(line)
        if line.lstrip().startswith("```"):
            in_code = not in_code
    return {id: "\n".join(section) for id, section in lines.items()}


def _label(line: str) -> str:
    """The same for `## Why scale? (5 points)` and `**why-scale**`."""
    return re.sub(r"[\W_]+", "", _POINTS.sub("", line).casefold()) or line
