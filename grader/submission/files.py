"""Which files of a submission count, and how many there may be."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from grader.errors import SubmissionError

MAX_FILES = 2000  # of code
MAX_ENTRIES = 50_000  # of any kind
MAX_BYTES = 100 * 2**20

Files = dict[str, bytes]

_IGNORED = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}
_IGNORED |= {"Thumbs.db", "desktop.ini"}


class Member(NamedTuple):
    """A file in a folder or an archive, not yet read."""

    name: str  # a relative path, with forward slashes
    size: int
    read: Callable[[], bytes]


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in _IGNORED or name.endswith("-checkpoint.ipynb")


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def printable(name: str) -> str:
    """A file name without the surrogates that stand for undecodable bytes."""
    return name.encode(errors="backslashreplace").decode()


def collect(members: Iterable[Member]) -> Files:
    every = list(members)
    code = [member for member in every if is_code(member.name)]
    if not code:
        raise _no_code([member.name for member in every])
    if len(code) > MAX_FILES:
        raise SubmissionError(f"There are {len(code):,} code files; the limit is {MAX_FILES:,}.")
    if sum(member.size for member in code) > MAX_BYTES:
        raise SubmissionError(f"The code files are larger than the limit of {MAX_BYTES >> 20} MB.")
    files: Files = {}
    for member in code:
        data = member.read()
        if files.setdefault(member.name, data) != data:
            raise SubmissionError(f"There are two different files called {member.name}.")
    return files


def _no_code(names: list[str]) -> SubmissionError:
    if octave := [name for name in names if name.lower().endswith(".m")]:
        return SubmissionError(
            f"{octave[0]} is Octave or MATLAB code. This course is graded in Python: "
            "hand in a .py file or a notebook."
        )
    found = f"only {', '.join(names[:3])}" if names else "the folder is empty"
    return SubmissionError(f"There is no .py file or notebook to grade: {found}.")
