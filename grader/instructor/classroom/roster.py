"""Who handed in what. Everything at the top of the source belongs to exactly one entry."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.errors import SubmissionError
from grader.instructor.classroom import lms, sections
from grader.instructor.classroom.source import Item
from grader.submission import archive
from grader.submission.files import Files, Member, collect

MAX_ID_LENGTH = 60


@dataclass
class Entry:
    """One student's submission."""

    id: str  # unique, and safe as a file name
    student: str
    items: list[Item]
    uploads: list[lms.Upload] = field(default_factory=list)  # in a download, one for each item
    doubts: list[str] = field(default_factory=list)  # why it may not be their final work
    late_by: str = ""  # in Moodle's words

    @property
    def upload(self) -> lms.Name | None:
        """The name of the last upload."""
        return self.uploads[-1].name if self.uploads else None

    @property
    def late(self) -> bool:
        """Whether Canvas or Moodle says that it came late."""
        return bool(self.late_by or (self.upload and self.upload.late))

    def members(self) -> list[Member]:
        """Every file, under the name that the student gave it, with zips opened."""
        members = []
        for position, item in enumerate(self.items):
            for member in item.members():
                if self.uploads and not item.is_folder:
                    member = member._replace(name=self.uploads[position].name.file)
                members.append(member)
        if self.upload and self.upload.system == "Canvas":
            members = lms.without_upload_suffixes(members)
        unpacked = list(archive.unpacked(members))
        if not unpacked:
            raise SubmissionError("no-files")
        return unpacked

    def latest_members(self) -> list[Member]:
        """Without the uploads that a later one of the same name has replaced."""
        if self.upload and self.upload.system == "Canvas":
            return [member for member in self.members() if not member.name.startswith("old/")]
        return self.members()

    def read(self) -> Files:
        """The code."""
        return collect(self.members())


def entries(items: list[Item], functions: Collection[str]) -> list[Entry]:
    """One entry for each student. `functions` are the names that the exercise asks for."""
    items, doubts = sections.expand(items, functions)
    uploads = lms.uploads([item.name for item in items])

    roster = []
    for item in items:
        if item.name not in uploads:
            student = item.name if item.is_folder else PurePosixPath(item.name).stem
            roster.append(Entry(student, student, [item]))
            if item.name in doubts:
                roster[-1].doubts.append(doubts[item.name])
    roster += _downloaded([item for item in items if item.name in uploads], uploads, functions)

    roster.sort(key=lambda entry: (entry.id.casefold(), entry.items[0].name))
    _tell_namesakes_apart(roster)
    _give_safe_ids(roster)
    return roster


def _downloaded(
    items: list[Item], uploads: dict[str, lms.Upload], functions: Collection[str]
) -> list[Entry]:
    by_id: dict[str, Entry] = {}
    for item in sorted(items, key=lambda item: uploads[item.name].name.upload):
        name = uploads[item.name].name
        id = f"{name.student}_{name.id}"
        entry = by_id.setdefault(id, Entry(id, name.student or name.id, []))
        entry.items.append(item)
        entry.uploads.append(uploads[item.name])

    # `hw_2_1001_ann.py` and `hw_2_1002_bo.py` read like two files of a Canvas user called `hw`.
    one_name = len({entry.student for entry in by_id.values()}) == 1
    for entry in by_id.values():
        if entry.upload and entry.upload.system == "Canvas":
            _doubt_if_several(entry, one_name, functions)
    return list(by_id.values())


def _doubt_if_several(entry: Entry, one_name: bool, functions: Collection[str]) -> None:
    by_file: dict[str, Item] = {}
    for item, upload in zip(entry.items, entry.uploads, strict=True):
        earlier = by_file.setdefault(upload.name.file, item)
        if earlier is not item:  # Canvas would have renamed the second
            entry.doubts.append(sections.doubt(earlier.name, item.name))
            return
    if one_name and len(by_file) > 1:
        latest = {lms.original_name(file): item for file, item in by_file.items()}
        attempts = [item for item in latest.values() if sections.holds_exercise(item, functions)]
        if len(attempts) > 1:
            entry.doubts.append(sections.doubt(attempts[0].name, attempts[1].name))


def _tell_namesakes_apart(roster: list[Entry]) -> None:
    counts = Counter(entry.student for entry in roster)
    for entry in roster:
        if counts[entry.student] == 1:
            continue
        if entry.upload:
            entry.student = f"{entry.student} ({entry.upload.id})"
        else:
            entry.doubts.append(
                f"Several submissions are called {entry.student}. Keep one, or rename it."
            )
            entry.student = entry.items[0].name


def _give_safe_ids(roster: list[Entry]) -> None:
    taken: set[str] = set()  # casefolded, as some file systems compare names
    for entry in roster:
        stem = re.sub(r"[^\w-]+", "_", entry.id)[-MAX_ID_LENGTH:].strip("_-") or "student"
        entry.id = stem
        number = 1
        while entry.id.casefold() in taken:
            number += 1
            entry.id = f"{stem}-{number}"
        taken.add(entry.id.casefold())
