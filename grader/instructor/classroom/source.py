"""What lies at the top of a class's folder or zip."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import SubmissionError, UsageError
from grader.instructor.classroom import lms
from grader.submission import archive, folder
from grader.submission.files import Member, is_code, is_ignored, printable

MAX_ZIP_ENTRIES = 500_000


class Item(NamedTuple):
    name: str
    is_folder: bool
    members: Callable[[], list[Member]]  # named from inside the folder


def items(source: Path, ours: Iterable[Path]) -> list[Item]:
    """`ours` are paths that may lie in the source and are nobody's submission."""
    if source.is_dir():
        return _in_folder(source.resolve(), {path.resolve() for path in ours})
    try:
        members = archive.members(source, str(source))
    except SubmissionError as error:
        raise UsageError(f"{error} SOURCE is a folder of submissions, or a zip of them.") from None
    if len(members) > MAX_ZIP_ENTRIES:
        raise UsageError(f"{source} holds more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    return _in_zip(members)


def _in_folder(source: Path, ours: set[Path]) -> list[Item]:
    paths = [p for p in sorted(source.iterdir()) if p not in ours and not _is_clutter(p.name)]
    found = [
        Item(unicodedata.normalize("NFC", printable(p.name)), p.is_dir(), partial(_on_disk, p))
        for p in paths
    ]
    if _may_wrap(found) and not paths[0].is_symlink():  # as unzipping a download often leaves it
        inside = _in_folder(paths[0], ours)
        if any(lms.parse(item.name) for item in inside):
            return inside
    return found


def _on_disk(path: Path) -> list[Member]:
    if path.is_symlink():
        raise folder.link_error(path.name)
    if path.is_dir():
        return [folder.member(file, path) for file in folder.walk(path)]
    return [folder.member(path, path.parent)]


def _in_zip(members: list[Member]) -> list[Item]:
    groups: dict[tuple[str, bool], list[Member]] = defaultdict(list)
    for member in members:
        top, slash, rest = member.name.partition("/")
        if not _is_clutter(top):
            groups[top or "/", bool(slash)].append(member._replace(name=rest if slash else top))
    found = [Item(top, is_folder, inside.copy) for (top, is_folder), inside in groups.items()]
    if _may_wrap(found):  # as zipping a folder leaves it
        inside = _in_zip([member for member in found[0].members() if member.name])
        if len(inside) > 1 or any(lms.parse(item.name) for item in inside):
            return inside
    return found


def _may_wrap(found: list[Item]) -> bool:
    return len(found) == 1 and found[0].is_folder and not lms.parse(found[0].name)


def _is_clutter(name: str) -> bool:
    """What a system or an editor leaves about. A student's name may start with a dot too."""
    if name.startswith("."):
        return name.startswith("._") or not (name == ".." or lms.parse(name))
    return is_ignored(name) and not is_code(name)
