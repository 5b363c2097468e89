"""Which files of a submission count, and how many there may be."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from grader.errors import SubmissionError

MAX_FILES = 2000  # of code
MAX_ENTRIES = 50_000  # of any kind
MAX_BYTES = 100 * 2**20
MAX_UNREAD = 10  # files that are listed as possible work

# The contents of a submission, by relative path. A file that may hold work but is not code (see
# `unread_kind`) is listed with no contents, so that a low mark beside it can be questioned.
Files = dict[str, bytes]

UnreadKind = Literal["renamed", "archive", "document"]

_IGNORED = {
    "__MACOSX",
    "__pycache__",
    "desktop.ini",
    "node_modules",
    "site-packages",
    "Thumbs.db",
    "venv",
}
_UNREAD: dict[UnreadKind, re.Pattern[str]] = {
    "renamed": re.compile(r"[._](py|ipynb|m)( ?\(\d+\)|-\d+)?\.(txt|json|rtf)$|\.(pyw|ipy|mlx)$"),
    "archive": re.compile(r"\.(tar|tgz|rar|7z|zipx|(tar|py|ipynb|m)\.(gz|bz2|xz|zst))$"),
    "document": re.compile(r"\.(pdf|docx?|odt|rtf|pages|html?|pyc)$|^ex\d+(\.txt|\.json)?$"),
}


_COURSE_MATERIAL = re.compile(r"handout|instructions|lecture|slides|syllabus|readme")


class Member(NamedTuple):
    """A file in a folder or an archive, not yet read."""

    name: str  # a relative path, with forward slashes
    size: int
    read: Callable[[], bytes]


def is_ignored(name: str) -> bool:
    """True for the files and folders that systems, editors and tools leave about."""
    return name.startswith(".") or name in _IGNORED or name.endswith("-checkpoint.ipynb")


def is_code(name: str) -> bool:
    """Whether a file's name is that of a script, a notebook or an Octave file."""
    return name.lower().endswith((".py", ".ipynb", ".m"))


def unread_kind(name: str) -> UnreadKind | None:
    """In what way a file that is not code may still hold a student's work. None for data."""
    base_name = name.lower().rpartition("/")[2]
    for kind, pattern in _UNREAD.items():
        if pattern.search(base_name):
            is_handout = kind == "document" and _COURSE_MATERIAL.search(base_name)
            return None if is_handout else kind
    return None


def printable(name: str) -> str:
    """A file name without the surrogates that stand for undecodable bytes."""
    return name.encode(errors="backslashreplace").decode()


def collect(members: Iterable[Member]) -> Files:
    """Read the code among these files. Raises SubmissionError if there is none, or too much."""
    every = list(members)
    code = [member for member in every if is_code(member.name)]
    if not code:
        raise SubmissionError("no-code", files=[member.name for member in every[:3]])
    if len(code) > MAX_FILES:
        raise SubmissionError("too-many-code-files", count=len(code), limit=MAX_FILES)
    if sum(member.size for member in code) > MAX_BYTES:
        raise SubmissionError("code-too-large", megabytes=MAX_BYTES >> 20)

    files: Files = {}
    for member in code:
        data = member.read()
        if files.setdefault(member.name, data) != data:
            raise SubmissionError("same-name-twice", file=member.name)
    unread = [member.name for member in every if unread_kind(member.name)]
    unread.sort(key=lambda name: unread_kind(name) == "document")  # the least likely go last
    for name in unread[:MAX_UNREAD]:
        files[name] = b""
    return files
