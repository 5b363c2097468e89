"""Who handed in what. Everything at the top of the source belongs to exactly one entry."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from grader.classroom import lms
from grader.errors import SubmissionError, UsageError
from grader.submission import archive, folder
from grader.submission.files import Files, Member, collect, is_ignored, printable

MAX_ZIP_ENTRIES = 500_000


@dataclass
class Item:
    """A file or a folder at the top of the source."""

    name: str
    is_folder: bool
    members: Callable[[], list[Member]]  # named from inside the folder
    path: Path | None = None


@dataclass
class Entry:
    id: str  # stays the same in a later download
    student: str
    lms: lms.Name | None = None
    late: bool = False
    doubt: str = ""
    slug: str = ""  # for file names
    items: list[Item] = field(default_factory=list)

    def read(self) -> tuple[Files, Path | None]:
        """The files, and a path at which `grade` finds the same ones, if there is one."""
        members = []
        for item in self.items:
            own = lms.parse(item.name) if self.lms else None
            renamed = own and own.file and not item.is_folder
            members += [m._replace(name=own.file) if own and renamed else m for m in item.members()]
        if self.lms and self.lms.system == "canvas":
            members = lms.without_upload_suffixes(members)
        as_it_is = not self.lms and not any(m.name.lower().endswith(".zip") for m in members)
        return collect(archive.unpacked(members)), self.items[0].path if as_it_is else None


def read(source: Path, ours: Iterable[Path]) -> list[Entry]:
    """`ours` are paths that may lie in the source and are nobody's submission."""
    items = _in_folder(source, {p.resolve() for p in ours}) if source.is_dir() else _in_zip(source)
    if not items:
        raise UsageError(f"{source} holds no submissions.")
    names = [lms.parse(item.name) for item in items]
    is_download = 2 * sum(map(bool, names)) >= len(names)
    entries: dict[str, Entry] = {}
    for item, name in sorted(
        zip(items, names, strict=True), key=lambda p: p[1].upload if p[1] else 0
    ):
        if name and (is_download or name.system == "moodle"):
            id = f"{name.student}_{name.id}"
            entry = entries.setdefault(f"/{id}", Entry(id, name.student, name))
            entry.late |= name.late
        else:
            student = item.name if item.is_folder else PurePosixPath(item.name).stem
            entry = entries[item.name] = Entry(item.name, student)
        entry.items.append(item)
    return _told_apart(sorted(entries.values(), key=lambda entry: entry.id.casefold()))


def _told_apart(entries: list[Entry]) -> list[Entry]:
    namesakes = Counter(entry.student for entry in entries)
    for entry in entries:
        if namesakes[entry.student] > 1 and entry.lms:
            entry.student = f"{entry.student} ({entry.lms.id})"
        elif namesakes[entry.student] > 1:
            entry.doubt = f"There are several submissions called {entry.student}."
            entry.student = entry.id
        entry.slug = re.sub(r"[^\w-]+", "_", entry.student).strip("_")[:50]
    slugs = Counter(entry.slug.casefold() for entry in entries)
    for entry in entries:
        if slugs[entry.slug.casefold()] > 1 or not entry.slug:
            entry.slug += f"-{hashlib.sha256(entry.id.encode()).hexdigest()[:8]}"
    return entries


def _in_folder(source: Path, ours: set[Path]) -> list[Item]:
    base = source.resolve()
    paths = [p for p in source.iterdir() if not is_ignored(p.name) and base / p.name not in ours]
    if len(paths) == 1 and paths[0].is_dir() and not paths[0].is_symlink():
        inside = _in_folder(paths[0], ours)
        if not lms.parse(paths[0].name) and _is_class(inside):
            return inside
    return [
        Item(unicodedata.normalize("NFC", printable(p.name)), p.is_dir(), partial(_on_disk, p), p)
        for p in paths
    ]


def _on_disk(path: Path) -> list[Member]:
    if path.is_symlink():
        raise folder.link_error(path.name)
    if path.is_dir():
        return [folder.member(file, path) for file in folder.walk(path)]
    return [folder.member(path, path.parent)]


def _in_zip(source: Path) -> list[Item]:
    try:
        members = archive.members(source, str(source))
    except SubmissionError as error:
        raise UsageError(f"{error} SOURCE is a folder, or a zip download.") from None
    if len(members) > MAX_ZIP_ENTRIES:
        raise UsageError(f"{source} holds more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    items = _grouped(members)
    while len(items) == 1 and items[0].is_folder and not lms.parse(items[0].name):
        if len(inside := _grouped(items[0].members())) < 2 and not _is_class(inside):
            break
        items = inside
    return items


def _grouped(members: list[Member]) -> list[Item]:
    groups: dict[tuple[str, bool], list[Member]] = defaultdict(list)
    for member in members:
        top, slash, rest = member.name.partition("/")
        inside = groups[top, bool(slash)]
        if rest or not slash:
            inside.append(member._replace(name=rest or top))
    return [Item(top, is_folder, inside.copy) for (top, is_folder), inside in groups.items()]


def _is_class(items: list[Item]) -> bool:
    """Whether the contents of a lone folder are many students' work, rather than one's."""
    return bool(items) and all(item.is_folder or lms.parse(item.name) for item in items)
