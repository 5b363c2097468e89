"""The names that Canvas and Moodle give to the files in a download."""

import re
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from grader.submission.files import Member

_UPLOAD = r"(?:(?P<upload>[1-9]\d{0,18})_(?!assignsubmission_)|(?=(?:text|link)\.html))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_UPLOAD}")
# Canvas keeps combining marks in a name, as in Hindi or Thai, and `\w` would not match them.
_CANVAS = re.compile(
    rf"(?P<name>[a-z0-9_\x80-\U0010ffff]*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*)_{_UPLOAD}"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Canvas counts re-uploads up to 7, and then uses a UUID. Older versions went on counting.
_RE_UPLOAD = re.compile(r"(?<=.)-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_MAX_GROUP_NUMBER = 999


class Name(NamedTuple):
    """One way to read the name of a file or folder in a download."""

    system: str
    student: str
    id: str
    late: bool
    upload: int  # larger for a later upload; 0 if the name has no such number
    file: str  # as the student named it; empty for a folder


class Upload(NamedTuple):
    """A file or folder of a download, and whose it is."""

    name: Name  # the likeliest reading
    possible: list[Name]  # every reading that the download itself does not rule out


def readings(text: str) -> list[Name]:
    """Each way to read a name. There are none if it is not from a download.

    `team_2_3145_207801_ex2.py` has two: it is from user 3145 of the group `team_2`, or from user 2,
    whose file is called `207801_ex2.py`.
    """
    anonymous = _ANONYMOUS.fullmatch(text)
    if anonymous:
        return [_canvas_name(anonymous, "")]

    found = []
    match = _CANVAS.fullmatch(text)
    while match:
        found.append(_canvas_name(match, text[: match.pos]))
        if match["late"]:
            break
        match = _CANVAS.fullmatch(text, match.end("id"))
        if match and match["name"]:
            break  # the student's own file name has begun
    if found:
        return found

    moodle = _MOODLE.fullmatch(text)
    if moodle:
        return [Name("Moodle", moodle["name"], moodle["id"], False, 0, moodle["file"])]
    return []


def _canvas_name(match: re.Match[str], prefix: str) -> Name:
    upload = int(match["upload"] or 0)
    student = prefix + match["name"]
    return Name("Canvas", student, match["id"], bool(match["late"]), upload, match["file"])


def uploads(texts: list[str]) -> dict[str, Upload]:
    """The names among these that Canvas or Moodle gave, each read in the light of the others."""
    candidates = {text: readings(text) for text in texts}
    candidates = {text: names for text, names in candidates.items() if names}
    canvas = [names for names in candidates.values() if names[0].system == "Canvas"]
    if 2 * len(candidates) < len(texts) or _mostly_repeated(canvas):
        # These only look like Canvas's names. Moodle's cannot be a coincidence.
        moodle = {text: names for text, names in candidates.items() if names[0].system == "Moodle"}
        return {text: Upload(names[0], names) for text, names in moodle.items()}

    known_uploads = [names[0].upload for names in canvas if len(names) == 1 and names[0].upload]
    typical_upload = median(known_uploads) if known_uploads else 0
    ids_by_student = defaultdict(set)
    for names in canvas:
        ids_by_student[names[0].student].add(names[0].id)

    found = {}
    for text, names in candidates.items():
        # The files of one assignment are uploaded within weeks, so their numbers are close.
        close = [name for name in names if typical_upload / 2 < name.upload < typical_upload * 2]
        possible = close or names
        first = possible[0]
        is_numbered_group = (
            len(possible) > 1
            and len(ids_by_student[first.student]) > 1
            and int(first.id) <= _MAX_GROUP_NUMBER
        )
        found[text] = Upload(possible[1] if is_numbered_group else first, possible)
    return found


def _mostly_repeated(canvas: list[list[Name]]) -> bool:
    """Canvas renames a re-upload, so a user has no two files of one name.

    `cs229_2024_1001_ex2.py` and `cs229_2024_1002_ex2.py` are therefore not from a user 2024.
    """
    counts: dict[tuple[str, str, str], int] = defaultdict(int)
    for names in canvas:
        counts[names[0].student, names[0].id, names[0].file] += 1
    repeated = sum(count for count in counts.values() if count > 1)
    return 2 * repeated > len(canvas)


def original_name(file: str) -> str:
    """Canvas calls a second `ex2.py` `ex2-1.py`."""
    return _RE_UPLOAD.sub("", file)


def without_upload_suffixes(members: list[Member]) -> list[Member]:
    """The last upload of each file gets its name back.

    Earlier ones move to `old/`, where they count only for functions that the last one lacks.
    """
    taken: set[str] = set()
    renamed: list[Member] = []
    for age, member in enumerate(reversed(members)):
        name = original_name(member.name)
        renamed.append(member._replace(name=f"old/{age}/{name}" if name in taken else name))
        taken.add(name)
    return renamed
