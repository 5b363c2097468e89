"""Updates a released folder. A digest of each file tells what is ours from what is somebody's."""

import hashlib
from collections.abc import Set
from pathlib import Path

from msgspec import DecodeError, json

from grader.errors import UsageError
from grader.instructor.publish import contents

MANIFEST = "keys/release.json"
MAX_LISTED = 5


def update(folder: Path, files: dict[str, bytes], adaptable: Set[str]) -> list[str]:
    """Write all the files or none. Edits to `adaptable` ones are kept, and their names returned."""
    before, after = _read(folder / MANIFEST), {name: _digest(files[name]) for name in files}
    present = {name for name in before | after if (folder / name).exists()}
    ours = {
        name
        for name in present
        if (folder / name).is_file()
        and _digest((folder / name).read_bytes()) in (before.get(name), after.get(name))
    }
    edited = (present - ours) & files.keys()
    kept = edited & before.keys() & adaptable
    if work := sorted(edited - kept):
        more = f" and {len(work) - MAX_LISTED} more" if len(work) > MAX_LISTED else ""
        raise UsageError(
            f"Nothing was written, because it would overwrite work in {folder}: "
            f"{', '.join(work[:MAX_LISTED])}{more}. Choose another folder, or move that work away."
        )
    for name in ours - files.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink()
    contents.write(folder, {name: files[name] for name in files if name not in kept})
    contents.write(folder, {MANIFEST: json.format(json.encode(after)) + b"\n"})
    return sorted(kept)


def _read(manifest: Path) -> dict[str, str]:
    try:
        return json.decode(manifest.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, DecodeError, UnicodeError):
        return {}  # then only a file that needs no change counts as ours


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends
