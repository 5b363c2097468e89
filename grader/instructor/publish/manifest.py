"""Updates a released folder. A digest of each file tells our files from somebody's work."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.instructor.publish import contents
from grader.instructor.publish.contents import Contents

MANIFEST = "keys/release.json"
MAX_LISTED = 5


class Manifest(msgspec.Struct):
    """What the last release wrote."""

    whole_course: bool  # False if its exercises were chosen by name
    files: dict[str, str]  # a digest for each path
    notebooks: bool = False  # whether each exercise comes with a notebook
    language: str = "python"  # of the starting files


@dataclass
class FileChanges:
    """What an update did to the files of a released folder."""

    written: list[str] = field(default_factory=list)  # new, or different from before
    removed: list[str] = field(default_factory=list)  # released before, but not now
    kept: list[str] = field(default_factory=list)  # edited in the folder, and left so


def read(folder: Path) -> Manifest | None:
    """None if there is no readable manifest. Then only files that need no change count as ours."""
    try:
        stored = msgspec.json.decode((folder / MANIFEST).read_bytes())
        if isinstance(stored, dict) and "files" not in stored:  # as version 0.1.0 wrote it
            stored = {"whole_course": True, "files": stored}
        return msgspec.convert(stored, Manifest)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return None


def update(
    folder: Path,
    files: Contents,
    editable: Collection[str],
    whole_course: bool,
    notebooks: bool,
    language: str = "python",
) -> FileChanges:
    """Write all the files, or none if that would lose work. Edits to `editable` ones are kept."""
    previous = read(folder)
    old_digests = previous.files if previous else {}
    new_digests = {name: _digest(data) for name, data in files.items()}

    changes = FileChanges()
    in_the_way = []
    for name in files:
        current = _digest_on_disk(folder / name)
        if current == new_digests[name]:
            continue
        if not (folder / name).exists() or (current and current == old_digests.get(name)):
            changes.written.append(name)
        elif name in editable and name in old_digests:
            changes.kept.append(name)
        else:
            in_the_way.append(name)
    if in_the_way:
        raise _refusal(folder, sorted(in_the_way))

    for name in sorted(old_digests.keys() - files.keys()):
        is_inside = (folder / name).resolve().is_relative_to(folder.resolve())
        if is_inside and _digest_on_disk(folder / name) == old_digests[name]:
            (folder / name).unlink()
            changes.removed.append(name)
    contents.write(folder, {name: files[name] for name in changes.written})
    encoded = msgspec.json.encode(Manifest(whole_course, new_digests, notebooks, language))
    contents.write(folder, {MANIFEST: msgspec.json.format(encoded) + b"\n"})
    return changes


def _refusal(folder: Path, names: list[str]) -> UsageError:
    listed = ", ".join(names[:MAX_LISTED])
    if len(names) > MAX_LISTED:
        listed += f" and {len(names) - MAX_LISTED} more"
    return UsageError(
        f"Nothing was written, because it would overwrite work in {folder}: {listed}. "
        "Choose another folder, or move that work away."
    )


def _digest_on_disk(file: Path) -> str | None:
    return _digest(file.read_bytes()) if file.is_file() else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends
