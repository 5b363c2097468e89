"""What lies at the top of a class's folder or zip."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import SubmissionError, UsageError
from grader.formats import catalogue
from grader.instructor.classroom import lms
from grader.submission import archive, folder
from grader.submission.files import Member, is_code, is_ignored, printable

MAX_ZIP_ENTRIES = 500_000


class Item(NamedTuple):
    """A file or a folder."""

    name: str
    is_folder: bool
    members: Callable[[], list[Member]]  # its files, named from inside the folder
    children: Callable[[], list["Item"]]  # what lies at its own top


def items(source: Path, ours: Iterable[Path] = ()) -> list[Item]:
    """`ours` are paths that may lie in the source and are nobody's submission."""
    if source.is_dir():
        found = _in_folder(source.resolve(), {path.resolve() for path in ours})
    else:
        found = _grouped(_zip_members(source))

    # Zipping a folder, or unzipping a download, often leaves one folder around everything.
    while len(found) == 1 and found[0].is_folder and not lms.readings(found[0].name):
        inside = found[0].children()
        is_download = any(lms.readings(item.name) for item in inside)
        if not is_download and (source.is_dir() or len(inside) < 2):
            break
        found = inside
    if not found:
        raise UsageError(f"{source} holds no submissions.")
    return found


def _zip_members(source: Path) -> list[Member]:
    try:
        members = archive.members(source, str(source), exact_names=True)
    except SubmissionError as error:
        reason = catalogue.say_error(error)
        raise UsageError(f"{reason} SOURCE is a folder of submissions, or a zip of them.") from None
    if len(members) > MAX_ZIP_ENTRIES:
        raise UsageError(f"{source} holds more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    return members


def _in_folder(parent: Path, ours: set[Path]) -> list[Item]:
    if parent.is_symlink() or not parent.is_dir():
        return []
    found = []
    for path in sorted(parent.iterdir()):
        if path in ours or _is_clutter(path.name):
            continue
        name = unicodedata.normalize("NFC", printable(path.name))
        children = partial(_in_folder, path, ours)
        found.append(Item(name, path.is_dir(), partial(_on_disk, path), children))
    return found


def _on_disk(path: Path) -> list[Member]:
    if path.is_symlink():
        raise folder.link_error(path.name)
    if path.is_dir():
        return [folder.member(file, path) for file in folder.walk(path)]
    return [folder.member(path, path.parent)]


def _grouped(members: list[Member]) -> list[Item]:
    """The files of a zip, by the first part of their paths."""
    groups: dict[tuple[str, bool], list[Member]] = defaultdict(list)
    for member in members:
        top, slash, rest = member.name.partition("/")
        if member.name and not _is_clutter(top):
            groups[top or "/", bool(slash)].append(member._replace(name=rest if slash else top))
    found = []
    for (name, is_folder), inside in groups.items():
        children = partial(_grouped, inside if is_folder else [])
        found.append(Item(name, is_folder, inside.copy, children))
    return found


def _is_clutter(name: str) -> bool:
    """What a system or an editor leaves about. A student's name may start with a dot too."""
    if name.startswith("._"):
        return True
    if name.startswith("."):
        return name != ".." and not lms.readings(name)
    return is_ignored(name) and not is_code(name)
