"""The names that Canvas and Moodle give to the files in a download."""

import re
from typing import NamedTuple

from grader.submission.files import Member

_UPLOAD = r"(?:(?P<upload>[1-9]\d{0,18})_(?!assignsubmission_)|(?=(?:text|link)\.html))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_UPLOAD}")
# Canvas keeps combining marks in a name, as in Hindi or Thai, and `\w` would not match them.
_CANVAS = re.compile(
    rf"(?P<name>[a-z0-9_\x80-\U0010ffff]*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*)_{_UPLOAD}"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


class Name(NamedTuple):
    system: str
    student: str
    id: str
    late: bool
    upload: int  # larger for a later upload
    file: str  # as the student named it; empty for a folder


def parse(name: str) -> Name | None:
    if match := _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        late, upload = bool(match["late"]), int(match["upload"] or 0)
        return Name("Canvas", match["name"], match["id"], late, upload, match["file"])
    if match := _MOODLE.fullmatch(name):
        return Name("Moodle", match["name"], match["id"], False, 0, match["file"])
    return None


def without_upload_suffixes(uploads: list[Member]) -> list[Member]:
    """Canvas calls a second `ex2.py` `ex2-1.py`. The last upload gets the name back.

    Earlier ones move to `old/`, where they count only for functions that the last one lacks.
    """
    taken: set[str] = set()
    renamed: list[Member] = []
    for n, member in enumerate(reversed(uploads)):
        name = re.sub(r"(?<=.)-\d{1,2}(?=\.\w+$)", "", member.name)
        renamed.append(member._replace(name=f"old/{n}/{name}" if name in taken else name))
        taken.add(name)
    return renamed
