"""Who handed in what. Everything at the top of the source belongs to exactly one entry."""

import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.errors import SubmissionError, UsageError
from grader.instructor.classroom import lms, source
from grader.submission import archive
from grader.submission.files import Files, collect


@dataclass
class Entry:
    id: str  # unique, and safe as a file name
    student: str
    upload: lms.Name | None  # the last one, in a download
    items: list[source.Item]
    doubt: str = ""

    @property
    def late(self) -> bool:
        return bool(self.upload and self.upload.late)

    def read(self) -> Files:
        members = []
        for item in self.items:
            name = lms.parse(item.name) if self.upload and not item.is_folder else None
            members += [m._replace(name=name.file) if name else m for m in item.members()]
        if self.upload and self.upload.system == "Canvas":
            members = lms.without_upload_suffixes(members)
        if not (members := list(archive.unpacked(members))):
            raise SubmissionError("There are no files, or only hidden ones and checkpoints.")
        return collect(members)


def read(path: Path, ours: Iterable[Path] = ()) -> list[Entry]:
    """`ours` are paths that may lie in the source and are nobody's submission."""
    named = [(lms.parse(item.name), item) for item in source.items(path, ours)]
    if not named:
        raise UsageError(f"{path} holds no submissions.")
    is_download = 2 * sum(bool(name) for name, _ in named) >= len(named)
    entries: dict[str | int, Entry] = {}
    for n, (name, item) in enumerate(sorted(named, key=lambda p: p[0].upload if p[0] else 0)):
        if name and (is_download or name.system == "Moodle"):
            id = f"{name.student}_{name.id}"
            entry = entries.setdefault(id, Entry(id, name.student or name.id, name, []))
            entry.upload = name
            entry.items.append(item)
        else:
            student = item.name if item.is_folder else PurePosixPath(item.name).stem
            entries[n] = Entry(student, student, None, [item])
    roster = sorted(entries.values(), key=lambda entry: (entry.id.casefold(), entry.items[0].name))
    if len({entry.student for entry in roster}) == 1:
        for entry in roster:
            _doubt_if_several(entry)
    _tell_apart(roster)
    return roster


def _doubt_if_several(entry: Entry) -> None:
    """A class with one name may be a wrapping folder, or files that only look like Canvas's."""
    with contextlib.suppress(SubmissionError):
        first: dict[str, str] = {}
        for file, data in entry.read().items():
            for function in re.findall(r"def (\w+)\(", data.decode(errors="replace")):
                if not file.startswith("old/") and first.setdefault(function, file) != file:
                    entry.doubt = (
                        f"This may be several students' work: {first[function]} and {file} both "
                        f"define {function}. Put each student's file or folder directly in SOURCE, "
                        "under their own name."
                    )
                    return


def _tell_apart(entries: list[Entry]) -> None:
    namesakes = Counter(entry.student for entry in entries)
    taken: set[str] = set()
    for entry in entries:
        if namesakes[entry.student] > 1 and entry.upload:
            entry.student = f"{entry.student} ({entry.upload.id})"
        elif namesakes[entry.student] > 1:
            entry.doubt = f"Several submissions are called {entry.student}. Keep one, or rename it."
            entry.student = entry.items[0].name
        stem = re.sub(r"[^\w-]+", "_", entry.id)[-60:].strip("_-") or "student"
        ids = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        entry.id = next(id for id in ids if id.casefold() not in taken)
        taken.add(entry.id.casefold())
