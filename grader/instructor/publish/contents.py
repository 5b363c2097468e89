"""Reads, writes and zips sets of files."""

import io
import zipfile
from pathlib import Path

from grader.submission.files import is_ignored

Contents = dict[str, bytes]  # by relative path, with forward slashes

TEMPLATES = Path(__file__).resolve().with_name("templates")
CI_PYTHON = "3.14"  # for the workflow and Gradescope: the newest accepts every student's syntax

_UNIX = 3  # in a zip, file modes count only if this is the system that made it


def names_below(root: Path, folder: str) -> list[str]:
    """The paths, from `root`, of the files under `root/folder`, except caches and hidden files."""
    names = []
    for file in sorted((root / folder).rglob("*")):
        relative = file.relative_to(root)
        if file.is_file() and not any(is_ignored(part) for part in relative.parts):
            names.append(relative.as_posix())
    return names


def below(root: Path, folder: str) -> Contents:
    """The files that `names_below` lists."""
    return {name: (root / name).read_bytes() for name in names_below(root, folder)}


def template(name: str, **values: str) -> bytes:
    """A file in `templates/`, with Unix line ends, and each `@KEY@` replaced by its value."""
    text = (TEMPLATES / name).read_text("utf-8")
    for key, value in {"PYTHON": CI_PYTHON, **values}.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()


def write(root: Path, files: Contents) -> None:
    """Write the files below `root`, over any that are there."""
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def zipped(files: Contents) -> bytes:
    """The same files give the same bytes on every system. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            mode = 0o100755 if data.startswith(b"#!") else 0o100644
            info = zipfile.ZipInfo(name)
            info.create_system = _UNIX
            info.external_attr = mode << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
